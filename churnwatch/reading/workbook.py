"""Excel and OpenDocument workbooks: find the sheet that is the table, and read it."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from io import BufferedReader
from itertools import islice
from typing import IO

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)
from xlsxwriter.utility import xl_cell_to_rowcol

from churnwatch.errors import Refused, Undecided
from churnwatch.reading import limits
from churnwatch.reading.foot import count_foot
from churnwatch.reading.header import Wanted
from churnwatch.reading.layout import HEAD_ROWS, open_table
from churnwatch.reading.numbers import beyond_doubt
from churnwatch.reading.raw import Raw, incomplete
from churnwatch.reading.rows import add_rows
from churnwatch.reading.shapes import Row, is_value
from churnwatch.settings.input import InputSettings

_BATCH = 50_000


@contextmanager
def open_workbook(stream: IO[bytes], size: int) -> Iterator[CalamineWorkbook]:
    if zipfile.is_zipfile(stream):
        _check_limits(zipfile.ZipFile(stream), size)
    stream.seek(0)
    try:
        yield CalamineWorkbook.from_filelike(stream)
    except CalamineError as error:
        if isinstance(error, PasswordError) or _is_encrypted(stream):
            raise Refused(
                "the workbook is encrypted. Save it without a password or protection label."
            ) from None
        raise incomplete("the workbook can't be opened") from None


def read_workbook(stream: IO[bytes], size: int, settings: InputSettings, wanted: Wanted) -> Raw:
    with open_workbook(stream, size) as book:
        sheet = _choose_sheet(book, settings, wanted)
    source = (list(map(_text, row)) for row in sheet.iter_rows())
    rows = list(islice(source, _BATCH))
    raw, start = open_table(rows, wanted)
    rows, number = rows[start:], start + 1
    while more := list(islice(source, _BATCH)):
        add_rows(raw, rows[:-HEAD_ROWS], number)
        number += len(rows[:-HEAD_ROWS])
        rows = rows[-HEAD_ROWS:] + more
    add_rows(raw, rows[: len(rows) - count_foot(rows, raw, whole=number == start + 1)], number)
    return raw


def _is_encrypted(stream: IO[bytes]) -> bool:
    """Open the file again by its path: from a stream, calamine only says that the format is unknown."""
    try:
        if isinstance(stream, BufferedReader):
            CalamineWorkbook.from_path(stream.name)
    except CalamineError as error:
        return isinstance(error, PasswordError)
    return False


def _check_limits(archive: zipfile.ZipFile, size: int) -> None:
    """A sheet is loaded as a full grid, so one value in a far corner could take all the memory."""
    limits.check_unpacked(sum(member.file_size for member in archive.infolist()), size, workbook=True)
    if any(name.startswith(("word/", "ppt/")) for name in archive.namelist()):
        raise Refused("it is a document, not a table. Save it as CSV, Excel or Parquet.")
    for name in filter(re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch, archive.namelist()):
        sheet, rows, columns, chunk = archive.open(name), 0, 0, b""
        while more := sheet.read(2**22):
            chunk = chunk[-200:] + more
            # Cells that close at once hold only formatting.
            cells = re.findall(rb'c [^>]*?\br="([A-Z]+)(\d+)"[^>/]*>', chunk)
            for letters in {letters for letters, _ in cells}:
                columns = max(columns, xl_cell_to_rowcol(f"{letters.decode()}1")[1] + 1)
            rows = max([rows, *(int(row) for _, row in cells)])
            if rows * columns > limits.SHEET_CELLS:
                raise Refused(
                    f"a sheet spans more than the limit of {limits.SHEET_CELLS:,} cells. "
                    "Delete stray cells far from the table, or export it as CSV."
                )


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float):
        if abs(cell) >= 1e15:  # Excel keeps 15 digits, so this can't be trusted as a key
            return f"{cell:.16E}"
        if cell.is_integer():
            return str(int(cell))
        return beyond_doubt(repr(cell))
    return cell.isoformat() if isinstance(cell, date) else str(cell)


def _choose_sheet(book: CalamineWorkbook, settings: InputSettings, wanted: Wanted) -> CalamineSheet:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    # The setting covers every workbook in the inbox, so one that lacks the sheet is judged like any other.
    named = [
        sheet for sheet in sheets if sheet.name.strip().lower() == (settings.sheet or "").strip().lower()
    ]
    visible = [sheet for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    loaded = [book.get_sheet_by_name(sheet.name, load_merged_cells=False) for sheet in named or visible]
    heads = {sheet.name: _head(sheet) for sheet in loaded if sheet.height}
    filled = [sheet for sheet in loaded if sheet.height]
    if not filled:
        raise Refused("it holds no table, not even a header. Export it again.")
    found = {name: max(map(wanted.found_in, head), default=0) for name, head in heads.items()}
    most = max(found.values())
    if most:
        # Last month's sheet, or the other half of a split table, has many of the names too.
        tables = [sheet for sheet in filled if found[sheet.name] * 2 >= most]
    else:
        tables = [sheet for sheet in filled if _has_figures(heads[sheet.name])] or filled
    # Notes and summaries are much smaller than the table.
    largest = max(sheet.height * sheet.width for sheet in tables)
    tables = [
        sheet
        for sheet in tables
        if sheet.height * sheet.width * 5 >= largest or 0 < most == found[sheet.name]
    ]
    if len(tables) > 1:
        names = " and ".join(f"'{sheet.name}'" for sheet in tables)
        raise Undecided(
            f"the sheets {names} could each be the table. Name one in input.sheet, or save the table alone, "
            "with all its columns on one sheet.",
            "input.sheet",
            [sheet.name for sheet in tables],
        )
    return tables[0]


def _head(sheet: CalamineSheet) -> list[Row]:
    limits.check_columns(sheet.width)
    return [list(map(_text, row)) for row in sheet.to_python(nrows=HEAD_ROWS // 2)]


def _has_figures(head: list[Row]) -> bool:
    return sum(any(map(is_value, row)) for row in head) * 3 >= sum(any(row) for row in head)
