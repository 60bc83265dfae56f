"""What a model's ranking is worth in money, beside calling nobody, everybody and at random."""

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel

from churnwatch.evaluation.ranking import Floats
from churnwatch.retention.value import expected_gains
from churnwatch.settings.retention import RetentionSettings

PER_CUSTOMERS = 1000
CURVE_POINTS = 101
# How sure the save rate is. At 30% this gives Beta(6, 14), the usual choice for expected maximum profit.
SAVE_RATE_CONCENTRATION = 20
SAVE_RATE_POINTS = 100


class CurvePoint(BaseModel):
    share_called: float
    by_gain: float  # calling in the call list's order
    by_probability: float
    at_random: float


class Policy(BaseModel):
    share_called: float
    profit: float
    at_random: float  # as many calls, to customers picked by chance


class Profit(BaseModel):
    """Amounts are for each 1,000 customers, under the settings' save rate, values and cost."""

    nobody: float = 0.0
    everybody: float
    curve: list[CurvePoint]
    positive_gain: Policy  # call whoever has a positive expected gain, which needs no hindsight
    best: Policy  # the peak of the curve by gain
    expected_maximum: Policy  # that peak, averaged over the save rates that are plausible
    threshold: float | None  # the lowest probability called at the peak of the curve by probability
    break_even_probability: float | None  # where a call to a customer of average value pays for itself


def measure_profit(
    labels: ArrayLike,
    probabilities: ArrayLike,
    values: ArrayLike,
    settings: RetentionSettings,
    weights: ArrayLike | None = None,
) -> Profit:
    left, risks, worth = (np.asarray(column, dtype=float) for column in (labels, probabilities, values))
    parts = np.ones(len(left)) if weights is None else np.asarray(weights, dtype=float)
    left, risks, worth, parts = (column[parts > 0] for column in (left, risks, worth, parts))
    parts = parts / parts.sum()
    at_stake, cost = PER_CUSTOMERS * parts * left * worth, PER_CUSTOMERS * settings.contact_cost
    everybody = settings.save_rate * at_stake.sum() - cost

    def policy(share: float, stake: float, save_rate: float = settings.save_rate) -> Floats:
        return np.array(
            [share, save_rate * stake - cost * share, share * (save_rate * at_stake.sum() - cost)]
        )

    def peak(save_rate: float) -> Floats:
        cut = np.argmax(save_rate * stakes - cost * shares)
        return policy(shares[cut], stakes[cut], save_rate)

    _, shares, stakes = _cuts(risks * worth, parts, at_stake)
    thresholds, risk_shares, risk_stakes = _cuts(risks, parts, at_stake)
    by_gain = settings.save_rate * stakes - cost * shares
    by_risk = settings.save_rate * risk_stakes - cost * risk_shares
    pays = expected_gains(risks, worth, settings) >= 0
    saved_by_call = settings.save_rate * float(parts @ worth)
    return Profit(
        everybody=everybody,
        curve=[
            CurvePoint(
                share_called=share,
                by_gain=np.interp(share, shares, by_gain),
                by_probability=np.interp(share, risk_shares, by_risk),
                at_random=share * everybody,
            )
            for share in np.linspace(0, 1, CURVE_POINTS).round(6)
        ],
        positive_gain=_as_policy(policy(parts[pays].sum(), at_stake[pays].sum())),
        best=_as_policy(peak(settings.save_rate)),
        expected_maximum=_as_policy(
            np.mean([peak(rate) for rate in _save_rates(settings.save_rate)], axis=0)
        ),
        threshold=thresholds[by_risk.argmax() - 1] if by_risk.max() > 0 else None,
        break_even_probability=(
            settings.contact_cost / saved_by_call if saved_by_call > settings.contact_cost else None
        ),
    )


def _cuts(scores: Floats, parts: Floats, at_stake: Floats) -> tuple[Floats, Floats, Floats]:
    """The distinct scores, falling; and the share called and the value reached, from nobody to each score."""
    distinct, groups = np.unique(-scores, return_inverse=True)
    shares, stakes = (np.append(0, np.bincount(groups, column).cumsum()) for column in (parts, at_stake))
    return -distinct, shares, stakes


def _save_rates(mean: float) -> Floats:
    """Equally likely rates from a beta distribution with that mean."""
    from scipy.special import betaincinv

    if mean == 1:
        return np.ones(1)
    middles = (np.arange(SAVE_RATE_POINTS) + 0.5) / SAVE_RATE_POINTS
    rates = betaincinv(SAVE_RATE_CONCENTRATION * mean, SAVE_RATE_CONCENTRATION * (1 - mean), middles)
    return np.asarray(rates * mean / rates.mean())


def _as_policy(figures: Floats) -> Policy:
    share, profit, at_random = figures
    return Policy(share_called=share, profit=profit, at_random=at_random)
