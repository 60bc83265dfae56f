"""Find which of the pinned extracts are fit to learn from."""

from churnwatch.errors import Refused
from churnwatch.files import write_text
from churnwatch.history.known_files import KnownFiles
from churnwatch.history.loading import load_history
from churnwatch.history.snapshot import Validated, read_snapshot
from churnwatch.labels.closures import explain_missing_labels
from churnwatch.runtime.progress import say
from churnwatch.workspace import Workspace
from monitoring.validation.history import inspect_history


def run(workspace: Workspace) -> None:
    pinned = read_snapshot(workspace)
    found = inspect_history(workspace, pinned)
    good = pinned.only([file for file in found if not found[file].faults])
    left_out = {file.name: [f.cause for f in found[file].faults] for file in found if found[file].faults}
    broken = [f"{name} is left out of training. {' '.join(causes)}" for name, causes in left_out.items()]
    if not load_history(workspace, good, workspace.settings.columns).labelled_dates():
        raise Refused(
            " ".join([*broken, *_why_unlabelled(workspace, good)]) or "Every extract is in quarantine."
        )
    for note in broken:
        say(note)
    mended = [f"{file.name}: {note}" for file in good.extracts for note in found[file].notes]
    # Later stages shouldn't run again just because a cycle has since agreed.
    validated = Validated(
        pinned=good.model_copy(update={"passed": {}, "standards": []}), left_out=left_out, notes=mended
    )
    write_text(workspace.pipeline / "validated.json", validated.model_dump_json(indent=1))


def _why_unlabelled(workspace: Workspace, good: KnownFiles) -> list[str]:
    known_until = good.closures[-1].as_of if good.closures else None
    return [
        explain_missing_labels(f.as_of, known_until, workspace.settings.labels) for f in good.extracts[:1]
    ]
