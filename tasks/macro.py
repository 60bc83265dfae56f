"""Refresh the macro series for a cycle, and record the values that it uses."""

from pathlib import Path

from churnwatch.files import atomically
from churnwatch.history.loading import current_macro
from churnwatch.macro import describe_macro
from churnwatch.sources.inbox import InboxFile
from churnwatch.workspace import Workspace
from monitoring.records.observations import MacroUsed


def refresh_macro_series(workspace: Workspace, file: InboxFile) -> Path:
    """Returns their file, so that every later step and worker sees the same values."""
    (series, notes), path = current_macro(workspace), workspace.cache / "macro.parquet"
    with atomically(path) as draft:
        series.to_parquet(draft, index=False)
    readings = describe_macro(series, file.as_of, workspace.settings.macro)
    workspace.ledger.add(MacroUsed(extract=file.id, readings=readings, notes=notes))
    return path
