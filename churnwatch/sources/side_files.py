"""Reading the files that name customers: closures, people not to contact, and contacts made."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import pandas as pd

from churnwatch.errors import Refused
from churnwatch.keys import KEY
from churnwatch.reading import Kind, Table, read_table
from churnwatch.settings.params import Settings
from churnwatch.sources.closed_accounts import ends_relationship
from churnwatch.vocabulary import is_identifier, mentions, named
from churnwatch.wording import count

LIST_KEY = "customer_id"  # people build these files from the call list too


def read_keyed(path: Path, settings: Settings, kinds: dict[str, Kind], *, others: bool = False) -> Table:
    """The file with its key column as KEY: the extracts' key, the call list's, or its only identifier."""
    if not settings.columns.key:
        raise Refused(
            f"{path.name} names customers, but the extracts have no key. Set columns.key, or remove it."
        )

    for key in chain([settings.columns.key, LIST_KEY], _only_identifier(path, settings)):
        table = read_table(path, settings.input, {**kinds, key: "key"}, others=others)
        if key in table.frame:
            table.frame[KEY] = table.frame.pop(key)
            return table
    raise Refused(f"{path.name} has no column {settings.columns.key}. Give the customers' keys that header.")


def read_closures(path: Path, settings: Settings) -> pd.DataFrame:
    """The key, `closed_on` and `reason`. A closure that can't be placed would be counted as "stayed"."""
    found = read_keyed(path, settings, {}, others=True)
    kinds = {column: found.kinds[column] for column in found.frame if column != KEY}
    when = settings.labels.closure_date or _date_column(kinds, path)
    other_kinds = {column: kind for column, kind in kinds.items() if column != when}
    why = settings.labels.closure_reason or _reason_column(other_kinds, path)
    wanted: dict[str, Kind] = {when: "date", why: "category"} if why else {when: "date"}
    table = read_keyed(path, settings, wanted)
    frame = table.frame
    if when not in frame:
        raise Refused(f"{path.name} has no column {when}. Correct the file or labels.closure_date.")
    # A file may give no reasons at all. If it does, passing over them would count deaths as churn.
    if why and why not in frame and _list_reason_candidates(other_kinds):
        raise Refused(f"{path.name} has no column {why}. Correct the file or labels.closure_reason.")
    # An account that closes on 9999-12-31 is still open.
    if bad := int((frame[when].isna() | frame[KEY].isna()).sum()) - table.placeholders.get(when, 0):
        raise Refused(
            f"{path.name}: {count(bad, 'row')} without a key or a readable {when}. Complete or remove them."
        )
    reasons = (frame[why] if why in frame else pd.Series(index=frame.index)).astype("str")
    gone = frame[when].notna() & ends_relationship(found.frame, reasons, settings.labels, path.name)
    closures = pd.DataFrame({KEY: frame[KEY], "closed_on": frame[when], "reason": reasons})
    return closures[gone].reset_index(drop=True)


def _only_identifier(path: Path, settings: Settings) -> Iterator[str]:
    headers = [header for header in read_table(path, settings.input).frame if is_identifier(header)]
    yield from headers if len(headers) == 1 else ()


def _date_column(kinds: dict[str, Kind], path: Path) -> str:
    dates = [c for c, kind in kinds.items() if kind == "date"] or [
        c for c in kinds if mentions(c, "date") or named(c, "on at")
    ]
    closing = [c for c in dates if mentions(c, "closing", "churn") or named(c, "end")] or dates or list(kinds)
    if len(closing) != 1:
        raise Refused(
            f"{path.name}: can't tell which column is the closing date. Name it in labels.closure_date."
        )
    return closing[0]


def _list_reason_candidates(kinds: dict[str, Kind]) -> list[str]:
    return [c for c in kinds if mentions(c, "reason")] or [
        c for c in kinds if kinds[c] == "category" and not mentions(c, "product")
    ]


def _reason_column(kinds: dict[str, Kind], path: Path) -> str | None:
    reasons = _list_reason_candidates(kinds)
    if len(reasons) > 1:
        raise Refused(
            f"{path.name}: can't tell which column is the reason. Name it in labels.closure_reason."
        )
    return reasons[0] if reasons else None
