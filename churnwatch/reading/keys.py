"""Customer keys as text that is the same whatever kind of file held it."""

import pyarrow as pa
import pyarrow.compute as pc

from churnwatch.errors import Refused
from churnwatch.reading.raw import Cells
from churnwatch.reading.spelling import ERROR_CELLS
from churnwatch.reading.text import as_text, count, filled, matches, without

_NO_KEY = ERROR_CELLS | {"", "?", "\\n"}
_ROUNDED = r"\d(?:[.,]\d+[eE]\+?|[eE]\+)\d+"
_GROUPED = r"[1-9]\d{0,2}(?:[,.'’\p{Zs}]\d{3})+(?:[.,]00?)?"
_EXACT_BELOW = {pa.float32(): 2.0**24, pa.float64(): 2.0**53}


def read_keys(cells: Cells, name: str) -> pa.ChunkedArray:
    for piece in cells:
        if piece.type in _EXACT_BELOW and count(pc.greater_equal(piece, _EXACT_BELOW[piece.type])):
            raise _rounded(name)
    return pa.chunked_array([_clean(as_text(piece), name) for piece in cells], pa.string())


def _clean(text: pa.Array, name: str) -> pa.Array:
    """Each key is judged alone, so that it comes out the same in an extract and in a list of three."""
    if count(pc.ascii_is_alnum(text)) == filled(text) or count(matches(text, r"[\w-]+")) == filled(text):
        return text
    if count(matches(text, _ROUNDED)):
        raise _rounded(name)
    # ="007" and '007 are how exports keep a spreadsheet from dropping the zeros.
    text = pc.replace_substring_regex(text, r"""^="(.*)"$|^'(.*?)'?$""", r"\1\2")
    ungrouped = pc.replace_substring_regex(text, r"[.,]00?$|\D", "")
    whole = pc.replace_substring_regex(text, r"^(-?\d+)[.,]0+$", r"\1")
    return without(pc.if_else(matches(text, _GROUPED), ungrouped, whole), _NO_KEY)


def _rounded(name: str) -> Refused:
    return Refused(
        f"column '{name}' has keys that were rounded as numbers, like 1.23E+15, so their last digits are "
        "lost. Export the file again with this column as text."
    )
