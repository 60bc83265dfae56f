"""Imputation, encoding and scaling: from a table to a matrix of finite numbers."""

from functools import cached_property
from itertools import accumulate, pairwise
from typing import Literal, Self

import numpy as np
import pandas as pd
from pydantic import BaseModel

from churnwatch.models.arrays import Floats, Integers, Mask, Matrix

MAX_LEVELS = 24
OTHER_CODE = MAX_LEVELS
# Beside the churn rates of a column with more values than that, further flags only make a table wide.
FLAGS_BESIDE_RATES = 4
# A rarer value is treated as unseen, and so is never stored.
MIN_LEVEL_ROWS = 5
# A code's churn rate is pulled towards the overall rate as if by this many rows.
SMOOTHING_ROWS = 20
MAX_DEVIATIONS = 6.0
LARGEST = 1e30


class Number(BaseModel):
    """The value, with the median for a null or an infinity, and a flag if training had those."""

    kind: Literal["number"] = "number"
    name: str
    median: float
    flag_missing: bool
    centre: float = 0.0
    spread: float = 1.0
    limit: float = LARGEST

    @classmethod
    def fit(cls, name: str, values: pd.Series, scaled: bool) -> Self | None:
        numbers = values.to_numpy(float, na_value=np.nan)
        known = np.sort(numbers[np.isfinite(numbers)]).clip(-LARGEST, LARGEST)
        missing = len(known) < len(numbers)
        if not len(known) or (known[0] == known[-1] and not missing):
            return None
        plain = cls(name=name, median=known[len(known) // 2], flag_missing=missing)
        if not scaled:
            return plain
        tail = len(known) // 200
        low, high = known[tail], known[-1 - tail]
        usual = known.clip(low, high) if low < high else known
        spread = float(usual.std()) if known[0] < known[-1] else 1.0
        scale = {"centre": float(usual.mean()), "spread": spread or 1.0, "limit": MAX_DEVIATIONS}
        return plain.model_copy(update=scale)

    @property
    def width(self) -> int:
        return 1 + self.flag_missing

    def write(self, values: pd.Series, out: Matrix) -> None:
        numbers = values.to_numpy(float, na_value=np.nan)
        known = np.isfinite(numbers)
        with np.errstate(over="ignore"):
            standard = (np.where(known, numbers, self.median) - self.centre) / self.spread
        out[:, 0] = standard.clip(-self.limit, self.limit)
        if self.flag_missing:
            out[:, 1] = ~known


class Category(BaseModel):
    """A flag for each common value, null included, and each value's churn rate if there are too many."""

    kind: Literal["category"] = "category"
    name: str
    # The commonest first.
    levels: list[str | None]
    lifts: list[float] | None = None
    most_flags: int = MAX_LEVELS

    @classmethod
    def fit(cls, name: str, values: pd.Series, churned: Integers, weight: Floats) -> Self | None:
        codes, labels = _codes(values)
        counts = np.bincount(codes, minlength=len(labels))
        common = np.flatnonzero((counts >= MIN_LEVEL_ROWS) & (counts < len(values)))
        order = sorted(common, key=lambda code: (-counts[code], str(labels[code])))
        if not order:
            return None
        levels = [labels[code] for code in order]
        if len(levels) <= MAX_LEVELS:
            return cls(name=name, levels=levels)
        lifts = _lifts(codes, churned, weight)[order].tolist()
        return cls(name=name, levels=levels, lifts=lifts, most_flags=FLAGS_BESIDE_RATES)

    @property
    def width(self) -> int:
        return self.most_flags + 1 if self.lifts else len(self.levels)

    @cached_property
    def positions(self) -> dict[str | None, int]:
        return {level: position for position, level in enumerate(self.levels)}

    def locate(self, values: pd.Series) -> Integers:
        """Each value's place among the levels; one past the last if it is unseen."""
        codes, labels = _codes(values)
        return np.array([self.positions.get(label, len(self.levels)) for label in labels])[codes]

    def write(self, values: pd.Series, out: Matrix) -> None:
        places = self.locate(values)
        self.write_places(places, out)
        if self.lifts:
            out[:, -1] = np.array([*self.lifts, 0.0])[places]

    def write_places(self, places: Integers, out: Matrix) -> None:
        for position in range(min(len(self.levels), self.most_flags)):
            out[:, position] = places == position


class Code(Category):
    """The value's place in one column, in place of the flags. Rare and unseen values share the last code."""

    kind: Literal["code"] = "code"  # type: ignore[assignment]

    @property
    def width(self) -> int:
        return 2 if self.lifts else 1

    def write_places(self, places: Integers, out: Matrix) -> None:
        out[:, 0] = np.where(places < min(len(self.levels), MAX_LEVELS), places, OTHER_CODE)


class Encoder(BaseModel):
    """Constant and empty columns are left out."""

    columns: list[Number | Category | Code]

    @classmethod
    def fit(
        cls, frame: pd.DataFrame, churned: Integers, weight: Floats, scaled: bool, coded: bool = False
    ) -> Self:
        columns = [
            Number.fit(name, frame[name], scaled)
            if pd.api.types.is_numeric_dtype(frame[name])
            else (Code if coded else Category).fit(name, frame[name], churned, weight)
            for name in frame.columns
        ]
        return cls(columns=[column for column in columns if column])

    @property
    def spans(self) -> list[slice]:
        """Where each column lies in the matrix."""
        edges = accumulate((column.width for column in self.columns), initial=0)
        return [slice(start, stop) for start, stop in pairwise(edges)]

    @property
    def continuous(self) -> Mask:
        """The matrix's columns that hold amounts, as opposed to flags and codes."""
        return np.array([isinstance(c, Number) and not i for c in self.columns for i in range(c.width)])

    @property
    def codes(self) -> list[int]:
        """The matrix's columns that hold categories' codes."""
        return [span.start for c, span in zip(self.columns, self.spans, strict=True) if isinstance(c, Code)]

    def with_rates_of(self, frame: pd.DataFrame, churned: Integers, weight: Floats) -> Self:
        """The same matrix, but what comes from labels is learned from these rows alone."""
        columns = list(self.columns)
        for place, column in enumerate(columns):
            if isinstance(column, Category) and column.lifts:
                size = len(column.levels)
                lifts = _lifts(column.locate(frame[column.name]), churned, weight, size)[:size]
                columns[place] = column.model_copy(update={"lifts": lifts.tolist()})
        return type(self)(columns=columns)

    def transform(self, frame: pd.DataFrame) -> Matrix:
        matrix = np.empty((len(frame), sum(c.width for c in self.columns)), np.float32, order="F")
        for column, span in zip(self.columns, self.spans, strict=True):
            column.write(frame[column.name], matrix[:, span])
        return matrix

    def transform_training(
        self, frame: pd.DataFrame, churned: Integers, weight: Floats, folds: Integers
    ) -> Matrix:
        """A code's churn rate comes from the other folds here, or it would hold the row's own label."""
        matrix = self.transform(frame)
        for column, span in zip(self.columns, self.spans, strict=True):
            if isinstance(column, Category) and column.lifts:
                places = column.locate(frame[column.name])
                for fold in np.unique(folds):
                    inside = folds == fold
                    lifts = _lifts(places, churned, weight * ~inside)
                    lifts[len(column.levels) :] = 0
                    matrix[inside, span.stop - 1] = lifts[places[inside]]
        return matrix


def _codes(values: pd.Series) -> tuple[Integers, list[str | None]]:
    categories = values.array if isinstance(values.array, pd.Categorical) else pd.Categorical(values)
    return categories.codes.astype(np.intp) + 1, [None, *map(str, categories.categories.tolist())]


def _lifts(codes: Integers, churned: Integers, weight: Floats, size: int = 0) -> Floats:
    """The logarithm of each code's smoothed churn rate over the overall rate."""
    rate = (weight @ churned + 1) / (weight.sum() + 2)
    churners = np.bincount(codes, weight * churned, size) + SMOOTHING_ROWS * rate
    return np.asarray(np.log(churners / (np.bincount(codes, weight, size) + SMOOTHING_ROWS) / rate))
