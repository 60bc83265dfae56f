import numpy as np
import pandas as pd
import pytest

from churnwatch.retention.effect import amount_effect, rate_effect


def test_the_interval_is_newcombes():
    # 56 of 70 against 48 of 80, as statsmodels' confint_proportions_2indep(method="newcomb") gives it.
    effect = rate_effect(np.repeat([1, 0, 1, 0], [56, 14, 48, 32]), np.repeat([True, False], [70, 80]))
    assert (effect.value, effect.low, effect.high) == pytest.approx((0.2, 0.0524, 0.3339), abs=1e-4)


def test_mail_brought_more_visits_in_a_real_campaign(real_data):
    table = pd.read_csv(real_data / "hillstrom.csv").query("segment != 'Womens E-Mail'")
    effect = rate_effect(table["visit"], table["segment"] == "Mens E-Mail")
    assert (effect.value, effect.low, effect.high) == pytest.approx((0.0766, 0.0700, 0.0832), abs=1e-4)


def test_months_with_other_shares_and_other_risks_show_no_false_effect():
    treated = np.repeat([True, False, True, False], [900, 100, 500, 500])
    happened = np.concatenate([np.arange(1000) % 10 == 0, np.arange(1000) % 2 == 0])
    assert rate_effect(happened, treated, np.repeat([0.1, 0.5], 1000)).value == pytest.approx(0)


def test_no_events_is_not_certainty():
    nothing, treated = np.zeros(100), np.arange(100) < 60
    for effect in (rate_effect(nothing, treated), amount_effect(nothing, np.full(100, 5.0), treated)):
        assert effect.low < 0 < effect.high


def test_intervals_cover_the_truth_95_times_in_100():
    rng, covered = np.random.default_rng(0), []
    for _ in range(2000):
        risks, values, listed = rng.beta(2, 5, 1100), rng.lognormal(7.5, 1, 1100), rng.random(1100) > 0.1
        left = rng.random(1100) < risks * np.where(listed, 0.7, 1)
        effects = rate_effect(left, listed, 0.1), amount_effect(left, values, listed, 0.1)
        truths = -0.3 * risks.mean(), -0.3 * (risks * values).mean()
        covered.append(
            [effect.low <= truth <= effect.high for effect, truth in zip(effects, truths, strict=True)]
        )
    assert np.mean(covered, axis=0) == pytest.approx([0.95, 0.95], abs=0.02)
