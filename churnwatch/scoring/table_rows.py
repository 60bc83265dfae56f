"""The SQL that keeps `output.table`. Each change is one transaction."""

from collections.abc import Callable, Collection, Iterable
from datetime import date
from functools import cached_property
from typing import Any

import pyarrow as pa
import pyarrow.csv
import sqlalchemy as sa

from churnwatch.errors import Refused
from churnwatch.runtime.database import with_database
from churnwatch.scoring.issued_rows import WORDS

URL_VARIABLE = "CHURNWATCH_OUTPUT_URL"
BATCH_ROWS = 20_000
MOST_ZEROS = 40


class ScoresTable:
    """`source` marks a workspace's rows, so that a second workspace never deletes them."""

    def __init__(self, connection: sa.Connection, name: str, source: str) -> None:
        self.connection, self.source = connection, source
        schema, _, bare = name.rpartition(".")
        self.table = sa.Table(
            bare,
            sa.MetaData(),
            sa.Column("as_of", sa.Date, primary_key=True),
            sa.Column("customer_id", sa.Unicode(255), primary_key=True),
            sa.Column("churn_probability", sa.Double, nullable=False),
            sa.Column("model", sa.String(20), nullable=False),
            sa.Column("risk_tier", sa.String(20), nullable=False),
            sa.Column("customer_value", sa.Double),
            sa.Column("status", sa.String(40), nullable=False),
            sa.Column("rank", sa.Integer),
            *(sa.Column(column, sa.UnicodeText) for column in WORDS),
            sa.Column("source", sa.String(8), nullable=False),
            schema=schema or None,
        )

    @property
    def database(self) -> tuple[object, ...]:
        url = self.connection.engine.url
        return url.get_backend_name(), url.host, url.port, url.database

    def has_rows(self) -> bool:
        """Refuses a table that is someone else's."""
        table, inspector = self.table, sa.inspect(self.connection)
        if not inspector.has_table(table.name, table.schema):
            return False
        present = {column["name"].lower() for column in inspector.get_columns(table.name, table.schema)}
        if lacking := [column.name for column in table.columns if column.name not in present]:
            raise Refused(
                f"The table {table.fullname} is there, but lacks {', '.join(lacking)}. It was left as it is. "
                "Add them, or give output.table a new name, and Churnwatch makes the table."
            )
        source = self.connection.scalar(sa.select(table.c.source).limit(1))
        if source not in (None, self.source):
            raise Refused(
                f"The table {table.fullname} holds another workspace's scores. It was left as it is. "
                "Give output.table a new name, or empty the table."
            )
        return source is not None

    def replace(self, as_of: date, parts: Iterable[pa.Table]) -> None:
        self.table.create(self.connection, checkfirst=True)
        self.connection.execute(self.table.delete().where(self.table.c.as_of == as_of))
        for part in parts:
            rows = part.append_column("source", pa.repeat(self.source, len(part)))
            for batch in filter(len, rows.select(self.table.columns.keys()).to_batches(BATCH_ROWS)):
                self._insert(batch)

    def remove(self, customers: Collection[str], before: date | None) -> int:
        """Keys match whatever their leading zeros, as everywhere."""
        columns = self.table.columns
        conditions: list[sa.ColumnElement[bool]] = [columns.as_of < before] if before else []
        for key in customers:
            spellings = ["0" * zeros + key.strip().lstrip("0") for zeros in range(MOST_ZEROS)]
            conditions.append(columns.customer_id.in_(spellings))
        return sum(self.connection.execute(self.table.delete().where(each)).rowcount for each in conditions)

    @cached_property
    def _supports_copy(self) -> bool:
        """Whether the driver has COPY, and no row-level security forbids it."""
        if self.connection.dialect.driver != "psycopg":
            return False
        name = self.connection.dialect.identifier_preparer.format_table(self.table)
        return not self.connection.scalar(sa.select(sa.func.row_security_active(sa.cast(name, sa.Text))))

    def _insert(self, batch: pa.RecordBatch) -> None:
        if not self._supports_copy:
            self.connection.execute(self.table.insert(), batch.to_pylist())
            return
        # COPY is many times as fast as PostgreSQL's inserts.
        text, names = pa.BufferOutputStream(), self.connection.dialect.identifier_preparer
        pyarrow.csv.write_csv(batch, text, pyarrow.csv.WriteOptions(include_header=False))
        target = f"{names.format_table(self.table)} ({', '.join(map(names.quote, batch.schema.names))})"
        cursor: Any = self.connection.connection.cursor()
        with cursor, cursor.copy(f"copy {target} from stdin (format csv, encoding 'UTF8')") as copy:
            copy.write(memoryview(text.getvalue()))


def in_table[R](name: str, source: str, work: Callable[[ScoresTable], R]) -> R:
    def transaction(connection: sa.Connection) -> R:
        result = work(ScoresTable(connection, name, source))
        connection.commit()
        return result

    failure = f"The database didn't take the change to {name}. Check its schema, and the login's rights."
    return with_database(URL_VARIABLE, transaction, f"The change to {name}", failure)
