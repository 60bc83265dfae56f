import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency, f_oneway

from churnwatch.models.steps.select import Select

CHURNED = np.repeat([0, 1], 200)
WAVE = np.tile([-1.0, 1.0], 200)
FRAME = pd.DataFrame(
    {
        "none": WAVE,
        "faint": WAVE + 0.18 * CHURNED,
        "strong": WAVE + CHURNED,
        "kind": pd.Categorical(np.where(np.arange(400) % 10 < 3 + CHURNED, "a", "b")),
        "gaps": np.where(np.arange(400) % 10 < 2 * CHURNED, np.nan, WAVE),
        "constant": 1.0,
    }
)


def fit(frame, repeats=1):
    rows = np.repeat(np.arange(400), repeats)
    return Select.fit(frame.iloc[rows], CHURNED[rows], np.ones(len(rows)), 0, rows)


def test_columns_are_graded_by_their_tests_and_only_the_important_stay():
    step = fit(FRAME)
    grades = {each.column: each for each in step.grades}
    assert [grades[name].grade for name in ("strong", "faint", "none")] == [
        "important",
        "marginal",
        "unimportant",
    ]
    assert grades["faint"].importance == pytest.approx(
        1 - f_oneway(*np.split(FRAME["faint"].to_numpy(), 2)).pvalue
    )
    table = pd.crosstab(FRAME["kind"], CHURNED)
    assert grades["kind"].importance == pytest.approx(1 - chi2_contingency(table, correction=False).pvalue)
    assert list(step.transform(FRAME).columns) == ["strong", "kind", "gaps"]


def test_a_customers_repeated_rows_are_no_more_evidence():
    once, often = ([each.importance for each in fit(FRAME, repeats).grades] for repeats in (1, 12))
    assert often == pytest.approx(once, abs=1e-5)


def test_the_best_column_stays_when_none_is_important():
    frame = FRAME[["none", "faint"]]
    assert list(fit(frame).transform(frame).columns) == ["faint"]
