"""Rows that are looked at one by one: those of a sheet, and the untidy stretches of a text file."""

import pyarrow as pa

from churnwatch.errors import Refused
from churnwatch.reading.foot import is_remark
from churnwatch.reading.raw import Raw
from churnwatch.reading.shapes import Row, filled_cells, is_blank, usual_shape
from churnwatch.reading.spelling import fold


def add_rows(raw: Raw, rows: list[Row], first_number: int) -> None:
    """Append rows to the table. `first_number` is the first one's place in the file, for messages."""
    width = len(raw.header)
    folded = [fold(name) for name in raw.header]
    probe = next((place for place, name in enumerate(folded) if name), 0)
    kept, short = [], []
    for number, row in enumerate(rows, first_number):
        if is_blank(row):
            raw.repairs["empty rows dropped"] += 1
            continue
        if len(row) != width:
            if width > 2 and len(filled_cells(row)) == 1 and " " in row[0].strip() and is_remark(row):
                raw.repairs["notes between rows dropped"] += 1
                continue
            if any(raw.header[len(row) :]):
                short.append(number)
            row = _fit(raw, row, number)
        if row[probe].strip(' "\ufeff') == raw.header[probe] and [fold(cell) for cell in row] == folded:
            raw.repairs["repeated headers dropped"] += 1
        else:
            kept.append(row)
    columns = list(zip(*kept, strict=True)) or [()] * width
    if len(short) == 1:
        _check_short_row(short[0], rows[short[0] - first_number], columns)
    raw.repairs["short rows filled with missing values"] += len(short)
    for place, cells in raw.cells.items():
        cells.append(pa.array(columns[place], pa.string()))


def _fit(raw: Raw, row: Row, number: int) -> Row:
    width = len(raw.header)
    if "".join(row[width:]).strip():
        raise Refused(
            f"row {number:,} has {len(row)} cells, and the header has {width}. A value probably holds the "
            "separator: export the file with quotes around its values."
        )
    return row[:width] + [""] * (width - len(row))


def _check_short_row(number: int, row: Row, columns: list[tuple[str, ...]]) -> None:
    """Some programs leave empty cells off the end of rows. One short row alone may have lost any cell."""
    if any(usual_shape(column[:100]) == "value" and column.count("") == 1 for column in columns[len(row) :]):
        raise Refused(
            f"row {number:,} has {len(row)} cells, and the header has {len(columns)}, so its values may "
            "be in the wrong columns. Complete the row, or export the file again."
        )
