"""A delivery's columns with their kinds, a batch at a time where it is too large for memory."""

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

import pandas as pd
import pyarrow as pa

from churnwatch.errors import Refused
from churnwatch.reading import Kind
from churnwatch.reading.batches import BatchReader
from churnwatch.settings.input import InputSettings

Kinds = Mapping[str, Kind]

BATCH_ROWS = 1_000_000
WHOLE_BYTES = {".parquet": 30e6, ".gz": 50e6, ".csv": 250e6, ".tsv": 250e6, ".txt": 250e6}
DEFAULT_WHOLE_BYTES = 50e6
UNREADABLE_SHARE = 0.01


def read_whole(
    path: Path, settings: InputSettings, kinds: Kinds, optional: Kinds | None = None
) -> pd.DataFrame:
    return pd.concat(read_batches(path, settings, kinds, optional), ignore_index=True)


def read_batches(
    path: Path, settings: InputSettings, required: Kinds, optional: Kinds | None = None
) -> Iterator[pd.DataFrame]:
    """Yield the delivery in batches. Too many unreadable cells in all of them are refused at the end."""
    row_count = 0
    unreadable: Counter[str] = Counter()
    reader = BatchReader(path, settings, _get_batch_rows)
    for part, table in reader.read_tables({**(optional or {}), **required}):
        if missing := [column for column in required if column not in table.frame]:
            raise Refused(f"{part.name} has no column {', '.join(missing)}. Correct the file, or `tables`.")
        row_count += len(table.frame)
        unreadable.update(table.unreadable)
        yield table.frame
    for column, kind in required.items():
        if unreadable[column] > UNREADABLE_SHARE * row_count:
            raise Refused(
                f"{path.name}: {unreadable[column]:,} cells of {column} are no {kind}. Correct them."
            )


def is_large(path: Path) -> bool:
    return path.stat().st_size > WHOLE_BYTES.get(path.suffix.lower(), DEFAULT_WHOLE_BYTES)


def random_rows(path: Path, settings: InputSettings, max_rows: int) -> pa.Table:
    return BatchReader(path, settings, _get_batch_rows).sample_rows(max_rows)


def _get_batch_rows(part: Path) -> int | None:
    return BATCH_ROWS if is_large(part) else None
