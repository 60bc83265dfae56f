"""Keeping the folder in `retention.deliver_to` the same as the workspace's lists."""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date
from itertools import chain, count
from pathlib import Path

from churnwatch.files import UNFINISHED, atomically, file_hash
from churnwatch.retention.ownership import GENERATED_NAME, OwnedFiles
from churnwatch.store.lists import HandedOut, current_list, newest_list_date
from churnwatch.workspace import Workspace

ADVISERS = "advisers"
UPDATED = "updated"
FOR_OTHERS_TO_WRITE = stat.S_IWGRP | stat.S_IWOTH


def list_files(workspace: Workspace, as_of: date) -> dict[str, Path]:
    """Those in the workspace, by the name that they are delivered under."""
    folder = workspace.reports(as_of)
    paths = filter(
        Path.exists, (folder / name for name in ("call_list.xlsx", "call_list.csv", "taken_off.csv"))
    )
    whole = {delivered_name(path.name, as_of): path for path in paths}
    parts = [path for path in _lists_in(folder / ADVISERS, as_of) if GENERATED_NAME.fullmatch(path.name)]
    return whole | {path.name: path for path in parts}


def delivered_name(name: str, as_of: date) -> str:
    """
    >>> [delivered_name(name, date(2026, 3, 31)) for name in ("call_list.xlsx", "taken_off.csv")]
    ['call_list_2026-03-31.xlsx', 'call_list_2026-03-31_taken_off.csv']
    """
    ending = name.removeprefix("call_list") if name.startswith("call_list") else f"_{name}"
    return f"call_list_{as_of}{ending}"


def list_drive_directories(workspace: Workspace) -> list[Path]:
    """Return the directory of `retention.deliver_to`, and those that it named before."""
    values = [export.deliver_to for export in workspace.ledger.all(HandedOut)]
    values.append(workspace.settings.retention.deliver_to)
    return list(dict.fromkeys(_resolve_drive(workspace, value) for value in values if value))


def list_unreachable_drives(workspace: Workspace) -> list[Path]:
    """Return the directory of `retention.deliver_to` if it has had a list and is now absent.

    It is not made again: under a drive that isn't mounted, that would hide the lists that people work from.
    """
    deliver_to = workspace.settings.retention.deliver_to
    if not deliver_to or (directory := _resolve_drive(workspace, deliver_to)).is_dir():
        return []
    exports = workspace.ledger.all(HandedOut, deliver_to=deliver_to)
    return [directory] if any(not export.trouble for export in exports) else []


def list_delivered_files(workspace: Workspace, as_of: date) -> list[Path]:
    """Return the files in that date's directories on the drive that are named like its list."""
    directories = [drive / as_of.isoformat() for drive in list_drive_directories(workspace)]
    return [path for directory in directories for path in _lists_in(directory, as_of)]


def deliver(workspace: Workspace, as_of: date, *, only_replacing: bool = False) -> None:
    """Make the drive match the workspace's list. One file that is open in Excel holds up no other."""
    files, deliver_to = list_files(workspace, as_of), workspace.settings.retention.deliver_to
    owned = OwnedFiles(workspace.ledger, as_of)
    troubles: list[str] = []
    sources: dict[Path, Path] = {}
    if deliver_to:
        directory = _resolve_drive(workspace, deliver_to) / as_of.isoformat()
        if not directory.parent.parent.is_dir() or list_unreachable_drives(workspace):
            troubles.append("it can't be reached")
        for name, source in () if troubles else files.items():
            with _noting(troubles):
                target = _choose_target(directory / name, owned)
                if target.exists() or not only_replacing:
                    sources[target] = source
    # A workbook that was filled in inside the workspace is not the list as Churnwatch wrote it.
    copies = {target: source for target, source in sources.items() if source in owned}
    owned.record(copies)
    for target, source in copies.items():
        with _noting(troubles):
            _copy(source, target)
    for path in {*list_delivered_files(workspace, as_of)} - sources.keys():
        with _noting(troubles):
            if path in owned:
                path.unlink()
    for drive in list_drive_directories(workspace):
        with _noting(troubles):
            for temporary_path in drive.glob(f"{as_of}/{UNFINISHED}*-call_list_{as_of}*"):
                temporary_path.unlink()
    export = HandedOut(
        as_of=as_of,
        advisers=sum(path.parent.name == ADVISERS for path in files.values()),
        deliver_to=deliver_to,
        trouble=troubles[0] if troubles else None,
        updated_copies=sum(target.name not in files for target in sources),
    )
    workspace.ledger.add(export)


def deliver_again(workspace: Workspace) -> None:
    """Lists whose delivery failed, and the current one if the folder has been set or changed since."""
    last, current = _last_handouts(workspace), newest_list_date(workspace.ledger)
    due = {day for day, each in last.items() if each.trouble}
    if current_list(workspace.ledger) and (
        current not in last or last[current].deliver_to != workspace.settings.retention.deliver_to
    ):
        due.add(current)
    for day in sorted(due):
        deliver(workspace, day, only_replacing=day != current)


def undelivered_notes(workspace: Workspace) -> list[str]:
    return [
        f"The list of {day} in {each.deliver_to} is not up to date: {each.trouble}. Each run tries again."
        for day, each in sorted(_last_handouts(workspace).items())
        if each.trouble
    ]


def _last_handouts(workspace: Workspace) -> dict[date, HandedOut]:
    return {each.as_of: each for each in workspace.ledger.all(HandedOut)}


def _resolve_drive(workspace: Workspace, deliver_to: str) -> Path:
    return Path(os.path.normpath(workspace.root / Path(deliver_to).expanduser()))


def _choose_target(path: Path, owned: OwnedFiles) -> Path:
    """Return `path`, or where a person has saved over it, the first numbered name that nobody has."""
    numbered = (path.with_stem(f"{path.stem} ({UPDATED} {number})") for number in count(2))
    candidates = chain([path, path.with_stem(f"{path.stem} ({UPDATED})")], numbered)
    return next(candidate for candidate in candidates if not candidate.exists() or candidate in owned)


def _copy(source: Path, target: Path) -> None:
    """Whoever may enter the delivery folder may read the lists, and whoever may write there may fill them in.

    Missing parents are not made: they would be a drive that isn't mounted.
    """
    if target.exists() and file_hash(target) == file_hash(source):
        return
    dated, top = target.parent, target.parent.parent
    for folder in (top, dated):
        if not folder.is_dir():
            folder.mkdir()
            _permit(folder, 0o755 | (top.stat().st_mode & (FOR_OTHERS_TO_WRITE | stat.S_ISGID)))
    with atomically(target) as draft:
        shutil.copyfile(source, draft)
        _permit(draft, 0o644 | (top.stat().st_mode & FOR_OTHERS_TO_WRITE))


def _permit(path: Path, mode: int) -> None:
    with suppress(PermissionError):  # a Windows share has rights of its own
        path.chmod(mode)


def _lists_in(folder: Path, as_of: date) -> list[Path]:
    return sorted(path for path in folder.glob(f"call_list_{as_of}*") if path.suffix in (".csv", ".xlsx"))


@contextmanager
def _noting(troubles: list[str]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        troubles.append(error.strerror or "it can't be written")
