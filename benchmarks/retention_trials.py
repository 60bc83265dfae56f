"""Single trials of the call list on the simulated bank, for the benchmark and the tests."""

from copy import deepcopy
from dataclasses import dataclass, field
from datetime import date

import numpy as np
import pandas as pd
from imblearn.over_sampling import SMOTENC
from sklearn.ensemble import RandomForestClassifier

from churnwatch.control.arms import LISTED, draws_of, months_after
from churnwatch.control.weights import call_weights
from churnwatch.dates import add_months
from churnwatch.features.trends import trends
from churnwatch.keys import KEY, hash_keys
from churnwatch.retention.plan import plan_calls
from churnwatch.retention.results import campaign_results
from churnwatch.retention.value import customer_values, expected_gains
from churnwatch.settings.retention import RetentionSettings
from churnwatch.settings.training import TrainingSettings
from churnwatch.simulation import Bank, Scenario
from churnwatch.training import Rows, train_model

HORIZON = 6
ANY_MONTH = {"as_of": date(2026, 3, 31), "horizon": HORIZON, "salt": "benchmark"}
BOOSTING = TrainingSettings(families=("boosting",), trials=0)
WATCHED = ["balance", "monthly_transactions"]


@dataclass
class Campaign:
    """A bank, its extracts so far, and the calls made to its customers."""

    bank: Bank
    settings: RetentionSettings
    salt: str = "benchmark"
    extracts: dict = field(default_factory=dict)
    assignments: pd.DataFrame | None = None

    def advance(self, months=1):
        for _ in range(months):
            self.extract(self.bank.as_of)
            self.bank.advance()

    def extract(self, as_of):
        if as_of == self.bank.as_of and as_of not in self.extracts:
            self.extracts[as_of] = self.bank.extract().rename(columns={"customer_id": KEY})
        return self.extracts.get(as_of)

    def features(self, as_of):
        now = self.extract(as_of)
        changes = [trends(now, self.extract(add_months(as_of, -n)), WATCHED, n) for n in (1, 3)]
        return pd.concat([now.drop(columns=[KEY, "full_name", "sex"]), *changes], axis="columns")

    def leavers(self):
        return self.bank.closures().query("reason == 'customer request'")

    def labelled(self, extracts, weighted=True):
        """The newest extracts whose horizon is over."""
        parts, leavers = [], self.leavers()
        for back in range(HORIZON, HORIZON + extracts):
            as_of = add_months(self.bank.as_of, -back)
            keys, ends = self.extract(as_of)[KEY], pd.Timestamp(add_months(as_of, HORIZON))
            left = keys.isin(leavers.loc[leavers["closed_on"] <= ends, "customer_id"]).to_numpy(int)
            weights = call_weights(keys, as_of, self.assignments if weighted else None, HORIZON)
            parts.append((self.features(as_of), left, hash_keys(keys), weights))
        features, *arrays = zip(*parts, strict=True)
        rows = Rows(pd.concat(features, ignore_index=True), *map(np.concatenate, arrays))
        return rows.take(rows.weight > 0)

    def values(self):
        return customer_values(self.extract(self.bank.as_of), "balance", self.settings)

    def call(self, probabilities):
        as_of = self.bank.as_of
        known = {"as_of": as_of, "horizon": HORIZON, "salt": self.salt, "assignments": self.assignments}
        plan = plan_calls(self.extract(as_of)[KEY], probabilities, self.values(), self.settings, **known)
        self.assignments = pd.concat([self.assignments, plan.assignments], ignore_index=True)
        self.bank.call(plan.listed["customer_id"])


def smote_forest(rows, features, seed):
    """The usual recipe: SMOTE that respects categories, then a forest of 100 trees."""
    medians = rows.features.median(numeric_only=True)
    smote = SMOTENC("auto", random_state=seed)
    balanced, labels = smote.fit_resample(rows.features.fillna(medians), rows.churned)
    forest = RandomForestClassifier(random_state=seed).fit(pd.get_dummies(balanced), labels)
    return forest.predict_proba(pd.get_dummies(features.fillna(medians)))[:, 1]


def net_values(keys, gains, values, ours, forest, calls):
    """What each way of picking earns, given what a call to each customer truly gains.

    A random pick earns its mean. A forest that flags too few is topped up with its next riskiest.
    """

    def listed(control_share):
        settings = RetentionSettings(capacity=calls, control_share=control_share)
        return plan_calls(keys, ours, values, settings, **ANY_MONTH).listed.index

    flagged = np.argsort(-forest, kind="stable")[: max(calls, (forest >= 0.5).sum())]
    return {
        "call list": gains[listed(0)].sum(),
        "call list with control group": gains[listed(0.1)].sum(),
        "highest probabilities": gains[np.argsort(-ours, kind="stable")[:calls]].sum(),
        "SMOTE forest": calls * gains[flagged].mean(),
        "at random": calls * gains.mean(),
        "flagged by the forest": (forest >= 0.5).sum(),
    }


def value_trial(seed, customers, calls=500):
    campaign = Campaign(Bank(customers, seed), RetentionSettings())
    campaign.advance(9)
    rows, today = campaign.labelled(1), campaign.features(campaign.bank.as_of)
    ours, forest = train_model(rows, BOOSTING)[0].predict(today), smote_forest(rows, today, seed)
    truth, values = campaign.bank.true_risk(), campaign.values()
    gains = expected_gains(truth.to_numpy(), values, campaign.settings)
    return net_values(truth.index.to_series(), gains, values, ours, forest, calls)


def coverage_trial(bank, salt, calls=200):
    """Six monthly lists, then whether each interval holds what the calls truly saved."""
    campaign = Campaign(deepcopy(bank), RetentionSettings(capacity=calls), salt)
    for month in range(2 * HORIZON - 1):
        if month < HORIZON:
            campaign.call(campaign.bank.true_risk())
        campaign.bank.advance()
    outcome = campaign_results(campaign.assignments, campaign.leavers(), campaign.bank.as_of, HORIZON).outcome
    draws = draws_of(campaign.assignments)
    saved = draws[draws["arm"] == LISTED].merge(campaign.bank.saves())
    saved = saved[saved["would_have_left_on"] <= months_after(saved["drawn_on"], HORIZON)]
    customers, value = outcome.customers_saved, outcome.value_saved
    return {
        "customers covered": customers.low <= len(saved) <= customers.high,
        "money covered": value.low <= saved["value"].sum() <= value.high,
        "customers estimated": customers.value,
        "customers truly saved": len(saved),
        "half-width": (customers.high - customers.low) / 2,
    }


def feedback_trial(seed, save_rate, customers=10_000, calls=500):
    """A year of calls, then how a retrained model sees the kind of customer who was called."""
    bank = Bank(customers, seed, scenario=Scenario(save_rate=save_rate))
    campaign = Campaign(bank, RetentionSettings(capacity=calls))
    campaign.advance(11)
    models = {"before the calls": train_model(campaign.labelled(3), BOOSTING)[0]}
    uncalled = deepcopy(campaign)
    uncalled.advance(12)
    models["retrained, had nobody been called"] = train_model(uncalled.labelled(6), BOOSTING)[0]
    for _ in range(12):
        campaign.call(models["before the calls"].predict(campaign.features(bank.as_of)))
        campaign.advance()
    models["retrained, weighted"] = train_model(campaign.labelled(6), BOOSTING)[0]
    models["retrained, unweighted"] = train_model(campaign.labelled(6, weighted=False), BOOSTING)[0]
    risks = {name: model.predict(campaign.features(bank.as_of)) for name, model in models.items()}
    truth, values = bank.true_risk().to_numpy(), campaign.values()
    gains = expected_gains(truth, values, campaign.settings)
    called_kind = np.argsort(-risks["before the calls"] * values)[:calls]
    return {
        name: {
            "predicted / true risk": risk[called_kind].mean() / truth[called_kind].mean(),
            "median percentile": 100 * pd.Series(risk).rank(pct=True)[called_kind].median(),
            "next list's net value": gains[np.argsort(-risk * values)[:calls]].sum(),
        }
        for name, risk in risks.items()
    }
