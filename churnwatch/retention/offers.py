"""Who may get which offer, and the draw that gives each customer one."""

import json
from datetime import date

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from churnwatch.control.arms import coins
from churnwatch.errors import Refused
from churnwatch.keys import positions
from churnwatch.reading import fold
from churnwatch.retention.groups import labels_of, needed_column
from churnwatch.settings.retention import NO_OFFER, Bounds, RetentionSettings


def even_chances(extract: pd.DataFrame, settings: RetentionSettings) -> pd.DataFrame:
    """A column for each offer. Whoever may get none of them has a plain call."""
    allowed = pd.DataFrame(True, index=pd.RangeIndex(len(extract)), columns=list(settings.offers))
    for name, offer in settings.offers.items():
        for column, condition in offer.only.items():
            setting = f"retention.offers.{name}.only"
            allowed[name] &= _meets(needed_column(extract, column, setting), condition, setting).to_numpy(
                bool
            )
    allowed[NO_OFFER] = ~allowed.any(axis="columns")
    return allowed.div(allowed.sum(axis="columns"), axis="index")


def draw_offers(
    keys: pd.Series, chances: pd.DataFrame, as_of: date, running: pd.DataFrame, salt: str
) -> pd.DataFrame:
    """Each customer's `offer` and `offer_chances`: those of a `running` draw, while they may get its offer.

    The held-back are drawn for too, so that nothing about the offer depends on the arm.
    """
    names, odds = chances.columns, chances.to_numpy()
    cumulative = odds.cumsum(axis=1)
    tosses = coins(keys, as_of, f"{salt}/offer")[:, None] * cumulative[:, -1:]
    kinds, kind_of = np.unique(odds, axis=0, return_inverse=True)
    written = np.array([json.dumps(dict(zip(names[row > 0], row[row > 0], strict=True))) for row in kinds])
    offers = names[(cumulative > tosses).argmax(axis=1)]
    drawn = pd.DataFrame({"offer": offers, "offer_chances": written[kind_of]}, dtype="str")
    earlier = standing_offers(keys, running).reset_index(drop=True)
    return drawn.mask(pd.Series(is_standing(earlier, chances).any(axis=1)), earlier, axis="index")


def standing_offers(keys: pd.Series, running: pd.DataFrame) -> pd.DataFrame:
    """A row for each key, which is empty where no draw is running."""
    offers = running[["offer", "offer_chances"]].reset_index(drop=True)
    return offers.reindex(positions(keys, running["customer_id"]))


def is_standing(standing: pd.DataFrame, chances: pd.DataFrame) -> NDArray[np.bool_]:
    """For each customer and offer: whether they were drawn it, and may still get it."""
    was_drawn = standing["offer"].to_numpy()[:, None] == chances.columns.to_numpy()
    return np.asarray(was_drawn & (chances.to_numpy() > 0))


def recorded_chances(draws: pd.DataFrame) -> pd.DataFrame:
    """The chance that each draw had of each offer."""
    kind_of, kinds = pd.factorize(draws["offer_chances"])
    return pd.DataFrame(map(json.loads, kinds)).fillna(0.0).take(kind_of).set_axis(draws.index)


def _meets(values: pd.Series, condition: Bounds | tuple[str, ...], setting: str) -> pd.Series:
    """An empty value meets no condition."""
    if not isinstance(condition, Bounds):
        labels, wanted = labels_of(values), set(map(fold, condition))
        return labels.isin([label for label in labels.dropna().unique() if fold(label) in wanted])
    if not pd.api.types.is_numeric_dtype(values):
        raise Refused(
            f"{setting} sets bounds on {values.name!r}, which is not read as numbers. List its values."
        )
    low = -np.inf if condition.at_least is None else condition.at_least
    high = np.inf if condition.at_most is None else condition.at_most
    return values.astype(float).between(low, high)
