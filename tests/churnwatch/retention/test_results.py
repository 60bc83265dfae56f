from datetime import date

import numpy as np
import pandas as pd
import pytest

from churnwatch.retention.contact_files import read_answers
from churnwatch.retention.results import Results, campaign_results

KEYS = pd.Series([f"{number:04}" for number in range(1, 1001)])
JANUARY = pd.DataFrame({"customer_id": KEYS, "arm": np.repeat(["listed", "held back"], [900, 100])}).assign(
    as_of="2026-01-31",
    drawn_on="2026-01-31",
    control_share=0.1,
    probability=0.4,
    value=1000.0,
    cost=lambda table: 10.0 * (table["arm"] == "listed"),
)
LEAVERS = pd.DataFrame({"customer_id": [*KEYS[:180], *KEYS[-40:].str.lstrip("0")], "closed_on": "2026-07-31"})
JULY = date(2026, 7, 31)


def test_customers_and_money_saved():
    results = campaign_results(JANUARY, LEAVERS, JULY, 6)
    outcome = results.outcome
    assert (outcome.churn_listed, outcome.churn_held_back) == pytest.approx((0.2, 0.4))
    assert outcome.net_value.value == pytest.approx(180 * 1000 - 9000)
    assert outcome.net_value.low < outcome.net_value.value < outcome.net_value.high
    assert results.sentences()[::2] == [
        "The calls kept customers.",
        "Customers saved: 180 (95% interval 95 to 271).",
    ]
    assert Results.model_validate_json(results.model_dump_json()) == results


def test_a_repeat_listing_adds_its_cost_but_no_customers():
    outcome = campaign_results(
        pd.concat([JANUARY, JANUARY.assign(as_of="2026-05-31")]), LEAVERS, JULY, 6
    ).outcome
    assert (outcome.listed, outcome.held_back, outcome.cost) == (900, 100, 18_000)


def test_lists_and_closures_after_the_horizon_do_not_count():
    newer = JANUARY.assign(customer_id="9" + KEYS, as_of="2026-03-31", drawn_on="2026-03-31")
    later = pd.concat([LEAVERS, pd.DataFrame({"customer_id": KEYS, "closed_on": "2026-08-01"})])
    results = campaign_results(pd.concat([JANUARY, newer]), later, date(2026, 8, 31), 6)
    assert results.outcome == campaign_results(JANUARY, LEAVERS, JULY, 6).outcome
    assert (results.pending, results.look_again) == (1000, date(2026, 9, 30))


@pytest.mark.parametrize(
    ("assignments", "leavers", "complete_to", "look_again"),
    [
        (JANUARY, LEAVERS, date(2026, 6, 30), JULY),
        (JANUARY, None, None, JULY),
        (JANUARY[:910], LEAVERS, JULY, date(2026, 8, 31)),
    ],
)
def test_too_early_says_when_to_look_again(assignments, leavers, complete_to, look_again):
    results = campaign_results(assignments, leavers, complete_to, 6)
    assert (results.state, results.outcome, results.look_again) == ("too_early", None, look_again)


@pytest.mark.parametrize("assignments", [None, JANUARY[:900].assign(control_share=0.0)])
def test_without_a_control_group_nothing_is_claimed(assignments):
    assert campaign_results(assignments, LEAVERS, JULY, 6).state == "no_control_group"


def test_contacts_give_the_reach_and_leave_the_effect_as_assigned():
    contacts = pd.DataFrame(
        {"customer_id": KEYS[:902], "as_of": date(2026, 2, 28), "reached": np.arange(902) >= 360}
    )
    results = campaign_results(JANUARY, LEAVERS, JULY, 6, contacts)
    assert (results.reached_share, results.held_back_reached) == (0.6, 2)
    assert results.outcome == campaign_results(JANUARY, LEAVERS, JULY, 6).outcome


def test_reached_is_yes_or_no_in_any_language():
    typed = pd.Series(["Yes", "no", None, "1", "ja", "nein", "voicemail"])
    assert read_answers(typed).tolist() == [True, False, pd.NA, True, True, False, pd.NA]


def test_a_figure_that_is_mostly_noise_has_no_point_and_says_how_long_to_wait():
    leavers = pd.DataFrame({"customer_id": [*KEYS[:90], *KEYS[-9:]], "closed_on": "2026-07-31"})
    outcome = campaign_results(JANUARY.assign(probability=0.1), leavers, JULY, 6).outcome
    assert outcome.net_value.value is None and outcome.net_value.low < 0 < outcome.net_value.high
    assert (
        "still mostly noise" in outcome.sentences()[3]
        and "a figure will take about" in outcome.sentences()[3]
    )
