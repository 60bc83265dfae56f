"""The settings that a model version was built with. Later edits of `params.yaml` don't change it."""

from typing import Self

from pydantic import BaseModel, ConfigDict

from churnwatch.settings.columns import ColumnSettings
from churnwatch.settings.history import FeatureSettings
from churnwatch.settings.macro import MacroSettings
from churnwatch.settings.params import Settings


class FeatureSpec(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    columns: ColumnSettings
    features: FeatureSettings
    macro: MacroSettings
    reserved_share: float
    spellings: dict[str, list[str]] = {}

    @classmethod
    def of(cls, settings: Settings) -> Self:
        """Leaving a column out also leaves out all that is derived from it."""
        allowed = set(settings.columns.inputs)
        wanted = settings.features
        features = FeatureSettings(
            ratios={name: pair for name, pair in wanted.ratios.items() if allowed.issuperset(pair)},
            trends=tuple(column for column in wanted.trends if column in allowed and settings.columns.key),
            trend_months=wanted.trend_months,
        )
        return cls(
            columns=settings.columns,
            features=features,
            macro=settings.macro,
            reserved_share=settings.history.reserved_share,
        )
