"""Each month's events from all the deliveries that hold some, each counted once."""

from collections.abc import Iterable, Mapping
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import duckdb
from pydantic import TypeAdapter

from churnwatch.dates import add_months
from churnwatch.files import UNFINISHED, fingerprint, write_text
from churnwatch.settings.tables import EventTable
from churnwatch.sources.tables import engine
from churnwatch.sources.tables.matching import FIND_SUPERSEDED
from churnwatch.sources.tables.staging import Piece, keep_piece

MAX_MOVED_MONTHS = 3  # how far a restated date is followed, which bounds the cost of a delivery

Pieces = Mapping[date, Piece]
_PIECES = TypeAdapter(dict[date, Piece])


class MergedMonth(NamedTuple):
    piece: Piece
    changed_on: date  # the date of the last delivery that changed it
    last_merged: str | None  # the name of that delivery's piece, which would change nothing a second time


class MergeState(NamedTuple):
    """A table's events after one delivery, and the cache files that merging this delivery uses."""

    months: Mapping[date, MergedMonth] = {}
    cache_files: tuple[Path, ...] = ()


def merge_delivery(
    state: MergeState, pieces: Pieces, as_of: date, table: EventTable, folder: Path
) -> MergeState:
    """Merge the `pieces` of the delivery dated `as_of` into `state`. A repeated month costs nothing."""
    months, cache_files = dict(state.months), []
    repeated = {
        month for month in pieces if month in months and months[month].last_merged == pieces[month].name
    }
    changed = {month: pieces[month] for month in sorted(pieces.keys() - repeated)}
    # An id can move to another month. Without one, each month is merged alone.
    for delivered in [changed] if table.id else [{month: piece} for month, piece in changed.items()]:
        reach = range(-MAX_MOVED_MONTHS, MAX_MOVED_MONTHS + 1) if table.id else [0]
        nearby = {add_months(month, offset) for month in delivered for offset in reach} - repeated
        known = {month: months[month].piece for month in sorted(nearby & months.keys())}
        merged = dict(delivered)
        if known:
            cache_files.append(_get_cache_file(known, delivered, table, folder))
            if not cache_files[-1].exists():
                write_text(
                    cache_files[-1],
                    _PIECES.dump_json(_merge_pieces(known, delivered, table, folder)).decode(),
                )
            merged |= _PIECES.validate_json(cache_files[-1].read_bytes())
        for month, piece in merged.items():
            months[month] = MergedMonth(piece, as_of, delivered[month].name if month in delivered else None)
    return MergeState(
        {month: merged for month, merged in months.items() if merged.piece.counts}, tuple(cache_files)
    )


def _get_cache_file(known: Pieces, delivered: Pieces, table: EventTable, folder: Path) -> Path:
    names = [[piece.name for piece in pieces.values()] for pieces in (known, delivered)]
    return folder / "merged" / f"{fingerprint(names, table.id, table.extra)}.json"


def _merge_pieces(known: Pieces, delivered: Pieces, table: EventTable, folder: Path) -> dict[date, Piece]:
    """Return a new piece for each month of `known` that gains or loses rows."""
    with TemporaryDirectory(prefix=UNFINISHED, dir=folder) as scratch, engine.connect(folder) as database:
        for view, pieces in (("known", known), ("delivered", delivered)):
            database.execute(f"""
                CREATE TEMP VIEW {view} AS
                SELECT row_key, id, {engine.comparable("holder")} AS holder, day, amount, lower(kind) AS kind
                FROM ({_select_rows(pieces.values(), folder)})
            """)
        database.execute(FIND_SUPERSEDED)
        reduced = {month for (month,) in database.execute("SELECT DISTINCT month FROM superseded").fetchall()}
        merged = {}
        for month in reduced | (known.keys() & delivered.keys()):
            directory = Path(scratch) / str(month)
            _write_month(database, month, known[month], delivered.get(month), folder, directory)
            merged[month] = keep_piece(database, directory, table, folder)
        return merged


def _write_month(
    database: duckdb.DuckDBPyConnection,
    month: date,
    known: Piece,
    delivered: Piece | None,
    folder: Path,
    directory: Path,
) -> None:
    query = f"""
        SELECT * EXCLUDE row_key FROM ({_select_rows([known], folder)})
        ANTI JOIN (FROM superseded WHERE month = '{month}') USING (row_key)
    """
    if delivered:
        query += f"UNION ALL BY NAME FROM {engine.parquet(delivered.files(folder))}"
    directory.mkdir()
    database.execute(f"COPY ({query}) TO {engine.text(directory / 'merged.parquet')} ({engine.PARQUET})")


def _select_rows(pieces: Iterable[Piece], folder: Path) -> str:
    """Build a query for the pieces' rows, with a `row_key` of month, file and row number."""
    row_key = "((12 * year(day) + month(day)) << 48) + (file_index::BIGINT << 32) + file_row_number"
    return " UNION ALL BY NAME ".join(
        f"SELECT *, {row_key} AS row_key FROM {engine.parquet(piece.files(folder))}" for piece in pieces
    )
