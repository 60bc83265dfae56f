"""Columns that say who a customer is: protected attributes, names and contact details.

Values are looked at first, since they show under any header.
"""

import pandas as pd

from churnwatch.vocabulary import means, mentions, plain, terms

ATTRIBUTES = ("sex", "marital_status", "race", "religion", "nationality", "health", "orientation")
# How many of an attribute's usual values a column must hold, and in what share of its rows. Black and
# white may be cards, and many people have no religion.
TELLING_VALUES = {
    "sex": (2, 0.8),
    "marital_status": (2, 0.6),
    "race": (3, 0.6),
    "religion": (2, 0.3),
    "nationality": (2, 0.8),
}
SAMPLE = 2_000
EMAIL = r"[^@\s]+@[^@\s]+\.\w+"
PHONE = r"(?:\+|00?|\()(?:[ ()./-]*\d){8,15}|\d{3}[ .-]\d{3,4}[ .-]\d{4}|8 ?\(\d{3}\)[\d -]{7,}"
IBAN = r"[A-Z]{2}\d\d(?: ?[A-Z\d]){11,30}"
POSTCODE = (
    r"[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|\d{4} ?[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d"  # UK, Netherlands, Canada
    r"|\d\d-\d{3}|\d{4,5}-\d{3}|\d{5}-\d{4}"  # Poland, Portugal and Brazil, USA
)


def protected_attribute(values: pd.Series) -> str | None:
    found = _attribute_of_values(values) or next(
        (attribute for attribute in ATTRIBUTES if mentions(str(values.name), attribute)), None
    )
    return found and found.replace("_", " ")


def is_name(values: pd.Series) -> bool:
    if mentions(str(values.name), "grouping"):
        return False
    if mentions(str(values.name), "name"):
        return True
    if not _is_text(values):
        return False
    shares = values.value_counts(normalize=True, sort=True)
    shares = shares[shares > 0][:SAMPLE]
    common = shares[[mentions(str(value), "common_names") for value in shares.index]]
    return bool(len(shares) > 20 and len(common) >= 5 and common.sum() > 0.02 * shares.sum())


def is_contact(values: pd.Series) -> bool:
    """A flag or a count such as `PhoneService` or `mobile_logins` is behaviour, not an address."""
    name = str(values.name)
    if values.dtype.kind == "M" or values.nunique() <= 20:
        return False
    if mentions(name, "postcode"):
        return True
    if _is_text(values):
        return (
            mentions(name, "contact") or share_matching(values, f"{EMAIL}|{POSTCODE}|{_phones(values)}") > 0.8
        )
    return mentions(name, "contact") and bool(values.median() >= 1e6 and (values.dropna() % 1 == 0).all())


def is_official_number(values: pd.Series) -> bool:
    return mentions(str(values.name), "official_number") or (
        _is_text(values) and share_matching(values, IBAN) > 0.8
    )


def share_matching(values: pd.Series, pattern: str) -> float:
    """Of the first filled values."""
    return float(values.dropna()[:SAMPLE].astype("str").str.fullmatch(pattern).mean())


def _phones(values: pd.Series) -> str:
    """Bare digits with a leading zero are as likely a key."""
    return "@" if share_matching(values, r"\d+") > 0.5 else PHONE


def _attribute_of_values(values: pd.Series) -> str | None:
    if not _is_text(values) or values.nunique() > 50:
        return None
    shares = values.value_counts(normalize=True)
    shares = shares[shares > 0].groupby(lambda value: plain(str(value))).sum()
    for pair in map(str.split, terms("sex_letters")):
        if (
            shares.reindex(pair).fillna(0).min() > 0.05
            and shares.drop([*pair, "d", "u", "x"], errors="ignore").sum() < 0.05
        ):
            return "sex"
    for attribute, (fewest, least_share) in TELLING_VALUES.items():
        usual = shares[[means(value, f"{attribute}_values") for value in shares.index]]
        if len(usual) >= fewest and usual.sum() > least_share:
            return attribute
    return None


def _is_text(values: pd.Series) -> bool:
    return values.dtype.kind not in "fM"
