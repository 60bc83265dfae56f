from dataclasses import replace

import numpy as np

from churnwatch.studies.signatures import signature


def test_it_follows_values_and_labels_and_not_names_or_order(churn_rows):
    rows = churn_rows(200)
    renamed = replace(rows, features=rows.features.iloc[:, ::-1].rename(columns=str.upper))
    assert signature(renamed.take(np.arange(200)[::-1])) == signature(rows)
    assert signature(replace(rows, churned=np.roll(rows.churned, 1))) != signature(rows)
    assert signature(replace(rows, features=rows.features.assign(age=lambda f: f["age"] + 1))) != signature(
        rows
    )
