"""When `input.query` is run, and which answers are kept. It is light, since most runs fetch nothing.

A warehouse loads a month in its own time, so an early answer may have no rows, or only some.
"""

import filecmp
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

from churnwatch.dates import last_month_end
from churnwatch.errors import Refused
from churnwatch.runtime.database_timeouts import DatabaseTimeoutError, apply_timeouts
from churnwatch.sources.answers import answer_name, count_rows, draft_answer, query_dates
from churnwatch.sources.inbox import InboxFile
from churnwatch.sources.sql_parameters import uses_as_of
from churnwatch.sources.tables.deliveries import months_until, of_table
from churnwatch.sources.tables.fetching import answer_path, fetch_table
from churnwatch.store.ledger import Entry
from churnwatch.store.records import latest_reviews, quarantined
from churnwatch.workspace import Workspace

WHOLE_SHARE = 0.95  # of the rows in the extract before; an answer with fewer waits for the load to end
QUIET_DAYS = 3  # a load has ended when its rows have grown by under 1% for this long


class QueryTry(Entry):
    kind = "query_try"
    month: date
    day: date
    rows: int


def query_due(workspace: Workspace, today: date) -> date | None:
    """Once a month, and again for as long as the answer is missing or broken, or may still grow."""
    if not (query := workspace.settings.input.query):
        return None
    (as_of,) = query_dates(query, 1, today)
    if (saved := _saved(workspace, as_of, today)) is None:
        return as_of
    if saved.name != answer_name(saved.as_of):  # the bank sent a file of its own
        return None
    tries = _tries(workspace, as_of)
    may_grow = uses_as_of(query) and not (tries and _load_has_ended(tries))
    return as_of if may_grow or _is_broken(workspace, saved) else None


def fetch_due_extracts(workspace: Workspace, today: date) -> None:
    """A better answer replaces the month's file, and is handled like any corrected extract."""
    if not (as_of := query_due(workspace, today)):
        return
    saved, earlier = _saved(workspace, as_of, today), _tries(workspace, as_of)
    answer = draft_answer(workspace.settings.input.query or "", as_of, workspace.inbox)
    with _querying(workspace, is_optional=saved is not None), answer as (draft, rows):
        this = QueryTry(month=as_of.replace(day=1), day=today, rows=rows)
        if saved is None:
            keep = rows >= WHOLE_SHARE * _rows_before(workspace, as_of) or _load_has_ended([*earlier, this])
        elif _is_broken(workspace, saved):
            keep = not filecmp.cmp(draft, workspace.inbox / saved.name, shallow=False)
        else:
            keep = rows > count_rows(workspace.inbox / saved.name)
        if rows and keep:
            draft.replace(workspace.inbox / answer_name(as_of))
        workspace.ledger.add(this)


def fetch_due_tables(workspace: Workspace, today: date) -> None:
    """Each month that a table's deliveries lack; and the last again, while it is broken or may still grow."""
    end, tables = last_month_end(today), workspace.settings.tables
    for table in {table.name: table for table in tables.all if table.query}.values():
        inbox, is_dated = workspace.scan(), uses_as_of(str(table.query))
        days = [delivery.as_of for delivery in of_table(inbox.deliveries, table)]
        if not (reaching := [day for day in days if day >= end]):
            lacking = [month for month in months_until(end, tables) if month > max(days, default=date.min)]
            for day in lacking if is_dated else [today]:
                # A table of rare events may well have none. The main one then isn't loaded yet.
                with _querying(workspace):
                    fetch_table(table, day, workspace.inbox, more_than=0 if table == tables.events[0] else -1)
        elif (saved := answer_path(table, reaching[0], workspace.inbox)).exists():
            month = inbox.newest_by_date().get(end)
            if month is None or _is_broken(workspace, month):
                with _querying(workspace):
                    fetch_table(table, reaching[0], workspace.inbox)
            elif is_dated and (today - end).days <= QUIET_DAYS:
                with _querying(workspace, is_optional=True):
                    fetch_table(table, reaching[0], workspace.inbox, more_than=count_rows(saved))


def describe_waiting(workspace: Workspace, today: date) -> list[str]:
    as_of = query_due(workspace, today)
    if not as_of or _saved(workspace, as_of, today) or not (tries := _tries(workspace, as_of)):
        return []
    found, before = tries[-1].rows, _rows_before(workspace, as_of)
    short = f"{found:,} rows, after {before:,} in the extract before" if found else "no rows"
    cure = " If that is all of them, `churnwatch fetch` takes them now." if found else ""
    return [f"input.query gave {short}, so {as_of} seems not to be loaded yet. Each run tries again.{cure}"]


@contextmanager
def _querying(workspace: Workspace, *, is_optional: bool = False) -> Iterator[None]:
    """Apply the timeouts. A query is optional if its month has a file: then only a timeout stops the run."""
    try:
        with apply_timeouts(workspace.settings.compute):
            yield
    except Refused as error:
        if not is_optional or isinstance(error, DatabaseTimeoutError):
            raise


def _saved(workspace: Workspace, as_of: date, today: date) -> InboxFile | None:
    """The newest extract that is of this month, or of the month's end that is asked for."""
    since, extracts = min(as_of, today.replace(day=1)), workspace.scan().newest_by_date()
    return extracts[max(extracts)] if extracts and max(extracts) >= since else None


def _tries(workspace: Workspace, as_of: date) -> list[QueryTry]:
    return workspace.ledger.all(QueryTry, month=as_of.replace(day=1))


def _load_has_ended(tries: list[QueryTry]) -> bool:
    most = max(each.rows for each in tries)
    reached = next(each.day for each in tries if each.rows >= 0.99 * most)
    return (tries[-1].day - reached).days >= QUIET_DAYS


def _is_broken(workspace: Workspace, file: InboxFile) -> bool:
    return any(review.extract == file.id for review in quarantined(workspace.ledger))


def _rows_before(workspace: Workspace, as_of: date) -> int:
    sound = [r for r in latest_reviews(workspace.ledger) if r.as_of < as_of and r.verdict != "broken"]
    return sound[-1].rows if sound else 0
