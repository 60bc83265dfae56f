"""Cells of any stored type, as text."""

import pyarrow as pa
import pyarrow.compute as pc

from churnwatch.reading.raw import Cells
from churnwatch.reading.spelling import INVISIBLE

NULL = pa.scalar(None, pa.string())
_PADDING = " \t\r\n\xa0\u202f\u2009\u3000" + INVISIBLE


def is_text(piece: pa.Array) -> bool:
    return bool(pa.types.is_string(piece.type))


def as_text(piece: pa.Array) -> pa.Array:
    """Stripped text, in which a whole number has no decimals and no exponent."""
    if pa.types.is_floating(piece.type):
        whole = pc.and_(pc.equal(pc.floor(piece), piece), pc.less(pc.abs(piece), 1e18))
        digits = pc.if_else(whole, piece, None).cast(pa.int64()).cast(pa.string())
        return pc.if_else(pc.is_nan(piece), NULL, pc.coalesce(digits, piece.cast(pa.string())))
    return pc.utf8_trim(piece.cast(pa.string()), _PADDING)


def among(text: pa.Array, words: frozenset[str]) -> pa.Array:
    return pc.is_in(pc.utf8_lower(text), pa.array(list(words), pa.string()))


def without(text: pa.Array, words: frozenset[str]) -> pa.Array:
    """The text, with null in place of these lower-case words."""
    return pc.if_else(among(text, words), NULL, text)


def matches(text: pa.Array, pattern: str) -> pa.Array:
    return pc.match_substring_regex(text, f"^(?:{pattern})$").fill_null(False)


def count(mask: pa.Array) -> int:
    return int(mask.true_count)


def filled(piece: pa.Array) -> int:
    return int(len(piece) - piece.null_count)


def encode(cells: Cells) -> pa.DictionaryArray:
    """The column as codes into its distinct texts, so that each is looked at once."""
    pieces = [
        piece if pa.types.is_dictionary(piece.type) else as_text(piece).dictionary_encode() for piece in cells
    ]
    return pa.chunked_array(pieces, pa.dictionary(pa.int32(), pa.string())).combine_chunks()
