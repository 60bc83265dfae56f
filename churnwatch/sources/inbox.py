"""The files that the bank drops in: what each is, its date and its hash."""

import json
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from churnwatch.dates import date_in_name, end_of_this_month
from churnwatch.errors import Refused
from churnwatch.files import TABLE_SUFFIXES, file_hash, fingerprint, parts_of, write_text
from churnwatch.settings.input import InputSettings
from churnwatch.sources.placing import FileKind, disagreement, kind_of, title_of
from churnwatch.sources.returned import ENTRY_MARKERS, LIST_MARKERS, returned_sheets
from churnwatch.sources.tables.deliveries import Delivery

QUIET_SECONDS = 1.5
# Of a copy that is under way, and of the marks and checksums that come with one.
LEFTOVER_SUFFIXES = {".part", ".partial", ".filepart", ".crdownload", ".tmp", ".bak", ".lock", ".done", ".ok"}
LEFTOVER_SUFFIXES |= {".md5", ".sha256", ".log", ".db", ".ini", ""}
RETURNED = "It is a call list that has come back."


class InboxFile(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    kind: FileKind
    as_of: date
    sha256: str

    @property
    def id(self) -> str:
        """The same bytes under another date are another extract."""
        return f"{self.as_of}-{self.sha256[:12]}"


class Inbox(BaseModel):
    """`files` are in order of date, and of arrival within a date. The others are not read."""

    files: list[InboxFile] = []
    undated: list[str] = []
    arriving: list[str] = []
    future: list[str] = []
    foreign: list[str] = []  # not a table
    unplaced: dict[str, str] = {}  # with the cause
    inaccessible: dict[str, str] = {}  # with the system's error
    deliveries: list[Delivery] = []  # of raw tables, from which the extracts and the closures then follow
    replaced: list[Delivery] = []  # by a later file of the same table and date

    def of(self, kind: FileKind) -> list[InboxFile]:
        return [file for file in self.files if file.kind == kind]

    def newest_by_date(self) -> dict[date, InboxFile]:
        """A later extract for a date is its correction."""
        return {file.as_of: file for file in self.of("extract")}

    @property
    def skipped(self) -> dict[str, str]:
        """Each file that is not read, with a sentence on why and what to do."""
        said = {
            **dict.fromkeys(
                self.undated, "has no date in its name, so it is not read. Add one, as 2026-03-31."
            ),
            **dict.fromkeys(self.future, "is dated after this month, so it is refused. Correct its name."),
            **dict.fromkeys(self.foreign, "is not a CSV, Excel or Parquet file, so it is not read."),
            **dict.fromkeys(self.arriving, "is still being written. A later run picks it up."),
        }
        said |= {
            name: f"can't be read: {cause}. Check its rights." for name, cause in self.inaccessible.items()
        }
        names = "that of its table" if self.deliveries else "extract, closures"
        for name, cause in self.unplaced.items():
            said[name] = (
                f"is not read. {cause} Start its name with {names}, do_not_contact or contacts, "
                "or take it out of the inbox."
            )
        return {name: f"{name} {sentence}" for name, sentence in said.items()}

    def require_whole(self, kind: FileKind) -> None:
        """Passing over a list of closures or of people not to call would give a wrong list."""
        for name, sentence in self.skipped.items():
            if kind_of(name) == kind:
                raise Refused(sentence)


def table_files(folder: Path) -> list[Path]:
    """A list of people not to call is tried whatever its suffix."""
    return [
        path
        for path in _deliveries(folder)
        if path.is_file()
        and (path.suffix.lower() in TABLE_SUFFIXES or kind_of(path.name) == "do_not_contact")
    ]


def _deliveries(folder: Path) -> list[Path]:
    """Leaves out what editors, file managers and copies leave behind."""
    paths = [
        path for path in sorted(folder.glob("*")) if not path.name.lower().startswith((".", "~", "readme"))
    ]
    return [path for path in paths if path.suffix.lower() not in LEFTOVER_SUFFIXES or _is_opt_outs(path)]


def _is_opt_outs(path: Path) -> bool:
    """Its folder, or one with no suffix. Passing it over in silence would give a wrong list."""
    return not path.suffix and kind_of(path.name) == "do_not_contact"


def part_folders(folder: Path) -> list[Path]:
    """Those that hold a table in parts."""
    folders = [path for path in folder.glob("*") if path.is_dir() and not path.name.startswith((".", "_"))]
    return sorted(filter(parts_of, folders))


def scan_inbox(
    folder: Path,
    memo: Path,
    inputs: Sequence[str] = (),
    settings: InputSettings | None = None,
    *,
    remember: bool = True,
    folders: bool = False,
) -> Inbox:
    """What was found of each file is kept in `memo`, so that years of extracts cost nothing."""
    settings, known = settings or InputSettings(), read_json_mapping(memo)
    stamps = {path: stamp(path) for path in table_files(folder) + (part_folders(folder) if folders else [])}
    keys = {path: fingerprint(stamps[path], inputs, settings, LIST_MARKERS, ENTRY_MARKERS) for path in stamps}
    new = [path for path in stamps if keys[path] not in known]
    arriving = _being_written(new) if new else set()
    inaccessible = {}
    for path in set(new) - arriving:
        try:
            sha256 = file_hash(path)
        except OSError as error:
            inaccessible[path.name] = str(error.strerror)
            continue
        is_returned = kind_of(path.name) != "do_not_contact" and returned_sheets(path, settings)
        known[keys[path]] = [sha256, RETURNED if is_returned else disagreement(path, inputs, settings)]
        if stamp(path) != stamps[path]:
            arriving.add(path)
    found = {path: known[keys[path]] for path in stamps if path not in arriving and keys[path] in known}
    if remember and (new or len(known) != len(found)):
        write_text(memo, json.dumps({keys[path]: facts for path, facts in found.items()}))

    foreign = [
        path.name
        for path in _deliveries(folder)
        if path not in stamps and (path.is_file() or _is_opt_outs(path))
    ]
    inbox = Inbox(
        arriving=sorted(path.name for path in arriving),
        foreign=foreign,
        inaccessible=dict(sorted(inaccessible.items())),
    )
    # A file that is named like the good extracts is one of them, and validation says what is wrong with it.
    usual = {title_of(path.name) for path, (_, cause) in found.items() if not cause}
    # A copy can keep its original's time, so a file that the last scan didn't see is the later one.
    for path in sorted(found, key=lambda path: (path in new, path.stat().st_mtime_ns)):
        (sha256, cause), kind, as_of = found[path], kind_of(path.name), date_in_name(path.name)
        if cause == RETURNED:  # its rows have the date
            inbox.files.append(InboxFile(name=path.name, kind="contacts", as_of=date.min, sha256=sha256))
        elif cause and not (kind == "extract" and title_of(path.name) in usual):
            inbox.unplaced[path.name] = cause
        elif kind != "do_not_contact" and (as_of is None or as_of > end_of_this_month()):
            (inbox.future if as_of else inbox.undated).append(path.name)
        else:  # an opt-out holds whatever its date
            inbox.files.append(InboxFile(name=path.name, kind=kind, as_of=as_of or date.min, sha256=sha256))
    inbox.files.sort(key=lambda file: file.as_of)
    return inbox


def in_order_of_arrival(inbox: Inbox, record: Path, *, remember: bool = True) -> Inbox:
    """Which of a date's files came last is recorded, since a copy or a restore changes their times."""
    by_date = defaultdict(list)
    for file in inbox.files:
        by_date[file.kind, file.as_of].append(file.id)
    earlier: list[str] = read_json_mapping(record).get("order", [])
    rivals = [each for ids in by_date.values() if len(ids) > 1 for each in ids]
    order = list(dict.fromkeys([each for each in earlier if each in rivals] + rivals))
    if remember and order != earlier:
        write_text(record, json.dumps({"order": order}))
    place = {each: number for number, each in enumerate(order)}
    files = sorted(inbox.files, key=lambda file: (file.as_of, place.get(file.id, 0)))
    return inbox.model_copy(update={"files": files})


def read_json_mapping(path: Path) -> dict[str, Any]:
    """Read a JSON object that can be made again, so one that is missing or damaged reads as empty."""
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads(path.read_bytes()))
    return {}


def stamp(path: Path) -> str:
    """Changes whenever the file does: a copy can forge the time of writing, but not the time of change."""
    if path.is_dir():
        return fingerprint(path.name, list(map(stamp, parts_of(path))))
    status = path.stat()
    return f"{path.name}/{status.st_ino}/{status.st_size}/{status.st_mtime_ns}/{status.st_ctime_ns}"


def _being_written(paths: list[Path]) -> set[Path]:
    """Wait until the newest change is a moment old, then find the files that a process still writes to."""
    import psutil

    age = time.time() - max(part.stat().st_ctime for path in paths for part in parts_of(path))
    time.sleep(min(max(QUIET_SECONDS - age, 0), QUIET_SECONDS))
    held: set[str] = set()
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            held.update(file.path for file in process.open_files() if getattr(file, "mode", "r") != "r")
    return {path for path in paths if any(str(part.resolve()) in held for part in parts_of(path))}


def is_simulated(path: Path) -> bool:
    """The simulated bank marks both its files' names and its customers."""
    if "simulated" in path.name.lower() or not path.is_file():  # a month-end of raw tables has only a name
        return "simulated" in path.name.lower()
    with path.open("rb") as file:
        return b"Simulated customer" in file.read(4096)
