"""What the calls achieved: listed against held-back customers, as they were drawn."""

from collections.abc import Iterator
from datetime import date
from typing import Literal

import pandas as pd
from pydantic import BaseModel

from churnwatch.control.arms import HELD_BACK, LISTED, as_assignments
from churnwatch.dates import DAYS_IN_MONTH, add_months
from churnwatch.retention.draws import followed_draws
from churnwatch.retention.offers import recorded_chances
from churnwatch.retention.outcome import SMALLEST_ARM, Outcome, compare_arms
from churnwatch.retention.reports import Calls, count_calls, was_unreached, with_reports
from churnwatch.settings.retention import NO_OFFER, RetentionSettings
from churnwatch.wording import count


class Group(BaseModel):
    name: str
    calls: Calls | None = None
    outcome: Outcome | None  # None while too few of its draws are over


class Results(BaseModel):
    state: Literal["measured", "too_early", "no_control_group"]
    outcome: Outcome | None = None
    pending: int = 0  # draws that the outcome doesn't count yet
    look_again: date | None = None  # once closures are complete up to this date
    calls: Calls | None = None
    reached_share: float | None = None  # of `calls`
    held_back_reached: int = 0
    by_offer: list[Group] = []
    by_segment: list[Group] = []
    by_adviser: list[Group] = []
    notes: list[str] = []  # about the contacts files

    def sentences(self) -> list[str]:
        if self.state == "no_control_group":
            said = ["Nobody has been held back from a list, so there is nothing to compare the calls with."]
        elif self.outcome is None:
            said = [f"Too early to tell. Look again when closures are in up to {self.look_again}."]
        else:
            said = self.outcome.sentences()
        return said + self._about_calls() + self.notes

    def _about_calls(self) -> list[str]:
        said = []
        if calls := self.calls:
            said.append(
                f"Advisers have reported on {count(calls.lists, 'list')}, and reached {calls.reached:,} of "
                f"the {count(calls.listed, 'customer')} there ({calls.reached / calls.listed:.0%})."
                + (f" Nothing has come back for {calls.unreported:,}." if calls.unreported else "")
            )
            for title, counts in {"Offers made": calls.offers, "Outcomes": calls.outcomes}.items():
                if counts:
                    said.append(f"{title}: {', '.join(f'{name} {n:,}' for name, n in counts.items())}.")
        if self.held_back_reached:
            reached = count(self.held_back_reached, "held-back customer")
            said.append(f"Calls also reached {reached}, which makes their effect look smaller.")
        return said


def campaign_results(
    assignments: pd.DataFrame | None,
    leavers: pd.DataFrame | None,
    complete_to: date | None,
    horizon: int,
    contacts: pd.DataFrame | None = None,
    save_rate: float = RetentionSettings().save_rate,
) -> Results:
    """Each draw counts once, when its horizon is over, whatever the adviser did or offered.

    `leavers` has customer_id and closed_on, for closures that are churn, complete up to `complete_to`.
    The `save_rate` that was planned with only decides which figures are mostly noise.
    """
    history = with_reports(as_assignments(assignments), contacts, horizon)
    unspent = was_unreached(history) | (history["offer_made"] == NO_OFFER)
    history["cost"] -= history["offer_cost"].where(unspent, 0)
    draws = followed_draws(history, leavers, complete_to, horizon)
    months = 1 + (draws["drawn_on"].max() - draws["drawn_on"].min()).days / DAYS_IN_MONTH if len(draws) else 0
    has_report = history["reached"].notna() & (history["arm"] == LISTED)
    reported = history[history["as_of"].isin(history["as_of"][has_report])]

    def groups(column: str) -> list[Group]:
        found = [
            Group(
                name=name,
                calls=count_calls(reported[reported[column] == name]),
                outcome=compare_arms(rows, save_rate, months),
            )
            for name, rows in _split(draws, column, sorted(history[column].dropna().unique()))
        ]
        return found if len(found) > 1 else []

    outcome, calls = compare_arms(draws, save_rate, months), count_calls(reported)
    pending = draws[~draws["is_over"]] if outcome else draws
    return Results(
        state="measured" if outcome else "too_early" if len(draws) else "no_control_group",
        outcome=outcome,
        pending=len(pending),
        look_again=_next_news(pending, outcome is not None, complete_to),
        calls=calls if calls.listed else None,
        reached_share=calls.reached / calls.listed if calls.listed else None,
        held_back_reached=history["reached"][history["arm"] == HELD_BACK].sum(),
        by_offer=groups("offer"),
        by_segment=groups("segment"),
        by_adviser=groups("adviser"),
    )


def _split(draws: pd.DataFrame, column: str, names: list[str]) -> Iterator[tuple[str, pd.DataFrame]]:
    """An offer is held against all the held-back who could have had it, by their chance of it."""
    if column != "offer":
        yield from ((name, draws[draws[column] == name]) for name in names)
        return
    share = draws["control_share"]
    for name, chance in recorded_chances(draws).reindex(columns=names, fill_value=0.0).items():
        counts = (draws["offer"] == name).where(draws["arm"] == LISTED, chance > 0).astype(bool)
        yield name, draws.assign(control_share=share / (share + chance * (1 - share)))[counts]


def _next_news(pending: pd.DataFrame, is_measured: bool, complete_to: date | None) -> date | None:
    if pending.empty:
        return None
    ends = [pending["ends"][pending["arm"] == arm].dt.date.sort_values() for arm in (LISTED, HELD_BACK)]
    day: date
    if is_measured:
        day = pending["ends"].min().date()
    elif min(map(len, ends)) >= SMALLEST_ARM:
        day = max(arm.iloc[SMALLEST_ARM - 1] for arm in ends)
    else:  # it takes lists that are still to come
        day = add_months(max(pending["ends"].max().date(), complete_to or date.min), 1)
    return day
