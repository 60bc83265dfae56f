"""A delivery of events, cut into one piece for each month, with the same columns whatever the bank's are."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import BaseModel

from churnwatch.dates import month_end
from churnwatch.errors import Refused
from churnwatch.files import UNFINISHED, atomically, fingerprint, remove
from churnwatch.keys import KeyHashes
from churnwatch.reading import Kind, read_frame
from churnwatch.reading.dates import REAL_YEARS
from churnwatch.reading.parts import list_parts
from churnwatch.reading.spelling import NO_VALUE
from churnwatch.settings.input import InputSettings
from churnwatch.settings.tables import EventTable
from churnwatch.sources.tables import engine
from churnwatch.sources.tables.typed import UNREADABLE_SHARE, read_batches

KINDS_JOINED_BY = " / "
AMOUNT_DECIMALS = 8  # further digits are floating-point error, which differs between file formats
MAX_COMPARED_VALUES = 10_000


class DayCount(NamedTuple):
    """The events of one kind on one day."""

    day: date
    kind: str
    events: int
    amounts: int
    negative: int
    magnitude: int  # the sum of the amounts' logarithms to base ten, in thousandths


class Piece(BaseModel):
    """Events of one month. It is named after them, so the months that a full dump repeats are kept once."""

    name: str
    counts: list[DayCount]

    def files(self, folder: Path) -> list[Path]:
        return sorted((folder / "events" / self.name).glob("*.parquet"))


class Staged(BaseModel):
    pieces: dict[date, Piece] = {}
    refusal: str | None = None


def stage(path: Path, table: EventTable, settings: InputSettings, folder: Path, erased: KeyHashes) -> Staged:
    """A file that can't be read is a result too: it breaks its month, and no other."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=UNFINISHED, dir=folder) as scratch, engine.connect(folder) as database:
        try:
            for batch in _select_batches(database, path, table, settings):
                query = _exclude_holders(database, batch, erased) if erased else batch
                database.execute(
                    f"COPY ({query}) TO {engine.text(scratch)} ({engine.PARQUET}, PARTITION_BY month, APPEND)"
                )
        except Refused as refusal:
            return Staged(refusal=str(refusal))
        except (duckdb.InvalidInputException, duckdb.IOException) as error:
            if str(path) not in str(error):
                raise
            return Staged(refusal=f"{path.name} is damaged. Export it again.")
        months = {month.name.removeprefix("month="): month for month in Path(scratch).iterdir()}
        undated = sum(pq.read_metadata(file).num_rows for file in Path(scratch).glob("month=0/*"))
        months.pop("0", None)
        if table.id:
            for directory in months.values():
                _drop_repeated_rows(database, directory)
        pieces = {_last_day(month): keep_piece(database, months[month], table, folder) for month in months}
    if undated > UNREADABLE_SHARE * sum(count.events for p in pieces.values() for count in p.counts):
        return Staged(refusal=f"{path.name}: {undated:,} rows have no {table.time}. Complete or remove them.")
    return Staged(pieces=pieces)


def keep_piece(database: duckdb.DuckDBPyConnection, draft: Path, table: EventTable, folder: Path) -> Piece:
    events = engine.parquet(draft.iterdir())
    rows = database.execute(f"""
        SELECT day, kind, count(*), count(*) FILTER (amount <> 0), count(*) FILTER (amount < 0),
            coalesce(sum((1000 * log10(100 * abs(nullif(amount, 0))))::BIGINT), 0),
            sum(hash(*COLUMNS(*)) >> 20)
        FROM {events} GROUP BY ALL ORDER BY ALL
    """).fetchall()
    piece = Piece(name=fingerprint(rows, table.id, table.extra), counts=[DayCount(*row[:-1]) for row in rows])
    with atomically(folder / "events" / piece.name, keep_existing=True) as target:
        draft.rename(target)
    return piece


def _exclude_holders(database: duckdb.DuckDBPyConnection, query: str, erased: KeyHashes) -> str:
    holders = (
        database.sql(f"SELECT DISTINCT holder::VARCHAR AS holder FROM ({query})").df()["holder"].dropna()
    )
    excluded = ", ".join(map(engine.text, holders[erased.contains(holders)]))
    return (
        f"FROM ({query}) WHERE holder IS NULL OR holder::VARCHAR NOT IN ({excluded})" if excluded else query
    )


def _drop_repeated_rows(database: duckdb.DuckDBPyConnection, directory: Path) -> None:
    """Keep one of the rows that have an id and are equal in every column."""
    files = list(directory.iterdir())
    events = engine.parquet(files)
    if database.execute(f"SELECT 1 FROM {events} GROUP BY id HAVING count(id) > 1 LIMIT 1").fetchall():
        database.execute(f"""
            COPY (
                SELECT DISTINCT * FROM {events} WHERE id IS NOT NULL
                UNION ALL FROM {events} WHERE id IS NULL
            ) TO {engine.text(directory / "distinct.parquet")} ({engine.PARQUET})
        """)
        for file in files:
            remove(file)


def _kinds(table: EventTable) -> dict[str, Kind]:
    roles: list[tuple[str | None, Kind]] = [
        *((column, "text") for column in table.extra),
        *((column, "category") for column in table.kind),
        (table.id, "key"),
        (table.amount, "number"),
        (table.time, "date"),
        (table.holder, "key"),
    ]
    return {column: kind for column, kind in roles if column}


def _select_batches(
    database: duckdb.DuckDBPyConnection, path: Path, table: EventTable, settings: InputSettings
) -> Iterator[str]:
    """Yield a query for each batch. DuckDB reads Parquet directly if the reader would change no value."""
    parts, kinds = list_parts(path), _kinds(table)
    source = engine.parquet(parts)
    if (
        parts
        and all(_is_typed(part, table) for part in parts)
        and _is_clean(database, source, table, settings)
    ):
        yield _select(table, source, {column: engine.name(column) for column in kinds})
        return
    # DuckDB's identifiers are case-insensitive, and the bank's headers are not.
    identifiers = {column: f"column_{index}" for index, column in enumerate(kinds)}
    for batch in read_batches(path, settings, kinds):
        database.register(
            "batch", pa.Table.from_pandas(batch.rename(columns=identifiers), preserve_index=False)
        )
        yield _select(table, "batch", identifiers)


def _is_typed(path: Path, table: EventTable) -> bool:
    def fits(stored: pa.DataType, kind: Kind) -> bool:
        if kind == "date":
            # DuckDB ignores the time zone that the file records.
            return bool(pa.types.is_date(stored) or (pa.types.is_timestamp(stored) and not stored.tz))
        if kind == "number":
            return bool(stored == pa.float64() or pa.types.is_decimal(stored) or pa.types.is_integer(stored))
        stored = stored.value_type if pa.types.is_dictionary(stored) else stored
        return bool(
            pa.types.is_integer(stored) or stored in (pa.string(), pa.large_string(), pa.string_view())
        )

    try:
        schema = pq.read_schema(path)
    except pa.ArrowInvalid, OSError:
        return False
    has_distinct_names = len(set(map(str.lower, schema.names))) == len(schema.names)
    return has_distinct_names and all(
        column in schema.names and fits(schema.field(column).type, kind)
        for column, kind in _kinds(table).items()
    )


def _is_clean(
    database: duckdb.DuckDBPyConnection, source: str, table: EventTable, settings: InputSettings
) -> bool:
    """Test that the reader would leave every text unchanged: no padding, no `n/a`, no second spelling."""
    kinds = _kinds(table)
    for column in filter(None, (table.holder, table.id, *table.kind, *table.extra)):
        name = engine.name(column)
        is_key = kinds[column] == "key"
        if is_key and database.sql(f"SELECT {name} FROM {source}").types != [duckdb.sqltypes.VARCHAR]:
            continue
        needs_check = rf"NOT regexp_full_match({name}, '[\w-]+')" if is_key else f"{name}::VARCHAR <> ''"
        stored = database.sql(f"""
            SELECT {name}::VARCHAR AS value
            FROM (SELECT DISTINCT {name} FROM {source} WHERE {needs_check} LIMIT {MAX_COMPARED_VALUES})
        """).df()
        if len(stored) == MAX_COMPARED_VALUES or not _reads_unchanged(
            stored["value"], kinds[column], settings
        ):
            return False
    return True


def _reads_unchanged(values: pd.Series, kind: Kind, settings: InputSettings) -> bool:
    with suppress(Refused):  # the reader then repeats the refusal, with the file's and the column's name
        converted = read_frame(values.to_frame("value"), settings, {"value": kind}).frame["value"]
        return list(converted) == list(values)
    return False


def _select(table: EventTable, source: str, identifiers: Mapping[str, str]) -> str:
    """Build the query for the staged columns. `identifiers` has the SQL name of each column in `source`."""
    amount = (
        f"round({identifiers[table.amount]}::DOUBLE, {AMOUNT_DECIMALS})" if table.amount else "NULL::DOUBLE"
    )
    kinds = [f"nullif({identifiers[column]}::VARCHAR, '')" for column in table.kind] or ["''"]
    day = f"{identifiers[table.time]}::DATE"
    first_year, last_year = REAL_YEARS
    columns = [
        f"{identifiers[table.holder]} AS holder",
        f"{day} AS day",
        f"if(isfinite({amount}), {amount}, NULL) AS amount",
        f"concat_ws('{KINDS_JOINED_BY}', {', '.join(kinds)}) AS kind",
        f"{_normalize_id(identifiers[table.id]) if table.id else 'NULL::VARCHAR'} AS id",
        *(
            f"nullif({identifiers[column]}::VARCHAR, '') AS extra_{index}"
            for index, column in enumerate(table.extra)
        ),
        f"if(year({day}) BETWEEN {first_year} AND {last_year}, 100 * year({day}) + month({day}), 0) AS month",
    ]
    return f"SELECT {', '.join(columns)} FROM {source}"


def _normalize_id(column: str) -> str:
    """Build SQL for the id without leading zeros. Zero, `n/a` and the like are no id."""
    unpadded = engine.comparable(column)
    sentinels = engine.text("|".join(map(re.escape, sorted({*NO_VALUE, "-1"}))))
    return f"if(regexp_full_match({unpadded}, {sentinels}, 'i'), NULL, {unpadded})"


def _last_day(month: str) -> date:
    return month_end(*divmod(int(month), 100))
