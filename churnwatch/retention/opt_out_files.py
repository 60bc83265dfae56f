"""Reading do-not-contact files, and finding files that could be one under another name."""

from contextlib import suppress
from datetime import date
from pathlib import Path

import pandas as pd

from churnwatch.errors import Refused
from churnwatch.keys import KEY
from churnwatch.reading import Kind, fold, read_headers, read_table, sheet_readings
from churnwatch.reading.raw import Incomplete
from churnwatch.retention.contact_files import read_contacts
from churnwatch.retention.suppression import check_suppression, is_named, loosened
from churnwatch.settings.input import InputSettings
from churnwatch.settings.params import Settings
from churnwatch.sources.inbox import Inbox, InboxFile
from churnwatch.sources.side_files import read_keyed
from churnwatch.store.lists import ListChecked
from churnwatch.store.records import OptOutsKept
from churnwatch.workspace import Workspace

BLANK_BYTES = 8  # a byte-order mark and a line's end


def unkept_opt_outs(workspace: Workspace, inbox: Inbox) -> dict[InboxFile, pd.Series]:
    """The keys of each new file. One that can't be read is left to `require_matching`."""
    kept, found = {entry.source for entry in workspace.ledger.all(OptOutsKept)}, {}
    for file in (file for file in inbox.of("do_not_contact") if file.sha256 not in kept):
        with suppress(Refused):
            found[file] = read_opt_out_keys(workspace.inbox / file.name, workspace.settings)
    for file in (file for file in inbox.of("contacts") if file.sha256 not in kept):
        with suppress(Refused):
            keys = read_contacts(workspace.inbox / file.name, file.as_of, workspace.settings).opt_outs
            found |= {file: keys} if len(keys) else {}
    return found


def read_opt_out_keys(path: Path, settings: Settings) -> pd.Series:
    """Read the keys on every sheet of a do-not-contact file."""
    sheets, _ = _read_sheets(path, settings)
    return _joined(sheets)


def require_matching(workspace: Workspace, inbox: Inbox, customers: pd.Series) -> None:
    """Refuse to list anyone while a file may name people whom the list would not leave out.

    A file is matched once: years later, all whom it names may be former customers.
    """
    inbox.require_whole("do_not_contact")
    checked, settings = workspace.ledger.last(ListChecked), workspace.settings
    for file in inbox.of("do_not_contact"):
        if not (checked and file.sha256 in checked.opt_outs):
            _match(workspace.inbox / file.name, customers, settings)
    for file in (file for file in inbox.of("contacts") if file.as_of == date.min):
        read_contacts(workspace.inbox / file.name, file.as_of, settings)  # a returned list may hold opt-outs
    for name in inbox.unplaced:
        if _could_name_customers(workspace.inbox / name, customers, settings.input):
            raise Refused(f"{inbox.skipped[name]} It could be a list of people not to call.")


def _match(path: Path, customers: pd.Series, settings: Settings) -> None:
    sheets, keyless = _read_sheets(path, settings)
    for reading in keyless:
        if _holds_keys(path, reading, customers):
            raise Refused(
                f"{path.name}: the sheet {reading.sheet} names customers, but has no column "
                f"{settings.columns.key}. Give the keys that header."
            )
    # A cover sheet's lines read as keys too.
    matching = [keys for keys in sheets if is_named(loosened(customers), keys).any()]
    check_suppression(_joined(matching or sheets), customers, path.name)


def _read_sheets(path: Path, settings: Settings) -> tuple[list[pd.Series], list[InputSettings]]:
    """The keys of every sheet that has a key column, and how the other sheets are read."""
    if path.stat().st_size <= BLANK_BYTES and not path.read_bytes().strip(b"\xef\xbb\xbf\xff\xfe\0 \r\n"):
        return [], []
    sheets, keyless, refusals = [], [], []
    for reading in sheet_readings(path, settings.input):
        try:
            sheets.append(read_keyed(path, settings.model_copy(update={"input": reading}), {}).frame[KEY])
        except Refused as refusal:
            keyless.append(reading)
            refusals.append(refusal)
    if not sheets:
        raise refusals[0]
    return sheets, keyless


def _could_name_customers(path: Path, customers: pd.Series, settings: InputSettings) -> bool:
    try:
        readings = sheet_readings(path, settings)
        return any(_holds_keys(path, reading, customers) for reading in readings)
    except Incomplete:
        return "calllist" not in fold(path.name)  # a half-saved list is read once it is complete
    except Refused:
        return True


def _holds_keys(path: Path, reading: InputSettings, customers: pd.Series) -> bool:
    """In any cell, the header's too: a bare list has none."""
    try:
        headers = read_headers(path, reading)
    except Refused:
        if reading.sheet:  # an empty one
            return False
        raise
    as_text: dict[str, Kind] = dict.fromkeys(headers, "text")
    frame = read_table(path, reading, as_text).frame
    cells = _joined([pd.Series(headers), *(frame[column] for column in frame)])
    return bool(is_named(loosened(customers), cells).any())


def _joined(parts: list[pd.Series]) -> pd.Series:
    return pd.concat([pd.Series(dtype="str"), *(part.astype("str") for part in parts)], ignore_index=True)
