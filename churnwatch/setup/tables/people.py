"""Which columns of the customer and account tables a model may learn from."""

from collections.abc import Sequence
from datetime import date

import pandas as pd

from churnwatch.dates import add_months
from churnwatch.event_names import AGE, BALANCE, TENURE
from churnwatch.keys import KEY, is_among
from churnwatch.settings.columns import ColumnSettings
from churnwatch.settings.event_features import product_features
from churnwatch.settings.tables import RawTable
from churnwatch.setup.exclusions import exclusion_reason
from churnwatch.setup.personal import protected_attribute
from churnwatch.setup.tables.samples import Sample
from churnwatch.sources.tables.accounts import read_holdings
from churnwatch.sources.tables.deliveries import of_table
from churnwatch.sources.tables.rollup import RollUp

TODAYS_STATE = "shows today's state, which says nothing of earlier months"
MOST_ABSENT = 0.0005  # of all who were ever active


def describe_people(rollup: RollUp, key: str, customers: Sample | None, active: pd.Series) -> ColumnSettings:
    """`active` has the keys of all who ever had an event."""
    tables, excluded = rollup.tables, _of_todays_customers(rollup, active)
    if tables.accounts and tables.accounts.balance and not _came_monthly(rollup, tables.accounts):
        excluded[BALANCE] = TODAYS_STATE
    if not (tables.customers and customers):
        return ColumnSettings(key=key, excluded=excluded)

    used = [tables.customers.customer, tables.customers.born, tables.customers.joined]
    if (accounts := tables.accounts) and accounts.name == tables.customers.name:
        used += accounts.model_dump(exclude={"name", "query", "product"}).values()
    frame, kinds = customers.frame.drop(columns=used, errors="ignore"), customers.table.kinds
    is_dated = _came_monthly(rollup, tables.customers)
    for column in frame:
        if reason := exclusion_reason(frame[column], kinds[column], None) or (not is_dated and TODAYS_STATE):
            excluded[column] = reason
    protected = {column: protected_attribute(frame[column]) for column in frame}
    kept = {
        kind: tuple(c for c in frame if c not in excluded and kinds[c] == kind) for kind in kinds.values()
    }
    return ColumnSettings(
        key=key,
        numbers=kept.get("number", ()),
        categories=kept.get("category", ()),
        dates=kept.get("date", ()),
        sex=next((column for column in protected if protected[column] == "sex"), None),
        excluded=excluded,
        protected=tuple(filter(protected.get, protected)),
    )


def _of_todays_customers(rollup: RollUp, active: pd.Series) -> dict[str, str]:
    """Where leavers were purged from a table, having no age or no account would give them away."""
    tables, catalogue, excluded = rollup.tables, rollup.catalogue, {}

    def leave_out(features: Sequence[object], table: RawTable, keys: pd.Series) -> None:
        if (absent := int((~is_among(active, keys)).sum())) > MOST_ABSENT * len(active):
            reason = f"{table.name} lacks {absent:,} customers who had events, and they may be the leavers"
            excluded.update(dict.fromkeys(map(str, features), reason))

    customers, accounts = tables.customers, tables.accounts
    if customers and not _came_monthly(rollup, customers):
        people = catalogue.customers(of_table(rollup.deliveries, customers), {})
        leave_out([AGE] * bool(customers.born) + [TENURE] * bool(customers.joined), customers, people[KEY])
    if accounts and not _came_monthly(rollup, accounts):
        tenure = [TENURE] * bool(accounts.opened and not (customers and customers.joined))
        held = read_holdings(catalogue.holdings(rollup.deliveries))
        leave_out([*product_features(tables), *tenure], accounts, held[KEY])
    return excluded


def _came_monthly(rollup: RollUp, table: RawTable) -> bool:
    """Whether each month-end has a delivery that shows the state of that time."""
    days: list[date] = [file.as_of for file in of_table(rollup.deliveries, table)]
    return all(any(add_months(end, -1) < day <= end for day in days) for end in rollup.dates)
