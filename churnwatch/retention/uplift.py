"""Whom each offer keeps, and whether knowing that beats ranking by risk and value."""

from statistics import NormalDist

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from churnwatch.control.arms import LISTED
from churnwatch.keys import PROBABILITY, hash_keys
from churnwatch.retention.effect import Estimate
from churnwatch.retention.offers import recorded_chances
from churnwatch.settings.retention import RetentionSettings
from churnwatch.uplift import UpliftModel

FOLDS, FOLDS_OF_MANY, MANY_DRAWS = 10, 3, 8000  # of few draws, each fit can spare only a tenth
CALLED_SHARE = 0.9
VALUE_CAP_QUANTILE = 0.5
# The trial is repeated for every list, so at 95% it would in time be won by luck.
Z_99 = NormalDist().inv_cdf(0.995)


class OfferEffects:
    """How far each offer lowers the chance of leaving. `features` hold the churn model's PROBABILITY."""

    def __init__(self, draws: pd.DataFrame, features: pd.DataFrame) -> None:
        # A campaign's few thousand draws are too few for trees to add much.
        self.model = UpliftModel(trees=False, known_chance=PROBABILITY)
        self.model.fit(features, draws["left"], treated=draws["arm"] == LISTED, treatment=draws["offer"])

    def gains(
        self,
        features: pd.DataFrame,
        values: NDArray[np.float64],
        save_rate: float,
        settings: RetentionSettings,
    ) -> pd.DataFrame:
        """A column for each of today's offers. One that was never made is taken to work like the average."""
        kept, average = -self.model.effects(features), features[PROBABILITY] * save_rate
        costs = settings.offer_costs
        return pd.DataFrame(
            {offer: kept.get(offer, average) * values - cost for offer, cost in costs.items()}
        )


def advantage_of_uplift(
    draws: pd.DataFrame, features: pd.DataFrame, save_rate: float, settings: RetentionSettings
) -> Estimate:
    """Each ranking picks the same number of past draws, and the recorded chances tell what its picks earned.

    Uplift is judged only on customers whom it was not fitted to. Values are capped for both rankings, or
    a few large accounts would decide. Choosing cheaper offers earns uplift nothing here.
    """
    costs = pd.Series(settings.offer_costs)
    values = draws["value"].clip(upper=draws["value"].quantile(VALUE_CAP_QUANTILE)).to_numpy()
    chances = recorded_chances(draws).reindex(columns=costs.index, fill_value=0.0).to_numpy()
    gains = np.empty(chances.shape)
    folds = hash_keys(draws["customer_id"]) // 2**16 % (FOLDS if len(draws) < MANY_DRAWS else FOLDS_OF_MANY)
    for unseen in (folds == fold for fold in np.unique(folds)):
        effects = OfferEffects(draws[~unseen], features[~unseen])
        gains[unseen] = effects.gains(features[unseen], values[unseen], save_rate, settings)

    allowed = chances > 0
    gains[~allowed] = -np.inf
    best = np.eye(len(costs))[gains.argmax(axis=1)] * allowed
    even = allowed / np.maximum(allowed.sum(axis=1, keepdims=True), 1)
    usual_gains = draws["probability"].to_numpy() * values * save_rate - even @ costs.to_numpy()
    picks = best * _is_called(gains.max(axis=1)) - even * _is_called(usual_gains)

    kept = values * (picks * _customers_kept(draws, chances, costs.index)).sum(axis=1) / CALLED_SHARE
    extra_cost = max((picks @ costs.to_numpy()).mean() / CALLED_SHARE, 0)
    advantage, margin = kept.mean() - extra_cost, Z_99 * kept.std() / np.sqrt(len(kept))
    return Estimate(value=advantage, low=advantage - margin, high=advantage + margin)


def _is_called(gains: NDArray[np.float64]) -> NDArray[np.bool_]:
    places = np.argsort(np.argsort(-gains, kind="stable"))
    return np.asarray(places[:, None] < CALLED_SHARE * len(gains))


def _customers_kept(
    draws: pd.DataFrame, chances: NDArray[np.float64], offers: pd.Index
) -> NDArray[np.float64]:
    """For each draw and offer, a noisy but unbiased count of the customers whom it would have kept."""
    expected = draws["probability"] * draws["left"].mean() / draws["probability"].mean()
    surprise, share = (
        column.to_numpy()[:, None] for column in (draws["left"] - expected, draws["control_share"])
    )
    is_listed = (draws["arm"] == LISTED).to_numpy()[:, None]
    got = is_listed & (draws["offer"].to_numpy()[:, None] == offers.to_numpy())
    return np.asarray(surprise * (~is_listed / share - got / np.where(got, (1 - share) * chances, 1)))
