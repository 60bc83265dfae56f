"""The files that every workspace starts with."""

import shutil
import subprocess
import sysconfig
from importlib.resources import files
from pathlib import Path
from typing import Any

from churnwatch.errors import Refused
from churnwatch.files import atomically, parts_of, write_text
from churnwatch.settings.params import write_settings
from churnwatch.workspace import Workspace

STARTER = Path(str(files("churnwatch") / "starter"))
COPIED = {
    "dvc.yaml": "dvc.yaml",
    "prefect.yaml": "prefect.yaml",
    ".dvcignore": "dvcignore",
    ".dvc/config": "dvc-config",
    ".dvc/.gitignore": "dvc-gitignore",
    "data/.gitignore": "data-gitignore",
}
# Whatever else people save here may hold customers: scores, exports, the file that `init` was given.
GITIGNORE = "/*\n" + "".join(
    f"!/{name}\n"
    for name in (
        ".gitignore",
        ".dvc",
        ".dvcignore",
        "data",
        "dvc.yaml",
        "dvc.lock",
        "params.yaml",
        "prefect.yaml",
    )
)


def read_starter_files() -> dict[str, str]:
    """Return the text of each starter file but `params.yaml`, by its path in a workspace."""
    copied = {name: (STARTER / starter).read_text(encoding="utf-8") for name, starter in COPIED.items()}
    return {".gitignore": GITIGNORE} | copied


def create_workspace(root: Path, inputs: dict[Path, str], changes: dict[str, dict[str, Any]]) -> Workspace:
    """Fill an unused directory. `inputs` maps files to their paths under `data/`."""
    for source, name in inputs.items():
        if source.resolve() != (root / "data" / name).resolve():
            with atomically(root / "data" / name) as draft:
                _copy(source, draft)
    write_settings(STARTER / "params.yaml", root / "params.yaml", changes)
    add_missing_files(root)
    return Workspace.open(root)


def add_missing_files(root: Path) -> None:
    """A backup needs only the settings and the data: git's and DVC's files can be made again."""
    starter_files = read_starter_files()
    for name, text in starter_files.items():
        if not (root / name).exists():
            write_text(root / name, text)
    _commit(root, ["params.yaml", *starter_files])


def link_command(workspace: Workspace) -> None:
    """Stages run in a shell, whose PATH lacks this environment under cron or when it isn't activated."""
    link, command = workspace.data / "bin" / "churnwatch", Path(sysconfig.get_path("scripts")) / "churnwatch"
    if not link.is_symlink() or link.readlink() != command:
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(command)


def _copy(source: Path, target: Path) -> None:
    """A file, or a folder of parts."""
    for part in parts_of(source):
        copy = target / part.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(part, copy)


def _commit(root: Path, paths: list[str]) -> None:
    """`dvc exp` needs a first commit, and an identity. A repository that is there is left alone."""
    if (root / ".git").exists():
        return
    if not shutil.which("git"):
        raise Refused("git is not installed, and DVC needs it.")

    def git(*arguments: str, check: bool = True) -> bytes:
        return subprocess.run(["git", *arguments], cwd=root, check=check, capture_output=True).stdout

    git("init")
    for key, value in (("user.name", "Churnwatch"), ("user.email", "churnwatch@localhost")):
        if not git("config", key, check=False):
            git("config", key, value)
    git("add", "--force", *paths)
    git("-c", "commit.gpgsign=false", "commit", "--no-verify", "--message", "Set up the workspace")
