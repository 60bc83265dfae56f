from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from churnwatch.dates import add_months
from churnwatch.retention.plan import plan_calls
from churnwatch.settings.retention import RetentionSettings

MARCH = date(2026, 3, 31)
KEYS = pd.Series([f"{number:05}" for number in range(1, 2001)])
RISKS = np.linspace(0.9, 0.0, len(KEYS))


def plan(month=0, keys=KEYS, risks=RISKS, values=1000.0, salt="s", settings=None, **known):
    settings = RetentionSettings(**{"capacity": 100} | (settings or {}))
    values = np.broadcast_to(values, len(keys))
    return plan_calls(
        keys, risks, values, settings, as_of=add_months(MARCH, month), horizon=6, salt=salt, **known
    )


def history(months, **options):
    assignments = None
    for month in range(months):
        assignments = pd.concat([assignments, plan(month, assignments=assignments, **options).assignments])
    return assignments


def test_the_list_is_in_order_of_expected_gain_and_stops_where_calls_do_not_pay():
    made = plan(
        keys=KEYS[:3], risks=[0.9, 0.2, 0.01], values=[100, 5000, 1000], settings={"control_share": 0}
    )
    assert made.listed["customer_id"].tolist() == ["00002", "00001"]
    assert made.customers["expected_gain"].tolist() == pytest.approx([17, 290, -7])
    assert made.customers["risk_tier"].tolist() == ["high", "medium", "low"]
    assert made.customers["rank"].tolist() == [2, 1, pd.NA]
    assert made.customers["status"][2] == "negative gain"


@given(st.integers(0, 300), st.sampled_from([0, 0.1, 0.5]), st.text(max_size=3))
def test_the_control_group_comes_on_top_of_a_full_list(capacity, share, salt):
    made = plan(salt=salt, settings={"capacity": capacity, "control_share": share})
    assert made.listed["rank"].tolist() == list(range(1, capacity + 1))
    assert made.assignments["customer_id"].tolist() == KEYS[: capacity + made.counts["held back"]].tolist()
    assert made.assignments["cost"].sum() == 10 * capacity
    assert made.customers.query("status == 'below the cut'")["rank"].min() == capacity + 1


def test_the_share_held_back_is_the_one_set_and_the_salt_decides_who():
    first, second = (plan(salt=salt, settings={"capacity": 1500}).assignments for salt in "ab")
    assert (first["arm"] == "held back").mean() == pytest.approx(0.1, abs=0.02)
    assert not first["arm"].equals(second["arm"])


def test_a_budget_caps_the_list():
    assert plan(settings={"budget": 255}).counts["listed"] == 25
    assert plan(settings={"budget": 0.3, "contact_cost": 0.1}).counts["listed"] == 3
    assert plan(settings={"budget": 0, "contact_cost": 0}).counts["listed"] == 100


def test_suppression_comes_before_the_cut():
    made = plan(do_not_contact=pd.Series(["1", "2"]), closed=pd.Series(["00002", "00003"]))
    assert made.customers["status"][:3].tolist() == ["do not contact", "closed", "closed"]
    assert made.counts["listed"] == 100


def test_tied_customers_give_the_same_list_in_any_row_order():
    tied = np.full(len(KEYS), 0.5)
    shuffled = KEYS.sample(frac=1, random_state=0)
    pd.testing.assert_frame_equal(plan(risks=tied).assignments, plan(keys=shuffled, risks=tied).assignments)


def test_planning_a_month_again_changes_nothing():
    stored = history(8)
    again = plan(4, assignments=stored).assignments
    pd.testing.assert_frame_equal(again, stored[stored["as_of"] == "2026-07-31"])


def test_both_arms_cool_off_and_then_keep_their_arm():
    first = plan().assignments
    statuses = plan(2, assignments=first).customers["status"][: len(first)]
    assert statuses.tolist() == (first["arm"] + " recently").tolist()
    repeat = plan(3, assignments=first, settings={"control_share": 0.5}).assignments
    kept = ["customer_id", "arm", "drawn_on", "control_share"]
    pd.testing.assert_frame_equal(repeat[kept], first[kept])


def test_the_listed_are_drawn_again_after_one_horizon_and_the_held_back_after_two():
    first = plan().assignments
    for month, redrawn in [(5, set()), (6, {"listed"}), (11, {"listed"}), (12, {"listed", "held back"})]:
        later = plan(month, assignments=first).assignments
        fresh = later.loc[later["as_of"] == later["drawn_on"], "customer_id"]
        assert set(first.loc[first["customer_id"].isin(fresh), "arm"]) == redrawn


def test_a_late_extract_lists_nobody_from_a_newer_list():
    newer = plan(1).assignments
    assert not plan(0, assignments=newer).assignments["customer_id"].isin(newer["customer_id"]).any()


def test_nobody_to_call_is_an_empty_plan():
    for made in (plan(values=0.0), plan(keys=KEYS[:0], risks=[])):
        assert made.listed.empty
        assert made.assignments.empty
