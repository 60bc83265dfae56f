import numpy as np
import pandas as pd
import pytest

from churnwatch.models.steps.clusters import COLUMN, Clusters


def segments(number, count=1500, seed=0):
    """Six categories that each show a hidden segment nine times in ten."""
    random = np.random.default_rng(seed)
    segment = random.integers(number, size=count)
    values = np.where(random.random((6, count)) < 0.9, segment, random.integers(number, size=(6, count)))
    frame = pd.DataFrame(values.T, columns=list("abcdef")).astype(str).astype("category")
    return frame.assign(amount=random.normal(size=count)), segment


def fit(frame):
    return Clusters.fit(frame, np.arange(len(frame)) % 2, np.ones(len(frame)), 0, np.arange(len(frame)))


@pytest.mark.parametrize("number", [2, 3, 5])
def test_it_finds_the_number_of_clusters_and_places_new_customers(number):
    step = Clusters.model_validate_json(fit(segments(number)[0]).model_dump_json())
    new, segment = segments(number, seed=1)
    new = new.astype({"a": object})
    new.loc[:200, "a"], new.loc[100:300, "b"] = "unseen", None
    merged = step.transform(new)
    assert list(merged.columns) == ["amount", COLUMN]
    assert len(step.names) == number
    assert pd.crosstab(segment, merged[COLUMN]).max(axis=1).sum() > 0.97 * len(new)
    assert [step.transform(new.iloc[[row]])[COLUMN].item() for row in range(20)] == list(merged[COLUMN][:20])
    assert step.sources() == {COLUMN: list("abcdef")}


def test_a_table_without_categories_is_left_alone():
    frame = segments(2)[0][["amount"]]
    assert fit(frame).transform(frame) is frame
