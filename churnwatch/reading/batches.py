"""A file or a directory of parts, in batches that have the values of the table read whole."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pyarrow as pa

from churnwatch.reading.dates import list_spellings
from churnwatch.reading.header import Wanted
from churnwatch.reading.numbers import decimal_marks
from churnwatch.reading.parts import add_partition_columns, list_parts, parse_partition
from churnwatch.reading.raw import Cells, Kind, Raw
from churnwatch.reading.table import Table, convert_raw, prefix_refusals
from churnwatch.reading.text import as_text
from churnwatch.reading.unpacking import stream_raw
from churnwatch.settings.input import InputSettings


@dataclass(frozen=True)
class BatchReader:
    """Reads the table at `path`. `get_batch_rows(part)` is a part's batch size, or None to read it whole."""

    path: Path
    settings: InputSettings
    get_batch_rows: Callable[[Path], int | None]
    _scanned: dict[str, Cells] = field(default_factory=dict)

    def read_tables(self, kinds: Mapping[str, Kind]) -> Iterator[tuple[Path, Table]]:
        """Yield each batch with its part. Date formats and decimal marks are inferred from all batches."""
        wanted = Wanted(kinds, others=False, aliases=self.settings.aliases)
        is_single_batch = not (self.path.is_dir() or self.get_batch_rows(self.path))

        def scan_column(name: str) -> Cells:
            if not is_single_batch and name not in self._scanned:
                self._scanned[name] = list(self._scan_column(name, wanted))
            return self._scanned.get(name, [])

        for part, raw in self._stream_raw(wanted):
            with prefix_refusals(part):
                table = convert_raw(raw, self.settings, wanted, scan_column)
            yield part, table

    def sample_rows(self, max_rows: int) -> pa.Table:
        """Return a repeatable random sample of all columns as text, in the table's order."""
        random = np.random.default_rng(0)
        sample, priorities, threshold = pa.table({}), np.empty(0), 1.0
        for _, raw in self._stream_raw(Wanted({}, others=True)):
            drawn = random.random(raw.row_count)
            selected = drawn < threshold
            columns = {
                raw.names[index]: _filter_as_text(cells, selected) for index, cells in raw.cells.items()
            }
            sample = pa.concat_tables([sample, pa.table(columns)], promote_options="default")
            priorities = np.append(priorities, drawn[selected])
            if len(priorities) > max_rows:
                threshold = np.partition(priorities, max_rows)[max_rows]
                sample, priorities = sample.filter(priorities < threshold), priorities[priorities < threshold]
        return sample

    def _stream_raw(self, wanted: Wanted) -> Iterator[tuple[Path, Raw]]:
        for part in list_parts(self.path):
            with prefix_refusals(part):
                for raw in stream_raw(part, self.settings, wanted, self.get_batch_rows(part)):
                    add_partition_columns(raw, parse_partition(self.path, part), wanted)
                    yield part, raw

    def _scan_column(self, name: str, wanted: Wanted) -> Iterator[pa.Array]:
        """Yield a date column's spellings, or the first chunk of numbers that shows a decimal mark."""
        for _, raw in self._stream_raw(wanted):
            for cells in (cells for index, cells in raw.cells.items() if raw.names[index] == name):
                if wanted.kinds[name] == "date":
                    yield list_spellings(cells)
                elif marked := next((chunk for chunk in cells if decimal_marks([chunk])), None):
                    yield marked
                    return


def _filter_as_text(cells: Cells, mask: np.ndarray) -> pa.ChunkedArray:
    masks = np.split(mask, np.cumsum([len(chunk) for chunk in cells]))
    chunks = [as_text(chunk.filter(chunk_mask)) for chunk, chunk_mask in zip(cells, masks, strict=False)]
    return pa.chunked_array(chunks, pa.string())
