"""The difference that a randomised treatment made, with 95% intervals."""

from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import BaseModel

Z = NormalDist().inv_cdf(0.975)


class Estimate(BaseModel):
    value: float
    low: float
    high: float

    def scaled(self, factor: float, plus: float = 0) -> Estimate:
        low, high = sorted((self.low * factor + plus, self.high * factor + plus))
        return Estimate(value=self.value * factor + plus, low=low, high=high)


def arm_weights(
    treated: ArrayLike, control_share: ArrayLike
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Each row's part in the treated mean and in the control mean.

    Controls are weighted to look like the treated, so months with different shares can be pooled.
    """
    is_treated, share = np.asarray(treated, dtype=bool), np.asarray(control_share, dtype=float)
    control = ~is_treated * (1 - share) / share
    return is_treated / is_treated.sum(), control / control.sum()


def rate_effect(happened: ArrayLike, treated: ArrayLike, control_share: ArrayLike = 0.5) -> Estimate:
    """The treated rate minus the control rate. Newcombe's interval holds with few events too."""
    events = np.asarray(happened, dtype=float)
    first, second = (_wilson(events, weights) for weights in arm_weights(treated, control_share))
    difference = first.value - second.value
    return Estimate(
        value=difference,
        low=difference - np.hypot(first.value - first.low, second.high - second.value),
        high=difference + np.hypot(first.high - first.value, second.value - second.low),
    )


def amount_effect(
    happened: ArrayLike, amounts: ArrayLike, treated: ArrayLike, control_share: ArrayLike = 0.5
) -> Estimate:
    """The treated mean minus the control mean of the amount, which counts only where the event happened.

    A small control group usually misses the rare large amounts, and its own spread would give an interval
    that is too narrow. So the size of the amounts is taken from the events of both arms.
    """
    events, sizes = np.asarray(happened, dtype=bool), np.asarray(amounts, dtype=float)
    seen = sizes[events] if events.any() else sizes
    first, second = arm_weights(treated, control_share)
    variance = 0.0
    for weights in (first, second):
        interval = _wilson(events.astype(float), weights)
        rate = (interval.low + interval.high) / 2  # never quite 0 or 1
        variance += (rate * np.mean(seen**2) - (rate * seen.mean()) ** 2) * (weights @ weights)
    difference, margin = (first - second) @ (events * sizes), Z * np.sqrt(variance)
    return Estimate(value=difference, low=difference - margin, high=difference + margin)


def _wilson(events: NDArray[np.float64], weights: NDArray[np.float64]) -> Estimate:
    rate, size = min(float(weights @ events), 1.0), 1 / float(weights @ weights)
    centre = (rate * size + Z**2 / 2) / (size + Z**2)
    margin = Z * np.sqrt(rate * (1 - rate) * size + Z**2 / 4) / (size + Z**2)
    return Estimate(value=rate, low=centre - margin, high=centre + margin)
