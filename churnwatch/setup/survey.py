"""Work out the settings for a bank's files."""

from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any

import pandas as pd

from churnwatch.dates import date_in_name
from churnwatch.errors import Refused
from churnwatch.labels.closures import Closures, explain_missing_labels
from churnwatch.labels.restating import with_file
from churnwatch.reading import Kind, Table, read_table
from churnwatch.settings.columns import ColumnSettings
from churnwatch.settings.params import Settings
from churnwatch.setup.closures import describe_reasons, find_not_churn, require_known_products
from churnwatch.setup.code_page import find_code_page
from churnwatch.setup.hints import Hints
from churnwatch.setup.key import find_key, key_candidates
from churnwatch.setup.label import find_label, find_outcomes
from churnwatch.setup.months import find_month_columns, split_by_month
from churnwatch.setup.roles import assign_roles, choose_actions, choose_trends, find_column
from churnwatch.sources.extracts import Summary, read_extract, read_labels
from churnwatch.sources.placing import kind_of
from churnwatch.sources.side_files import read_closures
from churnwatch.wording import count

SURVEY_ROWS = 200_000


@dataclass(frozen=True)
class Survey:
    settings: Settings
    notes: list[str]
    names: dict[Path, str]  # each file's name in the inbox
    summary: Summary  # of the first extract

    @property
    def extracts(self) -> dict[date, Path]:
        return _of_kind(self.names, "extract")


def survey_files(names: dict[Path, str], hints: Hints, scratch: Path) -> Survey:
    """A file with a month column is first split into extracts, which are kept in `scratch`."""
    hints = with_code_page(hints, list(names))
    extracts = _of_kind(names, "extract")
    table = _read(extracts[min(extracts)], hints)
    keys = [find_column(table, hints.key, "--id")] if hints.key else key_candidates(table)
    if not (months := find_month_columns(table, keys, hints.reading)):
        return _survey(table, names, hints)

    parts = {path: name for path, name in names.items() if path not in extracts.values()}
    for path in extracts.values():
        parts |= split_by_month(path, names[path], months, keys, hints.reading, scratch)
    extracts = _of_kind(parts, "extract")
    found = _survey(_read(extracts[min(extracts)], hints), parts, hints)
    note = (
        f"This is a history: it was split by {' and '.join(months)} into {count(len(extracts), 'extract')}, "
        f"from {min(extracts)} to {max(extracts)}. Add each later month as a file of its own."
    )
    return replace(found, notes=[note, *found.notes])


def with_code_page(hints: Hints, paths: list[Path]) -> Hints:
    if "encoding" in hints.of("input") or not (code_page := find_code_page(paths)):
        return hints
    return hints.with_setting("input.encoding", code_page)


def _survey(table: Table, names: dict[Path, str], hints: Hints) -> Survey:
    """From the oldest extract, which is the likeliest to have labels."""
    as_of, path = min(_of_kind(names, "extract").items())
    closures_files = _of_kind(names, "closures")
    outcome = _find_outcome(table, path, hints, needs_label=not closures_files)
    table = replace(table, frame=table.frame[:: -(-len(table.frame) // SURVEY_ROWS)])
    found: dict[str, dict[str, Any]] = {"columns": outcome.model_dump()}
    churned = read_labels(table.frame[outcome.label], outcome) if outcome.label else None
    notes, reading = [], f"With {outcome.label} = {outcome.churned} as left"
    if closures_files:
        closures = _read_closures(closures_files, hints.over(found))
        found["labels"] = {"not_churn": find_not_churn(closures)}
        labels = hints.over(found).labels
        notes += describe_reasons(closures, labels)
        if churned is None and closures.covers(as_of, labels):
            churned = pd.Series(closures.churned(table.frame[outcome.key], as_of, labels), table.frame.index)
            reading = f"By the closures in the {count(labels.horizon_months, 'month')} after {as_of}"
        elif churned is None:
            notes.append(explain_missing_labels(as_of, closures.complete_until, labels))
    if churned is not None:
        notes.insert(0, f"{reading}, the churn rate is {churned.mean():.1%}.")

    columns = assign_roles(table, outcome, churned, as_of, hints.of("columns"))
    found["columns"] = columns.model_dump()
    found["features"] = {"trends": choose_trends(columns)}
    found["retention"] = {"actions": choose_actions(columns)}
    settings = hints.over(found)
    return Survey(settings, notes, names, read_extract(path, as_of, columns, settings).summary)


def _read_closures(files: dict[date, Path], settings: Settings) -> Closures:
    table = None
    for day, path in files.items():
        table = with_file(table, read_closures(path, settings), day)
    require_known_products(files.values(), settings)
    return Closures(table, max(files))


def _find_outcome(table: Table, path: Path, hints: Hints, *, needs_label: bool) -> ColumnSettings:
    """Settings that name only the key and the label. Both are put into `table` as they are written."""
    given = hints.of("columns")
    key = (hints.key and find_column(table, hints.key, "--id")) if "key" in given else find_key(table)
    label = given.get("label") and find_column(table, given["label"], "--label")
    label = label or (find_label(table) if needs_label else None)
    if key and key == label:
        raise Refused(f"{key} can't be both the key and the label.")
    # A key's digits are no number, and a label's Yes is no 1.
    kinds: dict[str | None, Kind] = {key: "key", label: "category"}
    if written := {column: kind for column, kind in kinds.items() if column}:
        table.frame[list(written)] = read_table(path, hints.reading, written).frame[list(written)]
    if not label:
        return ColumnSettings(key=key)
    churned, stayed = find_outcomes(table.frame[label], label, given.get("churned"))
    return ColumnSettings(key=key, label=label, churned=churned, stayed=given.get("stayed", stayed))


def _read(path: Path, hints: Hints) -> Table:
    table = read_table(path, hints.reading)
    if table.frame.empty:
        raise Refused(f"{path.name} has no customers in it.")
    return table


def _of_kind(names: dict[Path, str], kind: str) -> dict[date, Path]:
    dated = [(date_in_name(name) or date.min, path) for path, name in names.items() if kind_of(name) == kind]
    return dict(sorted(dated))
