"""Which call lists were issued, and which of them still stand."""

from datetime import date

from churnwatch.dates import end_of_this_month
from churnwatch.store.ledger import Entry, Ledger


class Listed(Entry):
    """A call list was issued. Each list for one date is an edition of it."""

    kind = "listed"
    as_of: date
    extract: str
    edition: int = 1
    content: str | None = None  # a fingerprint of what it took from the extract


class Withdrawn(Entry):
    """A list no longer stands. Its scores are kept in the store, and its customers keep their arms."""

    kind = "withdrawn"
    as_of: date
    edition: int
    extract: str
    version: str
    issued_at: date
    true_date: date  # differs from `as_of` where its extract had been misdated
    who: str
    why: str


class Amended(Entry):
    """Who has come off a list since it was issued, in all."""

    kind = "amended"
    as_of: date
    edition: int
    opted_out: int = 0
    left: int = 0
    ranks: list[int] = []  # theirs on the list
    suspended: str | None = None  # why nobody may be called for now


class ContentRestated(Entry):
    """The `content` of a list's extract, once erased customers are left out of it."""

    kind = "content_restated"
    extract: str
    content: str


class ListChecked(Entry):
    """The current list was held against the inbox, whose fingerprint this has."""

    kind = "list_checked"
    inbox: str
    opt_outs: list[str]  # the hashes of the do-not-contact files that have been matched to the customers


class HandedOut(Entry):
    """A list's files were written or taken back, and the delivery folder was made to match."""

    kind = "handed_out"
    as_of: date
    advisers: int  # who have a list of their own
    hashes: list[str] = []  # of the files, in entries of release 0.2.0
    deliver_to: str | None
    trouble: str | None
    updated_copies: int = 0  # files that lie beside one that a person has changed


class ListFilesWritten(Entry):
    """Files of a list are about to be written."""

    kind = "list_files_written"
    as_of: date
    hashes: dict[str, str]  # by the fingerprint of the file's name, which may be an adviser's


class ListFileRead(Entry):
    """The entries of a list file that a person saved are in the store, unless there was an `error`."""

    kind = "list_file_read"
    source: str  # the file's hash
    error: str | None


class OptOutsApplied(Entry):
    """The current list leaves out those who opted out in the files whose fingerprint this has."""

    kind = "opt_outs_applied"
    sources: str


def standing_lists(ledger: Ledger) -> dict[date, Listed]:
    withdrawn = {(each.as_of, each.edition) for each in ledger.all(Withdrawn)}
    lists = sorted(ledger.all(Listed), key=lambda listed: listed.as_of)
    return {listed.as_of: listed for listed in lists if (listed.as_of, listed.edition) not in withdrawn}


def newest_list_date(ledger: Ledger) -> date:
    """Also while that list is being replaced. Release 0.1.0 could issue one for a date in the future."""
    replaced = [each.as_of for each in ledger.all(Withdrawn) if each.true_date == each.as_of]
    misdated = {each.as_of for each in ledger.all(Withdrawn) if each.true_date != each.as_of}
    days = {*standing_lists(ledger), *(set(replaced) - misdated)}
    return max((day for day in days if day <= end_of_this_month()), default=date.min)


def current_list(ledger: Ledger) -> Listed | None:
    """The one that the team is working from."""
    return standing_lists(ledger).get(newest_list_date(ledger))


def amendments(ledger: Ledger, listed: Listed) -> list[Amended]:
    return [each for each in ledger.all(Amended, as_of=listed.as_of) if each.edition == listed.edition]


def is_suspended(ledger: Ledger, listed: Listed) -> bool:
    return any(last.suspended for last in amendments(ledger, listed)[-1:])


def next_edition(ledger: Ledger, as_of: date) -> int:
    return len(ledger.all(Listed, as_of=as_of)) + 1
