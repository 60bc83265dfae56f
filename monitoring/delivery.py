"""Keeping `output.table` and the shared folder up to date. One that is down holds up no list or email."""

from datetime import date

from churnwatch.errors import Refused
from churnwatch.retention.delivery import deliver_again, undelivered_notes
from churnwatch.workspace import Workspace
from monitoring.mail.notices import report_to_scientist, report_unwritten_table


def deliver_scores(workspace: Workspace, today: date) -> list[str]:
    """Returns what the run should say."""
    if not (name := workspace.settings.output.table):
        return []
    from churnwatch.scoring.output_table import REMOVED, update_table  # slow to import

    try:
        changes = update_table(workspace, name)
    except Refused as refusal:
        report_unwritten_table(workspace, str(refusal), today)
        return [f"{name} was not updated, and the next run tries again. {refusal}"]
    return [
        f"The scores of {each.as_of} were {'removed from' if each.state == REMOVED else 'written to'} {name}."
        for each in changes
    ]


def deliver_lists(workspace: Workspace) -> list[str]:
    """Returns what the run should say."""
    if not workspace.settings.retention.deliver_to:
        return []
    deliver_again(workspace)
    if notes := undelivered_notes(workspace):
        report_to_scientist(workspace, "a list could not be delivered", notes)
    return notes
