"""Read a new extract and find whether it is broken."""

from pathlib import Path

from churnwatch.sources.inbox import InboxFile
from churnwatch.store.challenges import champion_name
from churnwatch.store.records import Review
from churnwatch.workspace import Workspace
from monitoring.validation import Inspection, Inspector, Tally


def read_extract(workspace: Workspace, file: InboxFile) -> Inspection:
    """Labels that have come for earlier extracts are checked too, before anything is measured by them."""
    advice = []
    for late, found in Inspector(workspace).faulty_late_labels(file.as_of).items():
        quarantine(workspace, late, found)
        advice.append(f"{late.name} is broken, and in quarantine. {found.faults[0].cause}")
    return Inspector(workspace).read(file) + Inspection(advice=advice)


def validate_partition(workspace: Workspace, part: Path) -> list[Tally]:
    return Inspector(workspace).count(part)


def validate_extract(
    workspace: Workspace, file: InboxFile, read: Inspection, partitions: list[list[Tally]]
) -> Inspection:
    return Inspector(workspace).judge(file, read, partitions)


def has_newer_valid_extract(workspace: Workspace, file: InboxFile) -> bool:
    """Whether the inbox has a later extract that will pass validation, and so get the list."""
    inspector = Inspector(workspace)
    newer = [other for other in workspace.scan().newest_by_date().values() if other.as_of > file.as_of]
    return any(not inspector.inspect(other).faults for other in newer)


def quarantine(workspace: Workspace, file: InboxFile, inspection: Inspection) -> Review:
    review = Review(
        extract=file.id,
        file=file,
        as_of=file.as_of,
        rows=inspection.rows,
        verdict="broken",
        findings=inspection.faults,
        notes=inspection.notes,
        advice=inspection.advice,
        champion=champion_name(workspace.ledger),
        action="quarantine",
        reason="the file is broken",
    )
    workspace.ledger.add(review)
    return review
