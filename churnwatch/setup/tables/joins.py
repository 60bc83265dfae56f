"""Which table holds the customers, which the accounts, and whose events the others are."""

from collections.abc import Sequence
from dataclasses import dataclass

from churnwatch.errors import Refused
from churnwatch.reading import fold
from churnwatch.setup.tables.samples import Key, Sample
from churnwatch.vocabulary import mentions

EVENT_DAYS = 20  # distinct days; a file of month-end extracts has fewer, or only one a month


@dataclass
class Joins:
    """Each role is the key column that gives it."""

    events: list[Key]
    customers: Key | None = None
    accounts: Key | None = None
    owner: Key | None = None  # the customer, in the accounts table or in the links
    linked: Key | None = None  # the account, in the links
    by_account: Sequence[Key] = ()  # those of `events` that name accounts


def is_log(sample: Sample) -> bool:
    """Whether someone comes up again and again, on many days. A table may come a day at a time."""
    days = [sample.frame[column].dropna().drop_duplicates() for column in event_dates(sample)]
    is_dated = any(len(day) >= EVENT_DAYS and len(day) > 2 * day.dt.to_period("M").nunique() for day in days)
    is_dated = is_dated or (len(sample.parts) >= EVENT_DAYS and any(len(day) < EVENT_DAYS for day in days))
    holders = [key for key in sample.keys.values() if key.names] or list(sample.keys.values())
    return is_dated and any(not key.is_unique for key in holders) and not _looks_like_accounts(sample)


def find_joins(main: Sample, others: Sequence[Sample], holder: str | None, accounts: Sample | None) -> Joins:
    """From the main log outwards. `holder` and `accounts` are the user's word, if they gave it."""
    key = Key(main, main.find(holder, "--id")) if holder else _holder(main, others)
    joins, parent = Joins([key]), _parent(key, others)
    if parent and (owner := _owner_of(parent, others, joins)) and key.names != "customer":
        joins.accounts, joins.owner, joins.by_account = parent, owner, [key]
        joins.customers = _parent(owner, [s for s in others if s not in (parent.sample, owner.sample)])
    else:
        joins.customers, joins.linked = parent, None
        _find_accounts(joins, [accounts] if accounts else others, others, is_named=bool(accounts))
    if accounts and not (joins.accounts and joins.accounts.sample is accounts):
        raise Refused(f"--accounts: no column of {accounts.name} holds the keys in {main.name}.{key.column}.")
    placed = [role.sample for role in (joins.customers, joins.accounts, joins.owner) if role]
    for sample in others:
        if sample not in placed and event_dates(sample):
            _add_events(joins, sample)
    return joins


def _holder(main: Sample, others: Sequence[Sample]) -> Key:
    """A column that another table explains and whose name says so, before one that has only either."""

    def rank(key: Key) -> tuple[int, bool]:
        return bool(key.names) + bool(_parent(key, others)), key.names == "customer"

    keys = [key for key in main.keys.values() if not key.is_unique]
    best = [key for key in keys if rank(key) == max(map(rank, keys))]
    if len(best) != 1:
        among = f" It may be one of: {', '.join(key.column for key in best)}." if best else ""
        raise Refused(f"Can't tell which column of {main.name} is the customer. Name it with --id.{among}")
    return best[0]


def _parent(key: Key, samples: Sequence[Sample]) -> Key | None:
    """The table that has one row for each of these keys, if there is one."""
    found = {
        other: (share, not _looks_like_accounts(sample) or other.names == "account")
        for sample in samples
        for other in sample.keys.values()
        if sample is not key.sample and other.is_unique and (share := round(_share_in(key, other), 1))
    }
    return max(found, key=found.__getitem__, default=None)


def _share_in(key: Key, other: Key) -> float:
    """How many of the keys `other` holds. Where the names differ, nearly all must be, and not by chance."""
    alike = fold(key.column) == fold(other.column) and not (
        key.is_unique and other.is_unique and not key.names
    )
    # A table that numbers its own cards from one has the same numbers as the accounts have.
    is_own_number = key.is_unique and key.is_counter and key.column.lower().startswith(key.sample.name[:4])
    alike = alike or (key.names is not None and key.names == other.names and not is_own_number)
    if not alike and (key.is_counter or other.is_counter or (key.names and other.names)):
        return 0
    share = float(key.values.isin(other.all_values if other.is_unique else other.values).mean())
    return share if alike or share >= 0.8 else 0


def _owner_of(account: Key, samples: Sequence[Sample], joins: Joins) -> Key | None:
    """The column that gives an account's customer: in a table of links, or else beside the account."""

    def customer_beside(key: Key) -> Key | None:
        keys = [other for other in key.sample.keys.values() if other is not key and other.names != "account"]
        explained = [k for k in keys if _parent(k, [s for s in samples if s is not account.sample])]
        named = [other for other in keys if other.names == "customer"]
        # A branch or a district may have a table too, but there are far fewer of them.
        return next((k for k in named + explained if len(k.values) > len(key.values) / 20), None)

    for sample in samples:
        if sample is not account.sample and not is_log(sample):
            for key in sample.keys.values():
                if _share_in(key, account) and (owner := customer_beside(key)) and _is_link(key, owner):
                    joins.linked = key
                    return owner
    return customer_beside(account)


def _is_link(account: Key, owner: Key) -> bool:
    return not (account.is_unique and owner.is_unique) and len(account.sample.frame.columns) <= 6


def _find_accounts(
    joins: Joins, candidates: Sequence[Sample], samples: Sequence[Sample], is_named: bool
) -> None:
    """Where events name customers. A customer table with closing dates serves as the accounts too."""
    holder = joins.events[0]
    for sample in candidates:
        is_customers = joins.customers is not None and sample is joins.customers.sample
        own = [key for key in sample.keys.values() if key.is_unique and not _share_in(key, holder)]
        account = next((key for key in own if key.names == "account"), None)
        if not (
            is_named or _looks_like_accounts(sample) or (account and not is_customers and not is_log(sample))
        ):
            continue
        beside = [key for key in sample.keys.values() if _share_in(holder, key) or _share_in(key, holder)]
        if owner := (account and _owner_of(account, samples, joins)) or next(iter(beside), None):
            joins.accounts, joins.owner = account or next(iter(own), owner), owner
            if not is_customers:
                return


def _add_events(joins: Joins, sample: Sample) -> None:
    """A table with one date for each customer, such as their last login, shows today's state."""
    customer = joins.customers or joins.owner or joins.events[0]
    for key in sample.keys.values():
        is_state = key.is_unique and not any(o.is_unique for o in sample.keys.values() if o is not key)
        is_account = joins.accounts is not joins.owner and joins.accounts and _share_in(key, joins.accounts)
        if (not is_state or _comes_in_increments(sample)) and (_share_in(key, customer) or is_account):
            joins.events.append(key)
            joins.by_account = [*joins.by_account, *([] if _share_in(key, customer) else [key])]
            return


def _comes_in_increments(sample: Sample) -> bool:
    """A month of rare events, such as complaints, has each customer once too."""
    days = sample.frame[event_dates(sample)[0]]
    return len(sample.paths) > 1 and (days.max() - days.min()).days <= 31


def _looks_like_accounts(sample: Sample) -> bool:
    """It has a closing date for some rows, and a key that names an account or a customer once."""
    closes = any(mentions(column, "closing", "churn") for column in sample.of_kind("date"))
    return closes and any(key.is_unique and key.names for key in sample.keys.values())


def event_dates(sample: Sample) -> list[str]:
    return [
        column
        for column in sample.of_kind("date")
        if sample.filled(column) >= 0.98 and not mentions(column, "birth", "latest", "scheduled")
    ]
