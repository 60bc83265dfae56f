"""Which column identifies a customer."""

import numpy as np
import pandas as pd

from churnwatch.errors import Refused, Undecided
from churnwatch.reading import Table
from churnwatch.setup.personal import is_contact, is_official_number, share_matching
from churnwatch.vocabulary import is_identifier, means, mentions

UNIQUE_SHARE = 0.99
MOST_PAIRS = 20_000


def find_key(table: Table) -> str | None:
    """None if nothing identifies customers. One that repeats is refused: without it, a model would cheat."""
    frame, candidates = table.frame, key_candidates(table)
    unique = [column for column in candidates if frame[column].nunique() >= UNIQUE_SHARE * len(frame)]
    real = [column for column in unique if not _counts_rows(frame[column])] or unique
    best = [column for column in real if _rank(frame[column]) == _rank(frame[real[0]])]
    for column in candidates:
        if column in best and mentions(column, "customer"):
            break
        if column not in unique and _names_customers(frame[column]):
            _refuse_repeats(frame, column, best)
    if len(best) > 1:
        raise Undecided("Several columns could be the customer's key.", "columns.key", best)
    return best[0] if best else None


def key_candidates(table: Table) -> list[str]:
    """The likeliest first: by their names, or else by holding codes."""
    frame = table.frame
    possible = [
        column
        for column, kind in table.kinds.items()
        if kind != "date"
        and not mentions(column, "saved_index", "grouping")
        and (kind != "number" or (frame[column].dropna() % 1 == 0).all())
    ]
    named = [column for column in possible if is_identifier(column)]
    coded = [c for c in possible if c not in named and _holds_codes(frame[c], is_first=c == frame.columns[0])]
    return sorted(named, key=lambda column: _rank(frame[column])) + coded


def _rank(values: pd.Series) -> tuple[bool, ...]:
    name = str(values.name)
    customer, account = mentions(name, "customer"), mentions(name, "account")
    return is_official_number(values), not customer, account, not is_identifier(name)


def _names_customers(values: pd.Series) -> bool:
    """A `customer_id` or a plain `id` does, however often it repeats. A `product_id` doesn't."""
    name, distinct = str(values.name), values.nunique()
    if mentions(name, "customer") or means(name, "identifier"):
        return bool(distinct > max(20, len(values) / 500))
    return bool(is_identifier(name) and distinct > len(values) / 2)


def _refuse_repeats(frame: pd.DataFrame, column: str, unique: list[str]) -> None:
    if not unique:
        raise Refused(
            f"{column} looks like the customer's key, but it repeats or is blank. An extract needs one row "
            "for each customer, and a history a column with each row's month, such as 2026-03. Correct the "
            "file, or name the key with --id."
        )
    if _repeats_are_alike(frame, column):
        raise Undecided(
            f"{column} repeats, and its rows seem to be the same customers. A model would be judged on "
            "customers that it has seen. Give one row for each customer, or a column with each row's month; "
            "or, to treat each row as a customer all the same, name the key.",
            "columns.key",
            unique,
        )


def _repeats_are_alike(frame: pd.DataFrame, key: str) -> bool:
    """Whether two rows with one key agree in some column far more often than chance has it."""
    rows = frame[frame[key].notna() & frame[key].duplicated(keep=False)]
    rows = rows.sort_values(key, kind="stable")[:MOST_PAIRS]
    pairs = np.flatnonzero(rows[key].to_numpy()[1:] == rows[key].to_numpy()[:-1])
    for column in rows.columns.drop(key) if len(pairs) >= 20 else ():
        codes = pd.factorize(rows[column], use_na_sentinel=False)[0]
        chance = ((np.bincount(codes) / len(codes)) ** 2).sum()
        if chance < 0.9 and (codes[pairs] == codes[pairs + 1]).mean() - chance > 0.6 * (1 - chance):
            return True
    return False


def _holds_codes(values: pd.Series, *, is_first: bool) -> bool:
    """Codes of one length. Plain numbers must stand first, since amounts can look the same."""
    is_number = values.dtype.kind == "f"
    if (is_number and not is_first) or len(values) <= 100 or values.nunique() <= max(20, len(values) / 500):
        return False
    if mentions(str(values.name), "contact", "postcode", "amount", "balance") or is_contact(values):
        return False
    codes = values[:5_000].astype("str").str.removesuffix(".0")
    is_code = share_matching(codes, r"[\w-]{4,}") == 1 and share_matching(codes, r".*\d.*") > 0.5
    return bool(is_code and codes.str.len().nunique() == 1)


def _counts_rows(values: pd.Series) -> bool:
    numbers = pd.to_numeric(values[:5_000], errors="coerce")
    return bool(numbers.iloc[0] in (0, 1) and (numbers.diff().iloc[1:] == 1).all())
