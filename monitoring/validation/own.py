"""The user's own expectations. They see the whole file, since a mean or a uniqueness has no partitions."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from churnwatch.errors import Refused
from churnwatch.reading import read_table
from churnwatch.settings.params import Settings
from churnwatch.sources.extracts import kinds_to_read, with_spellings
from churnwatch.store.records import Finding
from churnwatch.wording import count
from churnwatch.workspace import Workspace
from monitoring.findings import Inspection
from monitoring.validation.suite import Expectation, run_expectations

ABOUT_TEXT = re.compile("regex|lengths|strftime|parseable")


def check_own_expectations(workspace: Workspace, path: Path) -> Inspection:
    expectations, settings = _load(workspace.expectations), workspace.settings
    faults, notes = [], []
    for expectation, result, present_columns in _run_on_file(path, settings, expectations):
        if result.success:
            continue
        columns = _columns(expectation)
        name = expectation.get("description") or f"{expectation['type']} {', '.join(columns)}".strip()
        outcome = "is not met"
        if lacking := [column for column in columns if column not in present_columns]:
            outcome = f"needs {', '.join(lacking)}, which the file lacks"
        elif unexpected := result.result.get("unexpected_count"):
            outcome = f"is not met by {count(unexpected, 'row')}"
        elif "raised_exception" not in result.exception_info:
            outcome = "can't be applied to values of this kind"
        cause = f"The expectation “{name}” in {workspace.expectations.name} {outcome}."
        if expectation.get("severity", "critical") == "critical":
            faults.append(Finding(kind="expectation", columns=columns, cause=cause))
        else:
            notes.append(cause)
    return Inspection(faults=faults, notes=notes)


def _run_on_file(
    path: Path, settings: Settings, expectations: list[Expectation]
) -> Iterator[tuple[Expectation, Any, set[str]]]:
    """Yield each expectation, its result and the file's columns. Those about text see the cells unparsed."""
    for as_text in (False, True):
        if group := [each for each in expectations if bool(ABOUT_TEXT.search(each["type"])) == as_text]:
            rows = _read(path, settings, [each["kwargs"] for each in group], as_text=as_text)
            # The contract knows whether a model's column may be absent, as it is before its introduction.
            absent = set(settings.columns.inputs) - set(rows)
            group = [each for each in group if each["kwargs"].get("column") not in absent]
            for expectation, result in zip(group, run_expectations(rows, group), strict=True):
                yield expectation, result, set(rows)


def _read(path: Path, settings: Settings, arguments: list[dict[str, Any]], *, as_text: bool) -> pd.DataFrame:
    """A column that is held to a set of texts is read as categories, in the set's spelling."""
    kinds, labels = kinds_to_read(settings.columns, settings), {}
    for each in arguments:
        column, values = each.get("column", ""), each.get("value_set") or []
        if as_text and kinds.get(column) != "key":
            kinds[column] = "text"
        elif values and (kinds.get(column) == "category" or any(isinstance(value, str) for value in values)):
            kinds[column] = "category"
            each["value_set"] = labels[column] = list(map(str, values))
    others = any(each.get("column") not in kinds or each.get("row_condition") for each in arguments)
    rows = with_spellings(read_table(path, settings.input, kinds, others=others).frame, labels)
    for column in rows.select_dtypes("datetime"):
        rows[column] = rows[column].dt.date  # as Great Expectations reads a limit such as "2020-01-31"
    return rows


def _columns(expectation: Expectation) -> list[str]:
    arguments = expectation["kwargs"]
    named = [arguments[name] for name in ("column", "column_A", "column_B") if name in arguments]
    return named or list(arguments.get("column_list", []) if "table" not in expectation["type"] else [])


def _load(path: Path) -> list[Expectation]:
    """One by one, because a whole suite drops the expectations that it can't understand."""
    from great_expectations.exceptions import GreatExpectationsError
    from great_expectations.expectations.expectation_configuration import ExpectationConfiguration

    try:
        written = json.loads(path.read_bytes())["expectations"]
        understood = [ExpectationConfiguration(**each).to_domain_obj() for each in written]
    except (GreatExpectationsError, ValueError, TypeError, KeyError) as error:
        raise Refused(
            f"{path.name} is not a Great Expectations suite: {error}. Correct it, or remove it. "
            "Each model version's expectations.json shows the format."
        ) from None
    return [each.configuration.to_json_dict() for each in understood]
