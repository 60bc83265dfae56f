"""Take in an extract that is only learned from, and so gets no scores, list or report."""

from churnwatch.sources.content import content_of
from churnwatch.sources.inbox import InboxFile
from churnwatch.store.lists import ContentRestated, Listed, current_list, newest_list_date
from churnwatch.store.records import Backfill
from churnwatch.workspace import Workspace
from monitoring.mail.notices import report_to_scientist
from monitoring.validation import Inspection


def is_only_history(workspace: Workspace, file: InboxFile, inspection: Inspection) -> bool:
    """It is older than the newest list, or has just the customers and values which that list came from."""
    listed = current_list(workspace.ledger)
    if listed and listed.as_of == file.as_of and listed.extract != file.id and not inspection.faults:
        return _has_same_content(workspace, listed, file)
    return file.as_of < newest_list_date(workspace.ledger)


def _has_same_content(workspace: Workspace, listed: Listed, file: InboxFile) -> bool:
    restated = [entry.content for entry in workspace.ledger.all(ContentRestated, extract=listed.extract)]
    return content_of(workspace, file) in (listed.content, *restated)


def take_as_history(workspace: Workspace, file: InboxFile, inspection: Inspection) -> str:
    """Returns what the run should say of it."""
    listed = current_list(workspace.ledger)
    same_as, why = None, "is older than the newest call list"
    if listed and listed.as_of == file.as_of:
        same_as = listed.extract
        is_repeat = not inspection.faults and _has_same_content(workspace, listed, file)
        why = "changes no score" if is_repeat else "came with a newer extract"
    note = f"{file.name} {why}, so it is only learned from."
    if inspection.faults:
        causes = " ".join(fault.cause for fault in inspection.faults)
        note = f"{file.name} {why}, so it gets no list. Training leaves it out if it is broken: {causes}"
        report_to_scientist(workspace, "an earlier extract looks broken", [note])
    workspace.ledger.add(Backfill(extract=file.id, sound=not inspection.faults, same_as=same_as))
    return note
