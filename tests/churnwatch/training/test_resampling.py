import numpy as np
import pytest

from churnwatch.training.resampling import resample

CONTINUOUS = np.array([True, False])


@pytest.mark.parametrize("method", ["smote", "adasyn"])
def test_amounts_are_interpolated_but_codes_are_copied(method):
    random = np.random.default_rng(0)
    matrix = np.column_stack([random.normal(5e4, 1e4, 300), random.choice([0, 0.1], 300)]).astype("f4")
    churned = (np.arange(300) < 50) * 1
    more, origin = resample(matrix, churned, CONTINUOUS, [], method, 0)
    assert churned[origin].mean() == pytest.approx(0.5, abs=0.03)
    assert np.array_equal(more[:300], matrix)
    assert not np.isin(more[300:, 0], matrix[:, 0]).all()
    assert np.array_equal(more[:, 1], matrix[origin, 1])


def test_adasyn_adds_nothing_when_the_classes_do_not_touch():
    churned = (np.arange(100) < 20) * 1
    matrix = np.column_stack([churned * 1000 + np.arange(100), churned]).astype("f4")
    assert len(resample(matrix, churned, CONTINUOUS, [], "adasyn", 0)[0]) == 100


@pytest.mark.parametrize("rare", [0, 1])
def test_combined_grows_the_rare_class_and_shrinks_the_other(rare):
    matrix = np.column_stack([np.random.default_rng(0).normal(size=300), np.arange(300) % 3]).astype("f4")
    churned = np.where(np.arange(300) < 50, rare, 1 - rare)
    even, origin = resample(matrix, churned, CONTINUOUS, [1], "combined", 0)
    real = np.isin(even[:, 0], matrix[:, 0])
    assert np.bincount(churned[origin]).tolist() == [150, 150]
    assert set(origin[real]) > set(range(50))
    assert (churned[origin[~real]] == rare).all()
    assert (~real).sum() == 100


def test_the_numbering_of_a_category_does_not_change_the_neighbours():
    amounts, codes = np.random.default_rng(0).normal(size=300), np.arange(300) % 3
    made = [
        resample(
            np.column_stack([amounts, each]).astype("f4"),
            (np.arange(300) < 12) * 1,
            CONTINUOUS,
            [1],
            "smote",
            0,
        )
        for each in (codes, np.array([24, 0, 1])[codes])
    ]
    assert np.array_equal(made[0][0][:, 0], made[1][0][:, 0])
