"""Pruning what was handed out: lists, scores and the emails that carry a list."""

from datetime import date
from email import message_from_bytes, policy
from pathlib import Path

import pandas as pd

from churnwatch.files import atomically, remove
from churnwatch.keys import KEY, is_among
from churnwatch.retention.amending import as_issued_path, keep_as_issued, rewrite_list, taken_off_path
from churnwatch.retention.delivery import deliver
from churnwatch.retention.edited_lists import RECORD_NAME
from churnwatch.retention.list_files import call_list_path, installing_files, retract_files, take_back_list
from churnwatch.retention.ownership import OwnedFiles
from churnwatch.scoring.issue import Issue
from churnwatch.store.lists import (
    HandedOut,
    Listed,
    amendments,
    is_suspended,
    newest_list_date,
    standing_lists,
)
from churnwatch.store.scores import scores_of
from churnwatch.workspace import Workspace


def reported_dates(workspace: Workspace) -> list[date]:
    """Also those whose list is only on the drive, as after a restore without `data/reports`."""
    dates = {date.fromisoformat(path.name) for path in workspace.data.glob("reports/????-??-??")}
    return sorted(dates | {listed.as_of for listed in workspace.ledger.all(Listed)})


def remove_handouts(workspace: Workspace, as_of: date) -> None:
    """The report and the email's text stay: they name nobody."""
    retract_files(workspace, as_of, taken_off_path(workspace, as_of))
    take_back_list(workspace, as_of)
    for path in _list_records(workspace, as_of):
        remove(path)
    _detach_lists(workspace, as_of)


def remove_from_handouts(workspace: Workspace, as_of: date, keys: pd.Series) -> None:
    """The records that show who was listed are changed after the list, so a repeat finishes a killed call."""
    ledger, listed = workspace.ledger, standing_lists(workspace.ledger).get(as_of)
    if listed:
        keep_as_issued(workspace, as_of)
    tables = {path: _without(path, keys) for path in _list_records(workspace, as_of)}
    changed = {path: rows for path, rows in tables.items() if rows is not None}
    if any(path.name != "scores.csv" for path in changed):
        _detach_lists(workspace, as_of)
    if not listed or is_suspended(ledger, listed):
        take_back_list(workspace, as_of)  # what a killed run may have left
    elif as_issued_path(workspace, as_of) in changed or not call_list_path(workspace, as_of, ".csv").exists():
        _write_list_without(workspace, listed, keys)
    taken_off = taken_off_path(workspace, as_of)
    if taken_off in OwnedFiles(ledger, as_of) and (rows := _without(taken_off, keys)) is not None:
        with installing_files(workspace, as_of) as directory:
            _write_rows(rows, directory / taken_off.name)
    for path, rows in changed.items():
        with atomically(path) as draft:
            _write_rows(rows, draft)
    if ledger.last(HandedOut, as_of=as_of):
        deliver(workspace, as_of, only_replacing=as_of != newest_list_date(ledger))


def _list_records(workspace: Workspace, as_of: date) -> list[Path]:
    return [path for path in workspace.reports(as_of).glob("*.csv") if RECORD_NAME.fullmatch(path.name)]


def _write_list_without(workspace: Workspace, listed: Listed, keys: pd.Series) -> None:
    ledger, taken_off = workspace.ledger, scores_of(workspace, listed.as_of).taken_off
    excluded = pd.concat([keys, pd.read_parquet(taken_off)[KEY]]) if taken_off.exists() else keys
    last_amendment = next(reversed(amendments(ledger, listed)), None)
    rewrite_list(workspace, listed, ledger.need(Issue, as_of=listed.as_of).version, excluded, last_amendment)


def _write_rows(rows: pd.DataFrame, path: Path) -> None:
    rows.to_csv(path, index=False, lineterminator="\n" if path.name.endswith("scores.csv") else "\r\n")


def _without(path: Path, keys: pd.Series) -> pd.DataFrame | None:
    """None if it has none of them."""
    written = pd.read_csv(
        path, dtype="str", keep_default_na=False, usecols=lambda name: name == "customer_id"
    )
    if written.empty or not (is_gone := is_among(written["customer_id"].str.removeprefix("'"), keys)).any():
        return None
    return pd.read_csv(path, dtype="str", keep_default_na=False)[~is_gone]


def _detach_lists(workspace: Workspace, as_of: date) -> None:
    for path in [*workspace.store.glob(f"mail/{as_of}-*.eml"), *workspace.reports(as_of).glob("*.eml")]:
        message = message_from_bytes(path.read_bytes(), policy=policy.SMTP)
        if lists := [
            part for part in message.iter_attachments() if str(part.get_filename()).endswith(".xlsx")
        ]:
            message.set_payload([part for part in message.iter_parts() if part not in lists])
            with atomically(path) as draft:
                draft.write_bytes(message.as_bytes())
