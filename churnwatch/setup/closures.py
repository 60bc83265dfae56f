"""What a bank's closures files hold: whose closures they are, and for what reasons."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from churnwatch.errors import Refused
from churnwatch.labels.closures import Closures
from churnwatch.reading import fold
from churnwatch.settings.history import ANY_PRODUCT, LabelSettings
from churnwatch.settings.params import Settings
from churnwatch.sources.closed_accounts import products_of
from churnwatch.sources.side_files import read_keyed
from churnwatch.vocabulary import mentions

MOST_LISTED = 12


def require_known_products(paths: Iterable[Path], settings: Settings) -> None:
    """A misspelled product would match no closure, and its leavers would count as having stayed."""
    unknown = {fold(name): name for name in settings.labels.leaving_products if name != ANY_PRODUCT}
    for path in paths if unknown else ():
        products = products_of(read_keyed(path, settings, {}, others=True).frame, settings.labels, path.name)
        for name in () if products is None else products.dropna().unique():
            unknown.pop(fold(name), None)
    if unknown:
        raise Refused(f"No closure is of {' or '.join(unknown.values())}. Correct labels.leaving_products.")


def find_not_churn(closures: Closures) -> list[str]:
    """The defaults, and the bank's own words for a death or for its own decision."""
    reasons = closures.table["reason"].value_counts()
    found = [reason for reason in reasons.index[:100] if mentions(reason, "not_churn")]
    return list(dict.fromkeys([*LabelSettings().not_churn, *found]))


def describe_reasons(closures: Closures, settings: LabelSettings) -> list[str]:
    reasons, is_churn = closures.table["reason"], closures.is_churn(settings)
    if reasons.isna().all():
        return [
            "The closures give no reason, so a death counts as churn. A column of reasons would mend that."
        ]

    def listed(chosen: pd.Series) -> str:
        counts = chosen.value_counts()[:MOST_LISTED]
        return ", ".join(f"{reason} ({number:,})" for reason, number in counts.items()) or "none"

    return [
        f"Closure reasons that count as churn: {listed(reasons[is_churn])}. "
        f"Those that don't (labels.not_churn): {listed(reasons[~is_churn])}."
    ]
