"""The inbox of a bank that gives raw tables. Each month that they reach is an extract with no file."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path

from pydantic import BaseModel, TypeAdapter, ValidationError

from churnwatch.dates import add_months, date_in_name
from churnwatch.files import fingerprint, remove, write_text
from churnwatch.settings.tables import TableSettings
from churnwatch.sources.inbox import Inbox, InboxFile
from churnwatch.sources.placing import kind_of
from churnwatch.sources.tables.deliveries import (
    Delivery,
    known_on,
    month_ends,
    of_table,
    split_replaced,
    table_of,
)


class Identity(BaseModel):
    """What a month-end was first known as."""

    sha256: str
    made_from: str  # a fingerprint of the deliveries that it follows from now
    reached: dict[str, date]  # by each table's deliveries
    deliveries: list[str] = []  # a fingerprint of each


IDENTITIES = TypeAdapter(dict[date, Identity])


def with_month_ends(
    inbox: Inbox, tables: TableSettings, record: Path, extract_cache: Path, *, remember: bool
) -> Inbox:
    """A month-end's hash is that of the deliveries it follows from, so correcting one corrects it.

    Removing one doesn't, so the rows that `extract_cache` holds under that hash are evicted here.
    """
    inbox = _with_deliveries(inbox, tables)
    deliveries, earlier = inbox.deliveries, _recall(record)
    dates = month_ends(deliveries, tables)
    identities = {
        as_of: _identity(as_of, known_on(as_of, deliveries, tables), earlier.get(as_of), as_of == dates[-1])
        for as_of in dates
    }
    if remember and earlier | identities != earlier:
        for as_of in earlier.keys() & identities.keys():
            if earlier[as_of].made_from != identities[as_of].made_from:
                for directory in extract_cache.glob(f"{earlier[as_of].sha256[:16]}-*"):
                    remove(directory)
        write_text(record, IDENTITIES.dump_json(earlier | identities).decode())

    is_simulated = any("simulated" in file.name.lower() for file in of_table(deliveries, tables.events[0]))
    mark, files = "simulated " if is_simulated else "", list(inbox.files)
    for as_of, identity in identities.items():
        leavers = fingerprint(as_of, known_leavers(as_of, deliveries, tables))
        files += [
            InboxFile(name=f"{mark}month-end {as_of}", kind="extract", as_of=as_of, sha256=identity.sha256),
            InboxFile(name=f"{mark}leavers until {as_of}", kind="closures", as_of=as_of, sha256=leavers),
        ]
    return inbox.model_copy(update={"files": sorted(files, key=lambda file: file.as_of)})


def known_leavers(as_of: date, deliveries: Sequence[Delivery], tables: TableSettings) -> Sequence[Delivery]:
    """On the newest month-end, who has left is told by all there is."""
    return (
        deliveries if [as_of] == month_ends(deliveries, tables)[-1:] else known_on(as_of, deliveries, tables)
    )


def _with_deliveries(inbox: Inbox, tables: TableSettings) -> Inbox:
    """While one of a date's files is still being written, the others wait for it."""
    arriving = [
        date_in_name(name) for name in (*inbox.arriving, *inbox.inaccessible) if table_of(name, tables)
    ]
    waiting_from = min(filter(None, arriving), default=date.max)
    deliveries, others, unplaced = [], [], dict(inbox.unplaced)
    names = ", ".join(dict.fromkeys(table.name for table in tables.all))
    unclassified_cause = f"This workspace works from the tables {names}."
    for file in inbox.files:
        if file.kind != "do_not_contact" and (table := table_of(file.name, tables)):
            deliveries.append(Delivery(name=file.name, table=table, as_of=file.as_of, sha256=file.sha256))
        elif file.kind in ("extract", "closures"):
            unplaced[file.name] = unclassified_cause
        else:
            others.append(file)
    # With no extract's columns to go by, any other table with no date could be a list of opt-outs.
    unclassified = [
        name for name in inbox.undated if kind_of(name) == "extract" and not table_of(name, tables)
    ]
    unplaced |= dict.fromkeys(unclassified, unclassified_cause)
    whole, replaced = split_replaced([delivery for delivery in deliveries if delivery.as_of < waiting_from])
    update = {"files": others, "unplaced": unplaced, "deliveries": whole, "replaced": replaced}
    return inbox.model_copy(update=update)


def _identity(as_of: date, known: Sequence[Delivery], earlier: Identity | None, is_newest: bool) -> Identity:
    """Keep the earlier hash unless a delivery was added or changed. Removing one is no correction."""
    made_from = fingerprint(as_of, known)
    if earlier and earlier.made_from == made_from and earlier.deliveries:
        return earlier
    signatures = [fingerprint(delivery) for delivery in known]
    reached = {delivery.table: delivery.as_of for delivery in known}
    if earlier is None:
        return Identity(sha256=made_from, made_from=made_from, reached=reached, deliveries=signatures)
    if earlier.made_from == made_from:
        return earlier.model_copy(update={"deliveries": signatures})

    def is_substitute(delivery: Delivery) -> bool:
        """A later delivery takes a removed one's role, whatever late postings it has."""
        is_later = as_of < delivery.as_of > earlier.reached.get(delivery.table, date.max)
        return is_later and (not is_newest or delivery.as_of >= add_months(as_of, 1))

    original = set(earlier.deliveries)
    added = [
        delivery for delivery, signature in zip(known, signatures, strict=True) if signature not in original
    ]
    is_unchanged = all if original else any  # release 0.2.0 didn't record the deliveries
    if is_unchanged(map(is_substitute, added)):
        return earlier.model_copy(update={"made_from": made_from})
    return _identity(as_of, known, None, is_newest)


def _recall(record: Path) -> dict[date, Identity]:
    with suppress(OSError, ValidationError):
        return IDENTITIES.validate_json(record.read_bytes())
    return {}
