"""Gradient boosting, with CatBoost: its symmetric trees are the fastest to score."""

from typing import TYPE_CHECKING, Any, Self

from pydantic import Field

from churnwatch.models.families.family import Family

if TYPE_CHECKING:
    from churnwatch.models.scorers.scorer import Scorer

SPLIT_CHOICES = 80  # more than this cost time on wide tables, and gain nothing over hundreds of trees
SAMPLED_BELOW_ROWS = 15_000  # with more, drawing each tree's sample takes a third of the time, for nothing
VERY_WIDE = 200  # from here, weighing every place in every number is most of the time
ORDERED_BELOW_CELLS = 200_000  # with more, ordered boosting takes several times as long, and gains little


class Boosting(Family):
    title = "gradient boosting"
    cost = 20
    scaled = False
    gains_by_averaging = True
    variations = (
        {"trees": 700, "learning_rate": 0.08, "penalty": 0.5},
        {"depth": 5, "ordered": True},
        {"trees": 120, "depth": 3, "learning_rate": 0.08},
        {"trees": 400, "depth": 6, "learning_rate": 0.08},
        {"trees": 400, "depth": 2, "learning_rate": 0.1},
        {"trees": 500, "depth": 5, "learning_rate": 0.02},
        {"trees": 300, "depth": 8, "learning_rate": 0.04},
    )

    trees: int = Field(250, ge=1, le=10_000)
    depth: int = Field(4, ge=1, le=10)
    learning_rate: float = Field(0.06, gt=0, le=1)
    # Strength of the L2 penalty on the leaves.
    penalty: float = Field(2.0, gt=0)
    # The most places at which a number may be split; by default 254, or 64 in a very wide table.
    bins: int | None = Field(None, ge=1, le=254)
    # The share of the columns that each split chooses from; by default all, or 80 of a wider table.
    column_share: float | None = Field(None, gt=0, le=1)
    # Whether each tree sees a sample of the rows; by default, only in a small table.
    sampled: bool | None = None
    # Whether a small table gets ordered boosting, which fits less of its noise.
    ordered: bool = False

    def estimator(self, seed: int, threads: int) -> Any:
        from catboost import CatBoostClassifier

        return CatBoostClassifier(
            iterations=self.trees,
            depth=self.depth,
            learning_rate=self.learning_rate,
            l2_leaf_reg=self.penalty,
            border_count=self.bins,
            rsm=self.column_share,
            bootstrap_type="No" if self.sampled is False else "MVS",
            boosting_type="Ordered" if self.ordered else "Plain",
            leaf_estimation_iterations=1,
            boost_from_average=True,
            random_seed=seed,
            thread_count=threads,
            verbose=False,
            allow_writing_files=False,
        )

    def freeze(self, fitted: Any) -> Scorer:
        from churnwatch.models.scorers.boosted import BoostedScorer

        return BoostedScorer(fitted)

    def for_shape(self, rows: int, width: int) -> Self:
        share = self.column_share or min(1, SPLIT_CHOICES / width)
        sampled = rows < SAMPLED_BELOW_ROWS if self.sampled is None else self.sampled
        ordered = self.ordered and rows * width < ORDERED_BELOW_CELLS
        bins = self.bins or (254 if width < VERY_WIDE else 64)
        return self.model_copy(
            update={"column_share": share, "sampled": sampled, "ordered": ordered, "bins": bins}
        )

    def enlarged(self, growth: float) -> Self:
        """More rows bear longer steps, which cost no time to fit or to score."""
        rate = round(min(self.learning_rate * min(growth ** (1 / 3), 2), 1), 4)
        return self.model_copy(update={"learning_rate": rate})
