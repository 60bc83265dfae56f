"""Which economic series the model may use, and where they come from."""

from typing import Annotated, Self

from pydantic import Field, field_validator, model_validator

from churnwatch.settings.section import Section

SeriesId = Annotated[str, Field(pattern=r"^[A-Za-z0-9_]{1,40}$")]

# A monthly value is dated the 1st of the month that it describes, and is published weeks later.
LAG_DAYS = {"CUUR0000SA0R": 47, "DFF": 4, "HOUST": 52, "MPRIME": 35, "UNRATE": 42}


class MacroSettings(Section):
    # FRED's names for the series.
    series: tuple[SeriesId, ...] = Field(default=tuple(LAG_DAYS), max_length=30)
    # A folder of files named after the series, relative to the workspace. Used when FRED_API_KEY is unset.
    folder: str | None = Field(default=None, min_length=1)
    # The folder's series are simulated: they are marked so, and FRED is never called.
    simulated: bool = False
    # Days from a value's date to its publication, where no release date is known. Adds to the built-in five.
    lag_days: dict[SeriesId, Annotated[int, Field(ge=0, le=730)]] = LAG_DAYS
    # How many days a value stands in for a later one that is overdue.
    carry_days: int = Field(default=92, ge=0, le=730)
    # How long each try at FRED may take, for all the series together.
    timeout_seconds: float = Field(default=20, gt=0, le=300)
    # Further tries after the first one fails.
    retries: int = Field(default=2, ge=0, le=5)

    @field_validator("lag_days")
    @classmethod
    def _add_built_in(cls, lags: dict[str, int]) -> dict[str, int]:
        return LAG_DAYS | lags

    @model_validator(mode="after")
    def _each_series_once_with_a_lag(self) -> Self:
        for name in self.series:
            if self.series.count(name) > 1:
                raise ValueError(f"macro.series names {name} twice")
            if name not in self.lag_days:
                raise ValueError(f"macro.lag_days must say how many days after its date {name} is published")
        return self
