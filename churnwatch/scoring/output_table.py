"""Keeping `output.table` in step with the store: the rows of each date are those of its standing scores."""

from collections.abc import Callable, Collection
from datetime import date

from churnwatch.files import file_hash, fingerprint
from churnwatch.runtime.database_timeouts import apply_timeouts
from churnwatch.scoring.editions import Edition, standing_editions
from churnwatch.scoring.issued_rows import issued_rows
from churnwatch.scoring.table_rows import ScoresTable, in_table
from churnwatch.store.ledger import Entry
from churnwatch.store.lists import Withdrawn
from churnwatch.store.records import Setup
from churnwatch.workspace import Workspace

REMOVED = "removed"


class TableWritten(Entry):
    """`target` and `state` are fingerprints: of the database and table, and of what was written."""

    kind = "table_written"
    as_of: date
    target: str
    state: str


def update_table(workspace: Workspace, name: str) -> list[TableWritten]:
    """Write the dates that have changed, all or none. Doing it twice does no harm, so a kill does none."""
    ledger, editions = workspace.ledger, standing_editions(workspace)
    states = {gone.as_of: REMOVED for gone in ledger.all(Withdrawn) if gone.as_of not in editions}
    # Scores that the store has lost are no reason to delete the bank's copy.
    states |= {day: _state(edition) for day, edition in editions.items() if edition.scores.parts}

    def update(table: ScoresTable) -> list[TableWritten]:
        target = fingerprint(table.database, name)
        written = {each.as_of: each.state for each in ledger.all(TableWritten, target=target)}
        if not table.has_rows():  # it is new, or was emptied
            written = {day: state for day, state in states.items() if state == REMOVED}
        due = [day for day in sorted(states) if written.get(day) != states[day]]
        for day in due:
            table.replace(
                day, issued_rows(editions[day], workspace.settings.retention) if day in editions else []
            )
        return [TableWritten(as_of=day, target=target, state=states[day]) for day in due]

    if changes := _run_transaction(workspace, name, update) if states else []:
        ledger.add(*changes)
    return changes


def remove_from_table(
    workspace: Workspace, customers: Collection[str] = (), before: date | None = None
) -> int:
    """Delete those customers' rows, and all rows dated before the day. Gives their number, or refuses."""
    if not (name := workspace.settings.output.table):
        return 0
    return _run_transaction(
        workspace, name, lambda table: table.remove(customers, before) if table.has_rows() else 0
    )


def _run_transaction[R](workspace: Workspace, name: str, work: Callable[[ScoresTable], R]) -> R:
    with apply_timeouts(workspace.settings.compute):
        return in_table(name, _source(workspace), work)


def _state(edition: Edition) -> str:
    amendments = [
        file_hash(path) for path in (edition.scores.taken_off, edition.closed_late) if path.exists()
    ]
    issued = (edition.extract, edition.version, edition.issued_at, edition.listed and edition.listed.edition)
    return fingerprint(issued, edition.is_suspended, amendments)


def _source(workspace: Workspace) -> str:
    """It outlasts a move, a new name and a restore."""
    return fingerprint("source", workspace.ledger.need(Setup).salt)[:8]
