"""When two spellings mean the same header, the same category, or nothing at all."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np
import pandas as pd

from churnwatch.vocabulary import plain, terms

ERROR_CELLS = frozenset(terms("error_cells"))
MISSING = ERROR_CELLS | {"", "?", "n/a", "n.a.", "na", "<na>", "nan", "nat", "null", "(null)", "\\n"}
MISSING |= {"(blank)", "-", "--", "–", "—", "."}
# "None" is a real answer in a column of categories, and no answer in one of numbers or dates.
NO_VALUE = MISSING | {"none", "nil", "missing", "nd"}

TRUTHS = {
    form: truth
    for concept, truth in (("yes", 1.0), ("no", 0.0))
    for term in terms(concept)
    for form in (term, plain(term))
}

INVISIBLE = "\0\ufeff\u200b\u200e\u200f"
_WHOLE_NUMBER = re.compile(r"(-?\d+)[.,]0{1,2}")


def fold(name: str) -> str:
    """What headers are matched by.

    >>> fold("Credit Score") == fold("credit_score") == fold("CreditScore")
    True
    """
    letters = unicodedata.normalize("NFKC", name).casefold()
    return "".join(filter(str.isalnum, letters)) or letters.strip()


def tidy(cell: str) -> str:
    """The cell with single spaces, and with accents in their composed form."""
    return " ".join(unicodedata.normalize("NFC", cell).strip(INVISIBLE).split())


def category_form(label: str) -> str:
    """What categories are matched by. Unlike `fold` it keeps signs: "A+" is not "A-"."""
    form = re.sub(r"[\s_]+", "", unicodedata.normalize("NFKC", label).casefold())
    form = form.replace("’", "'").replace("–", "-").removesuffix(".")
    whole = _WHOLE_NUMBER.fullmatch(form)
    return whole[1] if whole else form


def are_answers(forms: set[str]) -> bool:
    """Whether all are forms of yes and no. F, N and T are three codes, though each could be an answer."""
    letters = {form for form in forms if len(form) == 1 and form.isalpha() and form.isascii()}
    return forms <= TRUTHS.keys() and (letters <= {"y", "n"} or letters <= {"t", "f"})


def respell(values: pd.Series, known: Iterable[str]) -> pd.Series:
    """Give each category the known spelling from which it differs only in case, spacing or form of yes.

    >>> respell(pd.Series(["FRANCE ", "Spain"]), ["France"]).tolist()
    ['France', 'Spain']
    >>> respell(pd.Series(["TRUE", "0"]), ["No", "Yes"]).tolist()
    ['Yes', 'No']
    """
    spellings = set(known)
    by_form = {category_form(label): label for label in sorted(spellings, reverse=True)}
    answers = [form for form in by_form if form in TRUTHS]
    # A lone letter among other categories is a code, such as the F of M and F, and not an answer.
    if len(answers) == len({TRUTHS[form] for form in answers}) and (
        len(answers) == 2 or len(answers) == len(by_form) or all(len(form) > 1 for form in answers)
    ):
        by_truth = {TRUTHS[form]: by_form[form] for form in answers}
        by_form = {form: by_truth[truth] for form, truth in TRUTHS.items() if truth in by_truth} | by_form
    found = values.astype("category").cat
    labels = [
        label if label in spellings else by_form.get(category_form(label), label)
        for label in map(str, found.categories)
    ]
    return pd.Series(relabel(found.codes.to_numpy(), labels), index=values.index, name=values.name)


def relabel(codes: np.ndarray, labels: Iterable[str | None]) -> pd.Categorical:
    """Categories, sorted, from codes into labels that may repeat. None and the code -1 are missing."""
    merged = pd.Categorical(pd.array([*labels, None], dtype="str"))
    return pd.Categorical.from_codes(merged.codes[codes], dtype=merged.dtype, validate=False)
