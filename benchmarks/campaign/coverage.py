"""Whether the results' intervals hold the truth, with offers, reissues and calls that reach nobody."""

from copy import deepcopy

import numpy as np
import pandas as pd

from benchmarks.retention_trials import HORIZON
from churnwatch.control.arms import LISTED, draws_of, months_after
from churnwatch.retention.plan import plan_calls
from churnwatch.retention.prospects import by_risk_and_value
from churnwatch.retention.reports import was_unreached, with_reports
from churnwatch.retention.results import campaign_results
from churnwatch.retention.value import customer_values
from churnwatch.settings.retention import RetentionSettings
from churnwatch.simulation.offers import OFFERS

SETTINGS = RetentionSettings(offers=OFFERS, adviser_column="region")
REISSUED = (1, 4)  # these months' lists are made twice, the second time by other scores and settings
REISSUE_SETTINGS = SETTINGS.model_copy(update={"capacity": 400, "control_share": 0.2})
CALLED_BEFORE_REISSUE = 75


class Uncalled:
    """The same bank if nobody calls. Only its first customers, who meet the same luck, are listed."""

    def __init__(self, bank):
        self.start, self.risks = deepcopy(bank), []
        founders = bank.extract()["customer_id"]
        for _ in range(2 * HORIZON - 1):
            self.risks.append(bank.true_risk().reindex(founders))
            bank.advance()
        self.leavers = leavers_of(bank)


def leavers_of(bank):
    return bank.closures().query("reason == 'customer request'")


def coverage_trial(uncalled, seed):
    """Six monthly lists, then for each figure whether its interval holds what the calls truly saved."""
    bank, rng = deepcopy(uncalled.start), np.random.default_rng(seed)
    standing, binding, contacts = None, None, None
    for month in range(HORIZON):
        extract = bank.extract()
        risks = uncalled.risks[month].reindex(extract["customer_id"]).fillna(0).to_numpy()
        editions = [(SETTINGS, risks, None)]
        if month in REISSUED:
            other_risks = risks * rng.uniform(0.6, 1, len(risks))
            editions = [(SETTINGS, risks, CALLED_BEFORE_REISSUE), (REISSUE_SETTINGS, other_risks, None)]
        for settings, scores, called in editions:
            drawn = draw_list(extract, scores, settings, bank.as_of, f"{seed}", binding, contacts)
            binding = pd.concat([drawn, binding]).drop_duplicates(["customer_id", "as_of"], ignore_index=True)
            reports = call(bank, drawn[drawn["arm"] == LISTED][:called], rng)
            contacts = pd.concat([contacts, reports], ignore_index=True)
        standing = pd.concat([standing, drawn], ignore_index=True)
        bank.advance()
    for _ in range(HORIZON - 1):
        bank.advance()
    results = campaign_results(standing, leavers_of(bank), bank.as_of, HORIZON, contacts)
    draws = draws_of(standing).query("arm == @LISTED")
    saved = has_left(draws, uncalled.leavers).astype(int) - has_left(draws, leavers_of(bank))
    groups = [("all", results.outcome, saved)]
    for column in ("offer", "segment", "adviser"):
        by_column = getattr(results, f"by_{column}")
        groups += [(column, group.outcome, saved * (draws[column] == group.name)) for group in by_column]
    return [
        {
            "figures": kind,
            "customers covered": outcome.customers_saved.low <= truth.sum() <= outcome.customers_saved.high,
            "money covered": outcome.value_saved.low <= truth @ draws["value"] <= outcome.value_saved.high,
            "money shown": outcome.value_saved.value is not None,
            "customers estimated": outcome.listed * (outcome.churn_held_back - outcome.churn_listed),
            "customers truly saved": truth.sum(),
        }
        for kind, outcome, truth in groups
        if outcome
    ]


def draw_list(extract, risks, settings, as_of, salt, assignments, contacts):
    values = customer_values(extract, "balance", settings)
    unreached = None if contacts is None else was_unreached(with_reports(assignments, contacts, HORIZON))
    return plan_calls(
        extract["customer_id"],
        risks,
        values,
        settings,
        as_of=as_of,
        horizon=HORIZON,
        salt=salt,
        assignments=assignments,
        prospects=by_risk_and_value(risks * values, extract, settings.save_rate, settings),
        unreached=unreached,
    ).assignments


def call(bank, listed, rng):
    """Those who are most likely to leave are the hardest to reach."""
    reached = rng.random(len(listed)) > 0.2 + listed["probability"] / 2
    bank.make_offers(listed["customer_id"][reached], listed["offer"][reached])
    return listed[["customer_id"]].assign(list_date=listed["as_of"], reached=reached)


def has_left(draws, leavers):
    closed_on = leavers.set_index("customer_id")["closed_on"].reindex(draws["customer_id"])
    return closed_on.set_axis(draws.index) <= months_after(draws["drawn_on"], HORIZON)
