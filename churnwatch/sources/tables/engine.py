"""DuckDB, within a fixed amount of memory, and with no way out to the network."""

import glob
import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import duckdb

MEMORY = "1GB"  # what doesn't fit is spilled to the workspace
# Trying a dictionary for keys and amounts would double the time to write them.
PARQUET = "FORMAT parquet, DICTIONARY_SIZE_LIMIT 1000, WRITE_BLOOM_FILTER false"


def connect(folder: Path) -> duckdb.DuckDBPyConnection:
    """A connection for one thread. Those of a process share their memory."""
    return _database(folder, os.getpid()).cursor()


def text(value: object) -> str:
    """
    >>> print(text("O'Neill"))
    'O''Neill'
    """
    return "'" + str(value).replace("'", "''") + "'"


def name(column: str) -> str:
    return '"' + column.replace('"', '""') + '"'


def parquet(paths: Iterable[Path], *options: str) -> str:
    """Build SQL for the files as one table."""
    files = f"[{', '.join(text(escape_glob(path)) for path in paths)}]"
    return (
        f"read_parquet({', '.join([files, 'union_by_name = true', 'hive_partitioning = false', *options])})"
    )


def escape_glob(path: Path) -> str:
    """Escape the brackets and wildcards that DuckDB would expand in `path`."""
    return glob.escape(str(path))


def comparable(key: str) -> str:
    """As `churnwatch.keys.comparable`: leading zeros don't tell keys apart."""
    return f"ltrim({key}::VARCHAR, '0')"


def create_database(spill_directory: Path) -> duckdb.DuckDBPyConnection:
    """Create an in-memory database whose results don't depend on the server's time zone or locale."""
    database = duckdb.connect(
        config={
            "memory_limit": MEMORY,
            "temp_directory": str(spill_directory),
            "preserve_insertion_order": False,
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
        }
    )
    return database.execute("SET GLOBAL TimeZone = 'UTC'; SET GLOBAL Calendar = 'gregorian'")


@cache
def _database(folder: Path, process: int) -> duckdb.DuckDBPyConnection:
    return create_database(folder / f"spilled-{process}")
