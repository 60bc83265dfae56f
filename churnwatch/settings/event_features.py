"""Which features a bank's raw tables give. They follow from the tables, so nobody has to list them."""

from collections.abc import Iterator
from datetime import date

from churnwatch.dates import months_between
from churnwatch.event_names import AGE, BALANCE, EVENT_PREFIX, HABIT, LOOK_BACK, TENURE, EventFeature
from churnwatch.settings.columns import ColumnSettings
from churnwatch.settings.tables import EventTable, TableSettings

Spans = dict[str, tuple[int, ...]]  # each measure's windows, in months

RECENT_PRODUCT_MONTHS = 6
OF_ACTIVITY: Spans = {
    "silence": (LOOK_BACK,),
    "last_days": (7, 14),
    "days": (1, 2, 3, 6, LOOK_BACK),
    "days" + HABIT: (1, 3),
    **dict.fromkeys(("months", "faded_days", "known", "usual_gap", "longest_gap", "overdue"), (LOOK_BACK,)),
}


def event_features(tables: TableSettings) -> list[EventFeature]:
    """Of all activity together, of each table, and of each kind that is followed."""
    features = list(_of(OF_ACTIVITY))
    for table in tables.events:
        is_all_activity = [other for other in tables.events if other.activity] == [table]
        features += _of(_table_spans(table, is_all_activity), table.name)
        for kind in table.followed:
            features += _of(_kind_spans(table), table.name, kind)
    return features


def product_features(tables: TableSettings) -> list[EventFeature]:
    """Without both dates, a count of accounts would be today's."""
    if not (tables.accounts and tables.accounts.opened and tables.accounts.closed):
        return []
    changes = [EventFeature(change, RECENT_PRODUCT_MONTHS) for change in ("opened", "closed")]
    return [EventFeature("products"), *changes]


def with_features(columns: ColumnSettings, tables: TableSettings) -> ColumnSettings:
    """What looks back a year grows through a log's first one, so it counts as moving with the calendar."""
    accounts, customers = tables.accounts, tables.customers
    given = {
        AGE: customers and customers.born,
        TENURE: (customers and customers.joined) or (accounts and accounts.opened),
        BALANCE: accounts and accounts.balance,
    }
    of_events = event_features(tables)
    derived = [*map(str, of_events + product_features(tables)), *filter(given.get, given), *tables.features]
    growing = [str(f) for f in of_events if f.span == LOOK_BACK and (f.table or f.measure != "silence")]
    own = [column for column in columns.numbers if not column.startswith(EVENT_PREFIX)]
    roles = {"age": AGE, "tenure": TENURE, "balance": BALANCE}
    return columns.model_copy(
        update={
            "numbers": tuple(dict.fromkeys([*own, *derived])),
            "calendar": tuple(dict.fromkeys([*columns.calendar, *growing])),
            **{role: getattr(columns, role) or name for role, name in roles.items() if given[name]},
        }
    )


def with_young_features(columns: ColumnSettings, tables: TableSettings, as_of: date) -> ColumnSettings:
    """Those that look back further than the log reaches on that date will move with the calendar too."""
    if not (tables.events and tables.since):
        return columns
    months = months_between(tables.since, as_of) + 1
    reach = {f: LOOK_BACK if f.measure.endswith(HABIT) else f.span for f in event_features(tables)}
    young = [str(f) for f in reach if reach[f] > months and f.measure != "last_days"]
    return columns.model_copy(update={"calendar": tuple(dict.fromkeys([*columns.calendar, *young]))})


def _table_spans(table: EventTable, is_all_activity: bool) -> Spans:
    windows = (1, 3, LOOK_BACK) if table.activity else (3, LOOK_BACK)
    amounts = ("in", "out") if table.in_and_out else ("sum",) if table.amount else ()
    return {
        "count": windows,
        "count" + HABIT: (3,) if table.activity else (),
        "silence": () if is_all_activity else (LOOK_BACK,),
        **dict.fromkeys(amounts, windows),
        **{amount + HABIT: (1, 3) for amount in amounts if table.activity},
        "size": (LOOK_BACK,) if table.amount else (),
        "missed_in": (LOOK_BACK,) if table.in_and_out else (),
    }


def _kind_spans(table: EventTable) -> Spans:
    amounts: Spans = {"sum": (3,), "sum" + HABIT: (1,)} if table.amount else {}
    return {"silence": (LOOK_BACK,), "missed": (LOOK_BACK,), "days": (3,), **amounts}


def _of(spans: Spans, table: str = "", kind: str = "") -> Iterator[EventFeature]:
    return (EventFeature(measure, span, table, kind) for measure in spans for span in spans[measure])
