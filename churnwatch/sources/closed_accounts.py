"""Closures files that list accounts. A closed card is no lost customer, so the bank says which count."""

import pandas as pd

from churnwatch.errors import Refused, Undecided
from churnwatch.keys import KEY
from churnwatch.reading import fold
from churnwatch.settings.history import ANY_PRODUCT, LabelSettings
from churnwatch.vocabulary import is_identifier, mentions

REPEATING_SHARE = 0.05  # of closures; a few customers come back and leave again
MOST_PRODUCTS = 200
MOST_LISTED = 12


def ends_relationship(
    rows: pd.DataFrame, reasons: pd.Series, settings: LabelSettings, file: str
) -> pd.Series:
    """Which closures mean that the customer is gone. A death does, whatever account it closes."""
    products = products_of(rows, settings, file)
    if not settings.leaving_products:
        _require_customers(rows, products, file)
    if not settings.leaving_products or ANY_PRODUCT in settings.leaving_products:
        return pd.Series(True, rows.index)
    if products is None or products.hasnans:
        raise Refused(
            f"{file} must give each closure's product, since labels.leaving_products is set. Complete it, "
            "or name the column in labels.closure_product."
        )
    deaths = [reason for reason in reasons.dropna().unique() if mentions(reason, "death")]
    wanted = set(map(fold, settings.leaving_products))
    return products.isin([name for name in products.unique() if fold(name) in wanted]) | reasons.isin(deaths)


def products_of(rows: pd.DataFrame, settings: LabelSettings, file: str) -> pd.Series | None:
    if settings.closure_product:
        named = [column for column in rows if fold(column) == fold(settings.closure_product)]
        if not named:
            raise Refused(f"{file} has no column {settings.closure_product}. Correct labels.closure_product.")
    else:
        named = [c for c in rows if mentions(c, "product") and rows[c].nunique() <= MOST_PRODUCTS]
    # A product's name before its code.
    column = min(named, key=lambda column: rows[column].dtype.kind == "f", default=None)
    return None if column is None else rows[column].astype("str").str.removesuffix(".0")


def _require_customers(rows: pd.DataFrame, products: pd.Series | None, file: str) -> None:
    """Two signs are needed: a file of customers may well give their account, or their main product."""
    counts = pd.Series() if products is None else products.value_counts()[:MOST_LISTED]
    has_accounts = any(c != KEY and is_identifier(c) and mentions(c, "account") for c in rows)
    repeats = bool(rows.drop_duplicates()[KEY].duplicated().mean() > REPEATING_SHARE)
    if has_accounts + repeats + (len(counts) > 1) < 2:
        return
    listed = ", ".join(f"{name} {number:,}" for name, number in counts.items())
    cure = (
        f"the products whose closure does ({listed}), with commas between them, or to any."
        if listed
        else "any if every closure does; if not, add a column with the product, or list only those who left."
    )
    raise Undecided(
        f"{file} lists closed accounts, and a customer may hold several. What counts as leaving? "
        f"Set labels.leaving_products to {cure}",
        "labels.leaving_products",
        [*counts.index, ANY_PRODUCT],
        several=True,
    )
