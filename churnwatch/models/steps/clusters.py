"""The category columns, merged into one by two-step clustering. New customers are placed by k-NN."""

from typing import Self

import numpy as np
import pandas as pd

from churnwatch.models.arrays import Floats, Integers, Matrix
from churnwatch.models.encoding import MAX_LEVELS, Category, Encoder
from churnwatch.models.steps.step import Step
from churnwatch.models.steps.two_step import cluster

COLUMN = "cluster of the categories"
# The first step makes at most this many small clusters, around the commonest mixes of values.
MAX_PROFILES = 400
NEIGHBOURS = 5
BLOCK_ROWS = 4096


class Clusters(Step):
    """Changes nothing when the categories form no clusters."""

    columns: list[Category] = []
    # A profile is a mix of values: the place of one in each column. The commonest first.
    profiles: list[list[int]] = []
    # Each profile's training rows, and its cluster.
    sizes: list[int] = []
    labels: list[int] = []
    # Each cluster's number and the values that mark it out.
    names: list[str] = []

    @classmethod
    def fit(
        cls, frame: pd.DataFrame, churned: Integers, weight: Floats, seed: int, customer: Integers
    ) -> Self:
        fitted = Encoder.fit(frame.select_dtypes(exclude="number"), churned, weight, scaled=False).columns
        columns = [
            Category(name=c.name, levels=c.levels[:MAX_LEVELS]) for c in fitted if isinstance(c, Category)
        ]
        if not columns:
            return cls()
        mixes, owner = _mixes(columns, frame)
        weights = np.bincount(owner, weight)
        profiles = mixes[np.argsort(-weights, kind="stable")[:MAX_PROFILES]]
        nearest = _nearest(columns, mixes, profiles, 1)[:, 0]
        counts = np.zeros((len(profiles), _starts(columns)[-1]))
        np.add.at(counts, (nearest[:, np.newaxis], mixes + _starts(columns)[:-1]), weights[:, np.newaxis])
        labels = cluster(counts, len(columns))
        if not labels.any():
            return cls()
        return cls(
            columns=columns,
            profiles=profiles.tolist(),
            sizes=np.bincount(nearest[owner]).tolist(),
            labels=labels.tolist(),
            names=[_name(label, columns, counts, labels) for label in range(labels.max() + 1)],
        )

    def transform(self, frame: pd.DataFrame) -> pd.DataFrame:
        if not self.columns:
            return frame
        mixes, owner = _mixes(self.columns, frame)
        nearest = _nearest(self.columns, mixes, np.array(self.profiles), NEIGHBOURS)
        # The nearest customers vote, and one profile may hold them all.
        voters = np.diff(np.array(self.sizes)[nearest].cumsum(axis=1).clip(max=NEIGHBOURS), prepend=0)
        votes = np.zeros((len(mixes), len(self.names)))
        np.add.at(votes, (np.arange(len(mixes))[:, np.newaxis], np.array(self.labels)[nearest]), voters)
        clusters = pd.Categorical.from_codes(votes.argmax(axis=1)[owner], pd.Index(self.names))
        return frame.drop(columns=self.sources()[COLUMN]).assign(**{COLUMN: clusters})

    def sources(self) -> dict[str, list[str]]:
        return {COLUMN: [column.name for column in self.columns]} if self.columns else {}


def _mixes(columns: list[Category], frame: pd.DataFrame) -> tuple[Integers, Integers]:
    """The distinct mixes of values, and each row's."""
    places = pd.DataFrame({column.name: column.locate(frame[column.name]) for column in columns})
    owner = places.groupby(list(places.columns)).ngroup().to_numpy()
    return places.to_numpy()[np.unique(owner, return_index=True)[1]], owner


def _starts(columns: list[Category]) -> Integers:
    """Where each column's values begin when all are laid side by side. Each has one more for the unseen."""
    return np.cumsum([0, *(len(column.levels) + 1 for column in columns)])


def _nearest(columns: list[Category], mixes: Integers, profiles: Integers, count: int) -> Integers:
    """For each mix, the profiles that share most of its values. The commoner wins a tie."""
    starts = _starts(columns)

    def flags(places: Integers) -> Matrix:
        table = np.zeros((len(places), starts[-1]), np.float32)
        np.put_along_axis(table, places + starts[:-1], 1, axis=1)
        return table

    known = flags(profiles).T
    blocks = np.split(mixes, range(BLOCK_ROWS, len(mixes), BLOCK_ROWS))
    distances = ((-flags(block) @ known).astype(np.int16) for block in blocks)
    return np.vstack([np.argsort(block, kind="stable")[:, :count].copy() for block in distances])


def _name(label: int, columns: list[Category], counts: Floats, labels: Integers) -> str:
    inside, overall = (
        part.sum(axis=0) * len(columns) / part.sum() for part in (counts[labels == label], counts)
    )
    values = [
        f"{column.name} {'missing' if level is None else level}"
        for column in columns
        for level in [*column.levels, "other"]
    ]
    marks = [
        values[i]
        for i in np.argsort(overall - inside, kind="stable")
        if inside[i] > max(0.5, overall[i] + 0.1)
    ]
    return f"{label + 1} (mostly {', '.join(marks[:2])})" if marks else f"{label + 1} (mixed)"
