"""Finding a few customers among millions, again and again."""

from bisect import bisect_left
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from numpy.typing import NDArray

from churnwatch.keys import comparable

_SORTER = ThreadPoolExecutor(1)


class KeyIndex:
    """It is in memory alone. A second search starts the sorting, and searches scan until that is done.

    >>> KeyIndex(pd.Series(["9", "007", "12"])).places(pd.Series(["12", "8", "7"]))
    [1, 2]
    """

    def __init__(self, keys: pd.Series) -> None:
        self.keys = comparable(keys).combine_chunks()
        self.was_searched = False
        self.order: Future[NDArray[np.uint64]] | None = None

    def places(self, keys: pd.Series) -> list[int]:
        """Of those that are there, in rising order."""
        wanted = comparable(keys).drop_null().unique()
        if self.order and self.order.done():
            found = (self._bisect(self.order.result(), key) for key in wanted.to_pylist())
            return sorted(place for place in found if place is not None)
        if self.was_searched and not self.order:
            self.order = _SORTER.submit(lambda: pc.array_sort_indices(self.keys).to_numpy())
        self.was_searched = True
        return list(pc.indices_nonzero(pc.is_in(self.keys, wanted)).to_pylist())

    def _bisect(self, order: NDArray[np.uint64], key: str) -> int | None:
        at = bisect_left(order, key, key=lambda place: self.keys[place].as_py())
        return int(order[at]) if at < len(order) and self.keys[order[at]].as_py() == key else None
