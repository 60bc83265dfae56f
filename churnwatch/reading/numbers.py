"""Numbers as people write them: decimal commas, thousands, currency signs, brackets, yes and no."""

import re
from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from churnwatch.errors import Undecided
from churnwatch.reading.raw import Cells
from churnwatch.reading.spelling import NO_VALUE, TRUTHS
from churnwatch.reading.text import NULL, as_text, count, filled, is_text, matches, without

CURRENCY = (
    "USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|RON|BRL|MXN|ZAR|SGD|HKD|AED|SAR|TRY|NGN"
    r"|KES|(?:US|CA|AU|NZ|HK|[ACRS])\$|kr\.?|zł|Kč|Rs\.?|Fr\."
)
_EXPONENT = r"(?:[eE][-+]?\d+)?"
_POINT = rf"(?:\d+\.?\d*|\.\d+){_EXPONENT}|[1-9]\d{{0,2}}(?:,\d{{2,3}})*,\d{{3}}(?:\.\d*)?"
_COMMA = rf"(?:\d+,?\d*|,\d+){_EXPONENT}|[1-9]\d{{0,2}}(?:\.\d{{3}})+(?:,\d*)?"
_EITHER = r"[1-9]\d{0,2}[.,]\d{3}"
_ACCOUNTING_ZERO = r"^\p{Sc}\p{Zs}*-$|^-\p{Zs}+\p{Sc}$"
_ORNAMENTS = rf"^'|^=\"|\"$|\p{{Zs}}*(?:{CURRENCY}|\p{{Sc}}|%$)\p{{Zs}}*"
_SAMPLE = 1_000


def decimal_marks(cells: Cells) -> set[str]:
    """The decimal marks that the column shows beyond doubt: 0.125 and 1,234.5 do, and 1.234 doesn't."""
    texts = [piece for piece in cells if is_text(piece)]
    for text in [piece[:_SAMPLE] for piece in texts[:1]] + texts:
        marked = text.filter(pc.match_substring_regex(text, "[.,]"))
        if not len(marked):
            continue
        digits, _ = _bare(as_text(marked))
        point, comma = matches(digits, _POINT), matches(digits, _COMMA)
        shown = {".": count(pc.and_not(point, comma)), ",": count(pc.and_not(comma, point))}
        if any(shown.values()):
            # A stray cell doesn't outvote the column.
            return {mark for mark, times in shown.items() if times * 10 > max(shown.values())}
    return set()


def read_numbers(cells: Cells, name: str, usual_mark: Callable[[str], str | None]) -> tuple[np.ndarray, int]:
    """The values, and how many cells were no number. `usual_mark` is asked if the column shows no mark."""
    mark = only(decimal_marks(cells))
    values = np.empty(sum(map(len, cells)))
    start = unreadable = 0
    for piece in cells:
        if is_text(piece):
            text = without(as_text(piece), NO_VALUE)
            numbers = _plain(text, mark) or _written(text, name, mark, usual_mark)
            expected = filled(text)
        else:
            numbers = _stored(piece)
            expected = filled(piece) - count(pc.is_nan(numbers))
        part = values[start : start + len(piece)]
        part[:] = numbers.to_numpy(zero_copy_only=False)
        finite = np.isfinite(part)
        part[~finite] = np.nan
        unreadable += expected - int(finite.sum())
        start += len(piece)
    return values, unreadable


def plain_type(text: pa.Array, mark: str | None) -> pa.DataType:
    """The type in which a CSV parser can take more such cells by itself, given the file's decimal mark."""
    sample = without(as_text(text[:_SAMPLE]), NO_VALUE)
    if _plain(sample, mark) is None and filled(sample):
        return pa.string()
    # Whole numbers fail on a later 1.234, which then gets a closer look.
    return pa.float64() if mark and decimal_marks([sample]) == {mark} else pa.int64()


def only(marks: set[str]) -> str | None:
    return next(iter(marks)) if len(marks) == 1 else None


def beyond_doubt(number: str) -> str:
    """A stored number's text, such that no setting or other column can turn its point into thousands.

    >>> beyond_doubt("1.234"), beyond_doubt("1.25")
    ('1.2340', '1.25')
    """
    return number + "0" if re.fullmatch(f"-?{_EITHER}", number) else number


def is_number(text: pa.Array) -> pa.Array:
    return matches(_bare(text)[0], f"{_POINT}|{_COMMA}")


def _stored(piece: pa.Array) -> pa.Array:
    if pa.types.is_temporal(piece.type):
        return pa.nulls(len(piece), pa.float64())
    return piece.cast(pa.float64(), safe=False)


def _plain(text: pa.Array, mark: str | None) -> pa.Array | None:
    """The quick way, for cells that hold only digits and the column's decimal mark."""
    if mark != "." and count(pc.match_substring(text, ".")):
        return None
    try:
        return (pc.replace_substring(text, ",", ".") if mark == "," else text).cast(pa.float64())
    except pa.ArrowInvalid:
        return None


def _written(
    text: pa.Array, name: str, mark: str | None, usual_mark: Callable[[str], str | None]
) -> pa.Array:
    coded = text.dictionary_encode()
    digits, factor = _bare(coded.dictionary)
    point, comma = matches(digits, _POINT), matches(digits, _COMMA)
    doubtful = digits.filter(matches(digits, _EITHER))
    if mark is None and len(doubtful):
        mark = usual_mark("," if count(pc.match_substring(doubtful, ",")) else ".")
        if mark is None:
            raise Undecided(
                f"column '{name}' has numbers written like 1,234 or 1.234, which may be thousands or "
                'decimals. Set input.decimal to the file\'s decimal mark: "." or ",".',
                "input.decimal",
                [".", ","],
            )
    if mark == ",":
        point = pc.and_not(point, comma)
    by_comma = pc.replace_substring(pc.replace_substring(digits, ".", ""), ",", ".")
    plain = pc.if_else(point, pc.replace_substring(digits, ",", ""), pc.if_else(comma, by_comma, NULL))
    percent = pc.ends_with(coded.dictionary, "%")
    # Shifting the exponent gives the very float that 0.061 would; dividing by 100 doesn't.
    shifted = pc.binary_join_element_wise(pc.if_else(matches(plain, r"[\d.]+"), plain, NULL), "e-2", "")
    numbers = pc.multiply(pc.if_else(percent, shifted, plain).cast(pa.float64()), factor)
    return pc.coalesce(numbers, _answers(coded.dictionary, numbers)).take(coded.indices)


def _answers(words: pa.Array, numbers: pa.Array) -> pa.Array:
    """Yes and no as 1 and 0, unless they are strays among amounts."""
    if count(pc.invert(pc.is_in(numbers.drop_null(), pa.array([0.0, 1.0])))):
        return pa.nulls(len(words), pa.float64())
    return pa.array(TRUTHS.values()).take(pc.index_in(pc.utf8_lower(words), pa.array(list(TRUTHS))))


def _bare(text: pa.Array) -> tuple[pa.Array, pa.Array]:
    """Each cell's digits and marks alone, and its sign."""
    if count(matches(text, r"-?[\d.,]+")) < filled(text):
        text = pc.replace_substring_regex(text, _ACCOUNTING_ZERO, "0")
        text = pc.utf8_normalize(pc.replace_substring_regex(text, _ORNAMENTS, ""), "NFKC")
        text = pc.replace_substring_regex(text, r"[ '’](\d{3})", r"\1")
        text = pc.replace_substring_regex(text, r"^[−–-] ?(.+)$|^\((.+)\)$|^(.+)-$", r"-\1\2\3")
    return pc.replace_substring_regex(text, "^[-+]", ""), pc.if_else(pc.starts_with(text, "-"), -1.0, 1.0)
