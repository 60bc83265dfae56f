"""The ledger: an append-only record of everything that was decided, in SQLite."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import ClassVar

from pydantic import BaseModel, ConfigDict, Field

from churnwatch.errors import Refused

STORE_FORMAT = 1
DAMAGED = (
    "The ledger, data/store/ledger.sqlite, is damaged or cut short. Nothing was changed. "
    "Replace data/store with the one in your newest backup."
)


class Entry(BaseModel):
    """One line of the ledger. `kind` is its stored name, which outlives any renaming of the class."""

    model_config = ConfigDict(frozen=True, defer_build=True, ser_json_inf_nan="constants")
    kind: ClassVar[str]

    at: datetime = Field(default_factory=lambda: datetime.now(UTC).replace(microsecond=0))


@dataclass(frozen=True)
class Ledger:
    path: Path

    def add(self, *entries: Entry) -> None:
        """Record all of the entries, or none."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self._connect() as database, database:
            database.execute("begin immediate")
            database.execute(
                "create table if not exists entries (id integer primary key, kind text, body text)"
            )
            database.execute("create index if not exists by_kind on entries (kind)")
            database.execute(f"pragma user_version = {STORE_FORMAT}")
            database.executemany(
                "insert into entries (kind, body) values (?, ?)",
                [(entry.kind, entry.model_dump_json()) for entry in entries],
            )

    def all[E: Entry](self, kind: type[E], **matching: object) -> list[E]:
        """Entries whose fields have the given values, oldest first."""
        if not self.path.exists():
            return []
        conditions = "".join(f" and json_extract(body, '$.{field}') = ?" for field in matching)
        with self._connect() as database:
            if not _format(database):
                return []
            rows = database.execute(
                f"select body from entries where kind = ?{conditions} order by id",
                [kind.kind, *map(str, matching.values())],
            )
            return [kind.model_validate_json(body) for (body,) in rows]

    def last[E: Entry](self, kind: type[E], **matching: object) -> E | None:
        entries = self.all(kind, **matching)
        return entries[-1] if entries else None

    def need[E: Entry](self, kind: type[E], **matching: object) -> E:
        """The last entry that an earlier step is known to have made."""
        return self.all(kind, **matching)[-1]

    def require_whole(self) -> None:
        """A query reads only some of the file, and may not meet the damage."""
        if self.path.exists():
            with self._connect() as database:
                if database.execute("pragma quick_check").fetchall() != [("ok",)]:
                    raise Refused(DAMAGED)

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, timeout=60)) as database:
                if (found := _format(database)) > STORE_FORMAT:
                    raise Refused(
                        f"The store has format {found}, from a newer Churnwatch; this one reads format "
                        f"{STORE_FORMAT}. Upgrade Churnwatch. Nothing was changed."
                    )
                yield database
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise Refused(DAMAGED) from None
            raise


def _format(database: sqlite3.Connection) -> int:
    return int(database.execute("pragma user_version").fetchone()[0])
