"""Columns that were renamed, dropped or added, and what to do about each."""

import json
from collections.abc import Collection
from difflib import SequenceMatcher
from itertools import product
from pathlib import Path

from churnwatch.reading import read_table
from churnwatch.settings.params import Settings
from churnwatch.sources.extracts import Summary, kinds_to_read
from churnwatch.store.records import Finding
from churnwatch.vocabulary import mentions
from churnwatch.wording import words
from monitoring.findings import Inspection

MOST_NAMED = 10
ALIKE = 0.6  # the likeness of two names that suggests an alias. Standing in the same place counts as much


def with_column_advice(
    found: Inspection, now: Summary, last: Summary | None, settings: Settings
) -> Inspection:
    missing = [fault.columns[0] for fault in found.faults if fault.kind == "missing"]
    # A file can do without a column that is only shown on the list, or audited.
    needed = (*missing, settings.columns.label)
    optional = [c for c in kinds_to_read(settings.columns, settings) if c not in (*now.spelling, *needed)]
    new = _new_headers(now, last, settings)
    renamed = _likely_headers(missing + optional, new, now, last)
    faults = [_with_cure(f, renamed, settings) if f.kind == "missing" else f for f in found.faults]
    advice = [f"The file lacks {c}. {_alias(renamed[c], c)}" for c in optional if c in renamed]
    if new and not faults:
        names = ", ".join(new[:MOST_NAMED]) + (", and more" if new[MOST_NAMED:] else "")
        advice.append(
            f"New in the file, and not used: {names}. To learn from a column, add it to columns.numbers or "
            "columns.categories in params.yaml. The months that lack it still count."
        )
    return found.model_copy(update={"faults": faults, "advice": list(dict.fromkeys(found.advice + advice))})


def renamed_label(path: Path, now: Summary, last: Summary | None, settings: Settings) -> list[Finding]:
    """Such a file would pass as not yet labelled, and its leavers would be listed."""
    if not (label := settings.columns.label) or label in now.spelling:
        return []
    for header in _new_headers(now, last, settings):
        by_name = _likeness(label, header) >= ALIKE or mentions(header, "churn", "closing", "outcome")
        if by_name and read_table(path, settings.input, {header: "category"}).frame[header].nunique() == 2:
            cause = f"The file lacks {label}, and has a new column that seems to say who left."
            return [Finding(kind="label", columns=[label], cause=f"{cause} {_alias(header, label)}")]
    return []


def describe_later_columns(
    columns: Collection[str], old: Summary, later: Summary, settings: Settings
) -> list[str]:
    """For the last extract of a history that is without them. They may only have had other names."""
    renamed = _likely_headers(columns, _new_headers(old, later, settings), old, later)
    return [
        f"{column} came later, so it counts as empty up to here."
        + (f" {_alias(renamed[column], column)}" if column in renamed else "")
        for column in sorted(columns)
    ]


def _new_headers(now: Summary, last: Summary | None, settings: Settings) -> list[str]:
    columns = settings.columns
    known = [*kinds_to_read(columns, settings), *columns.excluded, *(last.spelling if last else ())]
    gists = set(map(_gist, known))
    new = [header for name, header in now.spelling.items() if _gist(name) not in gists]
    # Where next to nothing is recognised, the header may be a customer's row.
    return new if len(now.spelling) - len(new) >= 2 else []


def _likely_headers(
    columns: Collection[str], new: list[str], now: Summary, last: Summary | None
) -> dict[str, str]:
    """The best pairs first, by name and by place. One column gone and one new are a pair too."""
    before = list(last.spelling) if last else []
    in_its_place = dict(zip(before, now.spelling.values(), strict=False))
    gone = [column for column in columns if column in before]

    def fit(column: str, header: str) -> float:
        takes_its_place = in_its_place.get(column) == header or (gone, new) == ([column], [header])
        return _likeness(column, header) + ALIKE * takes_its_place

    renamed: dict[str, str] = {}
    for score, column, header in sorted(
        ((fit(*pair), *pair) for pair in product(columns, new)), reverse=True
    ):
        if score >= ALIKE and column not in renamed and header not in renamed.values():
            renamed[column] = header
    return renamed


def _with_cure(fault: Finding, renamed: dict[str, str], settings: Settings) -> Finding:
    column, cause = fault.columns[0], fault.cause
    if column in renamed:
        cause += f" {_alias(renamed[column], column)}"
    if column in settings.columns.inputs:
        entry = _entry(column, "dropped")
        cause += f" If it is gone for good, add {entry} to columns.excluded: the next run trains without it."
    return fault.model_copy(update={"cause": cause})


def _alias(header: str, column: str) -> str:
    return f"If {header} is the same column, add {_entry(header, column)} to input.aliases in params.yaml."


def _entry(name: str, value: str) -> str:
    """Quoted, so that YAML takes any name as text."""
    return json.dumps({name: value}, ensure_ascii=False)[1:-1]


def _likeness(name: str, other: str) -> float:
    return SequenceMatcher(None, _gist(name), _gist(other)).ratio()


def _gist(name: str) -> str:
    return "".join(words(name))
