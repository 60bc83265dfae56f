"""What kind of column this is, when the caller doesn't say."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from churnwatch.reading.dates import NO_DATE, may_be_years, readings
from churnwatch.reading.numbers import is_number
from churnwatch.reading.raw import Cells, Kind
from churnwatch.reading.spelling import NO_VALUE, TRUTHS, are_answers
from churnwatch.reading.text import among, as_text, count, is_text, matches, without
from churnwatch.vocabulary import means, mentions, plain

_SAMPLE = 5_000
_STRAY_SHARE = 0.02
_FEW = 20
_MOST_CATEGORIES = 1_000
_YEAR = r"(?:19|20)\d\d"
# A float would drop the zeros of 007, the plus of a phone number, and the last digits of a card number.
_DIGITS_TO_KEEP = r"""(?:="|')?(?:0\d[\d ]*|\d{16,}|\+(?: ?\d){10,})"?|\d(?:\.\d+)?E\+(?:1[5-9]|[2-9]\d)"""


def infer_kind(cells: Cells, header: str) -> Kind:
    text = _sample(cells)
    if not len(text):
        return "number"
    answers = among(text, frozenset(TRUTHS))
    forms = set(pc.utf8_lower(text.filter(answers)).unique().to_pylist())
    # A rare third answer is a category of its own: only a stray or two is passed over.
    if (
        forms != {"f"}
        and are_answers(forms)
        and _nearly_all(answers)
        and len(text) - count(answers) <= max(1, len(text) // 1_000)
    ):
        return "number"
    if _are_dates(text, header):
        return "date"
    if _prevail(text, is_number(text)):
        return "text" if any(map(_has_digits_to_keep, cells)) else "number"
    distinct = len(pc.utf8_lower(text).unique())
    repeats = distinct <= len(text) / 2 or distinct < min(len(text), _FEW)
    return "category" if repeats and distinct <= _MOST_CATEGORIES else "text"


def _sample(cells: Cells) -> pa.Array:
    """Filled cells from all through the column: a sorted file starts with its blanks or its zeros."""
    step = max(1, sum(map(len, cells)) // _SAMPLE)
    for stride in (step, 1):
        parts = [as_text(piece.take(np.arange(0, len(piece), stride))) for piece in cells]
        text = without(pa.chunked_array(parts, pa.string()).combine_chunks(), NO_VALUE).drop_null()
        if len(text) >= _FEW * 10:
            break
    return text


def _nearly_all(fits: pa.Array) -> bool:
    strays = len(fits) - count(fits)
    return strays < count(fits) and strays <= max(1, _STRAY_SHARE * len(fits))


def _prevail(text: pa.Array, fits: pa.Array) -> bool:
    """Amounts with many an "unknown" are still amounts, but 0, 1, 2 and 3+ are categories."""
    return _nearly_all(fits) or (
        count(fits) > len(text) / 2
        and len(text.filter(fits).unique()) > _FEW >= len(text.filter(pc.invert(fits)).unique())
    )


def _are_dates(text: pa.Array, header: str) -> bool:
    # 20260331 can be told from an amount by itself; 930516 and a spreadsheet's 46112 only by their header.
    digits = rf"{_YEAR}\d{{4}}"
    if mentions(header, "date", "birth") or plain(header).endswith((" on", " at")) or _names_a_day(header):
        digits = r"\d{5,8}|\d{5}[.,]\d+" + (r"|\d{3,4}" if count(matches(text, r"\d{6}")) else "")
    if may_be_years(header):
        digits += f"|{_YEAR}"
    is_placeholder = matches(text, NO_DATE)
    if count(is_placeholder) == len(text):
        return bool(count(matches(text, r".*9999.*\b\d\d\b.*|.*\b\d\d\b.*9999")))
    text = text.filter(pc.invert(is_placeholder))
    possible = pc.and_(matches(text, r".*\d.*"), pc.or_(pc.invert(is_number(text)), matches(text, digits)))
    if count(possible) <= len(text) / 2:
        return False
    text = text.take(np.arange(0, len(text), max(1, len(text) // 500)))
    day_first, month_first = readings(text, header)
    return _prevail(text, pa.array(day_first.notna() | month_first.notna()))


def _names_a_day(header: str) -> bool:
    """`opened` and `customer_since` do, and `opening_balance` doesn't."""
    events = ("opening", "closing", "churn")
    return mentions(header, *events) and means(header, *events, "customer", "account")


def _has_digits_to_keep(piece: pa.Array) -> bool:
    if is_text(piece):
        return bool(count(matches(as_text(piece), _DIGITS_TO_KEEP)))
    return pa.types.is_integer(piece.type) and (pc.max(piece).as_py() or 0) >= 10**15
