"""A trained network's forward pass in NumPy, so that scoring needs no TensorFlow."""

from collections.abc import Callable
from functools import cached_property
from typing import ClassVar

import numpy as np
from pydantic import BaseModel

from churnwatch.models.activations import Activation
from churnwatch.models.arrays import Floats, Matrix, logit, sigmoid
from churnwatch.models.scorers.scorer import JsonScorer

ACTIVATIONS: dict[Activation, Callable[[Floats], Floats]] = {
    "relu": lambda signal: np.maximum(signal, 0),
    "tanh": np.tanh,
    "sigmoid": sigmoid,
    "elu": lambda signal: np.maximum(signal, 0) + np.expm1(np.minimum(signal, 0)),
    "linear": lambda signal: signal,
}


class Layer(BaseModel):
    weights: list[list[float]]
    bias: list[float]
    activation: Activation

    @cached_property
    def kernel(self) -> Floats:
        return np.array(self.weights)


class DenseScorer(JsonScorer):
    kind: ClassVar[str] = "dense"

    layers: list[Layer]

    def log_odds(self, matrix: Matrix) -> Floats:
        signal = matrix.astype(np.float64)
        for layer in self.layers:
            signal = ACTIVATIONS[layer.activation](signal @ layer.kernel + layer.bias)
        # A sigmoid output is stored without its sigmoid. Any other is a probability, once clipped.
        return signal[:, 0] if self.layers[-1].activation == "linear" else logit(signal[:, 0].clip(0, 1))
