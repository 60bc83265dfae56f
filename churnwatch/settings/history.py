"""How the bank's history becomes labelled rows."""

from typing import Annotated

from pydantic import ConfigDict, Field

from churnwatch.settings.section import Section

ANY_PRODUCT = "any"


class LabelSettings(Section):
    # A product or a reason may be a code, which is text however YAML reads it.
    model_config = ConfigDict(coerce_numbers_to_str=True)

    horizon_months: int = Field(6, ge=1, le=36)
    not_churn: tuple[str, ...] = ("deceased", "death", "died", "closed by bank", "closed by the bank")
    closure_date: str | None = None
    closure_reason: str | None = None
    closure_product: str | None = None
    leaving_products: tuple[str, ...] = ()


class HistorySettings(Section):
    reserved_share: float = Field(0.2, ge=0.05, le=0.5)
    extracts: int = Field(12, ge=1)
    half_life: float | None = Field(2, gt=0)
    max_rows: int = Field(1_000_000, ge=1_000)
    backtests: int = Field(3, ge=0, le=24)


class FeatureSettings(Section):
    ratios: dict[str, tuple[str, str]] = {}
    trends: tuple[str, ...] = ()
    trend_months: tuple[Annotated[int, Field(ge=1, le=24)], ...] = (1, 3)
