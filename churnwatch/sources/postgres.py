"""PostgreSQL values that Python has no type for."""

from typing import Any

import psycopg
from psycopg.abc import AdaptContext, Buffer
from psycopg.adapt import Loader
from psycopg.pq import Format


class _FiniteLoader(Loader):
    def __init__(self, oid: int, context: AdaptContext | None = None) -> None:
        super().__init__(oid, context)
        default_loader: Any = psycopg.adapters.get_loader(oid, Format.TEXT)
        self._load_finite = default_loader(oid, context).load

    def load(self, data: Buffer) -> Any:
        return None if data in (b"infinity", b"-infinity") else self._load_finite(data)


def load_infinity_as_null(connection: Any) -> None:
    """Make a psycopg connection return `None` for infinite dates, times and intervals, and not fail."""
    for type_name in ("date", "timestamp", "timestamptz", "interval"):
        connection.adapters.register_loader(type_name, _FiniteLoader)
