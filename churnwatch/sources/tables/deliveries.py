"""Which files a month-end follows from. It is light, since most scheduled runs find nothing new."""

import re
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field

from churnwatch.dates import DATE_IN_NAME, add_months, month_end
from churnwatch.settings.tables import RawTable, TableSettings
from churnwatch.wording import words

PART_NUMBER = re.compile(r"(?i)(?<![a-z])part[-_ ]?(\d+)")


class Delivery(BaseModel):
    """A file, or a folder of parts, with rows of one table up to `as_of`."""

    model_config = ConfigDict(frozen=True)

    name: str = Field(exclude=True)  # renaming it changes nothing that follows from it
    table: str
    as_of: date
    sha256: str


def table_name(file_name: str) -> str:
    """What stands before the date, or else after it.

    >>> table_name("Card Payments 2026-03 (2).csv.gz")
    'card_payments'
    """
    before, _, after = DATE_IN_NAME.sub("/", file_name, count=1).partition(".")[0].partition("/")
    return "_".join(words(before) or words(after))


def table_of(file_name: str, tables: TableSettings) -> str | None:
    """The table with the longest name that the file's starts with."""
    written = f"{table_name(file_name)}_"
    fitting = [table.name for table in tables.all if written.startswith(f"{table_name(table.name)}_")]
    return max(fitting, key=len, default=None)


def split_replaced(deliveries: Sequence[Delivery]) -> tuple[list[Delivery], list[Delivery]]:
    """Split deliveries, in order of arrival, into those that count and those that a later file replaces.

    Of a table's files with one date the last counts, unless their names number them as parts.
    """

    def get_slot(delivery: Delivery) -> tuple[str, date, int | None]:
        part = PART_NUMBER.search(DATE_IN_NAME.sub("/", Path(delivery.name).name, count=1))
        return delivery.table, delivery.as_of, int(part[1]) if part else None

    latest = {get_slot(delivery): delivery for delivery in deliveries}
    names = {delivery.name for delivery in latest.values()}
    return [d for d in deliveries if d.name in names], [d for d in deliveries if d.name not in names]


def of_table(deliveries: Sequence[Delivery], table: RawTable | None) -> list[Delivery]:
    return [delivery for delivery in deliveries if table and delivery.table == table.name]


def months_until(day: date, tables: TableSettings) -> list[date]:
    """The last days of the months that are over by `day`."""
    assert tables.since
    months = [month_end(tables.since.year, tables.since.month)]
    while months[-1] <= day:
        months.append(add_months(months[-1], 1))
    return months[:-1]


def month_ends(deliveries: Sequence[Delivery], tables: TableSettings) -> list[date]:
    """Those that the main table has reached. Its first month only shows what is usual."""
    dates = [delivery.as_of for delivery in of_table(deliveries, tables.events[0])]
    return months_until(max(dates), tables)[1:] if dates else []


def known_on(as_of: date, deliveries: Sequence[Delivery], tables: TableSettings) -> list[Delivery]:
    """Each table's deliveries up to the first that reaches `as_of`, so a late posting changes no month-end.

    The customer table need not come every month, so it is not waited for.
    """
    until = {
        table.name: min((d.as_of for d in of_table(deliveries, table) if d.as_of >= as_of), default=as_of)
        for table in tables.all
    }
    for first in of_table(deliveries, tables.customers)[:1]:
        if not (tables.accounts and tables.accounts.name == first.table):
            until[first.table] = max(first.as_of, until[tables.events[0].name])
    return [delivery for delivery in deliveries if delivery.as_of <= until[delivery.table]]
