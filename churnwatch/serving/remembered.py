"""Earlier extracts' numbers, kept in memory, so that a posted row's trends need no file read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache
from typing import cast

import pandas as pd

from churnwatch.history.history import Source
from churnwatch.keys import KEY
from churnwatch.scoring.key_index import KeyIndex
from churnwatch.scoring.predictor import Predictor

Loader = Callable[[date, tuple[str, ...]], tuple[pd.DataFrame, KeyIndex]]


@dataclass(frozen=True)
class Remembered:
    """As much of a `Source` as features ask for."""

    day: date
    load: Loader

    def read(self, columns: Sequence[str], keys: pd.Series) -> pd.DataFrame:
        rows, index = self.load(self.day, tuple(columns))
        return rows.take(index.places(keys))


def remembering(predictor: Predictor) -> Predictor:
    history = predictor.history

    @lru_cache(len(predictor.version.spec.features.trend_months) + 1)
    def load(day: date, columns: tuple[str, ...]) -> tuple[pd.DataFrame, KeyIndex]:
        rows = history.extracts[day].read(columns)
        return rows, KeyIndex(rows[KEY])

    extracts = {day: cast(Source, Remembered(day, load)) for day in history.extracts}
    return replace(predictor, history=replace(history, extracts=extracts))
