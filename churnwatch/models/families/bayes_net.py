"""A Bayesian network."""

from typing import Any

from pydantic import Field

from churnwatch.models.families.family import Family


class BayesNet(Family):
    title = "Bayesian network"
    cost = 16
    scaled = False
    coded = True
    variations = ({"bins": 5}, {"bins": 16}, {"smoothing": 50.0})

    # The most bins for a number.
    bins: int = Field(10, ge=2, le=64)
    # Each table is pulled towards a simpler one as if by this many rows.
    smoothing: float = Field(10.0, ge=1e-3, le=1e6)

    def estimator(self, seed: int, threads: int) -> Any:
        from churnwatch.models.estimators.bayes_net import BayesNetClassifier

        return BayesNetClassifier(**dict(self))
