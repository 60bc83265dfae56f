"""Pruning the record of who was called or held back, without ending a cool-off or a control group."""

from datetime import date, timedelta
from pathlib import Path

import pandas as pd

from churnwatch.control.arms import HELD_BACK
from churnwatch.dates import add_months
from churnwatch.files import atomically, remove
from churnwatch.keys import is_among
from churnwatch.retention.contacts import returns_path
from churnwatch.retention.opt_outs import bar_customers
from churnwatch.settings.params import Settings
from churnwatch.store.lists import newest_list_date
from churnwatch.workspace import Workspace

PRUNED = "pruned"


def remove_arms_before(workspace: Workspace, before: date) -> list[date]:
    """Returns the dates of the lists whose arms are kept: they still bind, or weigh labels that are kept."""
    settings, newest, kept = workspace.settings, newest_list_date(workspace.ledger), set()
    for path in _stored_arms(workspace):
        days = pd.read_parquet(path, columns=["as_of"])["as_of"]
        day = days.max().date() if len(days) else date.min
        if day >= before:
            continue
        weighs_labels = add_months(day, settings.labels.horizon_months) > before
        if len(days) and (weighs_labels or _binds_until(day, HELD_BACK, settings) > newest):
            kept.add(day)
        else:
            remove(path)
    if (path := returns_path(workspace)).exists():
        rows = pd.read_parquet(path)
        _write(path, rows[rows["list_date"].dt.date.isin(kept) | (rows["list_date"] >= pd.Timestamp(before))])
    return sorted(kept)


def remove_from_arms(workspace: Workspace, keys: pd.Series) -> None:
    """While a removed draw would have bound, a hash of the key keeps its customer off every list."""
    for path in filter(Path.exists, [*_stored_arms(workspace), returns_path(workspace)]):
        rows = pd.read_parquet(path)
        if not (is_gone := is_among(rows["customer_id"], keys)).any():
            continue
        for draw in rows[is_gone].itertuples() if "arm" in rows else ():
            until = _binds_until(draw.as_of.date(), draw.arm, workspace.settings)
            if until > newest_list_date(workspace.ledger):
                bar_customers(workspace, pd.Series([draw.customer_id]), PRUNED, until)
        _write(path, rows[~is_gone])


def _binds_until(day: date, arm: str, settings: Settings) -> date:
    rested = day + timedelta(settings.retention.cool_off_days)
    return max(rested, add_months(day, 2 * settings.labels.horizon_months)) if arm == HELD_BACK else rested


def _stored_arms(workspace: Workspace) -> list[Path]:
    return [*workspace.store.glob("calls/[0-9]*.parquet"), *workspace.store.glob("replaced/*/calls.parquet")]


def _write(path: Path, rows: pd.DataFrame) -> None:
    with atomically(path) as draft:
        rows.to_parquet(draft, index=False)
