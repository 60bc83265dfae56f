"""Running the stages of `dvc.yaml` from a flow, when DVC finds that they are out of date."""

import logging
import os
import subprocess
from contextlib import chdir, redirect_stdout
from datetime import date
from io import StringIO

from churnwatch.errors import Failed
from churnwatch.files import remove
from churnwatch.setup.starter import link_command
from churnwatch.workspace import Workspace
from tasks.stages import CUTOFF, run_stage

COMMAND = 'env PATH="data/bin:$PATH" churnwatch stage'  # as in dvc.yaml
# DVC writes these in place, so a kill or a full disk can tear them. Without them it only redoes work.
DVC_NOTES = ("dvc.lock", ".dvc/tmp/rwlock", ".dvc/cache/runs")


def reproduce_stage(workspace: Workspace, name: str, cutoff: date | None) -> None:
    """`dvc status`, the stage, then `dvc commit`. `dvc repro` would import our libraries for each stage."""
    from dvc.exceptions import DvcException
    from dvc.lock import LockError

    link_command(workspace)
    logging.getLogger("dvc").setLevel(logging.CRITICAL)
    for is_last_try in (False, True):
        try:
            _reproduce(workspace, name, cutoff)
            return
        except LockError:
            raise Failed("DVC is already working in this workspace. Let it finish.") from None
        except (DvcException, UnicodeDecodeError) as error:
            if is_last_try:
                raise Failed(f"DVC could not run the stage {name}: {error}") from None
            for path in DVC_NOTES:
                remove(workspace.root / path)


def _reproduce(workspace: Workspace, name: str, cutoff: date | None) -> None:
    from dvc.repo import Repo, lock_repo

    with chdir(workspace.root), redirect_stdout(StringIO()), Repo() as repo, lock_repo(repo):
        if repo.status([name]):
            _run_command(workspace, name, repo.stage.get_target(name).cmd, cutoff)
            repo.commit(name, force=True)


def _run_command(workspace: Workspace, name: str, command: str | list[str], cutoff: date | None) -> None:
    """Our own command is called in this process. One that the user has changed runs in a shell."""
    if command == f"{COMMAND} {name}":
        run_stage(workspace, name, cutoff)
        return
    for line in [command] if isinstance(command, str) else command:
        if subprocess.run(line, shell=True, env=os.environ | {CUTOFF: str(cutoff or "")}).returncode:
            raise Failed(f"The command of the stage {name} failed. Check it in dvc.yaml.")
