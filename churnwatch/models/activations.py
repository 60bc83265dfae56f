"""The activations that a network may use. The settings read them, so this imports no library."""

from typing import Literal

Activation = Literal["relu", "tanh", "sigmoid", "elu", "linear"]
