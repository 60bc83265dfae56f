"""CSV and its kin, whose head, foot and untidy blocks are looked at row by row."""

from collections import Counter
from collections.abc import Iterator
from typing import IO

from churnwatch.errors import Refused
from churnwatch.reading.blocks import read_blocks
from churnwatch.reading.foot import check_last_row, count_foot, is_remark
from churnwatch.reading.header import Wanted
from churnwatch.reading.layout import open_table
from churnwatch.reading.parsing import TidyBlocks, parse_rows
from churnwatch.reading.raw import Raw, incomplete
from churnwatch.reading.rows import add_rows
from churnwatch.reading.shapes import Row, is_blank

_SEPARATORS = "\t;|,"  # a tie goes to the one that is least likely inside a value
_ONE_COLUMN = "\x1f"
_END = "\x1e"
_NOT_TABLES = ("<?xml", "<html", "<!doc", "<tabl", "%pdf", '{"', "[{", "{\n", "[\n")


def read_delimited(file: IO[str], wanted: Wanted, batch_rows: int | None) -> Iterator[Raw]:
    """Yield the table in batches of about `batch_rows` rows, or whole if that is None."""
    blocks = read_blocks(file)
    text, last = next(blocks)
    if text[:100].count("\0") * 4 > len(text[:100]):
        raise UnicodeError
    if text.lstrip()[:5].lower().startswith(_NOT_TABLES):
        raise Refused("it is a web page, XML, JSON or PDF, not a table. Save it as CSV, Excel or Parquet.")
    separator = _find_separator(text, wanted)
    rows = _split(text, separator, 1, last)
    raw, start = open_table(rows, wanted)
    if wanted.header_only:
        yield raw
        return
    raw.by_program = separator == ","
    _add(raw, rows[start:], start + 1, text if last else None, whole=True)
    number = len(rows) + 1
    tidy = TidyBlocks(raw, wanted, separator)
    for text, last in blocks:
        yield from raw.flush_batch(batch_rows)
        if last or not (added := tidy.add(text)):
            rows = _split(text, separator, number, last)
            _add(raw, rows, number, text if last else None, whole=False)
            added = len(rows)
        number += added
    yield raw


def _add(raw: Raw, rows: list[Row], number: int, ending: str | None, *, whole: bool) -> None:
    if ending is not None:
        ended = ending.endswith("\n")
        foot = count_foot(rows, raw, whole=whole)
        # A cut inside a first cell such as "Ann Lee" would pass for a note.
        if foot == 1 and not ended and not is_blank(rows[-1]) and not is_remark(rows[-1]):
            check_last_row(rows, raw, ended=False)
        rows = rows[: len(rows) - foot]
        check_last_row(rows, raw, ended=ended or foot > 0)
    add_rows(raw, rows, number)


def _split(text: str, separator: str, number: int, last: bool) -> list[Row]:
    *rows, end = parse_rows(text.removesuffix("\n") + "\n" + _END, separator)
    if end != [_END]:
        if last and end[-1].split(_END)[0].count("\n") <= 1:
            raise incomplete("it ends inside a quoted value")
        raise _open_quote(number + len(rows))
    if len(rows) < text.count("\n"):
        for place, row in enumerate(rows):
            # Two stray quotes swallow the rows between them.
            if len(row) > 1 and any(
                "\n" in cell and cell.count(separator) >= max(len(row) - 1, 3) for cell in row
            ):
                raise _open_quote(number + place)
    return rows


def _open_quote(number: int) -> Refused:
    return Refused(
        f"row {number:,} opens a quote that it never closes. Remove the quote, or export it again."
    )


def _find_separator(text: str, wanted: Wanted) -> str:
    def fit(separator: str) -> tuple[int, int, int]:
        rows = [row for row in parse_rows(text, separator) if not is_blank(row)]
        split = [place for place, row in enumerate(rows) if len(row) > 1]
        named = max((wanted.found_in(rows[place]) for place in split[:20]), default=0)
        if not split or (not named and len(split) * 2 <= len(rows) - split[0] - 2 * (len(split) > 1)):
            return 0, 0, 0
        return named, len(split), max(Counter(len(rows[place]) for place in split).values())

    fits = {separator: fit(separator) for separator in _SEPARATORS if separator in text}
    best = max(fits, key=fits.__getitem__, default=None)
    if best is None or not any(fits[best]):
        return _ONE_COLUMN
    return best
