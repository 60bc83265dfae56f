"""A CatBoost model, in CatBoost's own format."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
from catboost import CatBoost, CatBoostError, Pool, sum_models

from churnwatch.models.arrays import Floats, Matrix
from churnwatch.models.scorers.scorer import Scorer, sum_spans


class BoostedScorer(Scorer):
    kind = "boosted"
    suffix = ".cbm"

    def __init__(self, booster: CatBoost) -> None:
        # The metadata holds the time, a random id and the thread count, which would change the bytes.
        metadata = booster.get_metadata()
        for key in list(metadata):
            del metadata[key]
        self.booster = booster

    @classmethod
    def mean_of(cls, scorers: Sequence[Self]) -> Self:
        return cls(sum_models([scorer.booster for scorer in scorers], [1 / len(scorers)] * len(scorers)))

    def log_odds(self, matrix: Matrix) -> Floats:
        # CatBoost makes the array that it is given read-only, hence the view.
        return np.asarray(self.booster.predict(matrix.view(), prediction_type="RawFormulaVal"))

    def contributions(self, matrix: Matrix, average: Matrix, spans: list[slice]) -> Floats:
        shap = self.booster.get_feature_importance(Pool(matrix), type="ShapValues")
        return sum_spans(shap[:, :-1], spans)

    def save(self, file: Path) -> None:
        self.booster.save_model(str(file))

    @classmethod
    def load(cls, file: Path) -> Self:
        try:
            return cls(CatBoost().load_model(str(file)))
        except CatBoostError as error:
            raise ValueError(f"{file.name} is not a CatBoost model") from error
