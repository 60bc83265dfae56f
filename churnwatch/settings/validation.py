"""When an extract counts as broken."""

from typing import Self

from pydantic import ConfigDict, Field, model_validator

from churnwatch.settings.section import Section


class Override(Section):
    """The user's word on one column, which replaces what was learned about it."""

    model_config = ConfigDict(coerce_numbers_to_str=True)  # YAML reads the code 7 as a number

    min: float | None = None  # lowest allowed number
    max: float | None = None  # highest allowed number
    allowed: tuple[str, ...] | None = Field(None, min_length=1)  # every allowed category
    max_null_share: float | None = Field(None, ge=0, le=1)  # share of rows that may be empty
    skip: bool = False  # the column must be there, but its values are not checked

    @property
    def has_limits(self) -> bool:
        return (self.min, self.max, self.allowed) != (None, None, None)

    @model_validator(mode="after")
    def _range_is_in_order(self) -> Self:
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError("min is above max; swap them")
        return self


class ValidationSettings(Section):
    max_null_rise: float = Field(0.15, gt=0, le=1)  # rise in a column's share of empty cells
    max_unseen_share: float = Field(0.2, gt=0, le=1)  # rows with a category that training never saw
    max_violation_share: float = Field(0.01, ge=0, le=1)  # rows outside an override's range or categories
    overrides: dict[str, Override] = Field(default_factory=dict)  # by column name
