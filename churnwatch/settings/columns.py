"""What each column of the bank's extracts is for."""

from collections import Counter
from collections.abc import Container
from datetime import date
from typing import Any, Literal, Self

from pydantic import ConfigDict, model_validator

from churnwatch.settings.section import Section

Placeholder = int | float | date


class ColumnSettings(Section):
    # A column called 2024, or a churned value of 1, is text however YAML reads it.
    model_config = ConfigDict(coerce_numbers_to_str=True)

    key: str | None = None
    label: str | None = None
    churned: str = "1"
    stayed: tuple[str, ...] = ("0",)
    numbers: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    dates: tuple[str, ...] = ()
    calendar: tuple[str, ...] = ()
    tenure: str | None = None
    tenure_unit: Literal["years", "months", "days"] = "months"
    balance: str | None = None
    age: str | None = None
    sex: str | None = None
    excluded: dict[str, str] = {}
    protected: tuple[str, ...] = ()
    placeholders: dict[str, tuple[Placeholder, ...]] = {}

    @model_validator(mode="before")
    @classmethod
    def _upgrade(cls, stored: Any) -> Any:
        """Release 0.1.0 stored no `protected`, and said it in the reasons."""
        reasons = stored.get("excluded") if isinstance(stored, dict) else None
        if isinstance(reasons, dict):
            marked = [c for c, why in reasons.items() if str(why).startswith("a protected attribute")]
            return {"protected": marked, **stored}
        return stored

    @model_validator(mode="after")
    def _one_role_each(self) -> Self:
        named = [self.key, self.label, *self.numbers, *self.categories, *self.dates]
        for column, times in Counter(filter(None, named)).items():
            if times > 1:
                raise ValueError(
                    f"{column!r} has two roles; keep one of key, label, numbers, categories, dates"
                )
        return self

    @property
    def number_inputs(self) -> list[str]:
        """What the model sees as numbers. A date counts as the months from it to the extract's date."""
        return [column for column in (*self.numbers, *self.dates) if column not in self.excluded]

    @property
    def category_inputs(self) -> list[str]:
        return [column for column in self.categories if column not in self.excluded]

    @property
    def inputs(self) -> list[str]:
        return self.number_inputs + self.category_inputs

    def balance_among(self, present: Container[str]) -> str | None:
        """None too for a balance that is left out and that the extracts have lost."""
        is_lost = self.balance in self.excluded and self.balance not in present
        return None if is_lost else self.balance

    @property
    def excluded_as_protected(self) -> list[str]:
        return [column for column in self.protected if column in self.excluded]

    def with_protected(self) -> Self:
        """For a profile or a paper's experiment. Names, identifiers and leaks stay out."""
        added = self.excluded_as_protected
        new = [column for column in added if column not in (*self.numbers, *self.categories, *self.dates)]
        excluded = {column: reason for column, reason in self.excluded.items() if column not in added}
        return self.model_copy(update={"categories": (*self.categories, *new), "excluded": excluded})

    @property
    def moving_with_calendar(self) -> list[str]:
        return [column for column in (self.tenure, *self.dates, *self.calendar) if column]
