"""A workspace's raw tables as what the rest of Churnwatch works from: extracts, and who left."""

from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import Path

import pandas as pd
from pydantic import ValidationError

from churnwatch.files import Replaced, atomically, write_text
from churnwatch.keys import KEY
from churnwatch.labels.leaving import Leaving
from churnwatch.settings.columns import ColumnSettings
from churnwatch.sources.extracts import Extract, extract_of_frame, kinds_to_read
from churnwatch.sources.inbox import InboxFile
from churnwatch.sources.tables.catalogue import Catalogue
from churnwatch.sources.tables.coverage import EventHistory
from churnwatch.sources.tables.erasure import find_erased_keys
from churnwatch.sources.tables.placing import known_leavers
from churnwatch.sources.tables.rollup import Job, RollUp
from churnwatch.sources.tables.state import states
from churnwatch.store.erasures import load_erasures
from churnwatch.store.records import accepted_ids
from churnwatch.workspace import Workspace

EVENT_HISTORY = "event-history.json"


def open_rollup(workspace: Workspace, *pinned: InboxFile) -> RollUp:
    inbox = workspace.scan(remember=False)
    for file in pinned:
        if file not in inbox.files:
            raise Replaced(f"A delivery for {file.as_of} was replaced or removed during this run. Run again.")
    sources = workspace.inbox, workspace.cache, workspace.settings
    erased = find_erased_keys(load_erasures(workspace), inbox.deliveries, *sources)
    catalogue = Catalogue(*sources, accepted_months(workspace), _load_event_history(workspace), erased)
    return RollUp(catalogue, inbox.deliveries)


def save_event_history(workspace: Workspace, rollup: RollUp) -> None:
    """Record what the deliveries hold, so that a later run knows what is lost if one is removed."""
    write_text(workspace.store / EVENT_HISTORY, rollup.update_history().model_dump_json())


def _load_event_history(workspace: Workspace) -> EventHistory:
    with suppress(FileNotFoundError, ValidationError):
        return EventHistory.model_validate_json((workspace.store / EVENT_HISTORY).read_bytes())
    return EventHistory()


def roll_up_part(_: Workspace, job: Job) -> None:
    """In the form that threads and Dask's workers are handed."""
    job()


def accepted_months(workspace: Workspace) -> list[date]:
    """By date, since a newer full dump in the old one's place leaves the month as it was."""
    return sorted({date.fromisoformat(extract[:10]) for extract in accepted_ids(workspace.ledger)})


def month_end_recipe(workspace: Workspace, as_of: date) -> object:
    """What a month-end follows from, besides its deliveries."""
    if not workspace.settings.tables.events:
        return None
    accepted = [month for month in accepted_months(workspace) if month < as_of]
    return workspace.settings.tables, workspace.settings.labels.horizon_months, accepted


def read_month_end(workspace: Workspace, file: InboxFile, columns: ColumnSettings) -> Extract:
    rollup, settings, as_of = open_rollup(workspace, file), workspace.settings, file.as_of
    rows, faults = rollup.rows(as_of), rollup.faults(as_of)
    keys = rows.pop(KEY)
    kinds = kinds_to_read(columns, settings)
    wanted = {column: kind for column, kind in kinds.items() if column not in (*rows, columns.key)}
    added = states(rollup.catalogue, rollup.known_on(as_of), as_of, keys, wanted, columns.inputs)
    extract = extract_of_frame(rows.assign(**added, **{str(columns.key): keys}), as_of, columns, settings)
    findings = {"event_faults": faults, "missing_events": rollup.describe_missing_events(as_of)}
    return replace(extract, summary=extract.summary.model_copy(update=findings))


def save_month_end(workspace: Workspace, rows: pd.DataFrame) -> Path:
    """For the user's own expectations, which are held against a file."""
    path = workspace.cache / "tables" / "month-end.parquet"
    with atomically(path) as draft:
        rows.rename(columns={KEY: workspace.settings.columns.key}).to_parquet(draft, index=False)
    return path


def read_leaving(workspace: Workspace, file: InboxFile) -> Leaving:
    rollup = open_rollup(workspace, file)
    known = known_leavers(file.as_of, rollup.deliveries, rollup.tables)
    return replace(rollup, deliveries=known).leaving(file.as_of)
