"""All that the advisers have reported.

A workbook's entries are kept in the store, since next month's may come back under the same name.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from churnwatch.errors import Refused
from churnwatch.files import atomically
from churnwatch.keys import comparable
from churnwatch.retention.contact_files import read_contacts
from churnwatch.retention.list_entries import ListEntries, read_new_entries
from churnwatch.retention.reports import as_contacts, quotable
from churnwatch.sources.inbox import Inbox
from churnwatch.sources.placing import kind_of
from churnwatch.store.erasures import load_erasures
from churnwatch.workspace import Workspace


@dataclass(frozen=True)
class Reported:
    contacts: pd.DataFrame
    notes: list[str]  # what is wrong with the files


def returns_path(workspace: Workspace) -> Path:
    return workspace.store / "returns.parquet"


def read_reported(workspace: Workspace, inbox: Inbox) -> Reported:
    """For one customer and one list or date, the file that came last corrects the others."""
    rows, notes = _gather(workspace, inbox, read_new_entries(workspace))
    about = [pd.Series(comparable(rows["customer_id"])), rows["list_date"].fillna(rows["as_of"])]
    rows = as_contacts(rows[rows["source"] == rows["source"].groupby(about).transform("last")])
    settings = workspace.settings.retention
    rows["offer"] = quotable(rows["offer"], settings.offer_costs)
    rows["outcome"] = quotable(rows["outcome"], settings.outcomes)
    skipped = [sentence for name, sentence in inbox.skipped.items() if kind_of(name) == "contacts"]
    return Reported(rows.reset_index(drop=True), notes + skipped)


def collect_returns(workspace: Workspace, inbox: Inbox, entries: Sequence[ListEntries]) -> None:
    """Store the calls reported in the inbox's workbooks, and in the `entries` of edited list files."""
    rows, _ = _gather(workspace, inbox, entries)
    returns = rows[rows["list_date"].notna()]
    if len(returns) > len(_kept(workspace)):
        with atomically(returns_path(workspace)) as draft:
            returns.to_parquet(draft, index=False)


def _gather(
    workspace: Workspace, inbox: Inbox, entries: Sequence[ListEntries]
) -> tuple[pd.DataFrame, list[str]]:
    """In order of arrival, each row with its file's hash as `source`."""
    kept = _kept(workspace)
    tables, notes, seen = [kept], [], set(kept["source"].unique())
    for file in inbox.of("contacts"):
        try:
            contacts = read_contacts(workspace.inbox / file.name, file.as_of, workspace.settings)
        except Refused as refusal:
            notes.append(f"{refusal} Until then its calls are not counted.")
            continue
        notes += contacts.notes
        if file.sha256 not in seen:
            tables.append(contacts.table.assign(source=file.sha256))
    for edited in entries:
        if edited.file.sha256 not in seen:
            table = edited.contacts.table
            tables.append(table[table["list_date"].notna()].assign(source=edited.file.sha256))
    rows = pd.concat(tables, ignore_index=True)
    return rows[~load_erasures(workspace).contains(rows["customer_id"])].reset_index(drop=True), notes


def _kept(workspace: Workspace) -> pd.DataFrame:
    path = returns_path(workspace)
    return (
        pd.read_parquet(path)
        if path.exists()
        else as_contacts(None).assign(source="").astype({"source": "str"})
    )
