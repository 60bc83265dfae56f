"""Why a customer is at risk, in words that a caller can use, and what to do about it."""

from functools import cache

import numpy as np
import pandas as pd

from churnwatch.event_names import EVENT_PREFIX, EventFeature
from churnwatch.features.trends import TREND_PREFIX, source_column
from churnwatch.retention.typical import Typical, typical_values
from churnwatch.settings.columns import ColumnSettings
from churnwatch.settings.retention import RetentionSettings
from churnwatch.wording import count, plain_name, words

__all__ = ["REASON_COLUMNS", "Typical", "describe", "give_reasons", "typical_values"]

REASON_COLUMNS = ["reason_1", "reason_2", "reason_3"]
# Beside a customer's strongest reason, anything weaker than this share of it is noise.
WEAKEST_REASON = 0.05


def give_reasons(
    features: pd.DataFrame,
    contributions: pd.DataFrame,
    typical: Typical,
    columns: ColumnSettings,
    settings: RetentionSettings,
) -> pd.DataFrame:
    """reason_1 to reason_3 and action, for rows that are in the same order in both tables.

    Only what is unusual and raises the risk is a reason. Where there are under three, the rest are empty.
    """
    names = [name for name in contributions if not name.startswith("macro:")]
    rows = []
    for values, pushes in zip(features[names].to_numpy(object), contributions[names].to_numpy(), strict=True):
        customer = dict(zip(names, values, strict=True))
        reasons: dict[tuple[str, bool], tuple[str, str]] = {}
        for index in (-pushes).argsort(kind="stable"):
            if len(reasons) == len(REASON_COLUMNS) or not pushes[index] > max(
                WEAKEST_REASON * pushes.max(), 0
            ):
                break
            name = names[index]
            if typical.is_unusual(name, customer) and (
                text := describe(name, customer[name], typical, columns)
            ):
                reasons.setdefault(_story(name, customer[name]), (name, text))
        texts = [text for _, text in reasons.values()] + [""] * (len(REASON_COLUMNS) - len(reasons))
        rows.append([*texts, _action([name for name, _ in reasons.values()], settings)])
    return pd.DataFrame(rows, index=features.index, columns=[*REASON_COLUMNS, "action"], dtype="str")


def describe(
    feature: str, value: float | str | None, typical: Typical, columns: ColumnSettings
) -> str | None:
    """One fact about a customer, or None where there is nothing true and useful to say."""
    name = plain_name(source_column(feature))
    name = name[:1].upper() + name[1:]
    if value is None or pd.isna(value):
        return None if feature.startswith(TREND_PREFIX) else f"{name} is not on record"
    if isinstance(value, str):
        return f"{name}: {value}"
    if feature.startswith(TREND_PREFIX):
        return _describe_trend(name, value, int(feature.split(":")[1]))
    if feature.startswith(EVENT_PREFIX) and (said := EventFeature.named(feature).sentence(value)) != "":
        return said
    if unit := _unit_of_inactivity(feature):
        return _describe_inactivity(feature, value, unit)
    if feature in typical.yes_or_no and value in (0, 1):
        return f"{name}: {'yes' if value else 'no'}"
    median = typical.medians.get(feature, value)
    beside = "" if _number(median) == _number(value) else f" (typical: {_number(median)})"
    if feature == columns.tenure:
        return f"Customer for {_span(value, columns.tenure_unit)}{beside}"
    if feature in columns.dates:
        return f"{name}: {_span(abs(value), 'months')} {'ago' if value >= 0 else 'from now'}{beside}"
    return f"{name}{'' if name == 'Age' else ':'} {_number(value)}{beside}"


def _story(feature: str, value: float) -> tuple[str, bool]:
    """One column's trends over one month and over three tell the same one."""
    if feature.startswith(EVENT_PREFIX):
        return EventFeature.named(feature).topic(value), False
    return source_column(feature), feature.startswith(TREND_PREFIX)


def _describe_trend(name: str, change: float, months: int) -> str | None:
    if abs(change) < 1e-9:
        return None  # also what a customer with no history has
    return f"{name} {'fell' if change < 0 else 'rose'} by {_number(abs(change))} in {count(months, 'month')}"


def _unit_of_inactivity(feature: str) -> str | None:
    """Only for names that say nothing else: `inactive_card_months` is not about the whole account."""
    said = {word for word in plain_name(feature).split() if not word.isdigit()}
    units = said & {"days", "weeks", "months"}
    return units.pop() if len(units) == 1 and said - units in ({"inactive"}, {"dormant"}) else None


def _describe_inactivity(feature: str, value: float, unit: str) -> str | None:
    if value <= 0:
        return None
    if window := next((word for word in words(feature) if word.isdigit()), None):
        return f"No activity in {_number(value)} of the last {window} {unit}"
    return f"No activity for {_span(value, unit)}"


def _action(features: list[str], settings: RetentionSettings) -> str:
    """That of the strongest reason which has one. A column's own name comes before a word in it."""
    for feature in features:
        named = [name for name in (feature, source_column(feature)) if name in settings.actions]
        worded = [name for name in settings.actions if set() < _stems(name) <= _stems(source_column(feature))]
        if matches := named + worded:
            return settings.actions[matches[0]]
    return settings.default_action


@cache
def _stems(name: str) -> set[str]:
    return {word.removesuffix("s") for word in words(plain_name(name))}


def _span(length: float, unit: str) -> str:
    number = _number(length)
    return f"{number} {unit.removesuffix('s') if number == '1' else unit}"


def _number(value: float) -> str:
    """
    >>> _number(4200.4), _number(58.0), _number(0.06149), _number(-2.5), _number(0.00001)
    ('4,200', '58', '0.0615', '-2.5', '0.00001')
    """
    if abs(value) >= 100:
        return f"{value:,.0f}"
    return np.format_float_positional(value + 0.0, precision=3, fractional=False, trim="-")
