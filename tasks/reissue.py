"""Withdraw the newest list at a person's request, so that the next cycle makes it again."""

from churnwatch.errors import Refused
from churnwatch.retention.withdrawing import withdraw_list
from churnwatch.scoring.issue import Issue
from churnwatch.store.challenges import person
from churnwatch.store.lists import Listed, current_list
from churnwatch.workspace import Workspace


def list_to_reissue(workspace: Workspace) -> Listed:
    if (listed := current_list(workspace.ledger)) is None:
        raise Refused("There is no list to replace. `churnwatch run` makes one.")
    extracts = workspace.scan().newest_by_date()
    if listed.as_of not in extracts:
        raise Refused(f"The extract of {listed.as_of} is no longer in data/inbox. Put it back.")
    if (newest := extracts[max(extracts)]).as_of > listed.as_of:
        raise Refused(
            f"{newest.name} is newer than the list of {listed.as_of}. Run `churnwatch run` for its list, "
            "or take it out of the inbox."
        )
    return listed


def withdraw_by_hand(workspace: Workspace, listed: Listed, why: str, who: str | None) -> None:
    issue = workspace.ledger.need(Issue, as_of=listed.as_of)
    withdraw_list(workspace, listed, issue.version, why, who=person(who))
