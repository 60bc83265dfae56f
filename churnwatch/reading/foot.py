"""The foot of a table: totals and notes, which are no customers, and a last row that was cut off."""

import math
import re

from churnwatch.reading.raw import Raw, incomplete
from churnwatch.reading.shapes import Row, filled_cells, is_blank, shape, usual_shape
from churnwatch.reading.spelling import fold
from churnwatch.vocabulary import terms

_FOOT_ROWS = 20
_TOTAL = re.compile(rf"(?i)\W*(?:{'|'.join(terms('total'))})(?:\s*[:(].*|\s.*|\W*)")
_NOTE = re.compile(
    r"(?i)#.*|\(?\d[\d,]* (?:rows?|records?|customers?)\b.*|\W*(?:end of|eof\b|trailer\b|source\b|notes?\b"
    r"|page \d|generated|exported|printed|created|confidential|(?:rows?|records?)\b.*\d).*"
)
_ENOUGH_TO_JUDGE = 10


def count_foot(rows: list[Row], raw: Raw, *, whole: bool) -> int:
    """How many of these last rows are blank, totals or notes. `whole` says that they are all the rows."""
    end = len(rows)
    width = len(filled_cells(raw.header))
    above = rows[-50:]
    for place in range(len(rows) - 1, -1, -1):
        if is_blank(rows[place]):
            raw.repairs["empty rows dropped"] += 1
        elif raw.repairs["totals or notes at the foot dropped"] < _FOOT_ROWS and (
            _is_note(rows[place], width, above)
            or _is_total(rows[place], rows[:place] if whole else rows[max(0, place - 50) : place], whole)
        ):
            raw.repairs["totals or notes at the foot dropped"] += 1
        else:
            break
        end = place
    return len(rows) - end


def is_remark(row: Row) -> bool:
    """Whether the row's wording marks it as a total or a note."""
    cells = filled_cells(row)
    return bool(cells and (_TOTAL.fullmatch(cells[0]) or _NOTE.fullmatch(cells[0])))


def _is_note(row: Row, width: int, above: list[Row]) -> bool:
    first, *rest = filled_cells(row)
    if shape(first) in ("value", "code") or len(rest) >= max(1, width // 3):
        return False
    if is_remark(row):
        return width > 1 or " " in first or fold(first) in ("total", "eof")
    # A sentence on its own is a note, unless the first column holds such things anyway.
    full = [other[0].strip() for other in above if len(filled_cells(other)) > 1]
    return not rest and " " in first and sum(" " in cell for cell in full) * 10 < len(full)


def _is_total(row: Row, above: list[Row], whole: bool) -> bool:
    cells = [cell.strip() for cell in row]
    words = [place for place, cell in enumerate(cells) if shape(cell) == "words"]
    for place in words:
        if _TOTAL.fullmatch(cells[place]):
            column = [other[place].strip() for other in above[-50:] if len(other) > place]
            # "Total Logistics" may be a customer and "Average" a segment, but not in a column of figures.
            out_of_place = all(shape(cell) != "words" for cell in column if not _TOTAL.fullmatch(cell))
            plain = fold(cells[place]) in ("total", "totals", "grandtotal") and cells[place] not in column
            leads = not any(cells[:place])
            if (leads and plain) or (out_of_place and (leads or (plain and len(words) == 1))):
                return True
    if cells[0] or words or not all(other[0].strip() for other in above[-50:] if not is_blank(other)):
        return False
    return any(_adds_up(cell, place, above, whole) for place, cell in enumerate(cells) if cell)


def _adds_up(cell: str, place: int, above: list[Row], whole: bool) -> bool:
    """Whether an unlabelled figure is its column's sum or, with only the last rows at hand, could be."""
    try:
        parts = [float(row[place].replace(",", ".")) for row in above if len(row) > place and row[place]]
        total = float(cell.replace(",", "."))
    except ValueError:
        return False
    if sum(part != 0 for part in parts) < 2:
        return False
    return math.isclose(total, sum(parts), rel_tol=1e-6) if whole else total > 2 * sum(map(abs, parts))


def check_last_row(rows: list[Row], raw: Raw, *, ended: bool) -> None:
    """A cut leaves a last row unlike those above it. `ended` says that a line end follows the row."""
    if not rows:
        return
    last, above = rows[-1], [row for row in rows[-200:-1] if not is_blank(row)]
    if any(raw.header[len(last) :]):
        # People who type a short list leave off the remark at the end of a row.
        typed = len(raw.header) <= 4 and all(usual_shape(row[len(last) :][:1]) != "value" for row in above)
        if not (any(len(row) == len(last) for row in above) or (ended and typed)):
            raise incomplete("it ends in the middle of a row")
    column = [row[len(last) - 1].strip() for row in above if len(row) >= len(last)]
    if not ended and _is_cut(last[-1].strip(), column, alone=len(raw.header) == 1):
        raise incomplete("its last value looks cut short (if it is whole, add a line end after it)")


def _is_cut(cell: str, column: list[str], *, alone: bool) -> bool:
    if cell in column or len(column) < 2:
        return False
    many = len(column) >= _ENOUGH_TO_JUDGE
    if not cell:
        return many
    if usual_shape(column) == "words":
        return many and len(set(column)) * 4 <= len(column) and any(word.startswith(cell) for word in column)
    # Dates and keys have one pattern, and a cut leaves the start of it. Amounts have none.
    pattern, *others = {re.sub(r"\d", "9", other) for other in column if other} or {""}
    is_amount = re.fullmatch(r"9+[.,]9+|9{1,4}", pattern) or (pattern.isdigit() and not (many or alone))
    start = re.sub(r"\d", "9", cell)
    return not others and not is_amount and start != pattern and pattern.startswith(start)
