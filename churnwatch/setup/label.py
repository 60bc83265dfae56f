"""Which column says that a customer left, and which of its values does."""

from collections.abc import Callable

import pandas as pd

from churnwatch.errors import Refused, Undecided
from churnwatch.reading import Table, respell
from churnwatch.vocabulary import answers, means, mentions

MOST_VALUES = 10
STRAY_SHARE = 0.001  # a value as rare as this is no outcome: its rows are left unlabelled
PLAINLY_RARER = 0.4
# Words that may stand beside "closed" or "active" in a label's name, as in "account_closed".
_ABOUT_THE_CUSTOMER = ("customer", "account", "status", "flag", "negation")


def find_label(table: Table) -> str:
    outcomes = {column: _outcomes(table.frame[column]) for column in table.frame}
    two_valued = [column for column, values in outcomes.items() if len(values) == 2]
    worded = [c for c, values in outcomes.items() if 2 <= len(values) <= 4 and table.kinds[c] == "category"]
    signs: list[tuple[list[str], Callable[[str], bool]]] = [
        (two_valued, lambda column: mentions(column, "churn")),
        (worded, lambda column: any(mentions(value, "churn") for value in outcomes[column])),
        (two_valued, lambda column: _is_only_about(column, "closing", "staying")),
        (worded, lambda column: _is_status(column, outcomes[column])),
        (two_valued, lambda column: mentions(column, "outcome")),
        (two_valued, lambda column: mentions(column, "closing")),
    ]
    found = next((found for columns, sign in signs if (found := list(filter(sign, columns)))), [])
    if len(found) == 1:
        return found[0]
    raise Undecided(
        "Can't tell which column says that a customer left. If none does, give a folder that also has a "
        "closures_DATE file.",
        "columns.label",
        found or two_valued,
    )


def find_outcomes(written: pd.Series, label: str, churned: str | None) -> tuple[str, tuple[str, ...]]:
    """The value that means "left", and those that mean "stayed"."""
    shares = written.value_counts(normalize=True, ascending=True)
    values = [str(value) for value in shares[shares > 0].index]
    if not 2 <= len(values) <= MOST_VALUES:
        raise Refused(
            f"The label {label} has {len(values)} different values; it needs one for left and one for stayed."
        )
    if churned is not None:
        churned = str(respell(pd.Series([churned], dtype="category"), values).iloc[0])
        if churned not in values:
            raise Refused(f"--churned {churned}: the values of {label} are {', '.join(values)}.")
    else:
        values = _outcomes(written)
        churned = _by_wording(values) or _by_header(label, values) or _by_rarity(label, shares[values])
    if churned is None:
        rates = ", or ".join(f"{shares[value]:.1%} if it is {value}" for value in values)
        question = f"Can't tell which value of {label} means that a customer left. Churn is {rates}."
        raise Undecided(question, "columns.churned", values)
    return churned, tuple(sorted(set(values) - {churned}))


def says_left(text: str) -> bool | None:
    """
    >>> [says_left(text) for text in ("FUGA", "NO FUGA", "Retained", "未流失", "churn_yes_no", "B")]
    [True, False, False, False, True, None]
    """
    if mentions(text, "staying"):
        left = False
    elif mentions(text, "churn", "closing"):
        left = True
    elif mentions(text, "inactive"):
        return True
    elif mentions(text, "active", "present"):
        left = False
    else:
        return None
    return left != _is_negated(text)


def _outcomes(values: pd.Series) -> list[str]:
    """Without strays, and the rarest first."""
    if values[:1_000].nunique() > MOST_VALUES:
        return []
    shares = values.value_counts(normalize=True, ascending=True)
    shares = shares[shares > 0]
    return [str(value) for value in shares.index if shares[value] > STRAY_SHARE or value in shares.index[-2:]]


def _by_wording(values: list[str]) -> str | None:
    sides = {value: says_left(value) for value in values}
    left = [value for value in values if sides[value]]
    unknown = [value for value in values if sides[value] is None]
    if len(left) == 1 and (len(values) == 2 or not unknown):
        return left[0]
    return (
        unknown[0] if len(values) == 2 and not left and len(unknown) == 1 and values[0] in unknown else None
    )


def _by_header(label: str, values: list[str]) -> str | None:
    """A yes means left under "Exited", and the opposite under "Retained"."""
    flags, asks_if_left = answers(values), says_left(label)
    if len(values) != 2 or len(set(flags.values())) != 2 or asks_if_left is None:
        return None
    churned = next(value for value in values if flags[value] == asks_if_left)
    is_plain = asks_if_left and mentions(label, "churn", "closing") and not _is_negated(label)
    return churned if is_plain or churned == values[0] else None


def _by_rarity(label: str, shares: pd.Series) -> str | None:
    """Leavers are the few. But where the many have a 1 or a yes, either reading is likely."""
    if len(shares) != 2:
        return None
    rarer, commoner = map(str, shares.index)
    flags = answers([rarer, commoner])
    if flags.get(commoner) or says_left(rarer) is False or (flags and says_left(label) is False):
        return None
    return rarer if flags.get(rarer) or shares.iloc[0] < PLAINLY_RARER else None


def _is_negated(text: str) -> bool:
    """The no of "Churn (yes/no)" is none."""
    return mentions(text, "negation") and not mentions(text, "yes", "either")


def _is_only_about(column: str, *concepts: str) -> bool:
    return mentions(column, *concepts) and means(column, *concepts, *_ABOUT_THE_CUSTOMER)


def _is_status(column: str, values: list[str]) -> bool:
    """The customer's own status, and not a loan's."""
    return means(column, *_ABOUT_THE_CUSTOMER) and any(mentions(value, "closing") for value in values)
