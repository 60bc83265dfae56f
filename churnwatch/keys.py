"""Telling which rows are the same customer, and which customers are reserved."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

# Churnwatch's own columns start with a sign, so that they never meet one of the bank's.
KEY = "@customer"
LABEL = "@churned"
DATE = "@as_of"
WEIGHT = "@weight"
HASH = "@hash"
PROBABILITY = "@probability"
VALUE = "@value"


def comparable(keys: pd.Series) -> pa.ChunkedArray:
    """Keys without leading zeros, which a spreadsheet strips from one file and not from the next."""
    return pc.ascii_ltrim(pa.chunked_array(pa.table({KEY: keys.astype("str")})[KEY]), "0")


def positions(keys: pd.Series, among: pd.Series) -> NDArray[np.int64]:
    """Where each key first stands in `among`, or -1.

    >>> positions(pd.Series(["007", "8", None]), pd.Series(["9", "7", None])).tolist()
    [1, -1, -1]
    """
    found = pc.index_in(comparable(keys), value_set=comparable(among).combine_chunks(), skip_nulls=True)
    return np.asarray(found.fill_null(-1), dtype=np.int64)


def is_among(keys: pd.Series, among: pd.Series) -> NDArray[np.bool_]:
    return positions(keys, among) >= 0


def hash_keys(keys: pd.Series) -> NDArray[np.uint64]:
    """The same in every release: stored models count on never having seen their reserved customers."""
    return np.asarray(pd.util.hash_array(comparable(keys).to_numpy(), categorize=False))


@dataclass(frozen=True)
class KeyHashes:
    """A set of keys that holds only their hashes."""

    hashes: tuple[int, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.hashes)

    @classmethod
    def from_hashes(cls, hashes: Iterable[int]) -> Self:
        return cls(tuple(sorted(set(map(int, hashes)))))

    def contains(self, keys: pd.Series) -> NDArray[np.bool_]:
        """
        >>> seven = KeyHashes.from_hashes(hash_keys(pd.Series(["7"])))
        >>> seven.contains(pd.Series(["007", "8", None])).tolist()
        [True, False, False]
        """
        if not self or keys.empty:
            return np.zeros(len(keys), dtype=bool)
        return np.isin(hash_keys(keys), np.array(self.hashes, dtype=np.uint64))


def hash_rows(frame: pd.DataFrame) -> NDArray[np.uint64]:
    """Stands in for the key where there is none, so that a repeated row stays on one side."""
    return np.asarray(pd.util.hash_pandas_object(frame[sorted(frame)], index=False))


def is_reserved(hashes: NDArray[np.uint64], share: float) -> NDArray[np.bool_]:
    """A smaller share is always part of a larger one."""
    return np.asarray(hashes / 2.0**64 < share)


def in_sample(hashes: NDArray[np.uint64], share: float) -> NDArray[np.bool_]:
    """A stable sample of customers, drawn from other bits than the reserve."""
    return np.asarray((hashes >> np.uint64(8)) % np.uint64(2**24) < share * 2**24)
