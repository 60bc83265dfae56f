"""Accounts that look unused, going by the columns' roles and names."""

import numpy as np
import pandas as pd

from churnwatch.profile.groups import Group, Outcomes
from churnwatch.settings.columns import ColumnSettings
from churnwatch.vocabulary import named

USE = "active activity logins transactions txns, trans ct, trans count, transaction count, txn count"
DISUSE = "inactive inactivity dormant"
# Such a column counts time or change, so 0 doesn't mean unused.
NOT_USE = "since last days change chng failed"
IDLE_MONTHS = 3
YES, NO = ("yes", "y", "true"), ("no", "n", "false")


def dormant_groups(frame: pd.DataFrame, columns: ColumnSettings, outcomes: Outcomes) -> list[Group]:
    """Each sign of disuse, and all of them together."""
    signs = dict(filter(None, (_sign(frame[name], columns) for name in columns.inputs)))
    signs = {label: shown for label, shown in signs.items() if shown.any()}
    if len(signs) > 1:
        signs["All of these"] = pd.concat(signs, axis="columns").all(axis="columns")
    return [
        group
        for label, shown in signs.items()
        for group in outcomes.groups(np.where(shown, 0, 1), [label]).values()
    ]


def _sign(values: pd.Series, columns: ColumnSettings) -> tuple[str, pd.Series] | None:
    name = str(values.name)
    idle, used = named(name, DISUSE), named(name, USE) and not named(name, NOT_USE)
    if name in columns.categories and (idle or used):
        answers = YES if idle else NO
        return f"{name} is {answers[0]}", values.isin(
            [v for v in values.dropna().unique() if v.lower() in answers]
        )
    if name not in columns.numbers:
        return None
    if idle and named(name, "month months mon"):
        return f"{name} is {IDLE_MONTHS} or more", values >= IDLE_MONTHS
    if idle:
        return (f"{name} is 1", values == 1) if values.max() == 1 else None
    return (f"{name} is 0", values == 0) if used or name == columns.balance else None
