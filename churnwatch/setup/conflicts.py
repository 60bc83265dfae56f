"""Finding the user's files that a new workspace would replace, delete, hide or adopt."""

import filecmp
import shutil
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path

from churnwatch.errors import Refused
from churnwatch.files import TABLE_SUFFIXES, UNFINISHED, parts_of
from churnwatch.setup.starter import read_starter_files

# Runs read, overwrite or delete these.
RESERVED_PATHS = (
    *("params.yaml", "dvc.lock", "expectations.json"),
    *("data/.lock", "data/bin", "data/cache", "data/damaged", "data/pipeline"),
    *("data/prefect", "data/reports", "data/store"),
)
INPUT_DIRECTORIES = ("inbox", "macro")
MAX_LISTED_PATHS = 20


def require_unused(root: Path, inputs: Sequence[Path] = ()) -> None:
    """Refuse a `root` that cannot become a workspace without harm. `inputs` are the paths given to `init`."""
    if root.exists(follow_symlinks=False) and not root.is_dir():
        raise Refused(f"{root} is in use already: it is not a directory. Choose a new directory.")
    if (root / "params.yaml").exists() and (root / "data" / "store").exists():
        raise Refused(
            f"{root} is in use already: it has params.yaml and data/store. "
            "Choose a new directory; to add data, put it in data/inbox."
        )
    conflicts = [root / name for name in RESERVED_PATHS if (root / name).exists(follow_symlinks=False)]
    conflicts += _find_starter_conflicts(root) + _find_git_conflicts(root)
    refuse_conflicts(root, conflicts + _find_data_conflicts(root, inputs))


def refuse_conflicts(root: Path, conflicts: Sequence[Path]) -> None:
    """Raise `Refused` with the names of `conflicts`, if there are any."""
    if names := list(dict.fromkeys(str(path.relative_to(root)) for path in conflicts)):
        remainder = f" and {len(names) - MAX_LISTED_PATHS:,} more" if len(names) > MAX_LISTED_PATHS else ""
        raise Refused(
            f"{root} is in use already. A workspace there would replace or take over "
            f"{', '.join(names[:MAX_LISTED_PATHS])}{remainder}. Nothing was changed. "
            "Choose a new directory, or move these out of it."
        )


def list_files(path: Path) -> list[Path]:
    """Return `path` if it is a file or a symlink, and otherwise the files and symlinks below it."""
    if path.is_symlink() or path.is_file():
        return [path]
    files = (directory / name for directory, _, names in path.walk() for name in names)
    return sorted(file for file in files if not file.name.startswith(UNFINISHED))


def has_same_content(first: Path, second: Path) -> bool:
    """Return whether two files, or two directories of table parts, hold the same bytes."""
    if first.is_dir() and second.is_dir():
        first_parts, second_parts = parts_of(first), parts_of(second)
        matches = map(has_same_content, first_parts, second_parts, strict=True)
        return len(first_parts) == len(second_parts) and all(matches)
    if not (first.is_file() and second.is_file()):
        return False
    return first.samefile(second) or filecmp.cmp(first, second, shallow=False)


def _find_starter_conflicts(root: Path) -> list[Path]:
    """Find starter files with other content, and anything else in `.dvc`."""
    expected = {root / name: text.encode() for name, text in read_starter_files().items()}
    present = [path for path in expected if path.exists(follow_symlinks=False)] + list_files(root / ".dvc")
    return [
        path
        for path in present
        if path.is_symlink() or not path.is_file() or path.read_bytes() != expected.get(path)
    ]


def _find_git_conflicts(root: Path) -> list[Path]:
    """Find a repository that tracks files in `root`: the workspace's `.gitignore` would hide new ones."""
    if not (root.is_dir() and shutil.which("git")):
        return []
    has_repository = (root / ".git").exists(follow_symlinks=False)
    command = ["git", *(["--git-dir=.git"] if has_repository else []), "ls-files", "-z"]
    result = subprocess.run(command, cwd=root, capture_output=True, text=True, errors="replace")
    if has_repository:
        return [root / ".git"] if result.stdout or result.returncode else []
    return [root / name.partition("/")[0] for name in result.stdout.split("\0") if name]


def _find_data_conflicts(root: Path, inputs: Sequence[Path]) -> list[Path]:
    """Find what is in `data/` besides `inputs`: it would become private, ignored by git, or an extract."""
    data = root / "data"
    if data.is_symlink() or data.is_file():
        return [data]
    resolved_inputs = [path.resolve() for path in inputs]
    input_files = [part for path in resolved_inputs for part in parts_of(path)]
    conflicts = []
    for entry in sorted(data.glob("*")):
        if f"data/{entry.name}" in (*RESERVED_PATHS, "data/.gitignore") or entry.name.startswith(UNFINISHED):
            continue
        is_input_directory = entry.name in INPUT_DIRECTORIES
        scope = entry.resolve() if is_input_directory else data.resolve()
        scoped_inputs = [path for path in resolved_inputs if path.is_relative_to(scope)]
        conflicts += [
            file
            for file in list_files(entry)
            if not _is_covered(file, scoped_inputs)
            and not (is_input_directory and any(has_same_content(file, source) for source in input_files))
        ]
    return conflicts


def _is_covered(file: Path, inputs: Iterable[Path]) -> bool:
    """Return whether `file` is one of `inputs`, lies in one, or is a table in the same directory as one."""
    location = file.resolve() if file.is_dir() else file.parent.resolve() / file.name
    is_table = file.suffix.lower() in TABLE_SUFFIXES
    return any(
        location.is_relative_to(path) or (is_table and location.parent == path.parent) for path in inputs
    )
