"""The files that `init` is given, as tables. A history of extracts is none."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

from churnwatch.dates import date_in_name
from churnwatch.errors import Refused
from churnwatch.files import parts_of
from churnwatch.reading import read_headers
from churnwatch.reading.parts import list_parts
from churnwatch.settings.input import InputSettings
from churnwatch.settings.tables import RawTable
from churnwatch.setup.hints import Hints
from churnwatch.setup.tables.joins import is_log
from churnwatch.setup.tables.samples import take_sample
from churnwatch.sources.answers import query_dates
from churnwatch.sources.inbox import part_folders, table_files
from churnwatch.sources.placing import kind_of
from churnwatch.sources.tables.deliveries import table_name
from churnwatch.sources.tables.fetching import fetch_table
from churnwatch.vocabulary import mentions


@dataclass(frozen=True)
class Given:
    """`--data`, and the user's word on which table and which columns are the events'."""

    data: Path | None = None
    events: Path | None = None
    accounts: Path | None = None
    time: str | None = None
    amount: str | None = None
    queries: dict[str, str] = field(default_factory=dict)  # that the tables of these names came from
    answers: Path | None = None  # the folder with their rows

    @property
    def names_tables(self) -> bool:
        return bool(self.events or self.accounts or self.time or self.amount or self.queries)

    def paths(self) -> list[Path]:
        """Files, and folders of parts."""
        found: dict[Path, Path] = {}
        for option, path in (("--events", self.events), ("--accounts", self.accounts), ("--data", self.data)):
            if path and not (path.exists() and list_parts(path)):
                raise Refused(f"{option} {path}: there is no such file, or folder with tables in it.")
            if path:
                is_one = not path.is_dir() or option != "--data" or _holds_parts(path)
                each = [path] if is_one else [*table_files(path), *part_folders(path)]
                found |= {one.resolve(): one for one in each}
        return [*found.values(), *(table_files(self.answers) if self.answers else [])]

    def tables(self) -> dict[str, list[Path]]:
        """Each table's deliveries, by its name."""
        tables: dict[str, list[Path]] = {}
        for path in self.paths():
            if path in (self.events, self.accounts) or kind_of(path.name) != "do_not_contact":
                tables.setdefault(name_of(path), []).append(path)
        return tables


def parse_queries(pairs: list[str]) -> dict[str, str]:
    """
    >>> parse_queries(["Card payments=select * from t where n = 1"])
    {'card_payments': 'select * from t where n = 1'}
    """
    split = [pair.partition("=") for pair in pairs]
    if not all(query.strip() and len(name.split()) < 4 and table_name(name) for name, _, query in split):
        raise Refused('Write --table as NAME=SQL, such as --table "accounts=select * from accounts".')
    return {table_name(name): query.strip() for name, _, query in split}


def name_of(path: Path) -> str:
    return table_name(path.resolve().name if path.is_dir() else path.name) or "events"


def with_answers(given: Given, as_of: date | None, folder: Path) -> Given:
    """With each query's rows as one more table."""
    for name, query in given.queries.items():
        (day,) = query_dates(query, 1, date.today(), as_of if ":as_of" in query else None)
        if not fetch_table(RawTable(name=name, query=query), day, folder):
            raise Refused(f"--table {name}: the query gave no rows.")
    return replace(given, answers=folder) if given.queries else given


def holds_tables(given: Given, hints: Hints) -> bool:
    """Whether `--data` has a log of events. The extracts' survey explains what can't be read."""
    if not (given.data and given.data.exists() and parts_of(given.data)) or hints.has("columns.label"):
        return False
    tables = given.tables()
    if _are_extracts(tables, hints.reading):
        return False
    for name, paths in tables.items():
        with suppress(Refused):
            if is_log(take_sample(name, paths, hints.reading)):
                return True
    return sum(kind_of(paths[0].name) == "extract" for paths in tables.values()) > 1 and hints.has(
        "tables.churn"
    )


def _are_extracts(tables: dict[str, list[Path]], settings: InputSettings) -> bool:
    """As far as names and headers tell, which spares reading them twice."""
    own = [paths for paths in tables.values() if kind_of(paths[0].name) == "extract"]
    if len(own) != 1:
        return not own
    with suppress(Refused):
        headers = read_headers(parts_of(own[0][0])[0], settings)
        return len(tables) > 1 or any(mentions(header, "churn", "outcome") for header in headers)
    return True


def _holds_parts(folder: Path) -> bool:
    """As Spark, Dask and DuckDB name them."""
    names = {table_name(part.name).partition("_")[0] for part in parts_of(folder)}
    is_nested = all("=" in inner.name for inner in part_folders(folder)) and not table_files(folder)
    return is_nested or (names <= {"part", "data"} and not part_folders(folder) and _all_parquet(folder))


def _all_parquet(folder: Path) -> bool:
    return all(part.suffix == ".parquet" and not date_in_name(part.name) for part in parts_of(folder))
