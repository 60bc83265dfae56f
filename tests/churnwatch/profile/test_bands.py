import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from churnwatch.profile.bands import cut
from churnwatch.profile.groups import MIN_CUSTOMERS


def sizes(values):
    bands = cut(pd.Series(values))
    return {bands.labels[code]: size for code, size in enumerate(np.bincount(bands.codes)) if size}


def test_a_few_values_are_each_a_band_and_a_rare_one_is_not_named():
    values = np.repeat([1.0, 2, 3, 777, np.nan], [50, 30, 20, 1, 4])
    assert sizes(values) == {"1": 50, "2": 30, "over 2": 21, "(empty)": 4}


def test_a_spike_stands_apart_from_round_steps():
    found = sizes(np.r_[np.zeros(500), np.arange(1000) + 0.5])
    assert list(found.items())[:3] == [("0", 500), ("over 0 to under 100", 100), ("100 to under 200", 100)]
    assert found["900 or more"] == 100


def test_a_skewed_amount_is_spread_over_its_bands():
    assert max(sizes(np.random.default_rng(0).lognormal(5, 2, 5000)).values()) < 700


def test_rare_labels_are_pooled():
    values = pd.Categorical(["north"] * 30 + ["Smith"] * 19 + ["Jones", None])
    assert sizes(values) == {"north": 30, "(other)": 20, "(empty)": 1}


@given(st.lists(st.tuples(st.floats(-1e12, 1e12), st.integers(1, 40)), min_size=1, max_size=30))
def test_every_band_of_numbers_is_large_and_in_order(runs):
    values = np.sort(np.repeat(*zip(*runs, strict=True)))
    codes = cut(pd.Series(values)).codes.astype(int)
    assert np.bincount(codes).min() >= min(MIN_CUSTOMERS, len(values))
    assert (np.diff(codes) >= 0).all()
