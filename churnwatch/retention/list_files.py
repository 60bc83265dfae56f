"""Where a call list is kept and handed out."""

import re
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from churnwatch.files import UNFINISHED, atomically, file_hash
from churnwatch.retention.call_list import ADVISER, write_csv
from churnwatch.retention.contacts import read_reported
from churnwatch.retention.delivery import ADVISERS, deliver, list_files
from churnwatch.retention.drafting import Draft
from churnwatch.retention.form import Form
from churnwatch.retention.ownership import OwnedFiles
from churnwatch.retention.records import ListDetails
from churnwatch.retention.workbook import write_workbook
from churnwatch.store.records import setup_of
from churnwatch.store.scores import assignments_path, scores_of
from churnwatch.wording import count
from churnwatch.workspace import Workspace

LONGEST_NAME = 40


def call_list_path(workspace: Workspace, as_of: date, suffix: str) -> Path:
    return workspace.reports(as_of) / f"call_list{suffix}"


def store_plan(workspace: Workspace, draft: Draft) -> None:
    """Every customer's status, the reasons that were given, and the arms."""
    plan, as_of = draft.plan, draft.details.as_of
    scores = scores_of(workspace, as_of)
    stored = {
        scores.plan: plan.customers[["status", "rank", "expected_gain", "risk_tier"]],
        scores.reasons: draft.reasons,
        assignments_path(workspace, as_of): plan.assignments[: None if workspace.settings.columns.key else 0],
    }
    for path, frame in stored.items():
        with atomically(path) as unfinished:
            frame.to_parquet(unfinished, use_dictionary=["status", "risk_tier"], write_statistics=False)


def write_list(workspace: Workspace, table: pd.DataFrame, details: ListDetails, version: str) -> None:
    """Put the list wherever people pick it up."""
    replace_list_files(workspace, table, details, version)
    deliver(workspace, details.as_of)


def replace_list_files(workspace: Workspace, table: pd.DataFrame, details: ListDetails, version: str) -> None:
    """Write the list to its report directory, and delete the workbooks of advisers who no longer have one."""
    with installing_files(workspace, details.as_of) as directory:
        write_list_files(workspace, table, details, version, directory)
        names = {path.name for path in directory.glob(f"{ADVISERS}/*")}
    _retract_adviser_files(workspace, details.as_of, keep=names)


@contextmanager
def installing_files(workspace: Workspace, as_of: date) -> Iterator[Path]:
    """Yield a temporary directory, whose files then replace those in the report directory."""
    reports, owned = workspace.reports(as_of), OwnedFiles(workspace.ledger, as_of)
    with TemporaryDirectory(prefix=UNFINISHED, dir=workspace.data) as name:
        yield (directory := Path(name))
        sources = {reports / path.relative_to(directory): path for path in directory.rglob("*.*")}
        owned.record(sources)
        for target, source in sources.items():
            with atomically(target) as temporary_path:
                shutil.copyfile(source, temporary_path)
                _rename_if_edited(target, owned)


def retract_files(workspace: Workspace, as_of: date, *paths: Path) -> None:
    """Free these paths of a report directory: delete Churnwatch's files, and rename a person's."""
    owned = OwnedFiles(workspace.ledger, as_of)
    for path in paths:
        _rename_if_edited(path, owned)
        path.unlink(missing_ok=True)


def write_list_files(
    workspace: Workspace, table: pd.DataFrame, details: ListDetails, version: str, folder: Path
) -> None:
    """The whole list, and each adviser's part of it."""
    form = _form(workspace, details.as_of)

    def write(rows: pd.DataFrame, path: Path, *notes: str) -> None:
        write_workbook(
            rows,
            path,
            as_of=details.as_of,
            notes=[*notes, f"Scored by model {version}.", *details.notes],
            assumptions=details.assumptions,
            simulated=simulated,
            form=form,
        )

    simulated = setup_of(workspace.ledger).simulated
    with atomically(folder / "call_list.xlsx") as unfinished:
        write(table, unfinished)
    for adviser, name in file_names(table[ADVISER]).items() if ADVISER in table else ():
        rows = table[table[ADVISER] == adviser]
        with atomically(folder / ADVISERS / f"call_list_{details.as_of}_{name}.xlsx") as unfinished:
            write(rows, unfinished, f"These are the {count(len(rows), 'call')} of {adviser}.")
    with atomically(folder / "call_list.csv") as unfinished:
        write_csv(table, unfinished)


def take_back_list(workspace: Workspace, as_of: date) -> None:
    """Remove the list from wherever people pick it up."""
    retract_files(
        workspace, as_of, *(call_list_path(workspace, as_of, suffix) for suffix in (".csv", ".xlsx"))
    )
    _retract_adviser_files(workspace, as_of)
    deliver(workspace, as_of)


def file_names(advisers: pd.Series) -> dict[str, str]:
    """Names that every system takes, and that differ by more than their case.

    >>> file_names(pd.Series(["J. Müller", "../j müller"]))
    {'../j müller': 'j-müller', 'J. Müller': 'J-Müller-2'}
    """
    names: dict[str, str] = {}
    for adviser in sorted(advisers.dropna().unique()):
        plain = "-".join(re.findall(r"\w+", adviser))[:LONGEST_NAME] or "adviser"
        taken = {name.casefold() for name in names.values()}
        candidates = (plain, *(f"{plain}-{number}" for number in range(2, len(names) + 2)))
        names[adviser] = next(name for name in candidates if name.casefold() not in taken)
    return names


def _retract_adviser_files(workspace: Workspace, as_of: date, keep: Collection[str] = ()) -> None:
    paths = [path for path in list_files(workspace, as_of).values() if path.parent.name == ADVISERS]
    retract_files(workspace, as_of, *(path for path in paths if path.name not in keep))


def _rename_if_edited(path: Path, owned: OwnedFiles) -> None:
    """Programs read the current list from its usual path, so a person's version moves to another."""
    if path.exists() and path not in owned:
        path.rename(path.with_stem(f"{path.stem} (edited {file_hash(path)[:8]})"))


def _form(workspace: Workspace, as_of: date) -> Form | None:
    """Row numbers can't be followed up, so a list without keys doesn't come back."""
    if not workspace.settings.columns.key:
        return None
    settings, contacts = workspace.settings.retention, read_reported(workspace, workspace.scan()).contacts
    return Form(
        list(settings.offer_costs), settings.outcomes, contacts[contacts["list_date"] == pd.Timestamp(as_of)]
    )
