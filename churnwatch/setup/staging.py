"""Building a workspace in a hidden directory, so that a failed or killed setup leaves nothing in the way."""

import json
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from churnwatch.files import UNFINISHED, remove, write_text
from churnwatch.setup.conflicts import INPUT_DIRECTORIES, has_same_content, list_files, refuse_conflicts
from churnwatch.workspace import Busy

STAGING_NAME = f"{UNFINISHED}workspace"
MANIFEST_NAME = "published.json"
MERGED_DIRECTORIES = (".dvc", "data", *(f"data/{name}" for name in INPUT_DIRECTORIES))


@contextmanager
def stage_workspace(root: Path) -> Iterator[Path]:
    """Yield a directory whose content is moved into `root` on success. No existing file is replaced."""
    staging = root / STAGING_NAME
    with ExitStack() as stack:
        for directory in (*reversed(root.parents), root):
            if not directory.exists():
                directory.mkdir()
                stack.callback(_remove_if_empty, directory)
        staging.mkdir(0o700, exist_ok=True)
        try:
            stack.enter_context(FileLock(staging / "lock", timeout=0))
        except Timeout:
            raise Busy(f"Another `init` or `demo` is working in {root}. Let it finish.") from None
        stack.callback(remove, staging)
        write_text(staging / ".gitignore", "*\n")  # after a kill it holds customer data
        staged_root = staging / "root"
        remove(staged_root)
        staged_root.mkdir()
        yield staged_root
        _publish(staged_root, root)


def undo_partial_publish(root: Path) -> None:
    """Remove the files that an interrupted setup had moved into `root`, unless they have changed since."""
    manifest = root / STAGING_NAME / MANIFEST_NAME
    if not (manifest.is_file() and (root / STAGING_NAME / "root" / "params.yaml").is_file()):
        return  # no file was moved, or all were
    signatures = json.loads(manifest.read_bytes())
    for name, signature in signatures.items():
        with suppress(FileNotFoundError):
            if _get_signature(root / name) == signature:
                (root / name).unlink()
    for name in {Path(name).parts[0] for name in signatures}:
        for directory, _, _ in (root / name).walk(top_down=False):
            _remove_if_empty(directory)
    manifest.unlink()


def _publish(staged_root: Path, root: Path) -> None:
    """Move the staged entries into `root`, after writing the manifest by which that can be undone."""
    pairs = [(staged_root / name, root / name) for name in _list_entries(staged_root, root)]
    moves = [(source, target) for source, target in pairs if not target.exists(follow_symlinks=False)]
    existing = [pair for pair in pairs if pair not in moves and pair[1].name != ".git"]
    refuse_conflicts(root, [target for source, target in existing if not has_same_content(source, target)])
    files = [file for source, _ in moves for file in list_files(source)]
    manifest = {str(file.relative_to(staged_root)): _get_signature(file) for file in files}
    write_text(root / STAGING_NAME / MANIFEST_NAME, json.dumps(manifest))
    try:
        for source, target in sorted(moves, key=lambda move: move[1].name == "params.yaml"):
            shutil.move(source, target)  # params.yaml is last, since it marks a workspace
    except BaseException:
        undo_partial_publish(root)
        raise


def _get_signature(file: Path) -> list[int]:
    status = file.lstat()
    return [status.st_size, 0 if file.is_symlink() else status.st_mtime_ns]


def _list_entries(staged_root: Path, root: Path, directory: Path = Path()) -> Iterator[Path]:
    """Yield the staged entries' relative paths, and descend into directories that `root` has too."""
    for entry in sorted((staged_root / directory).iterdir()):
        name = directory / entry.name
        if name.as_posix() in MERGED_DIRECTORIES and (root / name).is_dir():
            yield from _list_entries(staged_root, root, name)
        else:
            yield name


def _remove_if_empty(directory: Path) -> None:
    with suppress(OSError):
        directory.rmdir()
