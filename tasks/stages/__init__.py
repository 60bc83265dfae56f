"""The stages of `dvc.yaml`, in order. Each module has a `run(workspace)`."""

from datetime import date
from importlib import import_module

from churnwatch.errors import Refused
from churnwatch.workspace import Workspace

STAGES = ("snapshot", "rollup", "validate", "macro", "features", "train", "evaluate")
CUTOFF = "CHURNWATCH_CUTOFF"  # hands a cycle's cut-off to a stage that runs as a command


def stages_of(workspace: Workspace) -> list[str]:
    """The dvc.yaml of a workspace from before raw tables has no stage for them."""
    has_rollup = "stage} rollup" in (workspace.root / "dvc.yaml").read_text(encoding="utf-8")
    return [stage for stage in STAGES if stage != "rollup" or has_rollup]


def run_stage(workspace: Workspace, name: str, cutoff: date | None) -> None:
    if name not in STAGES:
        raise Refused(f"There is no stage {name}. The stages are {', '.join(STAGES)}.")
    stage = import_module(f"{__name__}.{name}")
    if name == "snapshot":  # the later ones read the cut-off from its output
        stage.run(workspace, cutoff)
    else:
        stage.run(workspace)
