"""One fitted family with its own preprocessing. A model has one member, or several in a blend."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from pydantic import BaseModel, JsonValue

from churnwatch.models.arrays import Floats, Matrix
from churnwatch.models.encoding import Encoder
from churnwatch.models.scorers import load_scorer
from churnwatch.models.scorers.scorer import Scorer
from churnwatch.models.steps import STEPS, Step

# Rows are scored in blocks of about this many cells, so that memory stays flat.
BLOCK_CELLS = 4_000_000


class StoredMember(BaseModel):
    steps: list[tuple[str, JsonValue]]
    encoder: Encoder
    scorer: str
    average: list[float]


@dataclass(frozen=True)
class Member:
    steps: list[tuple[str, Step]]
    encoder: Encoder
    scorer: Scorer
    # The mean encoded training row, which explanations start from.
    average: Matrix

    def log_odds(self, frame: pd.DataFrame) -> Floats:
        size = max(1, BLOCK_CELLS // len(self.average))
        log_odds = np.empty(len(frame))
        for start in range(0, len(frame), size):
            block = slice(start, start + size)
            log_odds[block] = self.scorer.log_odds(self._encode(frame.iloc[block]))
        return log_odds

    def contributions(self, frame: pd.DataFrame) -> Floats:
        """Log-odds owed to each of the frame's columns."""
        values = self.scorer.contributions(self._encode(frame), self.average, self.encoder.spans)
        owed = dict(zip((column.name for column in self.encoder.columns), values.T, strict=True))
        nothing = np.zeros(len(frame))
        for _, step in reversed(self.steps):
            for added, sources in step.sources().items():
                share = owed.pop(added, nothing) / len(sources)
                owed |= {source: owed.get(source, nothing) + share for source in sources}
        return np.column_stack([owed.get(name, nothing) for name in frame.columns])

    def save(self, stem: Path) -> StoredMember:
        self.scorer.save(stem.with_suffix(self.scorer.suffix))
        return StoredMember(
            steps=[(name, step.model_dump(mode="json")) for name, step in self.steps],
            encoder=self.encoder,
            scorer=self.scorer.kind,
            average=self.average.tolist(),
        )

    @classmethod
    def load(cls, stored: StoredMember, stem: Path) -> Self:
        steps = [(name, STEPS[name].model_validate(learned)) for name, learned in stored.steps]
        return cls(steps, stored.encoder, load_scorer(stored.scorer, stem), np.array(stored.average, "f4"))

    def _encode(self, frame: pd.DataFrame) -> Matrix:
        for _, step in self.steps:
            frame = step.transform(frame)
        return self.encoder.transform(frame)
