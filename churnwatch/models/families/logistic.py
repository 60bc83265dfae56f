"""Logistic regression."""

from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field

from churnwatch.models.families.family import Family

if TYPE_CHECKING:
    from churnwatch.models.scorers.scorer import Scorer


class Logistic(Family):
    title = "logistic regression"
    cost = 10
    variations = ({"strength": 100.0},)

    penalty: Literal["l1", "l2"] = "l2"
    # Of the penalty: scikit-learn's 1 / C.
    strength: float = Field(1.0, ge=1e-4, le=1e6)

    def estimator(self, seed: int, threads: int) -> Any:
        from sklearn.linear_model import LogisticRegression

        if self.penalty == "l1":
            # Not liblinear, whose random numbers are shared between threads.
            return LogisticRegression(
                C=1 / self.strength, l1_ratio=1, solver="saga", tol=1e-3, max_iter=1000, random_state=seed
            )
        return LogisticRegression(C=1 / self.strength, max_iter=1000)

    def freeze(self, fitted: Any) -> Scorer:
        from churnwatch.models.scorers.linear import LinearScorer

        return LinearScorer(coefficients=fitted.coef_[0].tolist(), intercept=float(fitted.intercept_[0]))
