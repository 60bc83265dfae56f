"""The code page of a bank's text files, which `init` writes to `input.encoding`."""

import codecs
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import chardet

from churnwatch.reading import first_text_bytes
from churnwatch.vocabulary import Language, is_known, terms

WESTERN = Language("en").terms("encodings")[0]
CODE_PAGES = list(dict.fromkeys([WESTERN, *terms("encodings")]))
MOST_CELLS = 300
# What another code page's letters turn into: signs and Icelandic inside a word, or a run of accents.
_NOT_WESTERN = re.compile(r"[a-z][¥£¯¹³¿ŸðÐýÝþÞ]|[¥£¯¹³ŸðÐýÝþÞ][a-z]|[^\0-\x7f]{3}")


def find_code_page(paths: Iterable[Path]) -> str | None:
    """None stands for Windows-1252. Unicode files get the code page in which Excel would save them again."""
    heads = [head for path in paths if not (head := first_text_bytes(path)).isascii()]
    legacy = [head for head in heads if _as_unicode(head) is None]
    if legacy:
        found = _read_best(b"\n".join(legacy))
    else:
        found = _hold_best("".join(_as_unicode(head) or "" for head in heads))
    return None if found == WESTERN else found


def _as_unicode(head: bytes) -> str | None:
    with suppress(UnicodeError):
        encoding = "utf-16" if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8"
        return codecs.getincrementaldecoder(encoding)().decode(head)
    return None


def _read_best(text: bytes) -> str:
    """That in which most cells are words of the vocabulary. Statistics alone take "Età" for Russian."""
    cells = [cell for cell in dict.fromkeys(re.split(rb'[\r\n\t,;"]', text)) if not cell.isascii()]
    sample = b"\n".join(cells[:MOST_CELLS])
    likeliest = WESTERN
    if _NOT_WESTERN.search(sample.decode(WESTERN, "replace")):
        likeliest = chardet.detect(sample, include_encodings=CODE_PAGES)["encoding"] or WESTERN

    def fit(code_page: str) -> tuple[bool, int, bool]:
        read = sample.decode(code_page, "replace")
        known = sum(
            is_known(word) for word in set(re.findall(r"[^\W\d_]{2,}|[男女是否]", read)) if not word.isascii()
        )
        return (
            read.count("\ufffd") <= 1,
            known,
            codecs.lookup(code_page).name == codecs.lookup(likeliest).name,
        )

    return max(CODE_PAGES, key=fit)


def _hold_best(text: str) -> str:
    """The first that has nearly all of its letters. A foreign surname doesn't change a bank's language."""
    letters = "".join(letter for letter in re.findall(r"[^\0-\x7f]", text[:100_000]) if letter.isalpha())
    holding = (
        page for page in CODE_PAGES if letters.encode(page, "replace").count(b"?") <= len(letters) / 10
    )
    return next(holding, WESTERN)
