"""Where a table starts: its header, below any titles and above any row of units."""

import math
import re
from itertools import zip_longest
from statistics import median_high

from churnwatch.errors import Refused
from churnwatch.reading.header import Wanted
from churnwatch.reading.raw import Raw
from churnwatch.reading.shapes import Row, filled_cells, is_blank, is_value, shape, usual_shape
from churnwatch.vocabulary import is_identifier

HEAD_ROWS = 200
_HEADER_WITHIN = 100
_LIST_HEADER = re.compile(r"(?i)id\b|key|num|n[or]\b|cust|client|acc|mail|phone|name|ref")


def open_table(rows: list[Row], wanted: Wanted) -> tuple[Raw, int]:
    """An empty table with the header found in these first rows, and the index of the first data row."""
    places = [place for place, row in enumerate(rows) if not is_blank(row)][:HEAD_ROWS]
    if not places:
        raise Refused("it holds no table, not even a header. Export it again.")
    head = [[cell.strip() for cell in rows[place]] for place in places]
    at, has_header = _find_header(head, wanted)
    if has_header:
        raw = wanted.select(head[at])
        start = at + 1
        while start < min(len(head), at + 4) and _describes(head[start], head[start + 1 : start + 51], raw):
            start += 1
        raw.repairs["rows of units or descriptions dropped"] = start - at - 1
        first = places[start - 1] + 1
    else:
        raw = wanted.select([wanted.only_key or "" if cell else "" for cell in head[at]])
        first = places[at]
    raw.repairs["rows above the header dropped"] = at
    return raw, first


def _find_header(head: list[Row], wanted: Wanted) -> tuple[int, bool]:
    """The index of the header; or, with False, of the first key in a bare list."""
    top = head[:_HEADER_WITHIN]
    scores = [(wanted.found_in(row), len(filled_cells(row))) for row in top]
    found = max(scores)[0]
    width = median_high(len(filled_cells(row)) for row in head[len(head) // 2 :])
    named = [place for place, score in enumerate(scores) if found and score[0] == found]
    for place in named:
        if found > 1 or (scores[place][1] >= min(width, 2) and not _is_caption(top[place])):
            return place, True
    if width == 1 and sum(filled > 1 for _, filled in scores) * 2 <= len(scores) - 1:
        return _find_list_header(top, wanted)
    wide = [place for place, row in enumerate(top) if _spans(row, width) and not _is_caption(row)]
    at = wide[0] if wide else 0
    while at + 2 < len(top) and _groups(top[at], top[at + 1]) and any(map(is_value, top[-1] + top[at + 2])):
        at += 1
    shapes = [[shape(cell) for cell in row] for row in top[at : at + 6]]
    starts = [re.sub(r"\d+", "9", row[0]) for row in top[at : at + 2]]
    is_key = shapes[0][0] == "value" or (shapes[0][0] == "code" and starts[0] in starts[1:])
    if is_key or ("value" in shapes[0] and shapes[0] in shapes[1:]):
        raise Refused("its first row holds values, not column names. Export it with a header row.")
    return at, True


def _groups(row: Row, below: Row) -> bool:
    """A row of group titles has gaps, and the names below it have none."""
    gaps = len(filled_cells(below)) - len(filled_cells(row)) - (not row[0])
    return gaps > 0 and all(shape(cell) == "words" for cell in filled_cells(below))


def _spans(row: Row, width: int) -> bool:
    """The first name may be blank: that is how pandas and R write their row labels."""
    names = len(filled_cells(row)) + (not row[0])
    return names >= max(2, math.ceil(0.7 * width))


def _is_caption(row: Row) -> bool:
    cells = filled_cells(row)
    return len(cells) <= 4 and (cells[0].endswith(":") or cells[0].startswith(("# ", "sep=")))


def _find_list_header(top: list[Row], wanted: Wanted) -> tuple[int, bool]:
    keys = [place for place, row in enumerate(top) if shape(filled_cells(row)[0]) in ("value", "code")]
    if not keys:
        return 0, wanted.only_key is None
    first = keys[0]
    if wanted.only_key is None:
        return max(first - 1, 0), first > 0
    # What stands above the first key with a digit is a title, a header, or keys made of letters.
    for place in range(first - 1, -1, -1):
        cell = filled_cells(top[place])[0]
        if len(cell) < 30 and (is_identifier(cell) or _LIST_HEADER.search(cell)):
            return place, True
        if " " in cell:
            return place + 1, False
    return 0, False


def _describes(row: Row, below: list[Row], raw: Raw) -> bool:
    """Whether a row under the header has words where the rows below have numbers, dates or codes."""
    cells = filled_cells(row)
    if all(re.fullmatch(r"[(\[].*[)\]]", cell) and not is_value(cell) for cell in cells):
        return True
    if shape(row[0]) in ("value", "code") or (len(filled_cells(raw.header)) == 1 and " " not in cells[0]):
        return False
    worded = False
    for place, (cell, column) in enumerate(zip(row, zip_longest(*below, fillvalue=""), strict=False)):
        usual, found = usual_shape(column), shape(cell)
        if found == "blank":
            continue
        if cell in column or (found == usual and found != "words"):
            return False
        # One word in the first column may be a key made of letters.
        worded |= usual in ("value", "code") and (place > 0 or " " in cell)
    return worded
