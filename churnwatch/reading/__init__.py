"""The one reader of tables: extracts, closures, suppression lists, contacts and macro series."""

from churnwatch.reading.raw import Incomplete, Kind
from churnwatch.reading.spelling import fold, respell
from churnwatch.reading.table import (
    Table,
    first_text_bytes,
    read_frame,
    read_headers,
    read_table,
    sheet_names,
    sheet_readings,
)

__all__ = [
    "Incomplete",
    "Kind",
    "Table",
    "first_text_bytes",
    "fold",
    "read_frame",
    "read_headers",
    "read_table",
    "respell",
    "sheet_names",
    "sheet_readings",
]
