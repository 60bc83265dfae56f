import numpy as np
import pytest

from churnwatch.evaluation.profit import Profit, measure_profit
from churnwatch.settings.retention import RetentionSettings

SETTINGS = RetentionSettings()


def test_a_case_worked_by_hand():
    # The four calls bring 290, -10, 20 and -10. By gain the order is first, second, fourth, third.
    profit = measure_profit([1, 0, 1, 0], [0.8, 0.6, 0.4, 0.02], [1000, 500, 100, 3000], SETTINGS)
    assert profit.everybody == pytest.approx(290 * 250)
    assert [profit.curve[share].by_gain / 250 for share in (0, 25, 50, 75)] == pytest.approx(
        [0, 290, 280, 270]
    )
    assert profit.curve[75].by_probability == pytest.approx(300 * 250)
    assert profit.curve[50].at_random == pytest.approx(145 * 250)
    assert profit.threshold == 0.4
    assert profit.break_even_probability == pytest.approx(10 / (0.3 * 1150))
    assert Profit.model_validate_json(profit.model_dump_json()) == profit


def test_a_model_that_ties_everyone_is_no_better_than_chance():
    profit = measure_profit([1, 1, 0, 0], [0.5] * 4, [1000] * 4, SETTINGS)
    assert [point.by_gain for point in profit.curve] == pytest.approx(
        [point.at_random for point in profit.curve]
    )


def test_a_weight_is_as_good_as_repeating_the_row():
    rng = np.random.default_rng(0)
    risks, values, weights = rng.random(200) ** 3, rng.lognormal(5, 1, 200), rng.integers(0, 4, 200)
    columns = rng.random(200) < risks, risks, values
    weighted = measure_profit(*columns, SETTINGS, weights)
    repeated = measure_profit(*(np.repeat(column, weights) for column in columns), SETTINGS)
    for policy in ("positive_gain", "best", "expected_maximum"):
        assert getattr(weighted, policy).model_dump() == pytest.approx(getattr(repeated, policy).model_dump())
    assert weighted.expected_maximum.profit >= weighted.best.profit >= weighted.positive_gain.profit


def test_expected_maximum_profit_averages_the_peak_over_save_rates():
    rates = np.random.default_rng(0).beta(6, 14, 200_000)
    profit = measure_profit([1, 0], [0.9, 0.1], [30, 30], SETTINGS)
    assert profit.expected_maximum.profit == pytest.approx(
        500 * np.maximum(30 * rates - 10, 0).mean(), rel=0.02
    )
    assert (profit.best.profit, profit.threshold, profit.break_even_probability) == (0, None, None)
