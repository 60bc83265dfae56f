"""What a healthy extract looks like, learned from the training data."""

from collections.abc import Collection, Iterable
from typing import Self

import pandas as pd

from churnwatch.errors import Refused
from churnwatch.event_names import EVENT_PREFIX
from churnwatch.settings.columns import ColumnSettings
from churnwatch.settings.params import Settings
from churnwatch.settings.validation import Override, ValidationSettings
from churnwatch.sources.extracts import with_inputs
from churnwatch.store.versions import Version
from monitoring.findings import Record
from monitoring.validation.flags import Companion, find_companions
from monitoring.validation.profiles import Categories, Numbers, profile_categories, profile_numbers


class Contract(Record):
    rows: int
    numbers: dict[str, Numbers]
    categories: dict[str, Categories]
    companions: dict[str, Companion]  # for each flag, the customers among whom it is least typical
    calendar: list[str]  # columns that move with the date
    tenure: str | None  # one of those, which must go on differing between customers

    @staticmethod
    def of(rows: pd.DataFrame, columns: ColumnSettings) -> Contract:
        inputs = columns.number_inputs, columns.category_inputs
        return learn_contract(
            with_inputs(rows, columns), *inputs, columns.moving_with_calendar, columns.tenure
        )

    @classmethod
    def stored_in(cls, version: Version) -> Self:
        return cls.model_validate_json(version.read("contract.json"))

    @property
    def columns(self) -> dict[str, Numbers | Categories]:
        return {**self.numbers, **self.categories}

    def without(self, columns: Collection[str]) -> Self:
        numbers = {column: shape for column, shape in self.numbers.items() if column not in columns}
        categories = {column: shape for column, shape in self.categories.items() if column not in columns}
        return self.model_copy(update={"numbers": numbers, "categories": categories})

    def known_categories(self) -> dict[str, list[str]]:
        return {column: list(profile.shares) for column, profile in self.categories.items()}


def learn_contract(
    frame: pd.DataFrame,
    numbers: Iterable[str],
    categories: Iterable[str],
    calendar: Collection[str] = (),
    tenure: str | None = None,
) -> Contract:
    """`calendar` columns may later outgrow their range and, but for `tenure`, go constant, without fault."""
    number_profiles = {column: profile_numbers(frame[column]) for column in numbers}
    category_profiles = {column: profile_categories(frame[column]) for column in categories}
    profiles: dict[str, Numbers | Categories] = {**number_profiles, **category_profiles}
    return Contract(
        rows=len(frame),
        numbers=number_profiles,
        categories=category_profiles,
        companions=find_companions(frame, {c: p for c, p in profiles.items() if c not in calendar}),
        calendar=[column for column in profiles if column in calendar],
        tenure=tenure,
    )


def rules_for(contract: Contract, settings: Settings) -> ValidationSettings:
    """An override for a column that is in the settings, but not in this model, is no mistake."""
    rules, columns = settings.validation, settings.columns
    unused = {*columns.inputs, *columns.excluded} - contract.columns.keys()
    overrides = {column: rule for column, rule in rules.overrides.items() if column not in unused}
    return rules.model_copy(update={"overrides": overrides})


def checked_columns(contract: Contract, settings: ValidationSettings) -> dict[str, Override]:
    """The columns whose values are checked, each with the user's override or an empty one."""
    for column, override in settings.overrides.items():
        where = f"validation.overrides.{column}"
        if column not in contract.columns:
            raise Refused(
                f"{where} names a column that the model doesn't use. Remove it from params.yaml, or use "
                f"one of: {', '.join(contract.columns)}."
            )
        if column in contract.numbers and override.allowed is not None:
            raise Refused(f"{where} lists `allowed` categories, but {column} holds numbers. Use min and max.")
        if column in contract.categories and (override.min, override.max) != (None, None):
            raise Refused(f"{where} sets a range, but {column} holds categories. Use `allowed`.")
    # Features of events are Churnwatch's own work: it is the events that are checked.
    defaults = {column: Override(skip=column.startswith(EVENT_PREFIX)) for column in contract.columns}
    overrides = defaults | settings.overrides
    return {column: override for column, override in overrides.items() if not override.skip}
