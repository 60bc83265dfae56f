"""Which of the bank's own files hold what is being pruned. Churnwatch never changes those."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from pathlib import Path

import pandas as pd

from churnwatch.dates import date_in_name
from churnwatch.errors import Refused
from churnwatch.keys import KEY, KeyHashes, hash_keys, is_among
from churnwatch.reading import sheet_readings
from churnwatch.retention.edited_lists import iterate_list_tables
from churnwatch.retention.ownership import OwnedFiles
from churnwatch.settings.params import Settings
from churnwatch.sources.inbox import InboxFile
from churnwatch.sources.month_ends import open_rollup
from churnwatch.sources.side_files import read_closures, read_keyed
from churnwatch.sources.tables.deliveries import of_table
from churnwatch.sources.tables.typed import read_batches
from churnwatch.workspace import Workspace


def files_from_before(workspace: Workspace, before: date) -> list[str]:
    """Also later files that reach back, as closures and full dumps do."""
    inbox = workspace.scan()
    names = [each.name for each in inbox.deliveries if each.as_of < before]
    names += [each.name for each in inbox.replaced]
    for file in _real_files(workspace):
        path = workspace.inbox / file.name
        if file.as_of < before or (
            file.kind == "closures" and _closes_before(path, workspace.settings, before)
        ):
            names.append(file.name)
    for table in workspace.settings.tables.events:
        catalogue = open_rollup(workspace).catalogue
        deliveries = of_table(inbox.deliveries, table)
        names += [
            d.name for d in deliveries if min(catalogue.staged(d, table).pieces, default=before) < before
        ]
    return sorted(set(names))


def files_naming(workspace: Workspace, keys: pd.Series) -> list[str]:
    """A file that can't be read or placed is named too, since it may."""
    inbox = workspace.scan()
    names = [
        f.name for f in _real_files(workspace) if _names(workspace.inbox / f.name, workspace.settings, keys)
    ]
    return sorted(
        {
            *names,
            *inbox.skipped,
            *(each.name for each in inbox.replaced),
            *_deliveries_naming(workspace, keys),
        }
    )


def list_edited_files(workspace: Workspace, keys: pd.Series, before: date | None) -> list[str]:
    """Return the paths of the list files that people saved, and that may hold the pruned rows."""
    paths = list(iterate_list_tables(workspace))
    dates = {path: date_in_name(path.parent.name) or date_in_name(path.name) or date.min for path in paths}
    ledger, settings = workspace.ledger, workspace.settings
    owned = {day: OwnedFiles(ledger, day) for day in set(dates.values())}
    return [
        str(path)
        for path, day in dates.items()
        if (day < before if before else path not in owned[day] and _names(path, settings, keys))
    ]


def _real_files(workspace: Workspace) -> list[InboxFile]:
    """A month-end of raw tables has no file."""
    return [file for file in workspace.scan().files if (workspace.inbox / file.name).exists()]


def _closes_before(path: Path, settings: Settings, before: date) -> bool:
    try:
        return bool((read_closures(path, settings)["closed_on"] < pd.Timestamp(before)).any())
    except Refused:
        return True


def _names(path: Path, settings: Settings, keys: pd.Series) -> bool:
    found = []
    with suppress(Refused):
        for reading in sheet_readings(path, settings.input):
            with suppress(Refused):
                written = read_keyed(path, settings.model_copy(update={"input": reading}), {}).frame[KEY]
                found.append(is_among(written, keys).any())
    return any(found) or not found


def _deliveries_naming(workspace: Workspace, keys: pd.Series) -> Iterator[str]:
    if not (tables := workspace.settings.tables).events:
        return
    rollup = open_rollup(workspace)
    for table in tables.all:
        customer = getattr(table, "customer", None)
        column = customer or getattr(table, "account", "")
        erased = KeyHashes.from_hashes(hash_keys(keys)) if customer else rollup.catalogue.erased.accounts
        for delivery in of_table(rollup.deliveries, table):
            batches = read_batches(workspace.inbox / delivery.name, workspace.settings.input, {column: "key"})
            try:
                if any(erased.contains(batch[column]).any() for batch in batches):
                    yield delivery.name
            except Refused:
                yield delivery.name
