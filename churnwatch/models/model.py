"""The fitted, calibrated model: what is stored, scored and explained."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd
from pydantic import BaseModel

from churnwatch.errors import Refused
from churnwatch.models.arrays import Floats, Integers, sigmoid
from churnwatch.models.folds import fold_of
from churnwatch.models.member import Member, StoredMember

# Matrix products round their last bits differently in batches of different sizes.
DECIMALS = 10


class Calibration(BaseModel):
    slope: float
    intercept: float

    def probability(self, log_odds: Floats) -> Floats:
        return sigmoid(self.slope * log_odds + self.intercept).round(DECIMALS)


class StoredModel(BaseModel):
    format: Literal[1, 2] = 2
    description: str
    features: list[str]
    threshold: float
    calibration: Calibration
    members: list[StoredMember]
    judges: list[list[StoredMember]] = []


@dataclass(frozen=True)
class ChurnModel:
    description: str
    features: list[str]
    # A customer at or above this probability is classed as leaving.
    threshold: float
    calibration: Calibration
    # The live model, a member for each family of a blend: their log-odds are averaged.
    members: list[Member]
    # For each fold of the customers, the members that were fitted without it.
    judges: list[list[Member]] = field(default_factory=list)

    def predict(self, frame: pd.DataFrame) -> Floats:
        """Each row's probability of leaving. Other columns than `features` are ignored."""
        self._require_features(frame)
        return self.calibration.probability(_log_odds(self.members, frame))

    def predict_unseen(self, frame: pd.DataFrame, hashes: Integers) -> Floats:
        """As `predict`, but by the judges that never saw the row's customer, given by its hash."""
        return self.calibration.probability(unseen_log_odds(self.judges, self._select(frame), hashes))

    def explain(self, frame: pd.DataFrame) -> pd.DataFrame:
        """What each feature adds to each row's log-odds of leaving, against an average customer."""
        table = self._select(frame)
        if table.empty:
            return pd.DataFrame(columns=self.features, index=frame.index, dtype=float)
        owed = self.calibration.slope * np.mean([m.contributions(table) for m in self.members], axis=0)
        return pd.DataFrame(owed.round(DECIMALS), columns=self.features, index=frame.index)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        stored = StoredModel(
            description=self.description,
            features=self.features,
            threshold=self.threshold,
            calibration=self.calibration,
            members=_save(self.members, folder, "member"),
            judges=[_save(members, folder, f"fold-{fold}") for fold, members in enumerate(self.judges)],
        )
        (folder / "model.json").write_text(stored.model_dump_json(indent=1), encoding="utf-8")

    def _select(self, frame: pd.DataFrame) -> pd.DataFrame:
        self._require_features(frame)
        return frame[self.features]

    def _require_features(self, frame: pd.DataFrame) -> None:
        if missing := [name for name in self.features if name not in frame.columns]:
            raise Refused(f"The model needs columns that the table lacks: {', '.join(missing)}. Add them.")


def load_model(folder: Path) -> ChurnModel:
    try:
        stored = StoredModel.model_validate_json((folder / "model.json").read_bytes())
        members = _load(stored.members, folder, "member")
        judges = [_load(each, folder, f"fold-{fold}") for fold, each in enumerate(stored.judges)]
    except (OSError, ValueError) as error:
        raise Refused(
            f"The model in {folder} is missing, damaged or from a newer Churnwatch. "
            "Restore it from a backup, upgrade, or train again."
        ) from error
    return ChurnModel(
        stored.description, stored.features, stored.threshold, stored.calibration, members, judges
    )


def unseen_log_odds(judges: list[list[Member]], table: pd.DataFrame, hashes: Integers) -> Floats:
    folds, log_odds = fold_of(hashes, len(judges)), np.empty(len(table))
    for fold, members in enumerate(judges):
        log_odds[folds == fold] = _log_odds(members, table[folds == fold])
    return log_odds


def _log_odds(members: list[Member], table: pd.DataFrame) -> Floats:
    return np.asarray(np.mean([member.log_odds(table) for member in members], axis=0))


def _save(members: list[Member], folder: Path, name: str) -> list[StoredMember]:
    return [member.save(folder / f"{name}-{place}") for place, member in enumerate(members)]


def _load(stored: list[StoredMember], folder: Path, name: str) -> list[Member]:
    return [Member.load(member, folder / f"{name}-{place}") for place, member in enumerate(stored)]
