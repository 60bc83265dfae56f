import numpy as np
import pandas as pd
import pytest

from monitoring.drift.bands import band_categories, band_numbers


def test_a_heavy_tail_gives_even_bands_with_round_edges(reference, extract):
    bands = band_numbers(reference.Income, extract.Income)
    assert all(0.01 <= share < 0.15 for share in bands.shares()[0][:-1])
    assert all(float(f"{edge:.2g}") == edge for edge in bands.edges)


@pytest.mark.parametrize("ones", [20, 980])
def test_a_rare_side_of_a_flag_has_its_own_band(ones):
    flag = pd.Series(np.arange(1000) < ones, dtype=float)
    assert band_numbers(flag, flag).shares()[0].tolist() == [(1000 - ones) / 1000, ones / 1000, 0]


def test_the_amounts_beside_many_zeros_are_banded_too():
    loans = pd.Series(np.r_[np.zeros(9000), np.arange(1000, 2000), np.nan])
    bands = band_numbers(loans, loans)
    assert (bands.labels[0], bands.labels[-1]) == ("up to 0", "(empty)")
    assert len(bands.edges) >= 5


def test_years_are_not_rounded_into_one():
    years = pd.Series(np.repeat([2018.0, 2019, 2020], 100))
    assert band_numbers(years, years).labels == ["up to 2018", "2019", "over 2019", "(empty)"]


def test_a_label_that_luck_has_raised_is_not_singled_out():
    def codes(lucky, new, rows):
        return pd.Series(["lucky"] * lucky + ["new"] * new + ["a"] * (rows - lucky - new), dtype="category")

    assert band_categories(codes(60, 0, 10_000), codes(12, 12, 1000)).labels[:-2] == ["a", "new"]


def test_rare_labels_are_pooled():
    labels = pd.Series(["common"] * 290 + ["Smith"] * 9 + [None], dtype="category")
    bands = band_categories(labels, labels)
    assert bands.labels == ["common", "(other)", "(empty)"]
    assert np.bincount(bands.current).tolist() == [290, 9, 1]
