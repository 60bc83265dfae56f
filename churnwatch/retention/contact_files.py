"""Reading what the advisers report: a contacts file, or a list's workbook that has come back."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import pandas as pd

from churnwatch.dates import date_in_name
from churnwatch.errors import Refused
from churnwatch.keys import KEY
from churnwatch.reading import Kind, fold, read_headers, sheet_readings
from churnwatch.retention.form import AUXILIARY_SHEETS
from churnwatch.retention.reports import as_contacts
from churnwatch.settings.input import InputSettings
from churnwatch.settings.params import Settings
from churnwatch.sources.returned import DO_NOT_CALL, LIST_DATE, OFFER, OUTCOME, REACHED, returned_sheets
from churnwatch.sources.side_files import read_keyed
from churnwatch.vocabulary import answers, means, mentions
from churnwatch.wording import count

# Each column, and the concept that finds it under another header.
CONCEPTS = {REACHED: "reached", OFFER: "offer", OUTCOME: "call_outcome", DO_NOT_CALL: "opt_out_file"}
TICKS = ("x", "X", "✓", "✔")


@dataclass(frozen=True)
class Contacts:
    table: pd.DataFrame
    opt_outs: pd.Series
    notes: list[str]


def read_contacts(path: Path, as_of: date, settings: Settings) -> Contacts:
    """`as_of` is the date in the file's name. A workbook has its list's date in every row instead."""
    if sheets := returned_sheets(path, settings.input):
        return read_form_sheets(path, sheets, settings)
    rows = _read_columns(path, settings, _match_headers(read_headers(path, settings.input)))
    when_empty = pd.Series(REACHED not in rows, dtype="boolean", index=rows.index)
    return _interpret_rows(rows.assign(as_of=pd.Timestamp(as_of)), when_empty, path)


def find_form_sheets(path: Path, settings: Settings) -> list[InputSettings]:
    """Return how to read each sheet that says who was reached or who opted out. Refuse an unreadable file."""
    sheets, refusals = [], []
    readings = [each for each in sheet_readings(path, settings.input) if each.sheet not in AUXILIARY_SHEETS]
    for reading in readings:
        try:
            if {REACHED, DO_NOT_CALL} & {*_match_form_headers(path, reading, settings).values()}:
                sheets.append(reading)
        except Refused as refusal:  # an empty sheet has no header
            refusals.append(refusal)
    if refusals and len(refusals) == len(readings):
        raise refusals[0]
    return sheets


def read_form_sheets(path: Path, sheets: Sequence[InputSettings], settings: Settings) -> Contacts:
    """Read a list that was filled in. Without that column, its date is that of its directory or its name."""
    list_date = date_in_name(path.parent.name) or date_in_name(path.name)
    rows = pd.concat([_read_sheet(path, sheet, settings, list_date) for sheet in sheets], ignore_index=True)
    # An empty row may be another adviser's, so it says nothing.
    has_outcome = rows[OUTCOME].isin(settings.retention.outcomes)
    return _interpret_rows(rows, pd.Series(True, dtype="boolean", index=rows.index).where(has_outcome), path)


def _interpret_rows(rows: pd.DataFrame, when_empty: pd.Series, path: Path) -> Contacts:
    typed = rows.reindex(columns=list(CONCEPTS)).astype("str")
    reached = read_answers(typed[REACHED]).where(typed[REACHED].notna(), when_empty)
    # Whatever is not a clear no is taken as a wish not to be called.
    opts_out = typed[DO_NOT_CALL].notna() & read_answers(typed[DO_NOT_CALL]).fillna(True)
    table = as_contacts(rows.assign(customer_id=rows[KEY], reached=reached))
    says_something = table[[REACHED, OFFER, OUTCOME]].notna().any(axis="columns")
    unclear = int((typed[REACHED].notna() & reached.isna()).sum())
    note = f"{path.name}: reached is neither yes nor no in {count(unclear, 'row')}. Correct the file."
    return Contacts(table[says_something], rows[KEY][opts_out].dropna(), [note] if unclear else [])


def read_answers(typed: pd.Series) -> pd.Series:
    """
    >>> read_answers(pd.Series(["Ja", "nein", "x", "not reached", "voicemail", None])).tolist()
    [True, False, True, False, <NA>, <NA>]
    """
    texts = typed.dropna().unique().tolist()
    in_words = {
        text: not mentions(text, "negation")
        for text in texts
        if mentions(text, "reached") and means(text, "reached", "negation")
    }
    known = in_words | answers(text for text in texts if text not in TICKS) | dict.fromkeys(TICKS, True)
    return typed.map(known).astype("boolean")


def _read_sheet(path: Path, sheet: InputSettings, settings: Settings, list_date: date | None) -> pd.DataFrame:
    names = _match_form_headers(path, sheet, settings)
    rows = _read_columns(path, settings.model_copy(update={"input": sheet}), names, {LIST_DATE: "date"})
    rows = rows.reindex(columns=[KEY, LIST_DATE, *CONCEPTS]).astype(dict.fromkeys(CONCEPTS, "str"))
    # A row that was added by hand belongs to the same list.
    dates = pd.to_datetime(rows[LIST_DATE]).astype("datetime64[us]").ffill().bfill()
    return rows.assign(**{LIST_DATE: dates.fillna(pd.Timestamp(list_date))})


def _read_columns(
    path: Path, settings: Settings, names: dict[str, str], other_kinds: dict[str, Kind] | None = None
) -> pd.DataFrame:
    kinds: dict[str, Kind] = dict.fromkeys(names, "category")
    return read_keyed(path, settings, kinds | (other_kinds or {})).frame.rename(columns=names)


def _match_form_headers(path: Path, sheet: InputSettings, settings: Settings) -> dict[str, str]:
    """Match a list's headers, but for those that were copied from the extract."""
    carried = {fold(name) for column in settings.retention.carry for name in (column, f"{column} (extract)")}
    carried -= set(map(fold, CONCEPTS))
    return _match_headers([header for header in read_headers(path, sheet) if fold(header) not in carried])


def _match_headers(headers: Sequence[str]) -> dict[str, str]:
    """Map headers to the form's columns, by their own name or else by their meaning."""
    names = {}
    for column, concept in CONCEPTS.items():
        matches = mentions if column == DO_NOT_CALL else means
        candidates = [header for header in headers if fold(header) == fold(column)]
        candidates += [header for header in headers if matches(header, concept)]
        if candidates:
            names[candidates[0]] = column
    return names
