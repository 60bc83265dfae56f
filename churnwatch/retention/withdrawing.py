"""Withdrawing a list so that another can take its place. Nothing that was issued is lost."""

import shutil
from datetime import date

import pandas as pd

from churnwatch.files import atomically, remove
from churnwatch.retention.amending import as_issued_path, taken_off_path
from churnwatch.retention.list_files import call_list_path, retract_files, take_back_list
from churnwatch.store.lists import Listed, Withdrawn, standing_lists
from churnwatch.store.scores import assignments_path, read_assignments, replaced_scores, scores_of
from churnwatch.workspace import Workspace

BY_ITSELF = "Churnwatch"


def withdraw_list(
    workspace: Workspace,
    listed: Listed,
    version: str,
    why: str,
    *,
    who: str = BY_ITSELF,
    true_date: date | None = None,
) -> Withdrawn:
    """All is copied before it is recorded, and cleared after, so a kill at any point loses nothing."""
    as_of = listed.as_of
    withdrawn = Withdrawn(
        **listed.model_dump(include={"as_of", "edition", "extract"}),
        version=version,
        issued_at=listed.at.date(),
        true_date=true_date or as_of,
        who=who,
        why=why,
    )
    scores, reports = scores_of(workspace, as_of), workspace.reports(as_of)
    with atomically(replaced_scores(workspace, withdrawn).folder) as draft:
        shutil.copytree(scores.folder, draft) if scores.folder.exists() else draft.mkdir()
        _arms_to_keep(workspace, withdrawn).to_parquet(draft / "calls.parquet", index=False)
    for handed_out in (call_list_path(workspace, as_of, ".csv"), as_issued_path(workspace, as_of)):
        if handed_out.exists():
            shutil.copyfile(handed_out, reports / f"withdrawn_{listed.edition}.csv")
    workspace.ledger.add(withdrawn)
    forget_amendments(workspace, as_of)
    take_back_list(workspace, as_of)
    for path in (scores.folder, assignments_path(workspace, as_of), reports / "scores.csv"):
        remove(path)
    return withdrawn


def forget_amendments(workspace: Workspace, as_of: date) -> None:
    remove(as_issued_path(workspace, as_of))
    retract_files(workspace, as_of, taken_off_path(workspace, as_of))


def _arms_to_keep(workspace: Workspace, withdrawn: Withdrawn) -> pd.DataFrame:
    """A misdated list's draws move to their true date, where its successor finds them."""
    calls = read_assignments(workspace, [withdrawn.as_of])
    earlier = [day for day in standing_lists(workspace.ledger) if day < withdrawn.as_of]
    if withdrawn.true_date >= max(earlier, default=date.min):
        for column in ("as_of", "drawn_on"):
            misdated = calls[column] == pd.Timestamp(withdrawn.as_of)
            calls.loc[misdated, column] = pd.Timestamp(withdrawn.true_date)
    return calls
