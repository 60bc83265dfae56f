"""Find the list files that people have changed or added. It imports little, since every run calls it."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from churnwatch.files import TABLE_SUFFIXES, file_hash, write_text
from churnwatch.retention.delivery import list_drive_directories, list_unreachable_drives
from churnwatch.retention.ownership import load_written_hashes
from churnwatch.sources.inbox import read_json_mapping, stamp
from churnwatch.store.lists import ListFileRead
from churnwatch.workspace import Workspace

# The tables in a report directory that are records, and that nobody works from.
RECORD_NAME = re.compile(r"(scores|as_issued|withdrawn_\d+)\.csv")


class EditedList(BaseModel, frozen=True):
    path: Path
    sha256: str


class EditedLists(BaseModel):
    files: list[EditedList] = []  # oldest first
    errors: list[str] = []  # of the files and directories that can't be opened


def find_edited_lists(workspace: Workspace, *, update_cache: bool = True) -> EditedLists:
    """Find every table on the drive and in `data/reports` whose content Churnwatch didn't write."""
    cache_path = workspace.cache / "list-files.json"
    cached_hashes, hashes = read_json_mapping(cache_path), {}
    written_hashes = load_written_hashes(workspace.ledger)
    errors = [f"{directory} can't be reached." for directory in list_unreachable_drives(workspace)]
    dated_files = []

    def record_error(error: OSError) -> None:
        if not isinstance(error, FileNotFoundError):  # a program that saves renames its files
            errors.append(f"{error.filename} can't be read: {error.strerror}.")

    for path in iterate_list_tables(workspace, record_error):
        try:
            signature = f"{path.parent}/{stamp(path)}"
            sha256 = hashes[signature] = cached_hashes.get(signature) or file_hash(path)
            if sha256 not in written_hashes:
                dated_files.append((path.stat().st_mtime_ns, path, sha256))
        except OSError as error:
            record_error(error)
    if update_cache and hashes != cached_hashes:
        with suppress(OSError):
            write_text(cache_path, json.dumps(hashes))
    files = [EditedList(path=path, sha256=sha256) for _, path, sha256 in sorted(dated_files)]
    return EditedLists(files=files, errors=errors)


def describe_unreadable_lists(workspace: Workspace, *, update_cache: bool = True) -> list[str]:
    """Name each list file whose entries are not read, with the cause."""
    edited = find_edited_lists(workspace, update_cache=update_cache)
    last_errors = {entry.source: entry.error for entry in workspace.ledger.all(ListFileRead)}
    errors = [
        f"In {file.path.parent}, {error}" for file in edited.files if (error := last_errors.get(file.sha256))
    ]
    return [f"{error} Until then, opt-outs in it are not known." for error in (*errors, *edited.errors)]


def iterate_list_tables(
    workspace: Workspace, on_error: Callable[[OSError], None] | None = None
) -> Iterator[Path]:
    """Yield the tables, at any depth, in the directories where lists have been put."""
    reports = workspace.data / "reports"
    visited = {workspace.data, reports / "preview"}  # `deliver_to` may contain the workspace
    for top in (reports, *list_drive_directories(workspace)):
        for directory, subdirectories, names in top.walk(on_error=on_error):
            if directory in visited:
                subdirectories.clear()
                continue
            visited.add(directory)
            subdirectories[:] = sorted(name for name in subdirectories if not name.startswith("."))
            for name in sorted(names):
                is_record = top == reports and RECORD_NAME.fullmatch(name)
                if name.lower().endswith(TABLE_SUFFIXES) and not (name.startswith((".", "~")) or is_record):
                    yield directory / name
