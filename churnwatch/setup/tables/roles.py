"""What the columns of the joined tables are for."""

from collections.abc import Mapping
from typing import Any

from churnwatch.errors import Refused
from churnwatch.settings.tables import AccountTable, CustomerTable, EventTable, LinkTable, RawTable
from churnwatch.setup.tables.joins import Joins, event_dates
from churnwatch.setup.tables.samples import Key, Sample
from churnwatch.vocabulary import is_identifier, mentions

MOST_KIND_COLUMNS = 3
MOST_KINDS = 60


def describe_tables(
    joins: Joins, time: str | None, amount: str | None, queries: Mapping[str, str]
) -> dict[str, Any]:
    """The settings of each table. `time` and `amount` are the user's word on the main one."""
    main, *others = joins.events
    found: dict[str, Any] = {
        "events": [_events(main, joins, time, amount), *(_events(key, joins, None, None) for key in others)]
    }
    if joins.accounts and joins.owner:
        found["accounts"] = _accounts(joins.accounts, None if joins.linked else joins.owner)
    if joins.linked and joins.owner:
        name = joins.linked.sample.name
        found["links"] = LinkTable(name=name, account=joins.linked.column, customer=joins.owner.column)
    if key := joins.customers:
        dates = key.sample.of_kind("date")
        born, joined = _first(dates, "birth"), _first(dates, "tenure") or _first(dates, "opening")
        found["customers"] = CustomerTable(
            name=key.sample.name, customer=key.column, born=born, joined=joined
        )

    def with_query(table: RawTable) -> RawTable:
        return table.model_copy(update={"query": queries.get(table.name)})

    events = [with_query(table) for table in found.pop("events")]
    return {"events": events, **{role: with_query(table) for role, table in found.items()}}


def _accounts(key: Key, owner: Key | None) -> AccountTable:
    sample, categories = key.sample, key.sample.of_kind("category")
    dates = [c for c in sample.of_kind("date") if not mentions(c, "birth", "latest", "scheduled")]
    # While no account is closed, the column is empty and shows no kind.
    empty = [
        column for column in sample.frame if not sample.filled(column) and not mentions(column, "reason")
    ]
    partly = [column for column in dates if sample.filled(column) < 0.9]
    closed = _first(dates + empty, "closing", "churn") or (partly[0] if len(partly) == 1 else None)
    whole = [column for column in dates if column != closed and sample.filled(column) >= 0.9]
    return AccountTable(
        name=sample.name,
        account=key.column,
        customer=owner.column if owner else None,
        product=_first(categories, "product") or _first(categories, "event_kind"),
        opened=_first(whole, "opening") or (whole[0] if len(whole) == 1 else None),
        closed=closed,
        reason=_first(list(sample.frame), "reason") if closed else None,
        balance=_first(sample.of_kind("number"), "balance"),
    )


def _events(key: Key, joins: Joins, time: str | None, amount: str | None) -> EventTable:
    sample, is_main = key.sample, key is joins.events[0]
    if not (time := sample.find(time, "--time") if time else next(iter(event_dates(sample)), None)):
        raise Refused(f"Can't tell which column of {sample.name} is the event's date. Name it with --time.")
    amount = sample.find(amount, "--amount") if amount else _amount(sample)
    return EventTable(
        name=sample.name,
        customer=None if key in joins.by_account else key.column,
        account=key.column if key in joins.by_account else None,
        time=time,
        amount=amount,
        id=next((c for c, other in sample.keys.items() if _is_event_id(other)), None),
        kind=tuple(_kind_columns(key)),
        activity=is_main or mentions(sample.name, "transactions", "logins", "payments"),
    )


def _amount(sample: Sample) -> str | None:
    numbers = [c for c in sample.of_kind("number") if not (is_identifier(c) or mentions(c, "balance"))]
    with_cents = [column for column in numbers if (sample.frame[column].dropna() % 1 != 0).any()]
    return _first(numbers, "amount") or next(iter(with_cents), None)


def _is_event_id(key: Key) -> bool:
    """Row numbers start again in each file, so they don't tell events apart."""
    is_row_number = mentions(key.column, "saved_index") or set(key.values[:2]) in ({"", "1"}, {"1", "2"})
    return is_identifier(key.column) and key.written.is_unique and not key.names and not is_row_number


def _kind_columns(holder: Key) -> list[str]:
    """A status is filled in later, and what never varies for a customer may be today's state of them."""
    sample, frame = holder.sample, holder.sample.frame
    coded = [column for column in sample.of_kind("number") if mentions(column, "event_kind")]
    candidates = [
        c for c in sample.of_kind("category") + coded if not mentions(c, "status", "churn", "closing")
    ]
    chosen: list[str] = []
    for column in sorted(candidates, key=lambda column: not mentions(column, "event_kind")):
        varies = frame.groupby(holder.column, observed=True)[column].nunique(dropna=False).max() > 1
        if varies and len(frame[[*chosen, column]].drop_duplicates()) <= MOST_KINDS:
            chosen.append(column)
    return [column for column in frame if column in chosen[:MOST_KIND_COLUMNS]]


def _first(columns: list[str], *concepts: str) -> str | None:
    return next((column for column in columns if mentions(column, *concepts)), None)
