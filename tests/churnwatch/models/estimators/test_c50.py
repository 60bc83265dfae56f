import sys

import numpy as np
import pytest
from c50py import C5Classifier

from churnwatch.errors import Refused
from churnwatch.models.families.trees import C50, Cart


def test_one_split_takes_a_set_of_categories_and_noise_is_pruned():
    random = np.random.default_rng(0)
    codes = random.integers(6, size=1000)
    churned = (random.random(1000) < np.where(codes % 2, 0.9, 0.1)) * 1
    matrix = np.column_stack([random.normal(size=1000), codes])
    root, *leaves = C50().estimator(0, 1).fit(matrix, churned, codes=[1]).scorer_.nodes
    assert len(leaves) == 2
    assert root.split.routes[:6] in ([0, 1] * 3, [1, 0] * 3)


def test_it_splits_by_gain_ratio_where_an_entropy_cart_splits_by_gain():
    row = np.arange(1000)
    churned = (row < 500) * 1
    even, lopsided = np.where(row % 5 == 0, 1 - churned, churned), row < 200
    matrix = np.column_stack([even, lopsided, np.where(row % 9 < 4, 1 - churned, churned)])
    trees = [family.estimator(0, 1).fit(matrix, churned) for family in (Cart(criterion="entropy"), C50())]
    assert [tree.scorer_.nodes[0].split.column for tree in trees] == [0, 1]


def test_the_stored_tree_classifies_as_the_library_does():
    random = np.random.default_rng(0)
    matrix = np.column_stack([random.normal(size=2000).astype("f4"), random.integers(8, size=2000)])
    churned = (matrix[:, 0] + matrix[:, 1] % 3 + random.normal(0, 0.5, 2000) > 1.5) * 1
    ours = C50().estimator(0, 1).fit(matrix[:1000], churned[:1000], codes=[1])
    theirs = C5Classifier(categorical_features=[1]).fit(matrix[:1000], churned[:1000])
    assert np.array_equal(ours.predict(matrix), theirs.predict(matrix))


def test_a_missing_library_is_refused_with_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "c50py", None)
    with pytest.raises(Refused, match=r'pip install "\.\[studies\]"'):
        C50().estimator(0, 1)
