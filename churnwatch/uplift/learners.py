"""The learners behind an uplift model.

`treatments` has a column of 0 and 1 for each treatment, and only zeros for an untreated row.
"""

import numpy as np
from catboost import CatBoostClassifier, CatBoostRegressor, Pool
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

Floats = NDArray[np.float64]

KNOTS = np.linspace(0.02, 0.98, 4)
MOST_CELLS = 20_000_000  # of the lasso's terms in memory at once
ALMOST_FREE = 30  # a term scaled up this much is hardly penalised
BOOSTER = {"border_count": 32, "verbose": False, "allow_writing_files": False}


class Curves:
    """A lasso with a curve for each column: for everyone, for the treated, and for each treatment.

    A bend enters a curve once the evidence for it passes one standard error, so nothing needs tuning.
    """

    def __init__(self, matrix: Floats, treatments: Floats, prior: Floats, outcome: NDArray[np.bool_]) -> None:
        self.cases = np.eye(1 + treatments.shape[1])[:, 1:]
        knots = np.quantile(matrix, KNOTS, axis=0, method="nearest")
        steps, self.columns = np.nonzero(knots[1:] > knots[:-1])
        self.starts, self.ends = knots[steps, self.columns], knots[steps + 1, self.columns]
        most_rows = MOST_CELLS // ((len(steps) + 1) * (treatments.shape[1] + 2))
        rows = np.random.default_rng(0).permutation(len(matrix))[:most_rows]
        ramps, flags = self._ramps(matrix[rows]), _flags(treatments[rows])
        self.centres = ramps.mean(axis=0)
        ramps -= self.centres
        terms = np.column_stack([prior[rows], flags, ramps, *(ramps * flag[:, None] for flag in flags.T)])
        scales = np.maximum(np.linalg.norm(terms, axis=0), 1) * outcome.std()
        scales[:2] /= ALMOST_FREE
        lasso = LogisticRegression(
            l1_ratio=1, solver="liblinear", intercept_scaling=10, tol=1e-3, max_iter=1000, random_state=0
        ).fit(terms / scales, outcome[rows])
        self.trust, shifts, slopes = np.split(lasso.coef_[0] / scales, [1, 1 + flags.shape[1]])
        # For everyone, and then for each flag.
        self.shifts = np.concatenate([lasso.intercept_, shifts])
        self.slopes = slopes.reshape(len(self.shifts), len(steps))

    def log_odds(self, matrix: Floats, prior: Floats) -> Floats:
        """A column for the case without treatment, and one for each treatment."""
        curves = (self._ramps(matrix) - self.centres) @ self.slopes.T + self.shifts
        return np.asarray((self.trust * prior + curves[:, 0])[:, None] + curves[:, 1:] @ _flags(self.cases).T)

    def _ramps(self, matrix: Floats) -> Floats:
        return np.clip((matrix[:, self.columns] - self.starts) / (self.ends - self.starts), 0, 1)


class Trees:
    """Boosted trees that correct the log odds in `start`, for as long as that helps the `unseen` rows."""

    def __init__(
        self,
        matrix: Floats,
        treatments: Floats,
        start: Floats,
        outcome: NDArray[np.bool_],
        unseen: NDArray[np.intp],
    ) -> None:
        table = np.column_stack([matrix, _flags(treatments)])
        seen = np.delete(np.arange(len(table)), unseen)
        fitted, watched = (Pool(table[r], outcome[r].astype(int), baseline=start[r]) for r in (seen, unseen))
        self.booster = CatBoostClassifier(
            iterations=1000,
            depth=5,
            learning_rate=0.08,
            leaf_estimation_iterations=1,
            early_stopping_rounds=25,
            **BOOSTER,
        ).fit(fitted, eval_set=watched)

    def correction(self, matrix: Floats, treatments: Floats) -> Floats:
        table = np.column_stack([matrix, _flags(treatments)])
        return np.asarray(self.booster.predict(table, prediction_type="RawFormulaVal"))


def effect_trees(
    matrix: Floats, treated: Floats, outcome: NDArray[np.bool_], chances: Floats
) -> CatBoostRegressor:
    """An R-learner: trees fitted to the effect itself. `chances` are without and with the treatment."""
    share = treated.mean()
    surprise, weights = outcome - chances @ [1 - share, share], (treated - share) ** 2
    trees = CatBoostRegressor(iterations=100, depth=4, learning_rate=0.03, l2_leaf_reg=30, **BOOSTER)
    return trees.fit(matrix, surprise / (treated - share), sample_weight=weights / weights.mean())


def _flags(treatments: Floats) -> Floats:
    """Several treatments also share a flag, through which they learn from each other."""
    return np.column_stack([treatments.sum(axis=1), treatments]) if treatments.shape[1] > 1 else treatments
