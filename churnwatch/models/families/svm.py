"""A support vector machine."""

from typing import Any

from pydantic import Field

from churnwatch.models.families.family import Family


class Svm(Family):
    title = "support vector machine"
    cost = 35
    max_rows = 30_000
    variations = ({"strength": 0.1}, {"strength": 10.0}, {"strength": 0.1, "landmarks": 600})

    # Of the L2 penalty: scikit-learn's 1 / C.
    strength: float = Field(1.0, ge=1e-4, le=1e6)
    # How fast likeness fades with distance; by default, 1 over the columns' total variance.
    gamma: float | None = Field(None, gt=0, le=100)
    # The points that each row is compared with.
    landmarks: int = Field(300, ge=2, le=2000)

    def estimator(self, seed: int, threads: int) -> Any:
        from churnwatch.models.estimators.svm import SvmClassifier

        return SvmClassifier(**dict(self), seed=seed)
