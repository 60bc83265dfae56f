"""The ways through a single tree, in the words and units of the table's own columns."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from churnwatch.models.arrays import Mask, Matrix
from churnwatch.models.encoding import Category, Encoder, Number
from churnwatch.models.scorers.branches import Node, Split


@dataclass(frozen=True)
class Range:
    """The values of a number that can have come this far."""

    column: Number
    over: float = -np.inf
    at_most: float = np.inf
    known: bool = True
    missing: bool = True

    def narrow(self, split: Split, offset: int, branch: int) -> Range:
        # A null is encoded as the median, with its flag set.
        null = np.array([self.column.median, 1], np.float32)
        missing = self.missing and bool(split.branch(null)[offset] == branch)
        if offset:
            return replace(self, known=self.known and not branch, missing=missing)
        over, at_most = [-np.inf, *split.cuts, np.inf][branch : branch + 2]
        return replace(self, over=max(self.over, over), at_most=min(self.at_most, at_most), missing=missing)

    @property
    def words(self) -> str:
        if not self.known:
            return "missing"
        bounds = (("over", self.over), ("at most", self.at_most))
        span = " but ".join(f"{word} {_amount(bound)}" for word, bound in bounds if np.isfinite(bound))
        if not span:
            return "not missing"
        return f"{span} (or missing)" if self.missing and self.column.flag_missing else span


@dataclass(frozen=True)
class Choice:
    """The values of a category that can have come this far. The last stands for the rare and unseen."""

    column: Category
    encoded: Matrix
    allowed: Mask

    def narrow(self, split: Split, offset: int, branch: int) -> Choice:
        return replace(self, allowed=self.allowed & (split.branch(self.encoded[:, offset]) == branch))

    @property
    def words(self) -> str:
        labels = np.array(["missing" if level is None else level for level in self.column.levels])
        if not self.allowed[-1]:
            return " or ".join(labels[self.allowed[:-1]])
        barred = labels[~self.allowed[:-1]]
        return f"not {barred[0]}" if len(barred) == 1 else f"none of {', '.join(barred)}"


@dataclass(frozen=True)
class TreePath:
    # Its last node, and that node's place in the tree's list.
    node: Node
    place: int = 0
    depth: int = 0
    # What is known of each column that was split on.
    known: dict[str, Range | Choice] = field(default_factory=dict)
    # The column of the split that led here.
    last: str = ""


def walk(nodes: list[Node], encoder: Encoder, depth: float = np.inf) -> Iterator[TreePath]:
    """Every path from the root of up to `depth` splits: each before its continuations, left to right."""
    starts = [_anything(column) for column in encoder.columns]
    owners = [(start, offset) for start in starts for offset in range(start.column.width)]
    waiting = [TreePath(nodes[0])]
    while waiting:
        yield (path := waiting.pop())
        if (split := path.node.split) and path.depth < depth:
            start, offset = owners[split.column]
            name = start.column.name
            for branch, child in reversed(list(enumerate(path.node.children))):
                narrowed = path.known.get(name, start).narrow(split, offset, branch)
                waiting.append(
                    TreePath(nodes[child], child, path.depth + 1, path.known | {name: narrowed}, name)
                )


def _anything(column: Number | Category) -> Range | Choice:
    if isinstance(column, Number):
        return Range(column)
    unseen = "?" + max((level or "" for level in column.levels), key=len)
    encoded = np.empty((len(column.levels) + 1, column.width), np.float32)
    column.write(pd.Series([*column.levels, unseen]), encoded)
    return Choice(column, encoded, np.ones(len(encoded), bool))


def _amount(value: float) -> str:
    """To seven digits, which is all that the model's single precision holds."""
    return f"{value:,.0f}" if abs(value) >= 1e6 else f"{value:,.7g}"
