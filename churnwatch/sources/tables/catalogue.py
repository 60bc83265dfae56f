"""What follows from a set of deliveries: each month's events, its totals, and whether it is sound."""

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property, partial
from itertools import accumulate, takewhile
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd

from churnwatch.dates import add_months, month_end
from churnwatch.event_names import LOOK_BACK
from churnwatch.files import atomically, fingerprint, pinned, write_text
from churnwatch.keys import KEY
from churnwatch.reading import Kind
from churnwatch.runtime.provenance import code_fingerprint
from churnwatch.settings.params import Settings
from churnwatch.settings.tables import AccountTable, EventTable, LinkTable
from churnwatch.sources.tables.accounts import (
    holdings,
    no_holdings,
    read_accounts,
    require_closures_kept,
    updated,
)
from churnwatch.sources.tables.checks import MonthOfEvents, find_faults
from churnwatch.sources.tables.coverage import EventHistory, count_by_day, find_lost_months
from churnwatch.sources.tables.deliveries import Delivery, known_on, months_until, of_table
from churnwatch.sources.tables.digests import Reach, write_digest
from churnwatch.sources.tables.erasure import ErasedKeys
from churnwatch.sources.tables.merging import MergeState, merge_delivery
from churnwatch.sources.tables.staging import Piece, Staged, stage
from churnwatch.sources.tables.typed import read_whole

Known = Sequence[Delivery]


@dataclass(frozen=True)
class Digest:
    """What one month of one table is made from."""

    table: EventTable
    month: date
    events: Piece | None  # merged from all deliveries
    accounts: tuple[Delivery, ...]

    @cached_property
    def name(self) -> str:
        events_name = self.events and self.events.name
        return fingerprint(self.table.model_dump(exclude={"query"}), self.month, events_name, self.accounts)


@dataclass(frozen=True)
class TableMonth:
    """One month of all event tables."""

    end: date
    digests: tuple[Digest, ...]
    faults: list[str]
    sound: bool
    missing: tuple[str, ...] = ()  # the tables whose events of this month have left the inbox

    @property
    def name(self) -> str:
        return "-".join(digest.name for digest in self.digests)


@dataclass(frozen=True)
class Catalogue:
    """Makes what is asked for, unless the cache has it."""

    inbox: Path
    cache: Path
    settings: Settings
    accepted: Collection[date] = ()  # months that a person has vouched for
    history: EventHistory = field(default_factory=EventHistory)
    erased: ErasedKeys = field(default_factory=ErasedKeys)
    _memory: dict[Hashable, Any] = field(default_factory=dict)

    @cached_property
    def folder(self) -> Path:
        code = code_fingerprint("churnwatch.sources.tables.rollup")
        joins = (self.settings.tables.accounts, self.settings.tables.links)
        return (
            self.cache
            / "tables"
            / fingerprint(code, duckdb.__version__, self.settings.input, joins, self.erased)
        )

    @property
    def look_back_months(self) -> int:
        """The number of months that a month-end's built-in features and population depend on."""
        return max(LOOK_BACK, self.settings.labels.horizon_months)

    def staged_path(self, delivery: Delivery, table: EventTable) -> Path:
        columns = table.model_dump(include={"customer", "account", "time", "amount", "id", "kind", "extra"})
        return self.folder / "staged" / f"{fingerprint(delivery.sha256, columns)}.json"

    def staged(self, delivery: Delivery, table: EventTable) -> Staged:
        def load() -> Staged:
            if not (path := self.staged_path(delivery, table)).exists():
                with pinned(self.inbox / delivery.name, delivery.sha256) as source:
                    staged = stage(
                        source, table, self.settings.input, self.folder, self.erased.get_holders(table)
                    )
                write_text(path, staged.model_dump_json())
            return Staged.model_validate_json(path.read_bytes())

        return self._remember((delivery, table.name), load)

    def digest(self, table: EventTable, month: date, known: Known) -> Digest:
        """Events go to those who held the account when they were delivered."""
        merged = self.list_merge_states(table, known)[-1].months.get(month)
        changed = max(month, _month_end_by(merged.changed_on)) if merged else month
        then = known_on(changed, known, self.settings.tables) if table.account else []
        return Digest(table, month, merged.piece if merged else None, tuple(self._about_accounts(then)))

    def list_merge_states(self, table: EventTable, known: Known) -> list[MergeState]:
        """List the table's merged events before its first delivery, and after each one."""
        files = of_table(known, table)

        def merge_all() -> list[MergeState]:
            states = [MergeState()]
            for file, prefix in zip(files, _hash_prefixes(files), strict=True):
                pieces = self.staged(file, table).pieces
                merge = partial(merge_delivery, states[-1], pieces, file.as_of, table, self.folder)
                states.append(self._remember(("merged", table.name, prefix), merge))
            return states

        return self._remember(("merge states", table.name, *((f.as_of, f.sha256) for f in files)), merge_all)

    def digest_path(self, digest: Digest) -> Path:
        return self.folder / "digests" / digest.name

    def totals(self, digest: Digest) -> Path | None:
        path = self.digest_path(digest)
        if not path.exists() and digest.events:
            owners = self.holdings(digest.accounts) if digest.table.account else None
            write_digest(digest.events, digest.table, owners, self.folder, path)
        return path / "totals.parquet" if digest.events else None

    def months(self, until: date, known: Known) -> list[TableMonth]:
        tables, months = self.settings.tables, []
        sound: list[tuple[Digest, ...]] = []
        missing = {table.name: self._find_missing_months(table, until, known) for table in tables.events}
        for end in months_until(until, tables):
            digests = tuple(self.digest(table, end, known) for table in tables.events)
            if names := tuple(name for name in missing if end in missing[name]):
                months.append(TableMonth(end, digests, [], sound=False, missing=names))
                continue
            faults = [
                cause
                for number, digest in enumerate(digests)
                for cause in self._faults(digest, [month[number] for month in sound])
            ]
            if not sound and end in self.history.broken_months and any(month.missing for month in months):
                faults = faults or [f"The events of {end:%B %Y} were broken when they came."]
            if end in self.accepted:  # from here on, this is what is usual
                sound = [] if faults else sound
            months.append(TableMonth(end, digests, faults, sound=not faults or end in self.accepted))
            sound += [digests] if months[-1].sound else []
        return months

    def files(self, months: Sequence[TableMonth], *holdings: Path | None) -> list[Path]:
        """Those that name the customers of these months."""
        totals = {self.totals(digest) for month in months for digest in month.digests}
        return sorted(filter(None, {*totals, *holdings}))

    def get_holdings_path(self, known: Known) -> Path:
        return self.folder / "accounts" / f"{fingerprint(self._about_accounts(known))}.parquet"

    def holdings(self, known: Known) -> Path | None:
        tables = self.settings.tables
        if not tables.accounts:
            return None
        path = self.get_holdings_path(known)
        if not path.exists():
            links = self._accounts(tables.links, known) if tables.links else None
            with atomically(path) as draft:
                holdings(self._accounts(tables.accounts, known), links).to_parquet(draft, index=False)
        return path

    def customers(self, files: Known, kinds: Mapping[str, Kind]) -> pd.DataFrame:
        """The key, and those of these columns that the customer table has."""
        table = self.settings.tables.customers
        assert table

        def add(known: pd.DataFrame | None, path: Path) -> pd.DataFrame:
            new = read_whole(path, self.settings.input, {table.customer: "key"}, optional=kinds)
            new = new[~self.erased.customers.contains(new[table.customer])]
            return updated(known, new.rename(columns={table.customer: KEY}), KEY)

        return self._accumulated(files, add, (table, kinds))

    def _accounts(self, table: AccountTable | LinkTable, known: Known) -> pd.DataFrame:
        def add(known: pd.DataFrame | None, path: Path) -> pd.DataFrame:
            new = self.erased.filter_accounts(read_accounts(path, table, self.settings.input))
            require_closures_kept(known, new, path.name)
            return updated(known, new, "account")

        files = of_table(known, table)
        return self._accumulated(files, add, table) if files else no_holdings()

    def _accumulated(
        self, files: Known, add: Callable[[pd.DataFrame | None, Path], pd.DataFrame], recipe: object
    ) -> pd.DataFrame:
        """Apply the deliveries in order, starting from the latest checkpoint that is cached."""
        paths = {
            count: directory / f"{fingerprint(recipe)}.parquet"
            for count, directory in self.list_prefix_directories(files).items()
        }
        start = next((count for count in reversed(paths) if paths[count].exists()), 0)
        rows = pd.read_parquet(paths[start]) if 0 < start < len(files) else None
        checkpoints = list_checkpoints(files)
        for count, file in enumerate(files[start:], start + 1):
            with pinned(self.inbox / file.name, file.sha256) as source:
                rows = add(rows, source)
            if count in checkpoints:
                with atomically(paths[count]) as temporary_path:
                    rows.to_parquet(temporary_path, index=False)
        return pd.read_parquet(paths[len(files)])

    def list_prefix_directories(self, files: Known) -> dict[int, Path]:
        """Map each count of leading `files` to the cache directory for their accumulated rows."""
        return {
            count: self.folder / "accumulated" / prefix
            for count, prefix in enumerate(_hash_prefixes(files), 1)
        }

    def _find_missing_months(self, table: EventTable, until: date, known: Known) -> set[date]:
        tables, dates = self.settings.tables, {file.as_of for file in of_table(known, table)}
        merged = self.list_merge_states(table, known)[-1].months
        removed = [
            counts
            for as_of, counts in self.history.day_counts.get(table.name, {}).items()
            if as_of not in dates and as_of <= max([until, *dates])
        ]
        present = count_by_day(month.piece for month in merged.values()) if removed else {}
        missing = {month for counts in removed for month in find_lost_months(counts, present)}
        if table == tables.events[0]:  # its events start with `since`, also where no run has seen them
            missing.update(takewhile(lambda month: month not in merged, months_until(until, tables)))
        return missing

    def _about_accounts(self, known: Known) -> list[Delivery]:
        return of_table(known, self.settings.tables.accounts) + of_table(known, self.settings.tables.links)

    def _summary(self, digest: Digest) -> MonthOfEvents:
        def load() -> MonthOfEvents:
            if not ((totals := self.totals(digest)) and digest.events):
                return MonthOfEvents(digest.table, digest.month, [], Reach())
            reach = Reach.model_validate_json(totals.with_name("reach.json").read_bytes())
            return MonthOfEvents(digest.table, digest.month, digest.events.counts, reach)

        return self._remember(("summary", digest.name), load)

    def _faults(self, digest: Digest, sound: Sequence[Digest]) -> list[str]:
        key = ("faults", *(each.name for each in (digest, *sound)))
        return self._remember(
            key, lambda: find_faults(self._summary(digest), list(map(self._summary, sound)))
        )

    def _remember[T](self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self._memory:
            self._memory[key] = make()
        remembered: T = self._memory[key]
        return remembered


def list_checkpoints(files: Known) -> set[int]:
    """List the counts of leading `files` whose accumulated rows are cached: up to each month's last file."""
    return set({file.as_of.replace(day=1): count for count, file in enumerate(files, 1)}.values())


def _hash_prefixes(files: Known) -> list[str]:
    """Hash the first file, the first two files and so on, in linear time."""
    return list(accumulate(files, fingerprint, initial=""))[1:]


def _month_end_by(day: date) -> date:
    end = month_end(day.year, day.month)
    return end if end == day else add_months(end, -1)
