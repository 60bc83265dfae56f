"""A look at each table that `init` is given."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pyarrow.parquet as pq

from churnwatch.errors import Refused
from churnwatch.files import parts_of
from churnwatch.keys import comparable
from churnwatch.reading import Kind, Table, fold, read_frame, read_table
from churnwatch.reading.parts import parse_partition
from churnwatch.settings.input import InputSettings
from churnwatch.sources.inbox import stamp
from churnwatch.sources.tables.typed import is_large, random_rows, read_batches
from churnwatch.vocabulary import is_identifier, means, mentions

SAMPLE_ROWS = 300_000
MAX_KEY_DELIVERIES = 20  # the newest, from which a table's keys are collected
MAX_KEY_ROWS = 20_000_000
FEWEST_KEYS = 20


@dataclass(frozen=True, eq=False)
class Sample:
    """Rows of a table's largest file: some at random, if it is too large to read whole or is partitioned."""

    name: str
    paths: list[Path]
    table: Table
    settings: InputSettings
    source: Path  # the file or directory that was sampled

    @cached_property
    def frame(self) -> pd.DataFrame:
        return self.table.frame

    @cached_property
    def parts(self) -> list[Path]:
        return [part for path in self.paths for part in parts_of(path)]

    @cached_property
    def size(self) -> int:
        """Its rows, roughly."""
        return len(self.frame) * _count_bytes(self.parts) // _count_bytes(parts_of(self.source))

    def of_kind(self, kind: Kind) -> list[str]:
        return [column for column, found in self.table.kinds.items() if found == kind]

    def filled(self, column: str) -> float:
        return float(self.frame[column].notna().mean())

    def find(self, wanted: str, option: str) -> str:
        for column in self.table.kinds:
            if fold(column) == fold(wanted):
                return column
        raise Refused(f"{option} {wanted}: {self.name} has only the columns {', '.join(self.frame)}.")

    @cached_property
    def keys(self) -> dict[str, Key]:
        """The columns that could identify something."""
        return {column: Key(self, column) for column in self.table.kinds if self._could_be_key(column)}

    def _could_be_key(self, column: str) -> bool:
        values, kind = self.frame[column].dropna()[:SAMPLE_ROWS], self.table.kinds[column]
        if kind == "date" or self.filled(column) < 0.5 or (kind == "number" and (values % 1 != 0).any()):
            return False
        if is_identifier(column):
            return True
        is_code = values[:100].astype("str").str.fullmatch(r"\S*\d\S*").all()
        return bool(is_code and values.nunique() >= FEWEST_KEYS and not mentions(column, "amount", "balance"))


@dataclass(frozen=True, eq=False)
class Key:
    sample: Sample
    column: str

    @cached_property
    def written(self) -> pd.Series:
        typed = read_frame(self.sample.frame[[self.column]], self.sample.settings, {self.column: "key"})
        return typed.frame[self.column].dropna()

    @cached_property
    def is_unique(self) -> bool:
        return bool(self.written.nunique() >= 0.99 * len(self.written))

    @cached_property
    def values(self) -> pd.Index:
        return pd.Index(pd.array(comparable(self.written).unique(), dtype="str"))

    @cached_property
    def all_values(self) -> pd.Index:
        parts = self.sample.parts
        if len(parts) == 1 and not is_large(parts[0]) and self.sample.source.is_file():
            return self.values
        batches: list[pd.Series] = []
        for batch in (
            batch
            for path in self.sample.paths[::-1][:MAX_KEY_DELIVERIES]
            for batch in read_batches(path, self.sample.settings, {self.column: "key"})
        ):
            batches.append(batch[self.column])
            if sum(map(len, batches)) >= MAX_KEY_ROWS:
                break
        keys = pd.concat(batches)
        return self.values.union(pd.Index(pd.array(comparable(keys.dropna()).unique(), dtype="str")))

    @cached_property
    def is_counter(self) -> bool:
        """Small whole numbers are found in any other table that counts from one."""
        numbers = pd.to_numeric(self.values[:1000], errors="coerce")
        return bool(numbers.min() < 1000)

    @cached_property
    def names(self) -> str | None:
        """Whether its name says `customer` or `account`. A bare `id` goes by its table's name."""
        is_bare = means(self.column, "identifier", "numbering") and not mentions(
            self.column, "customer", "account"
        )
        texts = (
            [self.sample.name, self.sample.name.removesuffix("s")]
            if is_bare and self.is_unique
            else [self.column]
        )
        return next((role for role in ("account", "customer") if any(mentions(t, role) for t in texts)), None)


def take_sample(name: str, paths: list[Path], settings: InputSettings) -> Sample:
    deliveries = {part: path for path in paths for part in parts_of(path)}
    largest = max(deliveries, key=lambda part: part.stat().st_size)
    # A partition column is constant within one part.
    source = deliveries[largest] if parse_partition(deliveries[largest], largest) else largest
    return Sample(name, paths, _read(source, stamp(source), settings.model_dump_json()), settings, source)


def _count_bytes(parts: list[Path]) -> int:
    return sum(part.stat().st_size for part in parts)


@lru_cache(maxsize=8)
def _read(path: Path, _stamp: str, reading: str) -> Table:
    """Telling tables from extracts, and then working them out, takes one reading."""
    settings = InputSettings.model_validate_json(reading)
    if path.is_file() and not is_large(path):
        return read_table(path, settings)
    with TemporaryDirectory() as scratch:
        rows = Path(scratch) / f"{path.stem}.parquet"
        pq.write_table(random_rows(path, settings, SAMPLE_ROWS), rows)
        return read_table(rows, settings)
