"""Taking customers off a list that is already out. They keep their arm, so the arms stay comparable."""

import shutil
from datetime import date
from pathlib import Path

import pandas as pd

from churnwatch.control.arms import LISTED
from churnwatch.files import atomically
from churnwatch.keys import KEY, is_among
from churnwatch.retention.call_list import read_csv, write_csv
from churnwatch.retention.delivery import deliver, list_delivered_files
from churnwatch.retention.list_files import (
    call_list_path,
    installing_files,
    replace_list_files,
    take_back_list,
)
from churnwatch.retention.ownership import OwnedFiles
from churnwatch.retention.records import ListDetails
from churnwatch.retention.suppression import is_named, loosened
from churnwatch.store.lists import Amended, Listed, amendments
from churnwatch.store.scores import scores_of
from churnwatch.wording import count
from churnwatch.workspace import Workspace

OPTED_OUT, LEFT = "do not contact", "closed"
TAKEN_OFF = "taken_off.csv"


def amend_list(
    workspace: Workspace, listed: Listed, version: str, opted_out: pd.Series, left: pd.Series
) -> None:
    """Always from the list as it was issued, so a customer whose closure is withdrawn comes back."""
    scores = scores_of(workspace, listed.as_of)
    plan = pd.read_parquet(scores.plan, columns=["status", "rank"])
    keys = scores.read([KEY])[KEY][plan["status"] == LISTED]
    status = pd.Series(None, keys.index, dtype="str")
    status[is_named(loosened(keys), opted_out)] = OPTED_OUT
    status[is_named(loosened(keys), left)] = LEFT
    off = pd.DataFrame({KEY: keys, "status": status}).dropna()
    amended = Amended(
        as_of=listed.as_of,
        edition=listed.edition,
        opted_out=(off["status"] == OPTED_OUT).sum(),
        left=(off["status"] == LEFT).sum(),
        ranks=sorted(plan["rank"][off.index]),
    )
    if not _is_news(workspace, listed, amended, set(plan["rank"][keys.index])):
        return
    with atomically(scores.taken_off) as draft:
        off.to_parquet(draft)
    with installing_files(workspace, listed.as_of) as directory:
        write_csv(off.rename(columns={KEY: "customer_id"}), directory / TAKEN_OFF)
    rewrite_list(workspace, listed, version, off[KEY], amended)
    deliver(workspace, listed.as_of)
    workspace.ledger.add(amended)


def rewrite_list(
    workspace: Workspace, listed: Listed, version: str, excluded: pd.Series, amended: Amended | None
) -> None:
    """Write the list as it was issued, without the `excluded` keys, to its report directory."""
    if (as_issued := keep_as_issued(workspace, listed.as_of)).exists():
        table, details = read_csv(as_issued), workspace.ledger.need(ListDetails, as_of=listed.as_of)
        remaining = table[~is_among(table["customer_id"], excluded)]
        replace_list_files(
            workspace, remaining, with_amendment(details, amended) if amended else details, version
        )


def suspend_list(workspace: Workspace, listed: Listed, cause: str) -> None:
    """Until it is known who may be called. The list still stands, since calls have been made from it."""
    amended = Amended(as_of=listed.as_of, edition=listed.edition, suspended=cause)
    if _is_news(workspace, listed, amended, set()):
        keep_as_issued(workspace, listed.as_of)
        take_back_list(workspace, listed.as_of)
        workspace.ledger.add(amended)


def with_amendment(details: ListDetails, amended: Amended) -> ListDetails:
    counts = dict(details.counts)
    counts[LISTED] -= amended.opted_out + amended.left
    counts[OPTED_OUT] += amended.opted_out
    counts[LEFT] += amended.left
    notes = [describe_amendment(amended), *(f"As issued: {note}" for note in details.notes[:1])]
    return details.model_copy(update={"counts": counts, "notes": notes + details.notes[1:]})


def describe_amendment(amended: Amended) -> str:
    if not (total := amended.opted_out + amended.left):
        return "The list is again as it was issued."
    causes = {"asked not to be called": amended.opted_out, "left the bank": amended.left}
    said = " and ".join(f"{number:,} {cause}" for cause, number in causes.items() if number)
    return f"{count(total, 'customer')} came off the list after it was issued: {said}."


def as_issued_path(workspace: Workspace, as_of: date) -> Path:
    return workspace.reports(as_of) / "as_issued.csv"


def taken_off_path(workspace: Workspace, as_of: date) -> Path:
    return workspace.reports(as_of) / TAKEN_OFF


def keep_as_issued(workspace: Workspace, as_of: date) -> Path:
    """Copy the list, which has names and phone numbers that the store doesn't keep, unless that is done.

    A backup may lack `data/reports`, so the delivered CSV file serves too.
    """
    current, kept = call_list_path(workspace, as_of, ".csv"), as_issued_path(workspace, as_of)
    if kept.exists():
        return kept
    owned = OwnedFiles(workspace.ledger, as_of)
    delivered = [path for path in list_delivered_files(workspace, as_of) if path.match(f"*{as_of}.csv")]
    source = next((path for path in (current, *delivered) if path in owned), current)
    if source.exists():
        with atomically(kept) as draft:
            shutil.copyfile(source, draft)
    return kept


def _is_news(workspace: Workspace, listed: Listed, amended: Amended, ranks: set[int]) -> bool:
    """`ranks` are those of the list as issued, less any that were pruned."""
    told = [(set(each.ranks) & ranks, each.suspended) for each in amendments(workspace.ledger, listed)]
    return (set(amended.ranks), amended.suspended) != (told[-1] if told else (set(), None))
