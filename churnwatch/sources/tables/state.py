"""What the customer and account tables add to a month-end's rows.

Such a table shows the state on the day of its delivery, so a model sees it from that day on and no earlier.
"""

from collections.abc import Mapping, Sequence
from datetime import date

import pandas as pd

from churnwatch.dates import DAYS_IN_MONTH, add_months
from churnwatch.event_names import AGE, BALANCE, TENURE
from churnwatch.keys import KEY, positions
from churnwatch.labels.leaving import is_open
from churnwatch.reading import Kind
from churnwatch.settings.tables import CustomerTable
from churnwatch.sources.tables.accounts import read_holdings
from churnwatch.sources.tables.catalogue import Catalogue
from churnwatch.sources.tables.deliveries import Delivery, of_table


def states(
    catalogue: Catalogue,
    known: Sequence[Delivery],
    as_of: date,
    keys: pd.Series,
    wanted: Mapping[str, Kind],
    inputs: Sequence[str],
) -> dict[str, pd.Series]:
    """Those of the `wanted` columns that the tables have. The model's `inputs` are among them."""
    tables, found = catalogue.settings.tables, {}
    if tables.accounts:
        holdings = read_holdings(catalogue.holdings(known))
        started = holdings[holdings["opened"] <= pd.Timestamp(as_of)].groupby(KEY)["opened"].min()
        found[TENURE] = _months_since(_of(keys, started), as_of)
        # What only values a customer may be some days newer than the month-end.
        latest = as_of if BALANCE in inputs else add_months(as_of, 1).replace(day=27)
        is_of_then = any(file.as_of <= latest for file in of_table(known, tables.accounts)[-1:])
        balances = holdings["balance"].where(is_open(holdings, as_of) & is_of_then)
        found[BALANCE] = _of(keys, balances.groupby(holdings[KEY]).sum(min_count=1))
    if table := tables.customers:
        files = of_table(known, table)
        changing = {column: kind for column, kind in wanted.items() if column in inputs}
        by_then = [file for file in files if file.as_of <= as_of]
        lasting = {column: kind for column, kind in wanted.items() if column not in inputs} | _dates(table)
        people = {**_columns(catalogue, files, lasting, keys), **_columns(catalogue, by_then, changing, keys)}
        found |= people
        if table.born in people:
            found[AGE] = _months_since(people[str(table.born)], as_of) // 12
        if table.joined in people:
            found[TENURE] = _months_since(people[str(table.joined)], as_of).clip(lower=0)
    return {column: found[column] for column in wanted if column in found}


def _columns(
    catalogue: Catalogue, files: Sequence[Delivery], kinds: Mapping[str, Kind], keys: pd.Series
) -> dict[str, pd.Series]:
    if not (files and kinds):
        return {}
    people = catalogue.customers(files, kinds)
    rows = people.reindex(positions(keys, people.pop(KEY))).set_axis(keys.index)
    return dict(rows.items())


def _dates(table: CustomerTable) -> dict[str, Kind]:
    return {column: "date" for column in (table.born, table.joined) if column}


def _of(keys: pd.Series, by_key: pd.Series) -> pd.Series:
    return (
        by_key.reset_index(drop=True).reindex(positions(keys, by_key.index.to_series())).set_axis(keys.index)
    )


def _months_since(days: pd.Series, as_of: date) -> pd.Series:
    return (pd.Timestamp(as_of) - days).dt.days / DAYS_IN_MONTH
