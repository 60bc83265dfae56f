"""A caller's DataFrame as an extract's rows, or a refusal that names the column."""

from datetime import date

import pandas as pd

from churnwatch.errors import Refused
from churnwatch.reading import respell
from churnwatch.settings.params import Settings
from churnwatch.sources.extracts import extract_of_frame
from churnwatch.store.versions import Version


def rows_of(frame: pd.DataFrame, as_of: date, version: Version, settings: Settings) -> pd.DataFrame:
    """Headers and cells are read as a file's are, but a cell of the wrong kind is never taken as empty."""
    columns = version.spec.columns
    if columns.key and frame.index.name == columns.key and columns.key not in frame:
        frame = frame.reset_index()
    extract = extract_of_frame(frame, as_of, columns, settings)
    rows, summary = extract.frame, extract.summary
    lacking = [str(columns.key)] if summary.lacks_key else []
    if lacking := lacking + [column for column in columns.inputs if column not in rows]:
        raise Refused(f"The table lacks {', '.join(lacking)}, which model {version.name} needs.")
    wrong = [
        f"{column} must hold {'dates' if column in columns.dates else 'numbers'}"
        for column in columns.number_inputs
        if column in summary.unreadable
    ]
    wrong += [
        f"{column} must hold its categories, not numbers"
        for column, known in version.spec.spellings.items()
        if _are_numbers(respell(rows[column], known).cat.categories) and not _has_numbers(known)
    ]
    if wrong:
        raise Refused(f"The table has columns of the wrong kind: {'; '.join(wrong)}.")
    return rows


def _are_numbers(labels: pd.Index) -> bool:
    return len(labels) > 0 and all(map(_is_number, labels))


def _has_numbers(labels: list[str]) -> bool:
    return any(map(_is_number, labels))


def _is_number(label: str) -> bool:
    return label.lstrip("-").replace(".", "", 1).isdigit()
