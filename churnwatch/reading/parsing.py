"""Arrow's CSV parser, which gives a tidy block as columns, and any other as rows."""

import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from churnwatch.reading import limits
from churnwatch.reading.header import Wanted
from churnwatch.reading.numbers import decimal_marks, only, plain_type
from churnwatch.reading.raw import Cells, Raw
from churnwatch.reading.shapes import Row
from churnwatch.reading.spelling import NO_VALUE
from churnwatch.reading.text import as_text, is_text

_RUN = 16
_NULLS = sorted({spell(word) for word in NO_VALUE for spell in (str.lower, str.upper)} | {"NaN", "None"})


class TidyBlocks:
    def __init__(self, raw: Raw, wanted: Wanted, separator: str) -> None:
        self.raw, self.separator = raw, separator
        self.kinds = {place: wanted.kinds.get(raw.names[place]) for place in raw.cells}
        self._learn_types()

    def add(self, text: str) -> int:
        """Append the block and give its number of rows; or 0, if it needs reading row by row."""
        typed = self._tidy(text, self.types)
        table = typed or self._tidy(text, dict.fromkeys(self.types, pa.string()))
        if not table or ('"' in text and len(table) != text.count("\n")) or self._has_other_rows(table):
            return 0
        for place, kind in self.kinds.items():
            piece = table[str(place)].combine_chunks()
            with suppress(pa.ArrowInvalid):  # counts and flags wait in a quarter of the space
                piece = piece.cast(pa.int16()) if piece.type == pa.int64() else piece
            _append(self.raw.cells[place], piece.dictionary_encode() if kind == "category" else piece)
        if not typed:
            self._learn_types()
        return len(table)

    def _learn_types(self) -> None:
        """The newest rows show which columns Arrow can convert by itself."""
        numbers = {place: self.raw.cells[place][-1] for place in self.kinds if self.kinds[place] == "number"}
        self.mark = only(set().union(*(decimal_marks([piece[:1_000]]) for piece in numbers.values())))
        self.types = dict.fromkeys(self.kinds, pa.string())
        self.types |= {place: plain_type(piece, self.mark) for place, piece in numbers.items()}

    def _tidy(self, text: str, types: dict[int, pa.DataType]) -> pa.Table | None:
        with suppress(pa.ArrowInvalid):
            return _parse(text, self.separator, len(self.raw.header), types, self.mark or ".")
        return None

    def _has_other_rows(self, table: pa.Table) -> bool:
        """Whether some row may be empty, or the header over again."""
        for place in self.kinds:
            column, suspects = table[str(place)], pa.array(["", self.raw.header[place]])
            table = table.filter(pc.is_in(as_text(column), suspects) if is_text(column) else column.is_null())
            if not len(table):
                return False
        return True


def _append(cells: Cells, piece: pa.Array) -> None:
    """Joins a run of small pieces: once freed, only large ones go back to the system."""
    cells.append(piece)
    run = cells[1:][-_RUN:]
    if len(run) == _RUN and all(other.type == piece.type and len(other) < 2 * len(piece) for other in run):
        cells[-_RUN:] = [pa.concat_arrays(run)]


def parse_rows(text: str, separator: str) -> list[Row]:
    """Arrow takes rows of one width at a time."""
    by_width: dict[int, dict[int, str]] = defaultdict(dict)

    def set_aside(row: csv.InvalidRow) -> str:
        by_width[row.actual_columns][row.number] = row.text
        return "skip"

    lone_cells = _parse(text + "\n", separator, 1, misfit=set_aside)[0].to_pylist()
    rows: dict[int, Row] = {}
    for width, lines in by_width.items():
        limits.check_columns(width)
        columns = _parse("\n".join(lines.values()) + "\n", separator, width).to_pydict().values()
        rows.update(zip(lines, map(list, zip(*columns, strict=True)), strict=True))
    cells = iter(lone_cells)
    return [rows.get(number + 1) or [next(cells)] for number in range(len(rows) + len(lone_cells))]


def _parse(
    text: str,
    separator: str,
    width: int,
    types: dict[int, pa.DataType] | None = None,
    mark: str = ".",
    misfit: Callable[[csv.InvalidRow], str] | None = None,
) -> pa.Table:
    """The rows that have `width` cells. Each of the others goes to `misfit`, or is an error."""
    if '"' in text and f'{separator} "' in text:  # to Arrow, a quote after a space is part of the value
        text = re.sub(f'(?<=[{separator}]) "(?!"[^{separator}\n])', '"', text)
    data, names = text.encode(), [str(place) for place in range(width)]
    named = {names[place]: types[place] for place in types} if types else dict.fromkeys(names, pa.string())
    return csv.read_csv(
        pa.BufferReader(data),
        csv.ReadOptions(column_names=names, block_size=len(data) + 1, use_threads=False),
        csv.ParseOptions(delimiter=separator, ignore_empty_lines=False, invalid_row_handler=misfit),
        csv.ConvertOptions(
            column_types=named, include_columns=list(named), null_values=_NULLS, decimal_point=mark
        ),
    )
