"""The listed against the held-back, in customers and in money, with no point figure that is mostly noise."""

import math
from typing import Self

import pandas as pd
from pydantic import BaseModel

from churnwatch.control.arms import LISTED
from churnwatch.retention.effect import Estimate, amount_effect, arm_weights, rate_effect
from churnwatch.wording import count

SMALLEST_ARM = 30
LONGEST_WAIT = 36  # months


class Figure(BaseModel):
    """A 95% interval. While it is mostly noise it has no value, but the months that it will take."""

    value: float | None
    low: float
    high: float
    months_to_wait: int | None = None

    @property
    def interval(self) -> str:
        return f"{round(self.low):,} to {round(self.high):,}"

    @property
    def wait(self) -> str:
        months = self.months_to_wait or 0
        return f"about {count(months, 'month')}" if months <= LONGEST_WAIT else "over three years"

    def times(self, factor: float) -> Self:
        scaled = {
            "value": self.value and self.value * factor,
            "low": self.low * factor,
            "high": self.high * factor,
        }
        return self.model_copy(update=scaled)

    def __str__(self) -> str:
        if self.value is not None:
            return f"{round(self.value):,} (95% interval {self.interval})"
        return (
            f"still mostly noise, anywhere from {self.interval} (95% interval). "
            f"At the present pace, a figure will take {self.wait}"
        )


class Outcome(BaseModel):
    lists: int
    listed: int
    held_back: int
    churn_listed: float
    churn_held_back: float
    churn_prevented: Figure  # the held-back rate minus the listed rate
    customers_saved: Figure
    value_saved: Figure
    cost: float
    net_value: Figure

    @property
    def verdict(self) -> str:
        if self.customers_saved.low > 0:
            return "The calls kept customers."
        if self.customers_saved.high < 0:
            return "More customers left after being listed than after being held back."
        return "It is not yet clear whether the calls keep customers."

    def sentences(self) -> list[str]:
        said = [
            self.verdict,
            f"Over {count(self.lists, 'list')}, {self.churn_listed:.1%} of {self.listed:,} listed "
            f"customers left, against {self.churn_held_back:.1%} of {self.held_back:,} held back.",
            f"Customers saved: {self.customers_saved}.",
            f"Value saved, after {self.cost:,.0f} spent on calls and offers: {self.net_value}.",
        ]
        if (self.net_value.months_to_wait or 0) > LONGEST_WAIT:
            said.append("A larger retention.control_share would shorten the wait.")
        return said


def compare_arms(draws: pd.DataFrame, save_rate: float, months: float) -> Outcome | None:
    """`draws` are followed, and were made in so many `months`. None until enough of each arm are over."""
    over = draws[draws["is_over"]]
    is_listed, shares, left = over["arm"] == LISTED, over["control_share"], over["left"]
    listed, cost = int(is_listed.sum()), over["cost"].sum()
    if min(listed, len(over) - listed) < SMALLEST_ARM:
        return None
    churn_listed, churn_held_back = (weights @ left for weights in arm_weights(is_listed, shares))
    customers = rate_effect(left, is_listed, shares).scaled(-listed)
    money = amount_effect(left, over["value"], is_listed, shares).scaled(-listed)
    planned, months_over = save_rate * over["probability"] * is_listed, months * len(over) / len(draws)
    customers_wait = _months_to_wait(customers, planned.sum(), months_over)
    money_wait = _months_to_wait(money, planned @ over["value"], months_over)
    return Outcome(
        lists=over["drawn_on"].nunique(),
        listed=listed,
        held_back=len(over) - listed,
        churn_listed=churn_listed,
        churn_held_back=churn_held_back,
        churn_prevented=_figure(customers.scaled(1 / listed), customers_wait),
        customers_saved=_figure(customers, customers_wait),
        value_saved=_figure(money, money_wait),
        cost=cost,
        net_value=_figure(money.scaled(1, plus=-cost), money_wait),
    )


def _months_to_wait(estimate: Estimate, planned: float, months_so_far: float) -> int | None:
    """None once the margin is under both the estimate and the planned effect, or under half of either.

    The estimate alone won't do: the wildest would be shown first, and a true 0 never.
    """
    smaller, larger = sorted((abs(estimate.value), planned))
    margin, narrow_enough = (estimate.high - estimate.low) / 2, max(smaller, larger / 2)
    if margin <= narrow_enough:
        return None
    return math.ceil(months_so_far * ((margin / (narrow_enough or margin / 10)) ** 2 - 1))


def _figure(estimate: Estimate, wait: int | None) -> Figure:
    value = None if wait else estimate.value
    return Figure(value=value, low=estimate.low, high=estimate.high, months_to_wait=wait)
