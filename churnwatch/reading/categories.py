"""Categories, with one spelling for each."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from churnwatch.reading.raw import Cells
from churnwatch.reading.spelling import MISSING, TRUTHS, are_answers, category_form, relabel, tidy
from churnwatch.reading.text import encode


def read_categories(cells: Cells) -> tuple[pd.Categorical, int]:
    """The column in each category's commonest spelling, and how many cells were spelled otherwise."""
    coded = encode(cells)
    codes = coded.indices.fill_null(-1).to_numpy()
    labels = [re.sub(r"^(-?\d+)\.0$", r"\1", tidy(label)) for label in coded.dictionary.to_pylist()]
    uses: Counter[str] = Counter()
    for label, times in zip(labels, np.bincount(codes + 1, minlength=len(labels) + 1)[1:], strict=True):
        if times and label.lower() not in MISSING:
            uses[label] += int(times)
    forms = {label: category_form(label) for label in uses}
    if are_answers(set(forms.values())):
        forms = {label: str(TRUTHS[form]) for label, form in forms.items()}
    commonest: dict[str, str] = {}
    for label in sorted(uses, key=lambda label: (-uses[label], label)):
        commonest.setdefault(forms[label], label)
    chosen = {label: commonest[form] for label, form in forms.items()}
    respelled = sum(times for label, times in uses.items() if chosen[label] != label)
    return relabel(codes, map(chosen.get, labels)), respelled
