"""The retention library and a real model together, on the simulated bank."""

import pandas as pd
import pytest

from benchmarks.retention_trials import Campaign, coverage_trial, feedback_trial, value_trial
from churnwatch.control.weights import call_weights
from churnwatch.keys import KEY
from churnwatch.settings.retention import RetentionSettings
from churnwatch.simulation import Bank, Scenario


def test_ranking_by_gain_earns_more_than_ranking_by_risk():
    earned = value_trial(seed=0, customers=4000, calls=100)
    assert earned["call list"] > 1.3 * max(earned["highest probabilities"], earned["SMOTE forest"])


def test_results_find_what_the_calls_truly_saved():
    trial = coverage_trial(Bank(40_000), "salt", calls=2500)
    assert trial["customers estimated"] == pytest.approx(trial["customers truly saved"], rel=0.2)
    assert trial["customers covered"]
    assert trial["money covered"]


def test_weights_recover_the_churn_that_calls_prevented():
    bank = Bank(40_000, scenario=Scenario(save_rate=0.8))
    # No repeat calls within a draw: their effect outlasts it, and the weights leave that in.
    campaign = Campaign(bank, RetentionSettings(capacity=2000, control_share=0.3, cool_off_days=170))
    for month in range(14):
        if month == 8:
            as_of, truth = bank.as_of, bank.true_risk()
        campaign.call(bank.true_risk())
        campaign.advance()
    weights = call_weights(campaign.extract(as_of)[KEY], as_of, campaign.assignments, 6)
    left = pd.Series(truth.index.isin(campaign.leavers()["customer_id"]))
    assert set(weights) == {0, 1, 1 / 0.3}
    assert left.mean() < 0.6 * truth.mean()
    assert weights @ left / weights.sum() == pytest.approx(truth.mean(), rel=0.08)


def test_a_retrained_model_still_sees_the_risk_of_those_it_saved():
    models = feedback_trial(seed=0, save_rate=0.8)
    weighted, unweighted = models["retrained, weighted"], models["retrained, unweighted"]
    assert weighted["median percentile"] > 85 > unweighted["median percentile"]
    assert weighted["predicted / true risk"] == pytest.approx(1, abs=0.25)
