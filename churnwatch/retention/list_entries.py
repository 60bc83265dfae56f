"""Read what people have entered in list files, where those files lie."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from churnwatch.errors import safely_worded
from churnwatch.files import pinned
from churnwatch.retention.contact_files import Contacts, find_form_sheets, read_form_sheets
from churnwatch.retention.edited_lists import EditedList, find_edited_lists
from churnwatch.retention.opt_out_files import read_opt_out_keys
from churnwatch.retention.reports import as_contacts
from churnwatch.settings.params import Settings
from churnwatch.sources.placing import kind_of
from churnwatch.store.lists import ListFileRead
from churnwatch.workspace import Workspace


@dataclass(frozen=True)
class ListEntries:
    """One file's entries. They are empty if there is an `error`."""

    file: EditedList
    contacts: Contacts
    error: str | None = None


def read_new_entries(workspace: Workspace) -> list[ListEntries]:
    """Read the edited list files whose entries are not yet in the store, oldest first."""
    if not workspace.settings.columns.key:
        return []
    stored = {entry.source for entry in workspace.ledger.all(ListFileRead) if not entry.error}
    files = {file.sha256: file for file in find_edited_lists(workspace).files if file.sha256 not in stored}
    return [_read_entries(file, workspace.settings) for file in files.values()]


def _read_entries(file: EditedList, settings: Settings) -> ListEntries:
    try:
        with pinned(file.path, file.sha256) as path:
            return ListEntries(file, _read_contacts(path, settings))
    except Exception as error:  # anything may lie on a drive, and one file must not stop the others
        cause = str(safely_worded(error))
        cause = cause if file.path.name in cause else f"{file.path.name}: {cause}"
        return ListEntries(file, _with_opt_outs(pd.Series(dtype="str")), cause)


def _read_contacts(path: Path, settings: Settings) -> Contacts:
    if sheets := find_form_sheets(path, settings):
        return read_form_sheets(path, sheets, settings)
    if kind_of(path.name) == "do_not_contact":
        return _with_opt_outs(read_opt_out_keys(path, settings))
    return _with_opt_outs(pd.Series(dtype="str"))


def _with_opt_outs(keys: pd.Series) -> Contacts:
    return Contacts(as_contacts(None), keys, [])
