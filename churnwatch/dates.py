"""Month arithmetic for month-end extracts, and the date in a file's name."""

import re
from calendar import monthrange
from contextlib import suppress
from datetime import date, datetime

from churnwatch.errors import Refused

DAYS_IN_MONTH = 365.25 / 12
DATE_IN_NAME = re.compile(r"(?<!\d)((?:19|20)\d\d)([-_.]?)(\d\d)(?:\2(\d\d))?(?!\d)")


def month_end(year: int, month: int) -> date:
    return date(year, month, monthrange(year, month)[1])


def end_of_this_month() -> date:
    return month_end(date.today().year, date.today().month)


def add_months(day: date, months: int) -> date:
    """A month's last day stays a last day, so that horizons meet the next extracts exactly.

    >>> add_months(date(2026, 2, 28), 6), add_months(date(2026, 3, 30), -1)
    (datetime.date(2026, 8, 31), datetime.date(2026, 2, 28))
    """
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    last = month_end(year, month + 1)
    return last if day == month_end(day.year, day.month) else last.replace(day=min(day.day, last.day))


def months_between(earlier: date, later: date) -> int:
    return round((later - earlier).days / DAYS_IN_MONTH)


def as_date(given: date | str) -> date:
    """
    >>> as_date("2026-02"), as_date(datetime(2026, 3, 15, 9))
    (datetime.date(2026, 2, 28), datetime.date(2026, 3, 15))
    """
    if isinstance(given, date):
        return given.date() if isinstance(given, datetime) else given
    if DATE_IN_NAME.fullmatch(given.strip()) and (day := date_in_name(given)):
        return day
    raise Refused(f"{given} is not a date. Write it as 2026-03-31, or 2026-03 for the month's end.")


def date_in_name(name: str) -> date | None:
    """The first date written year first. A month alone means its last day.

    >>> date_in_name("customers_2026-02.csv"), date_in_name("x20260315 (1).zip")
    (datetime.date(2026, 2, 28), datetime.date(2026, 3, 15))
    >>> date_in_name("customers_2026-02-30.csv"), date_in_name("customers.csv")
    (None, None)
    """
    for year, _, month, day in DATE_IN_NAME.findall(name):
        with suppress(ValueError):
            return date(int(year), int(month), int(day)) if day else month_end(int(year), int(month))
    return None


def last_month_end(today: date) -> date:
    return add_months(month_end(today.year, today.month), -1)
