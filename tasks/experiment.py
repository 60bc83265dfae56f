"""Open the workspace for a stage that DVC runs, and note what an experiment has set."""

import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psutil
from ruamel.yaml import YAML

from churnwatch.settings.params import load_settings
from churnwatch.store.experiments import note_experiment
from churnwatch.workspace import Workspace

BASELINE, NAME = "DVC_EXP_BASELINE_REV", "DVC_EXP_NAME"


@contextmanager
def as_dvc_sees_it(root: Path) -> Iterator[Workspace]:
    """With `params.yaml` as it is written, since DVC records that as what the stage ran with."""
    if BASELINE not in os.environ:
        yield Workspace(root, load_settings(root / "params.yaml"))
        return
    command = _experiments_command()
    note_experiment(root, os.environ[NAME], lambda key: sets(command, key), lambda: _committed(root))
    workspace = Workspace(root, load_settings(root / "params.yaml"))
    with workspace.locked():  # else a scheduled run would take the values out in the middle of the stage
        yield workspace


def sets(command: str | None, setting: str) -> bool:
    """An experiment that was started from Python has no command, and may have set anything."""
    section, _, key = map(re.escape, setting.partition("."))
    return command is None or bool(re.search(rf"(\W|-S){section}(\.{key}\b|=)", command))


def _experiments_command() -> str | None:
    """DVC tells a stage nothing of `-S`, and its values look like any edit that hasn't been committed."""
    for parent in psutil.Process().parents():
        words = parent.as_dict(["cmdline"])["cmdline"] or []
        if "run" in words and {"exp", "experiments"} & set(words):
            return " ".join(words[words.index("run") :])
    return None


def _committed(root: Path) -> dict[str, Any]:
    shown = ["git", "show", f"{os.environ[BASELINE]}:./params.yaml"]
    return dict(YAML(typ="safe").load(subprocess.run(shown, cwd=root, capture_output=True).stdout) or {})
