"""Clearing the cache of what no delivery in the inbox gives any more."""

from collections.abc import Iterable
from pathlib import Path

from churnwatch.files import remove
from churnwatch.sources.tables.catalogue import list_checkpoints
from churnwatch.sources.tables.deliveries import of_table
from churnwatch.sources.tables.rollup import RollUp


def sweep(rollup: RollUp) -> None:
    catalogue, folder, tables = rollup.catalogue, rollup.catalogue.folder, rollup.tables
    _keep(folder.parent, [folder])
    files = [(file, table) for table in tables.events for file in of_table(rollup.deliveries, table)]
    _keep(folder / "staged", [catalogue.staged_path(*file) for file in files])
    states = [
        state
        for table in tables.events
        for known in (rollup.deliveries, *map(rollup.known_on, rollup.dates))
        for state in catalogue.list_merge_states(table, known)
    ]
    _keep(folder / "merged", [path for state in states for path in state.cache_files])
    pieces = [piece for file in files for piece in catalogue.staged(*file).pieces.values()]
    pieces += [month.piece for state in states for month in state.months.values()]
    _keep(folder / "events", [folder / "events" / name for name in {piece.name for piece in pieces}])

    month_ends = [rollup.month_end(as_of) for as_of in rollup.with_accounts(rollup.dates)]
    if len(month_ends) < len(rollup.dates) or not month_ends:  # what is wanted can't be told yet
        return
    histories = [*(end.months for end in month_ends), catalogue.months(rollup.dates[-1], rollup.deliveries)]
    digests = [digest for months in histories for month in months for digest in month.digests]
    _keep(folder / "digests", map(catalogue.digest_path, digests))
    _keep(folder / "activity", map(rollup.activity_path, histories))
    _keep(folder / "month-ends", [end.parts[0].parent for end in month_ends])
    checkpoints = [
        directories[count]
        for deliveries in (of_table(rollup.deliveries, table) for table in tables.all)
        for directories in [catalogue.list_prefix_directories(deliveries)]
        for count in list_checkpoints(deliveries)
    ]
    _keep(folder / "accumulated", checkpoints)
    accounts = {tuple(rollup.deliveries), *(digest.accounts for digest in digests)}
    _keep(
        folder / "accounts",
        [*map(catalogue.get_holdings_path, accounts), *filter(None, (end.holdings for end in month_ends))],
    )


def _keep(folder: Path, wanted: Iterable[Path]) -> None:
    for path in set(folder.glob("*")) - set(wanted):
        remove(path)
