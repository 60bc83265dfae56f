"""What is wrong in the inbox, apart from its extracts."""

from churnwatch.dates import add_months
from churnwatch.errors import Refused
from churnwatch.sources.cache import cached_closures
from churnwatch.sources.inbox import Inbox
from churnwatch.workspace import Workspace


def describe_inbox(workspace: Workspace, inbox: Inbox) -> list[str]:
    """Files that are not read, and what the closures files lack."""
    notes = [sentence for name, sentence in inbox.skipped.items() if name not in inbox.arriving]
    try:
        closures, days = cached_closures(workspace, inbox.of("closures")), list(inbox.newest_by_date())
    except Refused as refusal:
        return [*notes, str(refusal)]
    if closures and days:
        notes += closures.describe_gaps(since=days[0])
        if closures.complete_until < add_months(days[-1], -1):
            notes.append(
                f"The newest closures file is of {closures.complete_until}. Until a newer one comes, labels "
                "wait, and a customer who has closed since then may be listed."
            )
    return notes
