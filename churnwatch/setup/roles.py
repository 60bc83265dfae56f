"""Working out what each column of a bank's extract is for."""

from collections.abc import Mapping
from datetime import date
from typing import Any

import pandas as pd

from churnwatch.errors import Refused
from churnwatch.reading import Table, fold
from churnwatch.settings.columns import ColumnSettings
from churnwatch.settings.retention import RetentionSettings
from churnwatch.setup.exclusions import exclusion_reason
from churnwatch.setup.personal import protected_attribute
from churnwatch.setup.placeholders import find_placeholders
from churnwatch.sources.placeholders import blank_placeholders
from churnwatch.vocabulary import means, mentions
from churnwatch.wording import words

LISTS = ("numbers", "categories", "dates")
SINGLE_ROLES = ("balance", "age", "tenure", "sex")
ACTIVITY = ("transactions", "active", "inactive", "products", "logins", "balance")
UNITS = ("months", "years", "days")
MOST_TRENDS = 6


def find_column(table: Table, wanted: str, option: str) -> str:
    for column in sorted(table.frame, key=lambda column: column != wanted):
        if fold(column) == fold(wanted):
            return str(column)
    raise Refused(f"{option} {wanted}: there is no such column. The columns are: {', '.join(table.frame)}.")


def assign_roles(
    table: Table,
    outcome: ColumnSettings,
    churned: pd.Series | None,
    as_of: date | None = None,
    given: Mapping[str, Any] | None = None,
) -> ColumnSettings:
    """Complete `outcome`, which has the key and the label. What is `given` under `columns` stands."""
    said = _spelled_as_in(table, given or {})
    frame = table.frame.drop(columns=[column for column in (outcome.key, outcome.label) if column])
    placeholders = find_placeholders(frame) | said.get("placeholders", {})
    blank_placeholders(frame, ColumnSettings(placeholders=placeholders).placeholders)

    listed = {column: role for role in LISTS for column in said.get(role, ())}
    roles = {column: _list_of(frame[column]) for column in frame} | listed
    excluded = {
        column: reason
        for column in frame
        if column not in listed
        and (reason := exclusion_reason(frame[column], table.kinds[column], churned, as_of))
    }
    unlisted = {c: f"not in columns.{role}" for c, role in roles.items() if role in said and c not in listed}
    excluded = unlisted | excluded | said.get("excluded", {})
    lists = {name: [c for c in roles if roles[c] == name and c not in excluded] for name in LISTS}
    if not any(lists.values()):
        reasons = "; ".join(f"{column} ({reason})" for column, reason in excluded.items())
        raise Refused(f"No column is left to learn from: {reasons}")

    # A flag is no amount, whatever its name.
    numbers = frame[[c for c in lists["numbers"] if frame[c].nunique() > 2]]
    dates, protected = frame[lists["dates"]], {c: protected_attribute(frame[c]) for c in excluded}
    tenure = said["tenure"] if "tenure" in said else _tenure(numbers, dates)
    found = {
        **lists,
        "calendar": [c for c in (*lists["numbers"], *lists["categories"]) if _is_calendar(c)],
        "tenure": tenure,
        "tenure_unit": _tenure_unit(frame[tenure]) if tenure in lists["numbers"] else "months",
        "balance": _plainest([c for c in numbers if mentions(c, "balance") and not mentions(c, "change")]),
        "age": _age(numbers, dates, tenure, as_of or date.today()),
        "sex": min(
            (c for c in protected if protected[c] == "sex"), key=lambda c: frame[c].nunique(), default=None
        ),
        "protected": [column for column in protected if protected[column]],
    }
    placeholders = {column: values for column, values in placeholders.items() if column not in excluded}
    settled = {"excluded": excluded, "placeholders": placeholders, **outcome.model_dump(exclude_unset=True)}
    return ColumnSettings.checked(found | said | lists | settled, "--set, in columns: ")


def choose_trends(columns: ColumnSettings) -> list[str]:
    """The balance and measures of activity first. Age and tenure change alike for everyone."""
    changing = [c for c in columns.numbers if c not in (columns.age, *columns.moving_with_calendar)]
    changing.sort(key=lambda column: (column != columns.balance, not mentions(column, *ACTIVITY)))
    return changing[:MOST_TRENDS] if columns.key else []


def choose_actions(columns: ColumnSettings) -> dict[str, str]:
    """The default actions, which go by English words, and the columns that say the same otherwise."""
    defaults, by_column = RetentionSettings().actions, {}
    for column in columns.inputs:
        concept = next((concept for concept in defaults if mentions(column, concept)), None)
        if concept and concept not in words(column):
            by_column[column] = defaults[concept]
    return defaults | by_column


def _spelled_as_in(table: Table, given: Mapping[str, Any]) -> dict[str, Any]:
    said = dict(given)
    for role, value in given.items():
        option = f"--set columns.{role}:"
        if role in SINGLE_ROLES and value is not None:
            said[role] = find_column(table, value, option)
        elif role in (*LISTS, "calendar", "protected"):
            said[role] = [find_column(table, str(column), option) for column in value]
        elif role in ("excluded", "placeholders"):
            said[role] = {find_column(table, str(column), option): each for column, each in value.items()}
    return said


def _list_of(values: pd.Series) -> str:
    """A branch's number is no quantity."""
    if values.dtype.kind == "M":
        return "dates"
    name = str(values.name)
    is_code = mentions(name, "grouping") and means(name, "grouping", "identifier", "code")
    return "numbers" if values.dtype.kind == "f" and not is_code else "categories"


def _plainest(columns: list[str]) -> str | None:
    return min(columns, key=lambda column: (len(words(column)), len(column)), default=None)


def _tenure(numbers: pd.DataFrame, dates: pd.DataFrame) -> str | None:
    def own(frame: pd.DataFrame) -> list[str]:
        return [c for c in frame if not mentions(c, "latest", "scheduled", "birth", "grouping", "change")]

    return (
        _plainest([column for column in own(numbers) if mentions(column, "tenure")])
        or _plainest([column for column in own(dates) if mentions(column, "tenure")])
        or _plainest([column for column in own(dates) if mentions(column, "opening")])
        or _plainest([c for c in own(numbers) if _counts_since_opening(c)])
    )


def _counts_since_opening(column: str) -> bool:
    """`months_since_opening` does, and `days_since_login` doesn't."""
    is_about_it = means(column, "opening", "account", *UNITS)
    return is_about_it and mentions(column, "opening") and mentions(column, *UNITS)


def _age(numbers: pd.DataFrame, dates: pd.DataFrame, tenure: str | None, as_of: date) -> str | None:
    """A number of years, or else the date of birth: by its name, or as nobody's is recent."""
    named = [c for c in numbers if mentions(c, "age") and not mentions(c, "tenure")]
    years = (pd.Timestamp(as_of) - dates).apply(lambda since: since.dt.days / 365.25)
    adults = [
        c
        for c in years
        if years[c].quantile(0.02) > 14 and 28 < years[c].median() < 75 and years[c].std() > 7
    ]
    return (
        _plainest([column for column in named if 14 < numbers[column].median() < 100])
        or _plainest([column for column in dates if mentions(column, "birth")])
        or _plainest([column for column in adults if column != tenure])
    )


def _is_calendar(column: str) -> bool:
    return mentions(column, "calendar") and means(column, "calendar", "snapshot", "of")


def _tenure_unit(values: pd.Series) -> str:
    if unit := next((unit for unit in UNITS if mentions(str(values.name), unit)), None):
        return unit
    longest = values.quantile(0.99)
    return "years" if longest <= 45 else "months" if longest <= 600 else "days"
