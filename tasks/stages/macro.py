"""Refresh the macro series, and cut them at the cut-off."""

from churnwatch.files import atomically
from churnwatch.history.loading import current_macro
from churnwatch.history.snapshot import read_snapshot
from churnwatch.macro import cut_macro
from churnwatch.runtime.progress import say
from churnwatch.workspace import Workspace


def run(workspace: Workspace) -> None:
    series, notes = current_macro(workspace)
    for note in notes:
        say(note)
    with atomically(workspace.pipeline / "macro.parquet") as draft:
        cut_macro(series, read_snapshot(workspace).cutoff).to_parquet(draft, index=False)
