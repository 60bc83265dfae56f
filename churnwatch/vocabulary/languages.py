"""The languages' data files. `en.toml` lists the concepts, and says how a term is written."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from churnwatch.wording import words

_LETTER = r"[^\W\d\u3000-\u9fff]"  # of a script that has spaces between its words
_WITHOUT_STROKES = str.maketrans(
    {"ł": "l", "Ł": "L", "ı": "i", "ø": "o", "đ": "d", "ß": "ss", "º": "o", "°": "o"}
)
_SPELLED_WITH_E = {"ä": "ae?", "ö": "oe?", "ü": "ue?"}


@dataclass(frozen=True)
class Language:
    code: str

    def terms(self, concept: str) -> list[str]:
        written = filter(None, map(str.strip, _read(self.code).get(concept, "").split(",")))
        return [term for each in written for term in (self.terms(each[1:]) if each[0] == "@" else [each])]

    @property
    def concepts(self) -> list[str]:
        return list(_read(self.code))


LANGUAGES = tuple(Language(path.stem) for path in sorted(Path(__file__).parent.glob("*.toml")))


def terms(concept: str) -> list[str]:
    """Every language's terms, as they are written in its file."""
    if concept not in _read("en"):
        raise KeyError(concept)
    return [term for language in LANGUAGES for term in language.terms(concept)]


@lru_cache(maxsize=10_000)
def plain(text: str) -> str:
    """Lower-case words without accents.

    >>> plain("PłećKlienta"), plain("MÜŞTERİ_YAŞI")
    ('plec klienta', 'musteri yasi')
    """
    letters = unicodedata.normalize("NFKD", text.translate(_WITHOUT_STROKES))
    return " ".join(words("".join(letter for letter in letters if not unicodedata.combining(letter))))


def pattern_of(wanted: list[str]) -> re.Pattern[str]:
    """Finds any of these terms in `plain` text."""
    return re.compile("|".join(map(_expression, dict.fromkeys(wanted))) or "(?!)")


def _expression(term: str) -> str:
    spelled = (_SPELLED_WITH_E.get(letter) or plain(letter) or " ?" for letter in term.strip("=*"))
    body = "".join(spelled)
    if term.startswith("="):
        return f"^{body}$"
    if not re.match(_LETTER + r"|\d", body):
        return body
    before = r"\w*?" if term.startswith("*") else ""
    after = r"\w*" if term.endswith("*") else f"(?!{_LETTER})"
    return f"(?<!{_LETTER}){before}{body}{after}"


@cache
def _read(code: str) -> dict[str, str]:
    return tomllib.loads((Path(__file__).parent / f"{code}.toml").read_text(encoding="utf-8"))
