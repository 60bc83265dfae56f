"""Random forest."""

from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field

from churnwatch.models.families.family import Family

if TYPE_CHECKING:
    from churnwatch.models.scorers.scorer import Scorer


class Forest(Family):
    title = "random forest"
    cost = 40
    scaled = False
    variations = ({"min_leaf": 25, "column_share": 0.5}, {"min_leaf": 3}, {"trees": 200, "min_leaf": 5})

    trees: int = Field(50, ge=1, le=2000)
    # Null grows each tree in full.
    depth: int | None = Field(14, ge=1, le=100)
    # The fewest rows in a leaf.
    min_leaf: int = Field(8, ge=1)
    # The share of the columns that each split chooses from; by default, the square root of their number.
    column_share: float | None = Field(None, gt=0, le=1)
    criterion: Literal["gini", "entropy"] = "gini"

    def estimator(self, seed: int, threads: int) -> Any:
        from sklearn.ensemble import RandomForestClassifier

        return RandomForestClassifier(
            n_estimators=self.trees,
            max_depth=self.depth,
            min_samples_leaf=self.min_leaf,
            max_features=self.column_share or "sqrt",
            criterion=self.criterion,
            random_state=seed,
            n_jobs=threads,
        )

    def freeze(self, fitted: Any) -> Scorer:
        from churnwatch.models.scorers.trees import TreeScorer

        return TreeScorer.of(fitted.estimators_)
