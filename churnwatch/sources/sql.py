"""An extract from a SQL query, saved as a Parquet file."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
import sqlalchemy

from churnwatch.errors import Refused
from churnwatch.files import UNFINISHED, atomically
from churnwatch.reading import limits
from churnwatch.reading.numbers import beyond_doubt
from churnwatch.runtime.database import with_database
from churnwatch.sources.sql_parameters import escape_query

URL_VARIABLE = "CHURNWATCH_DATABASE_URL"

_BATCH = 50_000


def save_query(query: str, target: Path, as_of: date | None = None) -> int:
    """Stream the query's rows to a new file, which appears whole or not at all. Gives the number of rows."""
    if target.exists():
        raise Refused(f"{target.name} is already there, and is never overwritten. Use another date.")
    subject = f"The query for {target.name.removeprefix(UNFINISHED)}"
    statement = sqlalchemy.text(escape_query(query))
    for name in statement.compile().params:
        if name != "as_of" or as_of is None:
            raise Refused(f"{subject} uses :{name}, which has no value. Only :as_of is given, with a date.")
        statement = statement.bindparams(sqlalchemy.bindparam(name, as_of, type_=sqlalchemy.Date))

    def fetch(connection: sqlalchemy.Connection) -> int:
        if connection.dialect.driver == "psycopg":
            from churnwatch.sources.postgres import load_infinity_as_null

            load_infinity_as_null(connection.connection.driver_connection)
        result = connection.execution_options(yield_per=_BATCH).execute(statement)
        return _write(list(result.keys()), result.partitions(_BATCH), draft)

    with atomically(target) as draft:
        draft.touch(0o600)
        failure = f"{subject} didn't complete. Try it in a SQL client for the details."
        return with_database(URL_VARIABLE, fetch, subject, failure)


def _write(names: list[str], batches: Iterator[Sequence[Sequence[Any]]], file: Path) -> int:
    limits.check_columns(len(names))
    for name in names:
        if names.count(name) > 1:
            raise Refused(f"The query returns two columns named '{name}'. Rename one with AS.")
    # As text, a column needs no type before its last row is seen, and long keys stay exact.
    schema = pa.schema([(name, pa.string()) for name in names])
    rows = 0
    with pq.ParquetWriter(file, schema, compression="zstd") as writer:
        for batch in batches:
            columns = [list(map(_text, column)) for column in zip(*batch, strict=True)]
            writer.write_table(pa.table(columns, schema=schema))
            rows += len(batch)
    return rows


def _text(value: object) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, bytes | memoryview):
        return value.hex()
    if isinstance(value, timedelta):
        return _text(value / timedelta(days=1))
    if isinstance(value, Decimal | float):
        return beyond_doubt(f"{value:f}" if isinstance(value, Decimal) else repr(value))
    return str(value)
