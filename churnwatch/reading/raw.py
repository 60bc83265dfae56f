"""What every file type is reduced to, before its columns are given their kinds."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

import pyarrow as pa

from churnwatch.errors import Refused

Kind = Literal["key", "number", "category", "date", "text"]

# One column, in pieces. Pieces may differ in type: clean stretches of a CSV arrive already as numbers.
Cells = list[pa.Array]


class Incomplete(Refused):
    """The file is cut off, or is still being written. A later try may succeed."""


def incomplete(sign: str) -> Incomplete:
    return Incomplete(f"the file is incomplete: {sign}. Wait until it is fully copied, or export it again.")


@dataclass
class Raw:
    header: list[str]
    names: list[str]  # what each column is called in the frame
    cells: dict[int, Cells]  # by position, for the columns to load
    repairs: Counter[str] = field(default_factory=Counter)
    by_program: bool = False  # Parquet or comma-separated: with no sign to the contrary, 1.234 is a decimal

    @property
    def row_count(self) -> int:
        return sum(map(len, next(iter(self.cells.values()))))

    def flush_batch(self, batch_rows: int | None) -> Iterator[Raw]:
        """Yield the rows read so far and remove them from this table, if there are `batch_rows` or more."""
        if batch_rows and self.row_count >= batch_rows:
            batch = replace(self, cells=self.cells, repairs=self.repairs.copy())
            self.cells = {index: [] for index in self.cells}
            yield batch
