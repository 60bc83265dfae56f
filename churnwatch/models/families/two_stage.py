"""A tree and a logistic regression in series."""

from typing import Any

from pydantic import Field

from churnwatch.models.families.family import Family


class TwoStage(Family):
    title = "two-stage serial model"
    cost = 15
    variations = ({"depth": 4}, {"depth": 9, "min_leaf": 50})

    # Of the first stage, the tree.
    depth: int = Field(6, ge=1, le=100)
    # The fewest rows in a leaf.
    min_leaf: int = Field(20, ge=1)
    # Of the second stage's L2 penalty.
    strength: float = Field(1.0, ge=1e-4, le=1e6)

    def estimator(self, seed: int, threads: int) -> Any:
        from churnwatch.models.estimators.two_stage import TwoStageClassifier

        return TwoStageClassifier(**dict(self), seed=seed)
