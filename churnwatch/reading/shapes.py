"""What a cell or a row looks like, for telling a table from what surrounds it."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Literal

from churnwatch.reading.numbers import CURRENCY
from churnwatch.reading.spelling import NO_VALUE

Row = list[str]
Shape = Literal["blank", "value", "code", "words"]

_VALUE = re.compile(
    rf"[-+−(']*(?:{CURRENCY}|[$€£¥₹])?\s?[-−]?[.,]?\d[\d.,'’\s]*(?:[eE][-+]?\d+)?\s?(?:{CURRENCY}|[$€£¥₹%])?[-)]?"
    r"|\d{1,4}[-/. ](?:\d\d?|[A-Za-z]{3,9})[-/. ]\d{1,4}(?:[T ].*)?|[A-Za-z]{3,9}\.? \d\d?, \d{4}|\d{4}-\d\d"
)
_CODE = re.compile(r"(?!(?i:u?int|float|n?varchar|char|decimal|numeric|number|datetime)\(?\d)\S*\d\S*")
_RULE = re.compile(r"[-=+|\s]*|```\w*")


def is_blank(row: Row) -> bool:
    """Nothing, or only dashes: a ruled line, or a row of units that gives none."""
    return not (row and row[0][:1].isalnum()) and _RULE.fullmatch("".join(row).strip()) is not None


def is_value(cell: str) -> bool:
    return _VALUE.fullmatch(cell) is not None


def filled_cells(row: Row) -> Row:
    return [cell.strip() for cell in row if cell.strip()]


def shape(cell: str) -> Shape:
    if cell.lower() in NO_VALUE:
        return "blank"
    return "value" if is_value(cell) else "code" if _CODE.fullmatch(cell) else "words"


def usual_shape(column: Iterable[str]) -> Shape:
    shapes = Counter(found for cell in column if (found := shape(cell.strip())) != "blank")
    return max(shapes, key=shapes.__getitem__, default="blank")
