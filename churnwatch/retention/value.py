"""What keeping a customer is worth, and the assumptions behind that in plain sentences."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from churnwatch.errors import Refused
from churnwatch.settings.retention import RetentionSettings
from churnwatch.wording import count


def customer_values(
    frame: pd.DataFrame, balance: str | None, settings: RetentionSettings
) -> NDArray[np.float64]:
    """Each row's value depends on that row alone, so a table can be valued in parts."""
    years = _discounted_years(settings)
    base = settings.base_value * years
    if settings.value_column:
        return np.nan_to_num(_amounts(frame, settings.value_column, "retention.value_column"), nan=base)
    if balance:
        return base + settings.margin * years * np.nan_to_num(_amounts(frame, balance, "columns.balance"))
    return np.full(len(frame), base)


def expected_gains(
    probabilities: NDArray[np.float64], values: NDArray[np.float64], settings: RetentionSettings
) -> NDArray[np.float64]:
    return probabilities * values * settings.save_rate - settings.contact_cost


def assumptions(balance: str | None, settings: RetentionSettings, lesson: Sequence[str] = ()) -> list[str]:
    """The `lesson` says what earlier calls have taught."""
    sentences = [
        "Expected gain is the chance of leaving × the customer's value × the save rate − the cost.",
        *_value_assumptions(balance, settings),
        f"A call is assumed to keep {_percent(settings.save_rate)} of those who would have left, "
        f"and to cost {_amount(settings.contact_cost)}. Amounts are in the currency of the extract.",
        f"The list holds at most {count(settings.calls, 'call')}, none with a negative expected gain.",
    ]
    if offers := [f"{name} {_amount(offer.cost)}" for name, offer in settings.offers.items()]:
        sentences.append(f"Offers are drawn at random. On top of the call, they cost: {', '.join(offers)}.")
    if settings.budget is not None:
        sentences.append(f"The budget for one list is {_amount(settings.budget)}.")
    sentences.append("These are assumptions, not measurements. Set them under retention in params.yaml.")
    return [*sentences, *lesson]


def _value_assumptions(balance: str | None, settings: RetentionSettings) -> list[str]:
    base = _amount(round(settings.base_value * _discounted_years(settings)))
    years = count(settings.lifetime_years, "year")
    lifetime = f"for {years}, discounted by {_percent(settings.discount_rate)} a year"
    if settings.value_column:
        return [
            f"A customer's value is the column {settings.value_column}.",
            f"An empty value counts as {base}, and a negative one as 0.",
        ]
    if balance:
        return [
            f"A customer earns the bank {_amount(settings.base_value)} a year plus "
            f"{_percent(settings.margin)} of the column {balance}, {lifetime}.",
            "An empty or negative balance counts as 0.",
        ]
    return [
        f"No balance or value column is set, so every customer is worth {base}: "
        f"{_amount(settings.base_value)} a year {lifetime}. The list is therefore in order of risk."
    ]


def _discounted_years(settings: RetentionSettings) -> float:
    """Each year's earnings come at its end."""
    return sum((1 + settings.discount_rate) ** -year for year in range(1, settings.lifetime_years + 1))


def _amounts(frame: pd.DataFrame, column: str, setting: str) -> NDArray[np.float64]:
    if column not in frame:
        raise Refused(f"{setting} names {column!r}, which the extract lacks. Correct it in params.yaml.")
    if not pd.api.types.is_numeric_dtype(frame[column]):
        raise Refused(
            f"{setting} names {column!r}, which is not read as numbers. List it in columns.numbers."
        )
    amounts: NDArray[np.float64] = frame[column].to_numpy(dtype=float, na_value=np.nan)
    return np.where(np.isfinite(amounts), np.maximum(amounts, 0), np.nan)


def _amount(amount: float) -> str:
    return f"{amount:,.2f}".removesuffix(".00")


def _percent(share: float) -> str:
    return f"{100 * share:g}%"
