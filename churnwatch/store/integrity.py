"""Whether the ledger still knows what the store holds. If it doesn't, a run would write over that."""

import re

from churnwatch.errors import Refused
from churnwatch.store.challenges import Challenge
from churnwatch.store.lists import Listed
from churnwatch.store.records import Review
from churnwatch.store.versions import Numbered
from churnwatch.workspace import Workspace

MOST_NAMED = 4
DAY = "????-??-??"


def require_whole_ledger(workspace: Workspace) -> None:
    workspace.ledger.require_whole()
    if unknown := _unknown_to_ledger(workspace):
        more = f" and {len(unknown) - MOST_NAMED} more" if len(unknown) > MOST_NAMED else ""
        raise Refused(
            f"The ledger doesn't know {', '.join(unknown[:MOST_NAMED])}{more}, so it has been emptied, cut "
            "short or replaced by an older one. Nothing was changed. Restore data/store/ledger.sqlite from "
            "the backup that has these. To go back to an older backup, or to start afresh, move data/store "
            "and data/reports out of the workspace first: cool-offs and control groups since then are lost."
        )


def _unknown_to_ledger(workspace: Workspace) -> list[str]:
    """Each is held against an entry that is made before it is written, so a killed run leaves none."""
    ledger = workspace.ledger
    versions = {entry.version for entry in ledger.all(Challenge)} | {e.version for e in ledger.all(Numbered)}
    reviewed = {str(review.as_of) for review in ledger.all(Review)}
    listed = {(str(entry.as_of), entry.edition) for entry in ledger.all(Listed)}
    unknown = [path for path in sorted(workspace.store.glob("models/v*")) if path.name not in versions]
    for pattern in (f"store/scores/{DAY}", f"store/calls/{DAY}.parquet"):
        unknown += [path for path in sorted(workspace.data.glob(pattern)) if path.stem not in reviewed]
    handed_out = sorted(workspace.data.glob(f"reports/{DAY}/call_list.csv"))
    unknown += [path for path in handed_out if path.parent.name not in reviewed]
    for path in sorted(workspace.store.glob(f"mail/{DAY}-list*.eml")):
        edition = re.match(r".*-list-(\d+)", path.name)
        if (path.name[:10], int(edition[1]) if edition else 1) not in listed:
            unknown.append(path)
    return [str(path.relative_to(workspace.root)) for path in unknown]
