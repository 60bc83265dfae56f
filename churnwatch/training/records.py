"""What a contest records. It holds no timings, so the same input gives the same bytes."""

from collections.abc import Mapping
from typing import Literal, Self

from pydantic import BaseModel, JsonValue

from churnwatch.models.families import FAMILIES
from churnwatch.models.families.family import Family

Stage = Literal["screening", "tuning", "optional"]


class Candidate(BaseModel, frozen=True):
    family: str
    parameters: dict[str, JsonValue] = {}

    @classmethod
    def of(cls, family: str, parameters: Mapping[str, JsonValue]) -> Self:
        """With every default spelled out, so that the record outlives a change of defaults."""
        return cls(
            family=family, parameters=FAMILIES[family].model_validate(parameters).model_dump(mode="json")
        )

    def build(self) -> Family:
        return FAMILIES[self.family].model_validate(self.parameters)


class Recipe(BaseModel, frozen=True):
    """One candidate, or several whose log-odds are averaged."""

    candidates: tuple[Candidate, ...]
    left_out: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        titles = dict.fromkeys(FAMILIES[candidate.family].title for candidate in self.candidates)
        return next(iter(titles)) if len(titles) == 1 else f"a blend of {' and '.join(titles)}"


class TrialRecord(BaseModel):
    stage: Stage
    family: str
    parameters: dict[str, JsonValue]
    rows: int
    fold_scores: list[float]
    # The mean of the folds' ROC AUC.
    score: float


class OptionalComparison(BaseModel):
    """The winner's ROC AUC on the folds, with the optional columns and without."""

    columns: list[str]
    score_with: float
    score_without: float
    gain: float
    standard_error: float
    kept: bool


class Contest(BaseModel):
    # Empty when the settings leave nothing to choose.
    trials: list[TrialRecord]
    recipe: Recipe
    reason: str
    macro: OptionalComparison | None
    # The winner's, once it is fitted.
    threshold: float | None = None
