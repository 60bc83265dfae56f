"""What needs neither a model nor another file to be seen."""

from pathlib import Path

from churnwatch.errors import Refused
from churnwatch.settings.columns import ColumnSettings
from churnwatch.sources.cache import Replaced, cached_extract
from churnwatch.sources.extracts import Summary
from churnwatch.sources.inbox import InboxFile
from churnwatch.sources.month_ends import save_month_end
from churnwatch.store.records import Finding
from churnwatch.workspace import Workspace
from monitoring.findings import Inspection
from monitoring.validation.own import check_own_expectations
from monitoring.validation.structure import reading_notes, structure_faults


def open_alone(workspace: Workspace, file: InboxFile, columns: ColumnSettings) -> Inspection:
    try:
        extract = cached_extract(workspace, file, columns)
    except Replaced:
        raise
    except Refused as refusal:
        return unreadable(refusal)
    path = workspace.inbox / file.name
    if workspace.settings.tables.events and workspace.expectations.exists():
        path = save_month_end(workspace, extract.read())
    found = inspect_alone(workspace, path, extract.summary, columns)
    return found.model_copy(update={"parts": extract.parts})


def inspect_alone(workspace: Workspace, path: Path, summary: Summary, columns: ColumnSettings) -> Inspection:
    found = Inspection(
        faults=structure_faults(summary, columns), notes=reading_notes(summary), rows=summary.rows
    )
    if summary.rows and workspace.expectations.exists():
        found += check_own_expectations(workspace, path)
    return found


def unreadable(refusal: Refused) -> Inspection:
    return Inspection(faults=[Finding(kind="unreadable", columns=[], cause=str(refusal))])
