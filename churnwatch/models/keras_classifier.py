"""A Keras network as a scikit-learn classifier. The only module that imports TensorFlow."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from churnwatch.errors import Refused
from churnwatch.models.activations import Activation
from churnwatch.models.arrays import Floats, Matrix
from churnwatch.models.estimators.classifier import Classifier, as_arrays
from churnwatch.models.scorers.dense import DenseScorer, Layer

os.environ["KERAS_BACKEND"] = "tensorflow"
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")

import keras
import tensorflow as tf

# Sums split over threads round differently. It is too late to say so if the caller has started TensorFlow.
with suppress(RuntimeError):
    tf.config.threading.set_intra_op_parallelism_threads(1)
    tf.config.threading.set_inter_op_parallelism_threads(1)

# XLA takes about a second to compile an epoch. That pays for many small batches, which are mostly overhead.
COMPILED_BELOW_BATCH = 256
COMPILED_FROM_STEPS = 3_000


@dataclass(eq=False, repr=False)
class KerasClassifier(Classifier):
    """Runs each epoch as one graph call, which saves `keras.Model.fit`'s overhead on every batch.

    Seeds are given to each layer, so no global random state is read or changed.
    """

    layers: Sequence[int]
    activations: Sequence[Activation]
    output: Activation
    dropout: float | Sequence[float]
    optimiser: str
    learning_rate: float
    batch_size: int
    epochs: int
    averaged: bool
    seed: int

    def fit(self, matrix: Matrix, churned: Any, sample_weight: Floats | None = None) -> Self:
        random = np.random.default_rng(self.seed)
        network = self.build(matrix.shape[1], random)
        optimiser = keras.optimizers.get(
            {"class_name": self.optimiser, "config": {"learning_rate": self.learning_rate}}
        )
        optimiser.build(network.trainable_variables)
        table = [tf.constant(part.astype(np.float32)) for part in as_arrays(matrix, churned, sample_weight)]

        size = min(self.batch_size, len(matrix))
        padding = np.zeros(-len(matrix) % size, np.int64)
        steps = self.epochs * len(matrix) / size

        def run_epoch(order: Any, *table: Any) -> None:
            def run_batch(start: Any) -> list[Any]:
                rows, labels, weights = (tf.gather(part, tf.slice(order, [start], [size])) for part in table)
                # XLA needs batches of one size, so the last is padded with rows that don't count.
                real = tf.cast(start + tf.range(size) < len(matrix), tf.float32)
                with tf.GradientTape() as tape:
                    losses = self._losses(labels, network(rows, training=True))
                    loss = tf.reduce_sum(real * weights * losses) / tf.reduce_sum(real)
                variables = network.trainable_variables
                optimiser.apply(tape.gradient(loss, variables), variables)
                return [start + size]

            tf.while_loop(lambda start: start < len(matrix), run_batch, [0], parallel_iterations=1)

        compiled = self.batch_size < COMPILED_BELOW_BATCH and steps >= COMPILED_FROM_STEPS
        graph = tf.function(run_epoch, autograph=False, jit_compile=compiled).get_concrete_function(
            tf.TensorSpec([len(matrix) + len(padding)], tf.int64), *table
        )
        averaged_epochs = min(max(1, self.epochs // 4), 10) if self.averaged else 1
        last = []
        for remaining in reversed(range(self.epochs)):
            graph(tf.constant(np.r_[random.permutation(len(matrix)), padding]), *table)
            if remaining < averaged_epochs:
                last.append(network.get_weights())
        network.set_weights([np.mean(weights, axis=0) for weights in zip(*last, strict=True)])
        self.scorer_ = export(network)
        return self

    def build(self, width: int, random: np.random.Generator) -> Any:
        def dense(units: int, activation: str) -> Any:
            start = keras.initializers.GlorotUniform(int(random.integers(2**30)))
            return keras.layers.Dense(units, activation, kernel_initializer=start)

        stack = [keras.Input((width,))]
        rates = np.broadcast_to(self.dropout, len(self.layers)).tolist()
        for position, (units, rate) in enumerate(zip(self.layers, rates, strict=True)):
            stack.append(dense(units, self.activations[position % len(self.activations)]))
            if rate:
                stack.append(keras.layers.Dropout(rate, seed=int(random.integers(2**30))))
        return keras.Sequential([*stack, dense(1, "linear" if self.output == "sigmoid" else self.output)])

    def _losses(self, labels: Any, signal: Any) -> Any:
        """Cross-entropy. A sigmoid is applied here, where it can't saturate."""
        if self.output != "sigmoid":
            return keras.losses.binary_crossentropy(tf.expand_dims(labels, 1), signal)
        log_odds = tf.squeeze(signal, 1)
        return tf.nn.softplus(log_odds) - labels * log_odds


def export(network: Any) -> DenseScorer:
    if not all(np.isfinite(weights).all() for weights in network.get_weights()):
        raise Refused("The network's training diverged. Lower training.parameters.network.learning_rate.")
    return DenseScorer(
        layers=[
            Layer(
                weights=layer.kernel.numpy().tolist(),
                bias=layer.bias.numpy().tolist(),
                activation=layer.activation.__name__,
            )
            for layer in network.layers
            if isinstance(layer, keras.layers.Dense)
        ]
    )
