"""The features of one partition's customers, on several month-ends."""

from collections.abc import Iterator, Sequence
from datetime import date
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from churnwatch.event_names import LOOK_BACK
from churnwatch.features.days import Values
from churnwatch.features.events import ALL_ACTIVITY, Month, compute_features
from churnwatch.features.products import count_products
from churnwatch.keys import KEY, positions
from churnwatch.labels.leaving import is_decisive, is_open
from churnwatch.settings.event_features import event_features, product_features
from churnwatch.sources.tables.accounts import read_holdings
from churnwatch.sources.tables.catalogue import Catalogue, TableMonth
from churnwatch.sources.tables.queries import own_features
from churnwatch.sources.tables.roster import Roster


class MonthEnd(NamedTuple):
    """What one date's rows are made from, and where their partitions are kept."""

    as_of: date
    months: list[TableMonth]
    holdings: Path | None
    parts: list[Path]


def partition_rows(
    catalogue: Catalogue, month_ends: Sequence[MonthEnd], number: int, parts: int
) -> Iterator[pa.Table]:
    """For each date in turn. A month's totals are held for as long as they are looked at."""
    tables, reach = catalogue.settings.tables, catalogue.look_back_months
    months = [month for month_end in month_ends for month in month_end.months[-reach:]]
    roster = Roster(catalogue, catalogue.files(months, *(end.holdings for end in month_ends)), number, parts)

    @cache
    def accounts(path: Path | None) -> pd.DataFrame:
        holdings = read_holdings(path)
        found = {"owner": positions(holdings[KEY], roster.keys), "decisive": is_decisive(holdings, tables)}
        return holdings[["opened", "closed"]].assign(**found)[found["owner"] >= 0]

    held: dict[str, Month] = {}
    for month_end in month_ends:
        as_of, looked_at, holdings = month_end.as_of, month_end.months[-reach:], accounts(month_end.holdings)
        held = {month.name: held.get(month.name) or roster.month(month) for month in looked_at}
        seen = [held[month.name] for month in looked_at]
        sound = [held[month.name] for month in _with_stand_ins(looked_at)]
        features = compute_features(event_features(tables), seen, sound)
        owners = holdings["owner"].to_numpy()
        features |= count_products(product_features(tables), holdings, owners, len(roster.keys), as_of)
        if tables.features:
            features |= own_features(catalogue, month_end.months, roster.keys)
        present = np.flatnonzero(_can_leave(catalogue, seen, holdings[holdings["decisive"]], as_of))
        columns = {name: values[present] for name, values in features.items()}
        yield pa.table({KEY: pa.array(roster.keys, pa.large_string()).take(present), **columns})


def _with_stand_ins(months: Sequence[TableMonth]) -> list[TableMonth]:
    """A broken month's totals are not trusted: those of the month before stand in for them."""
    sound: list[TableMonth] = []
    for month in months:
        sound += [month] if month.sound or month is months[-1] else sound[-1:]
    return sound


def _can_leave(catalogue: Catalogue, seen: Sequence[Month], holdings: pd.DataFrame, as_of: date) -> Values:
    """Being in the customer table plays no part: it may hold only today's customers."""
    tables, horizon = catalogue.settings.tables, catalogue.settings.labels.horizon_months
    months = seen[-(LOOK_BACK if tables.churn == "closed" else horizon) :]
    active = np.any([month[ALL_ACTIVITY].days.bits != 0 for month in months], axis=0)
    holds, has_closed = (
        np.bincount(holdings["owner"], accounts, len(active)) > 0
        for accounts in (is_open(holdings, as_of), holdings["closed"] <= pd.Timestamp(as_of))
    )
    if tables.churn == "closed" and tables.accounts and tables.accounts.opened:
        return np.asarray(holds)
    return np.asarray(active & (holds | ~has_closed))
