"""Each table is trained on once, whichever policies ask for it. Nearly all of a replay's time is training."""

from dataclasses import dataclass, field
from typing import Any

import joblib

from churnwatch.models.model import Calibration, ChurnModel
from churnwatch.settings.training import TrainingSettings
from churnwatch.training import Contest, Rows, fit_model, train_model
from churnwatch.training.contest import hold_contest
from churnwatch.training.final import final_rows, small_limit
from churnwatch.training.fitting import fit_member


@dataclass
class Models:
    known: dict[str, ChurnModel] = field(default_factory=dict)

    def for_product(self, rows: Rows, *arguments: Any) -> tuple[ChurnModel, Contest]:
        """The product always trains for itself."""
        model, contest = train_model(rows, *arguments)
        self.known[_name(rows)] = model
        return model, contest

    def for_peer(self, rows: Rows, settings: TrainingSettings) -> ChurnModel:
        return self.known.get(_name(rows)) or _live_model(rows, settings)


def _live_model(rows: Rows, settings: TrainingSettings) -> ChurnModel:
    """It ranks exactly as the product's does. With no gate, a large table needs no folds."""
    recipe = hold_contest(rows, settings).recipe
    rows = final_rows(rows, recipe, settings)
    if len(rows) <= small_limit(rows):
        return fit_model(rows, recipe, settings)
    members = [fit_member(rows, candidate, settings) for candidate in recipe.candidates]
    return ChurnModel(recipe.title, list(rows.features), 0.5, Calibration(slope=1, intercept=0), members)


def _name(rows: Rows) -> str:
    return joblib.hash((rows.churned.tobytes(), rows.customer.tobytes(), rows.weight.round(9).tobytes()))
