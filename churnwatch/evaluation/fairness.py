"""Selection rates and errors by sex and age band. They describe; they prove no compliance with any law."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from pydantic import BaseModel

from churnwatch.settings.columns import ColumnSettings

SMALLEST_GROUP = 30
FEWEST_OUTCOMES = 10
AGE_EDGES = [-np.inf, 30, 45, 60, np.inf]
AGE_BANDS = ["under 30", "30 to 44", "45 to 59", "60 and over"]
UNKNOWN = "not on record"


class GroupRates(BaseModel):
    attribute: str
    group: str
    customers: int
    selection_rate: float
    mean_probability: float
    churn_rate: float | None = None
    missed_leavers: float | None = None  # the share of leavers who were not selected
    selected_stayers: float | None = None  # the share of stayers who were


class Fairness(BaseModel):
    groups: list[GroupRates] = []
    too_small: int = 0  # groups that are not shown
    note: str = (
        f"Groups of fewer than {SMALLEST_GROUP} customers are not shown. These rates describe the selection; "
        "they are no assessment of compliance with any law."
    )


def measure_fairness(
    frame: pd.DataFrame,
    columns: ColumnSettings,
    selected: ArrayLike,
    probabilities: ArrayLike,
    labels: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    customer: ArrayLike | None = None,
) -> Fairness:
    """Uses whichever of the sex and age columns the frame has. Errors need `labels`.

    `customer` tells which rows are one customer's, as in a monthly history.
    """
    chosen, risks = np.asarray(selected, dtype=bool), np.asarray(probabilities, dtype=float)
    parts = np.ones(len(frame)) if weights is None else np.asarray(weights, dtype=float)
    left = None if labels is None else np.asarray(labels, dtype=bool)
    fairness, counts = Fairness(), parts > 0

    def customers(among: NDArray[np.bool_]) -> int:
        return int(among.sum()) if customer is None else len(pd.unique(np.asarray(customer)[among]))

    def mean(of: NDArray[np.float64 | np.bool_], among: NDArray[np.bool_]) -> float | None:
        if customers(among) < FEWEST_OUTCOMES:
            return None
        return float(parts[among] @ of[among] / parts[among].sum())

    for attribute, groups in _attributes(frame, columns).items():
        for code in np.flatnonzero(np.bincount(groups.codes + 1)) - 1:
            member = (groups.codes == code) & counts
            if customers(member) < SMALLEST_GROUP:
                fairness.too_small += 1
                continue
            rates = {"selection_rate": mean(chosen, member), "mean_probability": mean(risks, member)}
            if left is not None:
                rates["churn_rate"] = mean(left, member)
                rates["missed_leavers"] = mean(~chosen, member & left)
                rates["selected_stayers"] = mean(chosen, member & ~left)
            group = UNKNOWN if code < 0 else str(groups.categories[code]).removesuffix(".0")
            fairness.groups.append(
                GroupRates(attribute=attribute, group=group, customers=customers(member), **rates)
            )
    return fairness


def _attributes(frame: pd.DataFrame, columns: ColumnSettings) -> dict[str, pd.Categorical]:
    attributes = {}
    if columns.sex in frame:
        attributes["sex"] = pd.Categorical(frame[columns.sex])
    if columns.age in frame:
        ages = frame[columns.age]
        if pd.api.types.is_numeric_dtype(ages):
            # A date of birth is held as the months since.
            years = ages / 12 if columns.age in columns.dates else ages
            ages = pd.cut(years, AGE_EDGES, right=False, labels=AGE_BANDS)
        attributes["age"] = pd.Categorical(ages)
    return attributes
