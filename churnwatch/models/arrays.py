"""The arrays that models work on, and the way between probabilities and log-odds."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
# Encoded features: finite, one row a customer.
Matrix = NDArray[np.float32]


def sigmoid(log_odds: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-np.clip(log_odds, -30, 30))))


def logit(probability: Floats) -> Floats:
    """Squeezed away from 0 and 1, which a tree's pure leaves reach, without making ties."""
    squeezed = 0.001 + 0.998 * probability
    return np.asarray(np.log(squeezed / (1 - squeezed)))
