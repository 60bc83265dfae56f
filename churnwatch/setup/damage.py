"""Clearing away those of a workspace's starting files that are damaged, so that they are made again."""

import os
import shutil
import subprocess
from datetime import datetime
from pathlib import Path

from churnwatch.runtime.progress import announce
from churnwatch.setup.starter import read_starter_files


def clear_damaged_files(root: Path) -> None:
    for name, text in read_starter_files().items():
        if (root / name).is_file() and _is_damaged((root / name).read_bytes(), text.encode()):
            _set_aside(root / name, root)
    if (root / ".git").is_dir() and shutil.which("git") and not _git_can_read(root):
        _set_aside(root / ".git", root)


def _is_damaged(content: bytes, starter: bytes) -> bool:
    """Empty, cut off in the middle of a line, or no text. Anything else is the user's own edit."""
    is_cut = starter.rstrip() != content and starter.startswith(content) and not content.endswith(b"\n")
    return is_cut or b"\0" in content or content.decode(errors="ignore").encode() != content


def _git_can_read(root: Path) -> bool:
    """Without the user's own configuration, where a slip would look like damage here."""
    command = ["git", "--git-dir=.git", "--no-optional-locks", "status", "--untracked-files=no"]
    alone = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    return subprocess.run(command, cwd=root, env=alone, capture_output=True).returncode == 0


def _set_aside(path: Path, root: Path) -> None:
    """It may hold edits or commits that can be saved. Under `data/`, neither git nor DVC looks at it."""
    kept = root / "data" / "damaged" / f"{datetime.now():%Y-%m-%d-%H%M%S}-{path.name.lstrip('.')}"
    kept.parent.mkdir(exist_ok=True)
    shutil.move(path, kept)
    announce(f"{path.relative_to(root)} was damaged, and is made again. The old one is in data/damaged.")
