"""Work out the settings for a bank's raw tables, and roll their history up."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from churnwatch.dates import date_in_name
from churnwatch.errors import Refused
from churnwatch.files import file_hash, parts_of
from churnwatch.labels.closures import Closures
from churnwatch.labels.leaving import last_closures
from churnwatch.settings.params import Settings
from churnwatch.settings.tables import EventTable
from churnwatch.setup.closures import describe_reasons, find_not_churn
from churnwatch.setup.hints import Hints
from churnwatch.setup.plan import Plan
from churnwatch.setup.survey import with_code_page
from churnwatch.setup.tables.actions import choose_actions
from churnwatch.setup.tables.given import Given, name_of
from churnwatch.setup.tables.joins import find_joins, is_log
from churnwatch.setup.tables.kinds import with_kinds
from churnwatch.setup.tables.people import describe_people
from churnwatch.setup.tables.roles import describe_tables
from churnwatch.setup.tables.samples import Sample, take_sample
from churnwatch.setup.tables.span import span_of
from churnwatch.setup.tables.telling import describe_history
from churnwatch.sources.placing import kind_of
from churnwatch.sources.tables.accounts import read_holdings
from churnwatch.sources.tables.catalogue import Catalogue
from churnwatch.sources.tables.deliveries import Delivery, of_table, split_replaced
from churnwatch.sources.tables.rollup import RollUp
from churnwatch.sources.tables.staging import DayCount
from churnwatch.vocabulary import mentions


def plan_tables(given: Given, as_of: date | None, cache: Path, hints: Hints) -> Plan:
    """What is read on the way stays in `cache`, where the new workspace finds it."""
    hints = with_code_page(hints, [parts_of(path)[0] for path in given.paths()])
    by_name = {name: take_sample(name, paths, hints.reading) for name, paths in given.tables().items()}
    settings = _first_settings(given, by_name, hints)
    deliveries = [
        Delivery(
            name=str(path), table=name, as_of=date_in_name(path.name) or date.min, sha256=file_hash(path)
        )
        for name in dict.fromkeys(table.name for table in settings.tables.all)
        for path in by_name[name].paths
    ]
    catalogue = Catalogue(Path(), cache, settings)
    counts = {table: _day_counts(catalogue, deliveries, table) for table in settings.tables.events}
    since, last = span_of(counts[settings.tables.events[0]], date.today())
    found = {"events": tuple(with_kinds(table, counts[table]) for table in counts), "since": since}
    tables = settings.tables.model_copy(update=found)
    dated = [d if d.as_of > date.min else d.model_copy(update={"as_of": as_of or last}) for d in deliveries]
    dated.sort(key=lambda delivery: (delivery.as_of, Path(delivery.name).stat().st_mtime_ns))
    dated, replaced = split_replaced(dated)
    closures = Closures(last_closures(read_holdings(catalogue.holdings(dated)), last), last)
    settings = hints.over(
        {
            "tables": tables.model_dump(exclude_defaults=True) | {"churn": tables.churn},
            "labels": {"not_churn": find_not_churn(closures)},
            "retention": {"actions": choose_actions(tables)},
        }
    )
    rollup = RollUp(Catalogue(Path(), cache, settings), dated)
    if not rollup.dates:
        raise Refused(f"The events reach from {since:%B %Y} to {last}. Give two whole months or more.")

    rollup.build(rollup.dates)
    leaving, customers = rollup.leaving(rollup.dates[-1]), settings.tables.customers
    active = leaving.dormancy.active_between(date.min, date.max)
    columns = describe_people(rollup, _key(settings), by_name[customers.name] if customers else None, active)
    columns = columns.checked(columns.model_dump() | hints.of("columns") | {"key": columns.key}, "--set: ")
    inputs = {Path(d.name): f"inbox/{_inbox_name(Path(d.name), d)}" for d in dated}
    inputs |= {path: f"inbox/{path.name}" for path in given.paths() if kind_of(path.name) == "do_not_contact"}
    unused = [name for name in by_name if name not in {delivery.table for delivery in deliveries}]
    notes = [
        f"{name} is left out: it has no dated events under a customer's or an account's key."
        for name in unused
    ]
    notes += [f"{Path(d.name).name} is left out: a later file of its date replaces it." for d in replaced]
    notes += describe_reasons(closures, settings.labels) if len(closures.table) else []
    notes += describe_history(rollup, leaving)
    return Plan(inputs, settings.model_copy(update={"columns": columns}), notes)


def _first_settings(given: Given, samples: dict[str, Sample], hints: Hints) -> Settings:
    """Enough to read the events by. The main log is the one named, or else the largest."""
    logs = [sample for sample in samples.values() if is_log(sample)] or list(samples.values())
    largest = max(logs, key=lambda log: (mentions(log.name, "transactions", "payments"), log.size))
    main = samples[name_of(given.events)] if given.events else largest
    others = [sample for sample in samples.values() if sample is not main]
    joins = find_joins(main, others, hints.key, samples[name_of(given.accounts)] if given.accounts else None)
    found = describe_tables(joins, given.time, given.amount, given.queries)
    can_close = "accounts" in found and found["accounts"].closed
    if hints.of("tables").get("churn", "dormant") != "dormant" and not can_close:
        raise Refused(
            "Nobody in these tables leaves by closing: no table has the accounts' closing dates. "
            "Add one with --accounts, or give --churn dormant."
        )
    return hints.over(
        {"tables": {**found, "since": date.today(), "churn": "either" if can_close else "dormant"}}
    )


def _day_counts(catalogue: Catalogue, deliveries: Sequence[Delivery], table: EventTable) -> list[DayCount]:
    """One delivery of a history may be broken, but not all."""
    staged = [catalogue.staged(delivery, table) for delivery in of_table(deliveries, table)]
    counts = [count for each in staged for piece in each.pieces.values() for count in piece.counts]
    if not counts and (staged[-1].refusal or table is catalogue.settings.tables.events[0]):
        raise Refused(staged[-1].refusal or f"{table.name} has no events in it.")
    return counts


def _key(settings: Settings) -> str:
    tables = settings.tables
    named = (tables.customers, tables.links, tables.accounts, *tables.events)
    return next(table.customer for table in named if table and table.customer)


def _inbox_name(path: Path, delivery: Delivery) -> str:
    if date_in_name(path.name):
        return path.name
    suffixes = "" if path.is_dir() else "".join(path.suffixes[-2:]) or ".csv"
    return f"{delivery.table}_{delivery.as_of}{suffixes}"
