"""Linear regression."""

from typing import Any

from churnwatch.models.families.family import Family


class Linear(Family):
    title = "linear regression"
    cost = 11

    def estimator(self, seed: int, threads: int) -> Any:
        from churnwatch.models.estimators.linear import LeastSquaresClassifier

        return LeastSquaresClassifier()
