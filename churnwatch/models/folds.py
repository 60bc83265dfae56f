"""Which of a model's folds a customer is in."""

import numpy as np

from churnwatch.models.arrays import Integers

# Stored models count on this number. A slot tells a customer's fold, and too little to tell who it is.
SLOTS = 60


def slot_of(hashes: Integers) -> Integers:
    """A slot is its own slot, so it can stand in for the hash."""
    return (hashes.astype(np.uint64) % np.uint64(SLOTS)).astype(np.int8)


def fold_of(hashes: Integers, folds: int) -> Integers:
    return slot_of(hashes) % folds
