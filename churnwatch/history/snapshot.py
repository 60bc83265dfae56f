"""What DVC's first two stages hand on: the files that a training may see, and those that are fit for it."""

from pydantic import BaseModel

from churnwatch.history.known_files import KnownFiles
from churnwatch.workspace import Workspace


class Validated(BaseModel):
    pinned: KnownFiles  # without the broken extracts
    left_out: dict[str, list[str]]
    notes: list[str]


def read_snapshot(workspace: Workspace) -> KnownFiles:
    return KnownFiles.model_validate_json((workspace.pipeline / "snapshot.json").read_bytes())


def read_validated(workspace: Workspace) -> Validated:
    return Validated.model_validate_json((workspace.pipeline / "validated.json").read_bytes())
