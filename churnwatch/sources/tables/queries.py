"""The user's own features. Their SQL sees each event table as it was known on the month-end, and no more."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import numpy as np
import pandas as pd

from churnwatch.errors import Refused
from churnwatch.features.days import Values
from churnwatch.files import UNFINISHED
from churnwatch.keys import KEY, positions
from churnwatch.reading.spelling import category_form
from churnwatch.sources.tables import engine
from churnwatch.sources.tables.catalogue import Catalogue, Digest, TableMonth
from churnwatch.sources.tables.digests import signed, with_customer
from churnwatch.sources.tables.sandbox import restrict_file_access, validate_query

ABOUT_THE_TEXT = (duckdb.ParserException, duckdb.BinderException, duckdb.CatalogException)


def own_features(catalogue: Catalogue, months: Sequence[TableMonth], keys: pd.Series) -> dict[str, Values]:
    """Customers for whom a query gives no row have the feature missing."""
    features = {}
    visible = [month.digests for month in months if month.sound or month is months[-1]]
    # The restrictions apply to a whole database, so the shared one can't be used.
    with (
        TemporaryDirectory(prefix=UNFINISHED, dir=catalogue.folder) as scratch,
        engine.create_database(Path(scratch)) as database,
    ):
        for digests in zip(*visible, strict=True):
            events = " UNION ALL ".join(_events(catalogue, digests))
            database.execute(f"CREATE TEMP VIEW {engine.name(digests[0].table.name)} AS {events}")
        restrict_file_access(
            database, (path for digests in visible for path in _list_files(catalogue, digests))
        )
        table_names = [table.name for table in catalogue.settings.tables.events]
        database.execute(f"CREATE TEMP MACRO as_of() AS DATE '{months[-1].end}'")
        for name, query in catalogue.settings.tables.features.items():
            found = _run(database, name, query, table_names)
            values = np.append(found["value"].to_numpy(np.float32), np.float32("nan"))
            features[name] = values[positions(keys, found["customer"])]
    return features


def _list_files(catalogue: Catalogue, digests: Sequence[Digest]) -> Iterator[Path]:
    for digest in digests:
        if piece := digest.events:
            yield from piece.files(catalogue.folder)
            yield catalogue.get_holdings_path(digest.accounts)


def _select_kind(digests: Sequence[Digest]) -> str:
    """Build SQL for the kind in its commonest spelling, which a single batch or delivery can't tell."""
    event_counts: Counter[str] = Counter()
    for count in (count for digest in digests if digest.events for count in digest.events.counts):
        event_counts[count.kind] += count.events
    commonest: dict[str, str] = {}
    cases = [
        f"WHEN {engine.text(kind)} THEN {engine.text(spelling)}"
        for kind in sorted(event_counts, key=lambda kind: (-event_counts[kind], kind))
        if (spelling := commonest.setdefault(category_form(kind), kind)) != kind
    ]
    return f"CASE kind {' '.join(cases)} ELSE kind END" if cases else "kind"


def _events(catalogue: Catalogue, digests: Sequence[Digest]) -> Iterator[str]:
    table, kind = digests[0].table, _select_kind(digests)
    names = Counter(map(str.lower, ("customer", "day", "amount", "kind", *table.extra)))
    if ambiguous := [column for column in table.extra if names[column.lower()] > 1]:
        raise Refused(
            f"The extra column {ambiguous[0]} of {table.name} has the name of another column in SQL, which "
            "ignores case. Rename it with input.aliases."
        )
    empty = [f"NULL::VARCHAR AS {engine.name(column)}" for column in ("kind", *table.extra)]
    yield f"SELECT '' AS customer, NULL::DATE AS day, 0::DOUBLE AS amount, {', '.join(empty)} WHERE false"
    for digest in digests:
        if piece := digest.events:
            rows = f"FROM {engine.parquet(piece.files(catalogue.folder))}"
            extra = [f"extra_{index}" for index in range(len(table.extra))]
            columns = [engine.name(KEY), "day", signed(table, piece), kind, *extra]
            owned = with_customer(rows, table, catalogue.holdings(digest.accounts) if table.account else None)
            yield f"SELECT {', '.join(columns)} FROM ({owned}) WHERE {engine.name(KEY)} IS NOT NULL"


def _run(
    database: duckdb.DuckDBPyConnection, name: str, query: str, table_names: Sequence[str]
) -> pd.DataFrame:
    cure = "It must give two columns, the customer and a number, with one row for each customer."
    try:
        validate_query(database, query, table_names)
        rows = database.sql(query)
        if len(rows.columns) != 2:
            raise Refused(cure)
        found = rows.project("#1::VARCHAR AS customer, #2::DOUBLE AS value").df()
    except (Refused, *ABOUT_THE_TEXT) as error:
        raise Refused(f"tables.features.{name}: {str(error).splitlines()[0]}") from None
    except duckdb.Error as error:  # its text may quote a customer's values
        raise Refused(f"tables.features.{name} fails with a {type(error).__name__}. {cure}") from None
    if not found["customer"].is_unique:
        raise Refused(f"tables.features.{name} gives a customer twice. {cure}")
    return found
