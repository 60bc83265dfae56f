"""A feed-forward network, trained with Keras."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, JsonValue, model_validator

from churnwatch.models.activations import Activation
from churnwatch.models.families.family import Family

Optimiser = Literal["adam", "adamw", "adamax", "nadam", "rmsprop", "sgd", "adagrad", "adadelta"]
Rate = Annotated[float, Field(ge=0, lt=1)]

_PLAIN: dict[str, JsonValue] = {"dropout": 0, "learning_rate": 0.001, "batch_size": 32, "averaged": False}
PRESETS: dict[str, dict[str, JsonValue]] = {
    "patient": {"epochs": 50, "dropout": 0.2},
    "small": {"layers": [16]},
    "wide": {"layers": [128, 64], "dropout": 0.3},
    # The papers' networks, named after their studies. docs/studies.md says which values a paper leaves open.
    "macro": _PLAIN | {"layers": [64, 32], "batch_size": 256, "epochs": 10},
    "cards": _PLAIN | {"layers": [10], "activations": ["tanh"], "epochs": 100},
    "hyperparameters": _PLAIN | {"layers": [6, 6], "batch_size": 10, "epochs": 100},
    "hyperparameters_shallow": _PLAIN | {"layers": [6], "batch_size": 10, "epochs": 100},
    "recall": _PLAIN | {"layers": [64, 32, 8], "dropout": [0.2, 0.1, 0], "epochs": 50},
}


class Network(Family):
    title = "neural network"
    cost = 30
    slow_to_start = True
    # Tuning varies only the preset, so it leaves alone one that the user chose.
    variations = ({"preset": "patient"}, {"preset": "small"}, {"preset": "wide"})

    # Values for the parameters below that aren't given. Records hold the values, not the name.
    preset: str | None = Field(None, exclude=True)
    # Units in each hidden layer.
    layers: tuple[Annotated[int, Field(ge=1, le=4096)], ...] = Field((32, 16), max_length=20)
    # One for all hidden layers, or one for each.
    activations: tuple[Activation, ...] = Field(("relu",), min_length=1)
    # The last unit's activation, whose result is read as the probability of leaving.
    output: Literal["sigmoid", "tanh", "relu"] = "sigmoid"
    # One rate for all hidden layers, or one for each.
    dropout: Rate | tuple[Rate, ...] = 0.1
    optimiser: Optimiser = "adam"
    learning_rate: float = Field(0.01, gt=0, le=1)
    batch_size: int = Field(256, ge=1)
    epochs: int = Field(20, ge=1, le=10_000)
    # Whether the last epochs' weights are averaged, so that the luck of the final batches shifts no score.
    averaged: bool = True

    @model_validator(mode="before")
    @classmethod
    def _apply_preset(cls, given: dict[str, Any]) -> dict[str, Any]:
        if (name := given.get("preset")) is None:
            return given
        if str(name) not in PRESETS:
            raise ValueError(f"{name!r} is not a preset; choose from {', '.join(PRESETS)}")
        return PRESETS[name] | given

    @model_validator(mode="after")
    def _check_lengths(self) -> Self:
        if len(self.activations) not in (1, len(self.layers)):
            raise ValueError("activations needs one name, or one for each of the layers")
        if isinstance(self.dropout, tuple) and len(self.dropout) != len(self.layers):
            raise ValueError("dropout needs one rate, or one for each of the layers")
        return self

    def estimator(self, seed: int, threads: int) -> Any:
        from churnwatch.models.keras_classifier import KerasClassifier

        return KerasClassifier(**self.model_dump(), seed=seed)
