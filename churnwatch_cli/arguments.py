"""Turning what was typed into values."""

from datetime import date

from churnwatch.dates import as_date
from churnwatch.errors import Refused


def parse_date(typed: str | None) -> date | None:
    return None if typed is None else as_date(typed)


def require_reason(reason: str) -> str:
    if not reason.strip():
        raise Refused("--reason is empty. Say why, for whoever reads the ledger later.")
    return reason.strip()
