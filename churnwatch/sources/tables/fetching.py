"""Raw tables from a database. An answer is saved to the inbox, as a delivery like any other."""

from datetime import date
from pathlib import Path

from churnwatch.files import UNFINISHED, file_hash
from churnwatch.settings.tables import RawTable


def answer_path(table: RawTable, as_of: date, folder: Path) -> Path:
    return folder / f"{table.name}_{as_of}.parquet"


def fetch_table(table: RawTable, as_of: date, folder: Path, *, more_than: int = -1) -> int:
    """Returns the number of rows. An answer with too few, or the same again, leaves the file as it is."""
    from churnwatch.sources.sql import save_query

    target = answer_path(table, as_of, folder)
    draft = target.with_name(f"{UNFINISHED}{target.name}")
    try:
        rows = save_query(table.query or "", draft, as_of)
        if rows > more_than and not (target.exists() and file_hash(target) == file_hash(draft)):
            draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
    return rows
