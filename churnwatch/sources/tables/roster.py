"""The customers of one partition, with their monthly totals as arrays in the order of their keys."""

from collections.abc import Sequence
from functools import reduce
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from churnwatch.features.days import Days, Values
from churnwatch.features.events import ALL_ACTIVITY, Month, Totals
from churnwatch.keys import KEY
from churnwatch.sources.tables import engine
from churnwatch.sources.tables.catalogue import Catalogue, Digest, TableMonth
from churnwatch.sources.tables.digests import WHO, day_columns, sum_columns, who


class Roster:
    """Everyone in the `files`, which have the customers' keys, whose hash falls into this partition."""

    def __init__(self, catalogue: Catalogue, files: Sequence[Path], part: int = 0, parts: int = 1) -> None:
        key = engine.name(KEY)
        keys = f"SELECT DISTINCT {key} FROM {engine.parquet(files)}" if files else f"SELECT NULL AS {key}"
        with engine.connect(catalogue.folder) as database:
            found = database.sql(f"""
                SELECT {who(key)} AS who, min({key})::VARCHAR AS spelled FROM ({keys})
                WHERE {key} IS NOT NULL AND who % {parts} = {part} GROUP BY who ORDER BY spelled
            """).to_arrow_table()
        self.catalogue = catalogue
        self.keys = pd.Series(found["spelled"], dtype="str")
        self._hashes = pd.Index(found["who"].to_numpy())

    def month(self, month: TableMonth) -> Month:
        totals = {subject: each for digest in month.digests for subject, each in self._totals(digest).items()}
        own = [totals[digest.table.name, ""].days.bits for digest in month.digests if digest.table.activity]
        return {ALL_ACTIVITY: Totals(Days(reduce(np.bitwise_or, own), month.end), {}), **totals}

    def active(self, month: TableMonth) -> Values:
        own = [self._spread(digest, ["days"])["days"] for digest in month.digests if digest.table.activity]
        return np.asarray(np.any(own, axis=0))

    def _totals(self, digest: Digest) -> Month:
        table, end = digest.table, digest.month
        values = self._spread(digest, [*day_columns(table), *sum_columns(table)])
        money_in, money_out = values["in"], values["out"]
        sums = {"count": values["events"], "in": money_in, "out": money_out, "sum": money_in + money_out}
        kinds = {
            (table.name, kind): Totals(Days(values[f"days:{number}"], end), {"sum": values[f"sum:{number}"]})
            for number, kind in enumerate(table.followed)
        }
        return {
            (table.name, ""): Totals(Days(values["days"], end), sums, Days(values["in_days"], end)),
            **kinds,
        }

    def _spread(self, digest: Digest, columns: Sequence[str]) -> dict[str, Values]:
        """With zero for those who had no events."""
        if not (path := self.catalogue.totals(digest)):
            return dict.fromkeys(columns, np.zeros(len(self.keys), np.int32))
        totals = pq.ParquetFile(path).read([WHO, *columns])
        places = self._hashes.get_indexer(totals[WHO].to_numpy())
        rows = np.full(len(self.keys) + 1, len(places))  # the last place takes those of other partitions
        rows[places] = np.arange(len(places))
        written = {name: totals[name].to_numpy() for name in columns}
        return {name: np.append(values, values.dtype.type(0))[rows[:-1]] for name, values in written.items()}
