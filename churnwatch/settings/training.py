"""Which models compete, and how they are fitted."""

from collections.abc import Collection, Iterable
from typing import Literal

from pydantic import Field, JsonValue, ValidationError, field_validator

from churnwatch.models.families import FAMILIES
from churnwatch.settings.section import Section


class TrainingSettings(Section):
    # The model families that compete.
    families: tuple[str, ...] = Field(("logistic", "forest", "network", "boosting"), min_length=1)
    # Values that tuning must leave alone, by family, such as {boosting: {depth: 4}}.
    parameters: dict[str, dict[str, JsonValue]] = {}
    # Trials spent on tuning the leaders; 0 keeps each family's defaults.
    trials: int = Field(5, ge=0, le=100)
    # Validation folds, grouped by customer.
    folds: int = Field(3, ge=2, le=10)
    # Made-up churners added to the training folds; combined also leaves out some who stayed.
    resampling: Literal["none", "smote", "adasyn", "combined"] = "none"
    # Whether churners weigh as much in all as those who stayed.
    class_weights: bool = False
    # Feature steps fitted before the model, in order.
    steps: tuple[str, ...] = ()
    # The final model is fitted on a sample of at most this many rows.
    max_rows: int = Field(1_000_000, ge=1_000)
    # Decides the folds, the samples and each model's random choices.
    seed: int = Field(0, ge=0, lt=2**31)

    @field_validator("families")
    @classmethod
    def _check_families(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        _require_known(names, FAMILIES, "family")
        return tuple(dict.fromkeys(names))

    @field_validator("parameters")
    @classmethod
    def _check_parameters(cls, fixed: dict[str, dict[str, JsonValue]]) -> dict[str, dict[str, JsonValue]]:
        _require_known(fixed, FAMILIES, "family")
        for name, values in fixed.items():
            _require_known(values, FAMILIES[name].model_fields, f"parameter of {name}")
            try:
                FAMILIES[name].model_validate(values)
            except ValidationError as error:
                fault = error.errors()[0]
                raise ValueError(f"{'.'.join(map(str, (name, *fault['loc'])))}: {fault['msg']}") from None
        return fixed

    @field_validator("steps")
    @classmethod
    def _check_steps(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if names:
            from churnwatch.models.steps import STEPS  # imports pandas

            _require_known(names, STEPS, "feature step")
        return names


def _require_known(names: Iterable[str], known: Collection[str], kind: str) -> None:
    for name in names:
        if name not in known:
            raise ValueError(f"{name!r} is not a {kind}; choose from {', '.join(known)}")
