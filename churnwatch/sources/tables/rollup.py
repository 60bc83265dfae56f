"""From deliveries to month-end rows, and to who left."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cached_property, partial
from operator import call
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from churnwatch.dates import add_months
from churnwatch.errors import Refused
from churnwatch.files import atomically, fingerprint
from churnwatch.keys import KEY
from churnwatch.labels.dormancy import Dormancy
from churnwatch.labels.leaving import Leaving, departures, is_decisive
from churnwatch.settings.tables import EventTable, TableSettings
from churnwatch.sources.tables.accounts import read_holdings
from churnwatch.sources.tables.catalogue import Catalogue, TableMonth
from churnwatch.sources.tables.coverage import EventHistory, count_by_day, describe_missing_months
from churnwatch.sources.tables.deliveries import Delivery, known_on, month_ends, months_until, of_table
from churnwatch.sources.tables.partitions import MonthEnd, partition_rows
from churnwatch.sources.tables.roster import Roster
from churnwatch.sources.tables.staging import Piece

THREADS = 2  # each holds a partition in memory, and DuckDB has threads of its own
Job = Callable[[], object]  # it can be pickled, and writes its result to the cache


@dataclass(frozen=True)
class RollUp:
    catalogue: Catalogue
    deliveries: Sequence[Delivery]

    @property
    def tables(self) -> TableSettings:
        return self.catalogue.settings.tables

    @cached_property
    def dates(self) -> list[date]:
        return month_ends(self.deliveries, self.tables)

    def steps(self, dates: Sequence[date]) -> Iterator[list[Job]]:
        """The work that these dates still need. Finish a step's jobs, in any order, before the next."""
        catalogue, events = self.catalogue, self.tables.events
        files = [(file, table) for table in events for file in of_table(self.deliveries, table)]
        unread = [file for file in files if not catalogue.staged_path(*file).exists()]
        yield [partial(catalogue.staged, *file) for file in unread]

        known = {as_of: self.known_on(as_of) for as_of in self.with_accounts(dates)}
        digests = {
            digest.name: digest
            for as_of in known
            for month in months_until(as_of, self.tables)
            for digest in (catalogue.digest(table, month, known[as_of]) for table in events)
            if digest.events and not catalogue.digest_path(digest).exists()
        }
        yield [partial(catalogue.totals, digest) for digest in digests.values()]

        missing: dict[tuple[int, int], list[date]] = {}
        for month_end in map(self.month_end, known):
            for number, part in enumerate(month_end.parts):
                if not part.exists():
                    missing.setdefault((number, len(month_end.parts)), []).append(month_end.as_of)
        yield [partial(self._build_partition, missing[place], *place) for place in missing]

    def build(self, dates: Sequence[date]) -> None:
        with ThreadPoolExecutor(THREADS) as pool:
            for jobs in self.steps(dates):
                list(pool.map(call, jobs))

    def known_on(self, as_of: date) -> list[Delivery]:
        return known_on(as_of, self.deliveries, self.tables)

    def with_accounts(self, dates: Sequence[date]) -> Iterator[date]:
        """An unreadable accounts table is reported by the month-ends that need it, and stops no other."""
        for as_of in dates:
            with suppress(Refused):
                self.catalogue.holdings(self.known_on(as_of))
                yield as_of

    def month_end(self, as_of: date) -> MonthEnd:
        settings, known = self.catalogue.settings, self.known_on(as_of)
        months, holdings = self.catalogue.months(as_of, known), self.catalogue.holdings(known)
        sizes = [pq.read_metadata(path).num_rows for path in self.catalogue.files(months[-1:], holdings)]
        parts = 1 + 2 * max(sizes, default=0) // (settings.compute.partition_rows + 1)
        recipe = ([(month.name, month.sound) for month in months], holdings and holdings.name, parts)
        name = fingerprint(recipe, self.tables, settings.labels.horizon_months)
        folder = self.catalogue.folder / "month-ends" / f"{as_of}-{name}"
        return MonthEnd(as_of, months, holdings, [folder / f"part-{n:05}.parquet" for n in range(parts)])

    def rows(self, as_of: date) -> pd.DataFrame:
        """The customers who can still leave, in order of key, with the features of their events."""
        self.build([as_of])
        parts = [pq.ParquetFile(part).read() for part in self.month_end(as_of).parts]
        return pa.concat_tables(parts).sort_by(KEY).to_pandas()

    def faults(self, as_of: date) -> list[str]:
        """Refuses a month-end whose delivery can't be read."""
        known, causes = self.known_on(as_of), []
        for table in filter(None, (*self.tables.events, self.tables.accounts)):
            reaching = [file for file in of_table(known, table) if file.as_of >= as_of]
            if not reaching:
                causes.append(f"No delivery of {table.name} reaches {as_of}. Add {table.name}_{as_of}.csv.")
            for file in reaching:
                if isinstance(table, EventTable) and (refusal := self.catalogue.staged(file, table).refusal):
                    raise Refused(refusal)
        return causes or self.catalogue.months(as_of, known)[-1].faults

    def describe_missing_events(self, as_of: date) -> str | None:
        """Name the months that this date's features need and the inbox lacks. SQL may need any."""
        months = self.catalogue.months(as_of, self.known_on(as_of))
        if not self.tables.features:
            months = months[-self.catalogue.look_back_months :]
        missing = {month.end: month.missing for month in months if month.missing}
        return describe_missing_months(missing) if missing else None

    def update_history(self) -> EventHistory:
        """Return the catalogue's history, with what the present deliveries hold."""
        catalogue, history = self.catalogue, self.catalogue.history.model_copy(deep=True)
        for table in self.tables.events:
            pieces: defaultdict[date, list[Piece]] = defaultdict(list)
            for file in of_table(self.deliveries, table):
                pieces[file.as_of] += catalogue.staged(file, table).pieces.values()
            counts = {as_of: count_by_day(pieces[as_of]) for as_of in pieces}
            history.day_counts[table.name] = history.day_counts.get(table.name, {}) | counts
        for as_of in self.with_accounts(self.dates[-1:]):
            months = catalogue.months(as_of, self.known_on(as_of))
            history.broken_months = [month.end for month in months if not (month.sound or month.missing)]
        return history

    def leaving(self, until: date) -> Leaving:
        """By all the deliveries, since a late posting still shows that a customer was active."""
        tables, horizon = self.tables, self.catalogue.settings.labels.horizon_months
        reached = [
            max((file.as_of for file in of_table(self.deliveries, table)), default=date.min)
            for table in filter(
                None, (*(table for table in tables.events if table.activity), tables.accounts)
            )
        ]
        months = self.catalogue.months(until, self.deliveries)
        holdings = read_holdings(self.catalogue.holdings(self.deliveries))
        holdings, dormancy = holdings[is_decisive(holdings, tables)], self._dormancy(months)
        return Leaving(
            table=departures(holdings, dormancy, until, tables, horizon),
            complete_until=min(until, *reached),
            tables=tables,
            horizon=horizon,
            holdings=holdings,
            accounts_until=reached[-1],
            dormancy=dormancy,
            broken=[month.end for month in months if not (month.sound or month.missing)],
            known_since=max(
                (add_months(month.end, horizon) for month in months if month.missing), default=date.min
            ),
        )

    def activity_path(self, months: Sequence[TableMonth]) -> Path:
        return self.catalogue.folder / "activity" / f"{fingerprint([month.name for month in months])}.parquet"

    def _dormancy(self, months: Sequence[TableMonth]) -> Dormancy:
        if not (path := self.activity_path(months)).exists():
            roster = Roster(self.catalogue, self.catalogue.files(months))
            active = {KEY: roster.keys, **{str(month.end): roster.active(month) for month in months}}
            with atomically(path) as draft:
                pd.DataFrame(active).to_parquet(draft, index=False)
        return Dormancy(pd.read_parquet(path).set_index(KEY).rename(columns=date.fromisoformat))

    def _build_partition(self, dates: Sequence[date], number: int, parts: int) -> None:
        month_ends = [self.month_end(as_of) for as_of in dates]
        tables = partition_rows(self.catalogue, month_ends, number, parts)
        for month_end, rows in zip(month_ends, tables, strict=True):
            with atomically(month_end.parts[number]) as draft:
                pq.write_table(rows, draft, use_dictionary=False, write_statistics=False)
