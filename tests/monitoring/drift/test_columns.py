import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import jensenshannon

from monitoring.drift.bands import band_numbers
from monitoring.drift.columns import chance_distance, describe, greatest_distance, summarise
from monitoring.drift.measuring import EvidentlyRun


def measure(bands, threshold, weight):
    return summarise(bands, EvidentlyRun.of({"x": bands}, {"x": threshold}).distances["x"], threshold, weight)


def bands_of(values, before, after):
    return band_numbers(*(pd.Series(np.repeat(values, counts), dtype=float) for counts in (before, after)))


def test_the_distance_is_that_of_the_shares_shown():
    drift = measure(bands_of([1, 2, np.nan], [500, 500, 0], [300, 600, 100]), threshold=0.1, weight=0.5)
    assert (drift.before, drift.after, drift.flagged) == ([0.5, 0.5, 0], [0.3, 0.6, 0.1], True)
    assert drift.distance == pytest.approx(jensenshannon(drift.before, drift.after))


def test_a_shorter_column_in_the_same_run_keeps_its_own_distance():
    short, long = bands_of([1, 2], [50, 50], [20, 90]), bands_of([1, 2], [500, 500], [500, 500])
    run = EvidentlyRun.of({"short": short, "long": long}, {"short": 0.1, "long": 0.1})
    assert run.distances == pytest.approx({"short": jensenshannon(*short.shares()), "long": 0})


def test_chance_passes_its_distance_at_about_the_rate_asked():
    rng = np.random.default_rng(0)
    pairs = [
        band_numbers(pd.Series(rng.normal(size=2000)), pd.Series(rng.normal(size=300))) for _ in range(300)
    ]
    alarms = [jensenshannon(*bands.shares()) >= chance_distance(bands, 0.1) for bands in pairs]
    assert 0.05 < np.mean(alarms) < 0.16


def test_a_column_that_is_passed_over_could_not_have_reached_the_bar():
    rng = np.random.default_rng(0)
    for counts in rng.integers(0, 4, (200, 2, 3)) * 100 + [1, 0, 0]:
        bands = bands_of([1, 2, np.nan], *counts)
        distance = np.nan_to_num(jensenshannon(*bands.shares()))
        assert distance - 1e-7 <= greatest_distance(bands) <= 1.18 * distance + 1e-7


@pytest.mark.parametrize(
    ("values", "before", "after", "sentence"),
    [
        ([50, 60], [880, 120], [810, 190], "Customers with x over 50 rose from 12% to 19%."),
        ([25, 60], [100, 900], [300, 700], "Customers with x of 25 or less rose from 10% to 30%."),
        ([0, 1], [400, 600], [700, 300], "Customers marked “x” fell from 60% to 30%."),
        ([1, 2, np.nan], [500, 500, 0], [450, 450, 100], "Customers with no x on file rose from 0% to 10%."),
    ],
)
def test_a_change_is_told_in_business_words(values, before, after, sentence):
    assert describe("x", bands_of(values, before, after), is_flag=values == [0, 1]) == sentence
