"""The change that a treatment brings to the chance of an outcome, row by row."""

from typing import Self

import numpy as np
import pandas as pd
from catboost import CatBoostRegressor
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit, logit
from sklearn.model_selection import StratifiedShuffleSplit

from churnwatch.errors import Refused
from churnwatch.models.encoding import Encoder
from churnwatch.uplift.learners import Curves, Floats, Trees, effect_trees

FEWEST_OUTCOMES = 10
FOLDS = 5
ONE_ROUND_ROWS = 200_000  # with more rows than these, averaging over splits adds only time
ONLY_TREATMENT = "treated"


class UpliftModel:
    """Learns from a randomised experiment. Columns may be numbers or categories, with missing values.

    Half of the estimate compares the chances with and without treatment, by smooth curves and boosted
    trees. The other half is from trees fitted to the effect itself. With `trees=False` the curves stand
    alone, which is much quicker. `known_chance` names a column that already estimates the chance without
    treatment, so that a small control group need not teach it again.

    >>> rng = np.random.default_rng(0)
    >>> X = pd.DataFrame({"region": rng.choice(["north", "south"], 4000)})
    >>> treated = rng.random(4000) < 0.5
    >>> y = rng.random(4000) < 0.2 + 0.3 * (treated & (X["region"] == "north"))
    >>> north, south = UpliftModel().fit(X, y, treated=treated).predict({"region": ["north", "south"]})
    >>> print(f"{north:.1f} {abs(south):.1f}")
    0.3 0.0
    """

    def __init__(self, *, trees: bool = True, known_chance: str | None = None) -> None:
        self.trees, self.known_chance = trees, known_chance
        self.treatments: list[str] = []

    def fit(self, X: object, y: ArrayLike, treated: ArrayLike, treatment: ArrayLike | None = None) -> Self:
        """Where there are several treatments, `treatment` names the one that each treated row got."""
        frame = _as_frame(X)
        outcome, is_treated = _as_flags(y, "y", len(frame)), _as_flags(treated, "treated", len(frame))
        names = np.full(len(frame), ONLY_TREATMENT) if treatment is None else np.asarray(treatment, dtype=str)
        self.treatments = np.unique(names[is_treated]).tolist()
        given = ((names[:, None] == self.treatments) & is_treated[:, None]).astype(float)

        labels, weights = outcome.astype(np.int64), np.ones(len(frame))
        self._encoder = Encoder.fit(frame, labels, weights, scaled=False)
        matrix = self._encoder.transform_training(frame, labels, weights, np.arange(len(frame)) % FOLDS)
        self._rate = outcome.mean()
        rows = matrix.astype(float), given, self._prior(frame), outcome
        self._curves = Curves(*rows)
        self._boosted: list[list[Trees]] = []
        self._direct: list[CatBoostRegressor] = []
        if self.trees:
            self._grow_trees(*rows)
        return self

    def predict(self, X: object, treatment: str = ONLY_TREATMENT) -> Floats:
        """The chance of the outcome with the treatment, less the chance without."""
        if treatment not in self.treatments:
            raise Refused(f"The model was not fitted with the treatment {treatment!r}.")
        return np.asarray(self.effects(X)[treatment])

    def effects(self, X: object) -> pd.DataFrame:
        """As `predict`, with a column for each treatment."""
        frame = _as_frame(X)
        if lacking := [column.name for column in self._encoder.columns if column.name not in frame]:
            raise Refused(f"X lacks {', '.join(lacking)}, which the model was fitted with.")
        if not len(frame):
            return pd.DataFrame(columns=self.treatments, dtype=float)
        matrix = self._encoder.transform(frame).astype(float)
        chances = self._chances(matrix, self._prior(frame))
        effects = chances[:, 1:] - chances[:, :1]
        if self._direct:
            effects = (effects + np.column_stack([trees.predict(matrix) for trees in self._direct])) / 2
        return pd.DataFrame(effects, frame.index, self.treatments)

    def _grow_trees(self, matrix: Floats, given: Floats, prior: Floats, outcome: NDArray[np.bool_]) -> None:
        """On each split, one booster corrects the curves, and one starts afresh."""
        rounds = FOLDS if len(matrix) < ONE_ROUND_ROWS else 1
        splits = StratifiedShuffleSplit(rounds, test_size=1 / FOLDS, random_state=0)
        case = given.argmax(axis=1) + given.any(axis=1)
        starts = self._curves.log_odds(matrix, prior)[np.arange(len(matrix)), case], prior
        for _, unseen in splits.split(matrix, outcome):
            self._boosted.append([Trees(matrix, given, start, outcome, unseen) for start in starts])
        chances = self._chances(matrix, prior)
        for place, got in enumerate(given.T, start=1):
            rows = got == given.sum(axis=1)  # this treatment, or none
            self._direct.append(
                effect_trees(matrix[rows], got[rows], outcome[rows], chances[rows][:, [0, place]])
            )

    def _chances(self, matrix: Floats, prior: Floats) -> Floats:
        """A column for the chance of the outcome without treatment, and one for each treatment."""
        columns = []
        for case, curves in zip(self._curves.cases, self._curves.log_odds(matrix, prior).T, strict=True):
            given = np.tile(case, (len(matrix), 1))
            log_odds = [
                start + trees.correction(matrix, given)
                for pair in self._boosted
                for start, trees in zip((curves, prior), pair, strict=True)
            ]
            columns.append(expit(log_odds or [curves]).mean(axis=0))
        return np.column_stack(columns)

    def _prior(self, frame: pd.DataFrame) -> Floats:
        """The log odds before anything is learned."""
        if self.known_chance is None:
            return np.full(len(frame), logit(self._rate))
        return np.asarray(logit(frame[self.known_chance].to_numpy(float).clip(0.001, 0.999)))


def _as_frame(X: object) -> pd.DataFrame:
    frame = pd.DataFrame(X).infer_objects().rename(columns=str)
    for column in frame.select_dtypes(["datetime", "datetimetz"]):
        frame[column] = (frame[column].dt.tz_localize(None) - pd.Timestamp(0)).dt.days
    return frame


def _as_flags(values: ArrayLike, name: str, rows: int) -> NDArray[np.bool_]:
    flags = pd.Series(np.ravel(values))
    if len(flags) != rows:
        raise Refused(f"{name} has {len(flags):,} values, and X has {rows:,} rows.")
    if not flags.isin([0, 1, False, True]).all():
        raise Refused(f"{name} must hold only 0 and 1, or False and True, with none missing.")
    if min(flags.sum(), rows - flags.sum()) < FEWEST_OUTCOMES:
        raise Refused(f"{name} must be true in at least {FEWEST_OUTCOMES} rows, and false in as many.")
    return np.asarray(flags, dtype=bool)
