"""Scores as issued, with the features that they came from, and the calls that followed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import ArrayLike

from churnwatch.control.arms import as_assignments
from churnwatch.keys import KEY, positions
from churnwatch.store.lists import Withdrawn, standing_lists
from churnwatch.workspace import Workspace


@dataclass(frozen=True)
class Scores:
    """`plan` has a row for each row of the parts, in the same order."""

    folder: Path

    @property
    def parts(self) -> list[Path]:
        return sorted(self.folder.glob("part-*.parquet"))

    @property
    def plan(self) -> Path:
        return self.folder / "plan.parquet"

    @property
    def reasons(self) -> Path:
        return self.folder / "reasons.parquet"

    @property
    def closed(self) -> Path:
        """The extract's customers who had closed, and so got no score."""
        return self.folder / "closed.parquet"

    @property
    def taken_off(self) -> Path:
        """Those who came off the list after it was issued: their key and status, by position."""
        return self.folder / "taken_off.parquet"

    def read_closed(self) -> pd.DataFrame:
        """Their key and `closed_on`. Release 0.1.0 didn't keep them."""
        if self.closed.exists():
            return pd.read_parquet(self.closed)
        return pd.DataFrame({KEY: pd.Series(dtype="str"), "closed_on": pd.Series(dtype="datetime64[us]")})

    def statuses(self) -> pd.DataFrame:
        """The plan, with those who have been taken off since."""
        plan = pd.read_parquet(self.plan)
        if self.taken_off.exists():
            later = pd.read_parquet(self.taken_off)["status"]
            plan["status"] = plan["status"].copy()  # what Arrow gives is read-only
            plan.loc[later.index, "status"] = later
        return plan

    def read(self, columns: Sequence[str | None]) -> pd.DataFrame:
        """Those of the columns that are there."""
        wanted = [name for name in pq.read_schema(self.parts[0]).names if name in columns]
        return pa.concat_tables(pq.read_table(part, columns=wanted) for part in self.parts).to_pandas()

    def take(self, positions: ArrayLike) -> pd.DataFrame:
        """Whole rows, in the order asked for, with one part in memory at a time."""
        wanted, start, found = np.unique(np.asarray(positions, dtype=np.int64)), 0, []
        for part in self.parts:
            rows = pq.read_metadata(part).num_rows
            here = wanted[(start <= wanted) & (wanted < start + rows)] - start
            found.append(pq.read_table(part).take(here) if len(here) else pq.read_schema(part).empty_table())
            start += rows
        return pa.concat_tables(found).to_pandas().set_axis(wanted).loc[positions]

    def of_customers(self, keys: pd.Series) -> pd.DataFrame:
        """Their whole rows, indexed like `keys`. Those who have been pruned are passed over."""
        places = pd.Series(positions(keys, self.read([KEY])[KEY]), keys.index)
        return self.take(places[places >= 0]).set_axis(keys.index[places >= 0])


def scores_of(workspace: Workspace, as_of: date) -> Scores:
    return Scores(workspace.store / "scores" / as_of.isoformat())


def assignments_path(workspace: Workspace, as_of: date) -> Path:
    return workspace.store / "calls" / f"{as_of}.parquet"


def replaced_scores(workspace: Workspace, withdrawn: Withdrawn) -> Scores:
    """The folder also has that list's arms, as `calls.parquet`."""
    return Scores(workspace.store / "replaced" / f"{withdrawn.as_of}-{withdrawn.edition}")


def standing_assignments(workspace: Workspace) -> pd.DataFrame:
    return read_assignments(workspace, standing_lists(workspace.ledger))


def binding_assignments(workspace: Workspace) -> pd.DataFrame:
    """Also those of lists that were replaced: an arm and a cool-off outlast their list."""
    folders = [replaced_scores(workspace, each).folder for each in workspace.ledger.all(Withdrawn)]
    replaced = [pd.read_parquet(path) for folder in folders for path in folder.glob("calls.parquet")]
    tables = [as_assignments(table) for table in (standing_assignments(workspace), *replaced)]
    return as_assignments(pd.concat(tables).drop_duplicates(["customer_id", "as_of"]))


def read_assignments(workspace: Workspace, dates: Iterable[date]) -> pd.DataFrame:
    """Those that were pruned are passed over."""
    paths = [path for day in sorted(dates) if (path := assignments_path(workspace, day)).exists()]
    return as_assignments(pd.concat(map(pd.read_parquet, paths)) if paths else None)
