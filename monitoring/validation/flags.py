"""Flags whose two values have changed places."""

from collections.abc import Mapping, Sequence
from itertools import product
from math import sqrt

import numpy as np
import pandas as pd

from churnwatch.wording import plain_name
from monitoring.findings import Record, percent
from monitoring.validation.chance import beyond_chance, wobble
from monitoring.validation.profiles import Categories, Floats, Numbers

LEARNING_ROWS = 20_000
CUTS = (0.05, 0.2, 0.5, 0.8, 0.95)
LOPSIDED = 0.68  # nearer to a half, a mirrored share is as likely to be a real change

# In standard errors of a correlation. The best of many candidates needs more, to rule out luck.
CLEAR_IN_TRAINING = 5
CLEAR = 3


class Companion(Record):
    """A group of customers among whom a flag is unusually common or rare."""

    column: str
    above: float  # the group ranks above this share of customers in that column, whatever its level
    correlation: float  # of being in the group with having the flag's more common value


def find_companions(
    frame: pd.DataFrame, profiles: Mapping[str, Numbers | Categories]
) -> dict[str, Companion]:
    flags = [column for column, profile in profiles.items() if profile.distinct == 2]
    amounts = [c for c, p in profiles.items() if isinstance(p, Numbers) and p.distinct > 2]
    if not flags or not amounts:
        return {}
    rows = frame[flags + amounts].sample(min(len(frame), LEARNING_ROWS), random_state=0)
    usual = np.array([_is_usual(rows[flag], profiles[flag]) for flag in flags])
    correlations = np.hstack([usual @ _groups(rows[column], CUTS).T for column in amounts]) / len(rows)
    groups = list(product(amounts, CUTS))
    companions = {}
    for flag, candidates in zip(flags, correlations, strict=True):
        best = int(np.abs(candidates).argmax())
        if abs(candidates[best]) * sqrt(len(rows)) > CLEAR_IN_TRAINING:
            column, above = groups[best]
            companions[flag] = Companion(column=column, above=above, correlation=round(candidates[best], 4))
    return companions


def flipped(
    column: str,
    before: Numbers | Categories,
    now: Numbers | Categories,
    companion: Companion | None,
    sample: pd.DataFrame,
) -> str | None:
    """A flip mirrors the two shares, and turns round the flag's link with its companion.

    The link decides where it is clear. Without it, only a lopsided flag can be told from a real change.
    """
    if before.distinct != 2 or now.shares.keys() != before.shares.keys():
        return None
    usual, share_before = next(iter(before.shares.items()))
    share = now.shares[usual]
    if abs(share - (1 - share_before)) > 0.02 + 3 * wobble(now.present, before.present):
        return None
    opening = f"The two values of {plain_name(column)} look swapped"
    if companion is not None and companion.column in sample:
        link = _groups(sample[companion.column], [companion.above])[0] @ _is_usual(sample[column], before)
        agreement = link * np.sign(companion.correlation) / len(sample)
        error = 1 / sqrt(len(sample))
        if agreement > CLEAR * error:
            return None
        if agreement < -max(CLEAR * error, abs(companion.correlation) / 2):
            return f"{opening}: its link with {plain_name(companion.column)} has turned round."
    if share_before >= LOPSIDED and beyond_chance(share, now.present, share_before, before.present):
        return f"{opening}: the one that {percent(share_before)} of customers had is now on {percent(share)}."
    return None


def _is_usual(column: pd.Series, profile: Numbers | Categories) -> Floats:
    usual = next(iter(profile.shares))
    matches = column == (float(usual) if isinstance(profile, Numbers) else usual)
    return _standard(np.where(column.isna(), matches.sum() / max(column.count(), 1), matches))


def _groups(column: pd.Series, cuts: Sequence[float]) -> Floats:
    ranks = column.rank(pct=True).to_numpy()
    return np.array([_standard((ranks > cut).astype(float)) for cut in cuts])


def _standard(values: Floats) -> Floats:
    standard: Floats = (values - values.mean()) / (values.std() or 1)
    return standard
