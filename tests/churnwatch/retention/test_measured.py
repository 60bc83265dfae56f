from datetime import date

import pandas as pd
import pytest

from churnwatch.retention.measured import learn_from_store, measure_results
from churnwatch.store.scores import assignments_path
from tests.workspaces import customers


def test_too_early_until_the_closures_cover_the_horizon_then_as_assigned(site):
    site.drop("2026-02", customers(1))
    (cycle,) = site.run()
    assert measure_results(site.workspace).state == "too_early"

    calls = pd.read_parquet(assignments_path(site.workspace, cycle.as_of))
    held_back, listed = (calls[calls["arm"] == arm][["customer_id"]] for arm in ("held back", "listed"))
    days = pd.date_range("2026-03-01", "2026-08-31", len(held_back)).date
    site.drop("closures_2026-08.csv", held_back.assign(closed_on=days, reason="moved"))
    site.drop("contacts_2026-03.csv", listed.assign(reached=["yes", "no"] * 250))
    results = measure_results(site.workspace)
    assert results.outcome.churn_listed == 0
    assert results.outcome.customers_saved.low > 0
    assert results.reached_share == pytest.approx(0.5)


def test_learn_from_store_learn_setting_turns_measured_save_rate_off(site):
    calls = pd.read_parquet(assignments_path(site.workspace, date(2026, 1, 31)))
    leavers = calls[calls["arm"] == "held back"][["customer_id"]]
    days = pd.date_range("2026-02-01", "2026-07-31", len(leavers)).date
    site.drop("closures_2026-07.csv", leavers.assign(closed_on=days, reason="moved"))
    save_rates = [
        learn_from_store(
            site.set(retention={"learn": learn}).workspace, date(2026, 8, 31), []
        ).lesson.save_rate
        for learn in (True, False)
    ]
    assert save_rates[0] > save_rates[1] == 0.3


def test_measure_results_counts_configured_outcomes_and_calls_to_control_group(site):
    calls = pd.read_parquet(assignments_path(site.workspace, date(2026, 1, 31)))
    keys = [
        *calls.query("arm == 'listed'")["customer_id"][:3],
        calls.query("arm != 'listed'")["customer_id"].iloc[0],
    ]
    contacts = pd.DataFrame({"customer_id": keys, "outcome": ["will stay", "will stay", "angry", "angry"]})
    site.set(retention={"outcomes": ["will stay", "angry"]}).drop("contacts_2026-02.csv", contacts)
    results = measure_results(site.workspace)
    assert (results.calls.outcomes, results.held_back_reached) == ({"will stay": 2, "angry": 1}, 1)
    assert "Calls also reached 1 held-back customer" in results.sentences()[-1]
