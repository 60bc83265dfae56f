"""A table that is a directory of parts."""

from pathlib import Path
from urllib.parse import unquote

import pyarrow as pa

from churnwatch.errors import Refused
from churnwatch.files import parts_of
from churnwatch.reading.header import Wanted
from churnwatch.reading.raw import Raw
from churnwatch.reading.spelling import fold

_VERSIONED_FORMATS = {
    "_delta_log": "a Delta Lake",
    "metadata/*.metadata.json": "an Iceberg",
    ".hoodie": "a Hudi",
}
_NULL_PARTITIONS = ("__HIVE_DEFAULT_PARTITION__", "NULL")


def list_parts(path: Path) -> list[Path]:
    """List the table's parts. Refuse a table format whose directory also holds deleted rows."""
    for marker, format_name in _VERSIONED_FORMATS.items():
        if marker_path := next(path.rglob(marker), None):
            raise Refused(
                f"{marker_path.relative_to(path.parent)} marks {format_name} table, whose files include "
                "deleted rows. Export its current version as plain Parquet, or read it with a query."
            )
    return parts_of(path)


def parse_partition(path: Path, part: Path) -> dict[str, str | None]:
    """Parse the Hive partition columns, `name=value`, from the directories between `path` and `part`."""
    pairs = [name.split("=", 1) for name in part.relative_to(path).parts[:-1] if "=" in name]
    return {unquote(name): None if value in _NULL_PARTITIONS else unquote(value) for name, value in pairs}


def add_partition_columns(raw: Raw, partition: dict[str, str | None], wanted: Wanted) -> None:
    """Append the partition columns that the part doesn't store itself."""
    stored = set(map(fold, raw.header))
    added = {name: value for name, value in partition.items() if fold(name) not in stored}
    first_index = len(raw.header)
    extended = wanted.select([*raw.header, *added])
    raw.header, raw.names = extended.header, [*raw.names, *extended.names[first_index:]]
    for index, value in enumerate(added.values(), first_index):
        if index in extended.cells:
            raw.cells[index] = [pa.repeat(pa.scalar(value, pa.string()), raw.row_count)]
