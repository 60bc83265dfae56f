"""The answers of `input.query`, as extracts: a file for each date."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from churnwatch.dates import add_months, last_month_end
from churnwatch.errors import Refused
from churnwatch.files import UNFINISHED
from churnwatch.sources.inbox import table_files
from churnwatch.sources.sql_parameters import uses_as_of


def fetch_months(query: str, days: list[date], folder: Path) -> dict[date, int]:
    """Save each date's answer as it is, unless it has no rows. Returns the numbers of rows."""
    counts = {}
    for as_of in days:
        with draft_answer(query, as_of, folder) as (draft, rows):
            if rows:
                draft.replace(folder / answer_name(as_of))
        counts[as_of] = rows
    return counts


@contextmanager
def queried_folder(query: str, days: list[date], beside: Path | None) -> Iterator[Path]:
    """A history for `init`: the query's answers, with the file or the folder of closures `beside` them."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        if beside and not beside.exists():
            raise Refused(f"--data {beside}: there is no such file or folder.")
        for path in [] if beside is None else table_files(beside) if beside.is_dir() else [beside]:
            (folder / path.name).symlink_to(path.resolve())
        if not any(fetch_months(query, days, folder).values()):
            raise Refused(f"The query gave no rows for {days[-1]}. Ask for more --months, or check it.")
        yield folder


def query_dates(query: str, months: int, today: date, last: date | None = None) -> list[date]:
    """A query that takes `:as_of` is asked for months' ends, up to `last`; any other, for today.

    >>> [str(day) for day in query_dates("... where day = :as_of", 2, date(2026, 3, 9))]
    ['2026-01-31', '2026-02-28']
    """
    if not uses_as_of(query):
        if months > 1 or last not in (None, today):
            raise Refused("input.query has no :as_of, so it gives today's rows, and can't fetch past months.")
        return [today]
    last = last or last_month_end(today)
    if last > today:
        raise Refused(f"--as-of {last} hasn't come yet.")
    return [add_months(last, -back) for back in reversed(range(months))]


@contextmanager
def draft_answer(query: str, as_of: date, folder: Path) -> Iterator[tuple[Path, int]]:
    from churnwatch.sources.sql import save_query

    draft = folder / f"{UNFINISHED}{answer_name(as_of)}"
    try:
        yield draft, save_query(query, draft, as_of)
    finally:
        draft.unlink(missing_ok=True)


def answer_name(as_of: date) -> str:
    return f"query_{as_of}.parquet"


def count_rows(answer: Path) -> int:
    import pyarrow.parquet as pq

    return int(pq.read_metadata(answer).num_rows)
