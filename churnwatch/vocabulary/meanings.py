"""Matching text against the vocabulary."""

import re
from collections.abc import Iterable
from functools import cache

from churnwatch.vocabulary.languages import Language, pattern_of, plain, terms
from churnwatch.wording import words

_NO_WORDS = ("encodings", "answer_letters", "sex_letters", "error_cells")


def mentions(text: str, *concepts: str) -> bool:
    """Whether a term of one of the concepts is in the text.

    >>> [mentions(name, "balance") for name in ("Kontosaldo", "账户余额", "AvgBal", "global")]
    [True, True, True, False]
    """
    return pattern_of(_possible_in(text, concepts)).search(plain(text)) is not None


def means(text: str, *concepts: str) -> bool:
    """Whether the text holds terms of these concepts, and nothing else.

    >>> means("Féminin", "sex_values"), means("Womens E-Mail", "sex_values")
    (True, False)
    """
    either = pattern_of(_possible_in(text, concepts)).pattern
    return re.fullmatch(f"(?:(?:{either}) ?){{1,4}}", plain(text)) is not None


def is_known(text: str) -> bool:
    """Whether the text holds any term at all."""
    return mentions(text, *(concept for concept in Language("en").concepts if concept not in _NO_WORDS))


def answers(values: Iterable[str]) -> dict[str, bool]:
    """Those of a column's values that are a yes or a no. A letter is one only beside its opposite.

    >>> answers(["Ja", "NEIN", "?"]), answers(["Y", "T"]), answers(["M", "F"])
    ({'Ja': True, 'NEIN': False}, {'Y': True, 'T': False}, {})
    """
    forms = {value: plain(value.removesuffix(".0")) for value in values if not value.startswith("-")}
    letters = {form for form in forms.values() if len(form) == 1 and form.isalpha() and form < "\u3000"}
    known = {plain(term): concept == "yes" for concept in ("yes", "no") for term in terms(concept)}
    pairs = [pair.split() for pair in terms("answer_letters") if letters <= set(pair.split())]
    if len(letters) > 1 or not letters <= known.keys():
        known = {form: answer for form, answer in known.items() if form not in letters}
        known |= dict(zip(pairs[0], (True, False), strict=True)) if pairs else {}
    return {value: known[form] for value, form in forms.items() if form in known}


def is_identifier(column: str) -> bool:
    """
    >>> [is_identifier(name) for name in ("CLIENTNUM", "Kontonummer", "customer", "NumOfAccounts")]
    [True, True, True, False]
    """
    numbered = mentions(column, "numbering") and mentions(column, "customer", "account")
    alone = plain(column) in map(plain, terms("customer") + terms("account"))
    return mentions(column, "identifier", "official_number") or alone or (numbered and len(words(column)) < 4)


def named(column: str, english: str) -> bool:
    """For words that are no concept: whether a name holds one, or one of the phrases after the first comma.

    >>> named("Months_on_book", "tenure, on book"), named("Usage", "age")
    (True, False)
    """
    single, *phrases = english.split(", ")
    name = f" {' '.join(words(column))} "
    return any(f" {term} " in name for term in (*single.split(), *phrases))


def _possible_in(text: str, concepts: tuple[str, ...]) -> list[str]:
    """A quick sieve. Compiling every language's terms would take each command half a second."""
    bare = _skeleton(text)
    return [term for concept in concepts for term, skeleton in _skeletons(concept) if skeleton in bare]


@cache
def _skeletons(concept: str) -> list[tuple[str, str]]:
    return [(term, _skeleton(term)) for term in terms(concept)]


def _skeleton(text: str) -> str:
    """Without what a spelling may add or drop: spaces, and the e of an umlaut."""
    return plain(text).replace(" ", "").replace("e", "")
