"""Why simulated customers leave.

A customer is settled or drifting. Drifters run their accounts down and often leave, though some settle
again; the settled sometimes leave without warning. The monthly chances depend only on traits whose future
is known, so the risk over any horizon is exact.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from churnwatch.simulation.customers import REGIONS, Customers
from churnwatch.simulation.scenario import Scenario

Floats = NDArray[np.float64]

CLOSED_BY_BANK = 0.0003
RANDOM_CHURN = 0.0155
BY_PRODUCTS = np.array([0.0, 0.6, -0.6, -0.4, 1.0, 1.3])  # too many products is as bad as too few


class Chances(NamedTuple):
    """For one month, for each customer."""

    leave_settled: Floats
    leave_drifting: Floats
    start_drifting: Floats
    settle: float
    die: Floats


def monthly_chances(people: Customers, scenario: Scenario, month: int, ahead: int = 0) -> Chances:
    age, tenure = people["age"] + ahead / 12, people["tenure"] + ahead
    die = np.minimum(0.0008 * np.exp((age - 62) / 9), 0.2)
    restless = _restlessness(people, age, tenure)
    start_drifting = np.minimum(0.017 * restless, 0.3)
    if scenario.random_churn:
        flat = np.full(len(age), RANDOM_CHURN)
        return Chances(flat, flat, start_drifting, 0.25, die)
    if scenario.has_new_reasons(month):
        # As many drift as before, so the columns look the same, but drifting seldom ends in leaving.
        sudden = 0.003 * restless + 0.0036 * _pull_of_rival(people, age)
        leave_drifting, settle = sudden + 0.03, 0.22
    else:
        sudden = 0.005 * restless
        leave_drifting, settle = sudden + 0.17, 0.08
    if shock := scenario.shock(month):
        chasing_rates = 0.02 * shock / (1 + np.exp(2 * (9.5 - people["log_savings"])))
        sudden, leave_drifting = sudden + chasing_rates, leave_drifting + chasing_rates
    return Chances(np.minimum(sudden, 0.3), np.minimum(leave_drifting, 0.5), start_drifting, settle, die)


def risk_within(people: Customers, scenario: Scenario, month: int, months: int) -> Floats:
    """The chance of choosing to leave in the months after `month`, if nobody calls."""
    drifting = people["drifting"].astype(float)
    settled, left = 1 - drifting, np.zeros(len(drifting))
    for ahead in range(months):
        chance = monthly_chances(people, scenario, month + ahead + 1, ahead)
        still_open = 1 - chance.die - CLOSED_BY_BANK
        left += still_open * (settled * chance.leave_settled + drifting * chance.leave_drifting)
        settled = settled * still_open * (1 - chance.leave_settled)
        drifting = drifting * still_open * (1 - chance.leave_drifting)
        net_flow = settled * chance.start_drifting - drifting * chance.settle
        settled, drifting = settled - net_flow, drifting + net_flow
    return left


def _restlessness(people: Customers, age: Floats, tenure: Floats) -> Floats:
    score = (
        BY_PRODUCTS[people["products"].astype(int)]
        + 1.2 * np.exp(-(((age - 54) / 9) ** 2))
        + 0.7 * np.exp(-tenure / 18)
        - 0.6 * (people["log_usage"] - 2.8)
        + 0.7 * ((people["log_savings"] > 9.3) & (people["products"] == 1))
        + 0.4 * (people["region"] == REGIONS.index("North"))
        - 0.3 * people["app"]
        + 0.35 * people["temper"]
    )
    return np.asarray(np.exp(score))


def _pull_of_rival(people: Customers, age: Floats) -> Floats:
    score = (
        1.3 * (people["app"] & (age < 42))
        + 0.9 * (people["region"] == REGIONS.index("South"))
        + 0.009 * (people["credit"] - 680)
        + 0.2 * (people["log_usage"] - 2.8)
        - 0.2
    )
    return np.asarray(np.exp(score))
