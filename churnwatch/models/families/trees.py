"""Single decision trees, which can be read as rules."""

from importlib.util import find_spec
from typing import Any, Literal

from pydantic import Field

from churnwatch.errors import Refused
from churnwatch.models.families.family import Family


class Cart(Family):
    title = "CART tree"
    cost = 12
    scaled = False
    variations = ({"criterion": "entropy"}, {"pruning": "pre"}, {"criterion": "entropy", "pruning": "pre"})

    criterion: Literal["gini", "entropy"] = "gini"
    # Grow in full, stop early, or grow in full and cut back as far as inner folds advise.
    pruning: Literal["none", "pre", "post"] = "post"
    # Where pre-pruning stops: the most levels, and the fewest rows in a leaf.
    depth: int = Field(6, ge=1, le=100)
    min_leaf: int = Field(20, ge=1)

    def estimator(self, seed: int, threads: int) -> Any:
        from churnwatch.models.estimators.cart import CartClassifier

        return CartClassifier(**dict(self), seed=seed)


class C50(Family):
    title = "C5.0 tree"
    cost = 13
    scaled = False
    coded = True
    max_rows = 100_000
    variations = ({"min_leaf": 20}, {"confidence": 0.1}, {"winnow": True})

    # Lower prunes harder.
    confidence: float = Field(0.25, gt=0, lt=1)
    # The fewest rows in a leaf.
    min_leaf: int = Field(2, ge=1)
    # Whether columns that don't help a trial tree are dropped first.
    winnow: bool = False

    def estimator(self, seed: int, threads: int) -> Any:
        if not find_spec("c50py"):
            raise Refused(
                'The family c50 needs the package c50py. Run `pip install ".[studies]"` in a clone of '
                "Churnwatch, or take c50 out of training.families."
            )
        from churnwatch.models.estimators.c50 import C50Classifier

        return C50Classifier(**dict(self))


class Chaid(Family):
    title = "CHAID tree"
    cost = 14
    scaled = False
    coded = True
    variations = ({"min_leaf": 10}, {"depth": 3}, {"bins": 20})

    # The significance that keeps two bins apart, and that a split needs after Bonferroni's correction.
    alpha: float = Field(0.05, gt=0, lt=1)
    depth: int = Field(5, ge=1, le=100)
    # The fewest rows in a leaf.
    min_leaf: int = Field(30, ge=1)
    # The most bins for a number.
    bins: int = Field(10, ge=2, le=64)

    def estimator(self, seed: int, threads: int) -> Any:
        from churnwatch.models.estimators.chaid import ChaidClassifier

        return ChaidClassifier(**dict(self))
