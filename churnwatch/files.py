"""Writing files whole or not at all, and telling contents apart."""

import hashlib
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from pydantic_core import to_json

from churnwatch.errors import Refused

TABLE_SUFFIXES = (
    ".csv",
    ".tsv",
    ".txt",
    ".asc",
    ".zip",
    ".gz",
    ".xlsx",
    ".xlsm",
    ".xlsb",
    ".xls",
    ".ods",
    ".parquet",
)
UNFINISHED = ".unfinished-"
PREVIOUS = f"{UNFINISHED}previous-"  # a directory, while another takes its name
# How Spark, Hive, Trino and Redshift name parts with no table suffix.
_PART_NAME = re.compile(r"(?:part-\d|\d{6}_\d|\d{8}_\d{6}_\d{5}_|\d{4}_part_\d)[\w-]*(?:\.c\d+)?")


class Replaced(Refused):
    """A file is no longer the one that was pinned."""


@contextmanager
def atomically(target: Path, *, keep_existing: bool = False) -> Iterator[Path]:
    """Give a path to write a file or a folder to, which takes the target's place once it is on disk."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f"{UNFINISHED}{uuid4().hex[:8]}-{target.name}")
    previous = target.with_name(f"{PREVIOUS}{target.name}")
    try:
        yield draft
        for path in (draft, *draft.rglob("*")):
            _flush(path)
        if keep_existing and target.exists():  # another process made the same thing meanwhile
            return
        if target.is_dir():
            remove(previous)
            target.rename(previous)
        draft.replace(target)
        _flush(target.parent)
        remove(previous)
    finally:
        remove(draft)


def clean_up_unfinished(path: Path) -> None:
    """Delete what a killed `atomically` left. A directory whose replacement never came gets its name back."""
    target = path.with_name(path.name.removeprefix(PREVIOUS))
    if target != path and not target.exists():
        path.rename(target)
    else:
        remove(path)


def write_text(target: Path, text: str) -> None:
    with atomically(target) as draft:
        draft.write_text(text, encoding="utf-8")


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def parts_of(path: Path) -> list[Path]:
    """A file itself, or the tables in a folder, however deep they lie."""
    if not path.is_dir():
        return [path]
    return sorted(
        part
        for part in path.rglob("*")
        if part.is_file()
        and _is_table_part(part)
        and not any(
            name.lower().startswith((".", "~", "_", "readme")) for name in part.relative_to(path).parts
        )
    )


def _is_table_part(path: Path) -> bool:
    """Test the suffix. Without a table's suffix, a part is told from a marker file by name or content."""
    if path.suffix.lower() in TABLE_SUFFIXES:
        return True
    if _PART_NAME.fullmatch(path.name):
        return path.stat().st_size > 0
    if path.suffix.lower() in ("", ".parq", ".pq"):
        with suppress(OSError), path.open("rb") as file:
            return file.read(4) == b"PAR1"
    return False


def file_hash(path: Path) -> str:
    """A folder's is that of its parts."""
    if path.is_dir():
        return hashlib.sha256("".join(map(file_hash, parts_of(path))).encode()).hexdigest()
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def pinned(path: Path, sha256: str) -> Iterator[Path]:
    """Refuse what was read if the file isn't the one whose hash will be recorded."""
    try:
        yield path
    finally:
        if not path.exists() or file_hash(path) != sha256:
            raise Replaced(f"{path.name} was replaced or removed during this run. Run again.") from None


def fingerprint(*parts: object) -> str:
    """A short hash of anything that pydantic can write as JSON."""
    return hashlib.sha256(to_json(parts)).hexdigest()[:16]


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
