from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from churnwatch.evaluation.ranking import roc_auc
from churnwatch.keys import DATE, HASH, LABEL, WEIGHT
from churnwatch.promotion.comparison import compare_models, hear_challenge
from churnwatch.settings.operation import PromotionSettings


def judged(seed, champion_noise, challenger_noise, rows=5000):
    """Two calibrated models that each see the true log-odds through noise of their own."""
    random = np.random.default_rng(seed)
    truth = random.normal(0, 1.5, rows)

    def model(noise):
        kept = 1.5**2 / (1.5**2 + noise**2)
        seen = kept * (truth + random.normal(0, noise, rows))
        return expit((seen - 2) / np.sqrt(1 + kept * noise**2 / 2.9))

    columns = {LABEL: random.random(rows) < expit(truth - 2), HASH: np.arange(rows), WEIGHT: 1.0}
    return pd.DataFrame(
        columns | {DATE: seed, "champion": model(champion_noise), "challenger": model(challenger_noise)}
    )


def promotions(*noises, rows=5000, stale=False):
    """The newest two extracts have `rows` together, and each older pair as many other customers."""

    def newest(seed, extracts):
        pairs = [judged(seed + 100 * age, *noises, rows) for age in range(extracts // 2)]
        return pd.concat(pairs).assign(**{HASH: np.arange(rows * len(pairs))})

    trials = (partial(newest, seed) for seed in range(100))
    return sum(hear_challenge(trial, PromotionSettings(), stale=stale).wins for trial in trials)


def test_a_challenger_that_is_no_better_is_promoted_at_most_5_times_in_100():
    assert promotions(0.5, 0.5) <= 5


def test_one_that_is_two_points_better_is_promoted_at_least_90_times_in_100():
    large = judged(0, 0.705, 0.4, rows=1_000_000)
    gain = roc_auc(large[LABEL], large["challenger"]) - roc_auc(large[LABEL], large["champion"])
    assert gain == pytest.approx(0.02, abs=0.0005)
    assert promotions(0.705, 0.4) >= 90


@pytest.mark.parametrize("rows", [500, 5000])
def test_one_that_is_two_points_worse_replaces_even_a_stale_champion_at_most_twice_in_100(rows):
    assert promotions(0.4, 0.705, rows=rows, stale=True) <= 2


def test_one_that_is_as_good_replaces_a_stale_champion():
    assert promotions(0.2, 0.2, stale=True) >= 90


def test_a_small_bank_draws_on_older_extracts_to_replace_a_stale_champion():
    newest_alone = (judged(seed, 0.3, 0.2, rows=500) for seed in range(100))
    wins = sum(compare_models(rows, PromotionSettings(), stale=True).wins for rows in newest_alone)
    assert promotions(0.3, 0.2, rows=500, stale=True) >= wins + 10


def test_knowing_which_month_had_more_leavers_is_no_better_ranking():
    quiet, busy = judged(0, 0.5, 0.5), judged(1, 0.5, 0.5)
    busy = busy[busy[LABEL] | (busy.index % 4 == 0)]
    rows = pd.concat(
        [quiet.assign(challenger=quiet["champion"]), busy.assign(challenger=busy["champion"] ** 0.5)]
    )
    assert roc_auc(rows[LABEL], rows["challenger"]) > roc_auc(rows[LABEL], rows["champion"])
    assert compare_models(rows, PromotionSettings()).roc_auc.change == 0


def test_better_ranking_does_not_make_up_for_inflated_probabilities():
    rows = judged(0, 1.5, 0.1)
    comparison = compare_models(rows.assign(challenger=rows["challenger"] ** 0.5), PromotionSettings())
    assert comparison.roc_auc.low > 0
    assert not comparison.wins


def test_the_same_ranking_with_truer_probabilities_wins():
    rows = judged(0, 0.5, 0.5)
    assert compare_models(rows.assign(champion=rows["challenger"] / 2), PromotionSettings()).wins


def test_repeating_customers_over_months_adds_no_certainty():
    rows = judged(0, 0.5, 0.5)
    once, often = (compare_models(pd.concat([rows] * n), PromotionSettings()).roc_auc for n in (1, 4))
    assert often.low == pytest.approx(once.low)


def test_too_few_leavers_keeps_the_champion():
    assert "too few" in compare_models(judged(0, 2, 0.1, rows=10), PromotionSettings()).reason


def test_gate_confidence_setting_decides_marginal_win():
    rows = judged(1, 0.6, 0.5)
    wins = [
        compare_models(rows, PromotionSettings(confidence=level), stale=False).wins for level in (0.5, 0.9999)
    ]
    assert wins == [True, False]


def test_gate_extracts_setting_is_the_window():
    def load_predictions(extract_count):
        return judged(0, 1.0, 0.2) if extract_count == 5 else judged(0, 0.2, 1.0)

    wins = [hear_challenge(load_predictions, PromotionSettings(extracts=n), stale=False).wins for n in (2, 5)]
    assert wins == [False, True]
