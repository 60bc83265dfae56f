from dataclasses import replace
from datetime import date

import pytest

from churnwatch.dates import add_months
from churnwatch.settings.operation import RetrainingSettings
from churnwatch.store.challenges import Attempt
from monitoring.policy import Situation, assess, decide


def month(number):
    return add_months(date(2025, 12, 31), number)


def attempt(cutoff, labelled, settings="a"):
    return Attempt(cutoff=month(cutoff), labelled={month(n): str(n) for n in labelled}, settings=settings)


QUIET = Situation(
    month(20), newest_labels=month(14), untried_labels=True, last_try=month(16), last_try_labels=month(10)
)


@pytest.mark.parametrize(
    ("case", "changes", "action", "awaited"),
    [
        ("nothing happened", {}, "keep", None),
        ("drift begins", {"drifting_since": month(20)}, "retrain", None),
        (
            "drift, no new labels",
            {"drifting_since": month(20), "untried_labels": False},
            "wait_for_labels",
            month(20),
        ),
        ("labels come after a wait", {"drifting_since": month(18)}, "retrain", None),
        ("drift was answered", {"drifting_since": month(16)}, "wait_for_labels", month(16)),
        ("its own labels come", {"drifting_since": month(14), "last_try": month(19)}, "retrain", None),
        ("it lasts, just tried", {"drifting_since": month(9), "last_try": month(19)}, "keep", None),
        ("it lasts, rested", {"drifting_since": month(9)}, "retrain", None),
        ("decay without drift", {"decayed": True}, "retrain", None),
        ("decay while drift waits", {"decayed": True, "drifting_since": month(16)}, "retrain", None),
        ("decay, just tried", {"decayed": True, "last_try": month(19)}, "keep", None),
        ("decay, nothing new", {"decayed": True, "untried_labels": False}, "wait_for_labels", month(20)),
        ("the last try gained", {"last_gain": "clear", "last_try": month(19)}, "retrain", None),
        ("it may have gained", {"last_gain": "possible", "last_try": month(19)}, "keep", None),
        (
            "and decay lasts",
            {"last_gain": "possible", "last_try": month(19), "decayed": True},
            "retrain",
            None,
        ),
        ("old", {"last_try": month(8)}, "retrain", None),
        ("nearly old", {"last_try": month(9)}, "keep", None),
    ],
)
def test_the_policy(case, changes, action, awaited):
    plan = decide(replace(QUIET, **changes), RetrainingSettings())
    assert (plan.action, plan.awaited) == (action, awaited)


@pytest.mark.parametrize(
    ("now", "untried"),
    [
        (attempt(9, [1, 2]), False),
        (attempt(9, [1, 2, 3]), True),
        (attempt(9, [1, 2], "b"), True),
        (attempt(9, [1], "b"), False),
    ],
)
def test_the_same_data_and_settings_are_never_tried_twice(now, untried):
    live, rejected = attempt(7, [1]), attempt(8, [1, 2])
    assert assess(now, [live, rejected], live, {month(9): True}, decayed=False).untried_labels == untried


def test_drift_counts_from_the_start_of_its_present_spell():
    drifted = {month(1): True, month(2): False, month(3): True, month(4): True}
    assert assess(
        attempt(4, [1]), [attempt(1, [1])], attempt(1, [1]), drifted, decayed=False
    ).drifting_since == month(3)


@pytest.mark.parametrize(
    ("changes", "settings", "action"),
    [
        ({}, {"max_age_months": 4}, "retrain"),
        ({}, {"max_age_months": 5}, "keep"),
        ({"decayed": True}, {"rest_months": 3}, "retrain"),
        ({"decayed": True}, {"rest_months": 4}, "keep"),
    ],
)
def test_decide_four_months_after_last_try_follows_settings(changes, settings, action):
    assert decide(replace(QUIET, **changes), RetrainingSettings(**settings)).action == action
