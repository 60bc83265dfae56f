"""What `init` tells of raw tables: how they join, who leaves, and how many of the silent come back."""

from collections.abc import Iterator
from datetime import date

import numpy as np

from churnwatch.dates import add_months
from churnwatch.keys import KEY
from churnwatch.labels.leaving import Leaving
from churnwatch.settings.tables import EventTable, TableSettings
from churnwatch.sources.tables.rollup import RollUp
from churnwatch.wording import count

SILENCES = (1, 2, 3, 4, 6, 9, 12)  # months
RETURN_MONTHS = 3
FEWEST_LEAVERS = 20


def describe_joins(tables: TableSettings) -> list[tuple[str, str, str]]:
    """For each table: its name, what it holds, and how it joins."""
    rows, accounts, links, customers = [], tables.accounts, tables.links, tables.customers
    to_customers = f" = {customers.name}.{customers.customer}" if customers else " is the customer"
    if customers:
        rows.append((customers.name, "customers" + _roles(customers, "born", "joined"), customers.customer))
    if accounts:
        holds = "accounts" + _roles(accounts, "product", "opened", "closed", "reason", "balance")
        joins = f"through {links.name}" if links else f"{accounts.customer}{to_customers}"
        rows.append((accounts.name, holds, joins))
    if accounts and links:
        joins = f"{links.account} = {accounts.name}.{accounts.account}, {links.customer}{to_customers}"
        rows.append((links.name, "who holds which account", joins))
    for table in tables.events:
        parent = f" = {accounts.name}.{accounts.account}" if accounts and table.account else to_customers
        rows.append((table.name, _describe_events(table), f"{table.holder}{parent}"))
    return rows


def describe_history(rollup: RollUp, leaving: Leaving) -> Iterator[str]:
    settings, dates = rollup.catalogue.settings, rollup.dates
    yield f"The tables give {count(len(dates), 'month-end')}, from {dates[0]} to {dates[-1]}."
    for month in rollup.month_end(dates[-1]).months:
        yield from (f"Broken, and not learned from: {cause}" for cause in month.faults)
    yield from leaving.describe(dates[-1])
    if labelled := [as_of for as_of in dates if leaving.covers(as_of, settings.labels)]:
        yield _describe_leavers(rollup, leaving, labelled[-1])
    else:
        due = add_months(dates[0], leaving.horizon)
        yield f"No month-end has labels yet: that takes sound events up to {due}, or a shorter --horizon."
    yield from _describe_returns(leaving)


def _describe_leavers(rollup: RollUp, leaving: Leaving, as_of: date) -> str:
    labels, cure = rollup.catalogue.settings.labels, "Try another --churn, or a shorter --horizon."
    if not (leavers := leaving.table[KEY][leaving.is_churn(labels)].nunique()):
        return f"Nobody in these tables leaves, so there is nothing to learn from. {cure}"
    if leavers < FEWEST_LEAVERS:
        return f"Next to nobody in these tables leaves: {leavers} in all, too few to learn from. {cure}"
    left = leaving.churned(rollup.rows(as_of)[KEY], as_of, labels)
    return f"Of the {len(left):,} customers of {as_of}, {np.nanmean(left):.1%} left."


def _describe_returns(leaving: Leaving) -> Iterator[str]:
    """It helps to choose the horizon: a silence after which many come back is no leaving."""
    found = {months: leaving.dormancy.returns_after(months, RETURN_MONTHS) for months in SILENCES}
    if lines := [
        f"  {count(months, 'month'):>9}: {returns / silences:4.0%} ({returns:,} of {silences:,})"
        for months, (silences, returns) in found.items()
        if silences
    ]:
        yield f"Who came back within {RETURN_MONTHS} more months, after a silence of:"
        yield from lines


def _describe_events(table: EventTable) -> str:
    what = "events" if table.activity else "events that are no activity"
    return what + _roles(table, "time", "amount", "id", "kind", "followed", "by_bank", "outgoing")


def _roles(table: object, *roles: str) -> str:
    values = {role.replace("_", " "): getattr(table, role) for role in roles}
    return "".join(
        f"; {role}: {value if isinstance(value, str) else ', '.join(value)}"
        for role, value in values.items()
        if value
    )
