from typing import get_args

import numpy as np
import pytest

from churnwatch.errors import Refused
from churnwatch.models.families.network import Activation, Network


def test_the_numpy_forward_pass_matches_keras_for_every_activation():
    from churnwatch.models.keras_classifier import export

    names, random = get_args(Activation), np.random.default_rng(0)
    network = Network(layers=[8] * len(names), activations=names).estimator(0, 1).build(4, random)
    network.set_weights([random.normal(size=weights.shape) for weights in network.get_weights()])
    matrix = random.normal(size=(50, 4)).astype(np.float32)
    assert export(network).log_odds(matrix) == pytest.approx(network(matrix).numpy()[:, 0], abs=1e-4)

    network.set_weights([weights * np.nan for weights in network.get_weights()])
    with pytest.raises(Refused, match="learning_rate"):
        export(network)


def test_it_is_a_scikit_learn_estimator_that_learns_what_no_line_can():
    from sklearn.base import clone

    matrix = np.random.default_rng(0).normal(size=(600, 2)).astype(np.float32)
    label = (matrix[:, 0] * matrix[:, 1] > 0).astype(int)
    estimator = clone(Network(optimiser="rmsprop", batch_size=32, dropout=0).estimator(0, 1))
    assert estimator.fit(matrix, label).score(matrix, label) > 0.9


@pytest.mark.parametrize(("output", "compiled_from"), [("sigmoid", 0), ("sigmoid", np.inf), ("tanh", 0)])
def test_it_takes_the_same_steps_as_keras_with_a_short_last_batch(output, compiled_from, monkeypatch):
    from churnwatch.models import keras_classifier as module

    monkeypatch.setattr(module, "COMPILED_FROM_STEPS", compiled_from)
    matrix = np.random.default_rng(0).normal(size=(25, 3)).astype(np.float32)
    label = (matrix[:, 0] > 0).astype(np.float32)
    family = Network(preset="hyperparameters", output=output, epochs=4, learning_rate=0.05)
    fitted = family.estimator(7, 1).fit(matrix, label)

    random = np.random.default_rng(7)
    network = fitted.build(3, random)
    loss = module.keras.losses.BinaryCrossentropy(from_logits=output == "sigmoid")
    network.compile(module.keras.optimizers.Adam(0.05), loss)
    for _ in range(4):
        for batch in np.split(random.permutation(25), [10, 20]):
            network.train_on_batch(matrix[batch], label[batch])
    signal = network(matrix).numpy()[:, 0]
    expected = 1 / (1 + np.exp(-signal)) if output == "sigmoid" else signal.clip(0, 1)
    assert fitted.predict_proba(matrix)[:, 1] == pytest.approx(expected, abs=0.002)


def test_each_layer_has_its_own_dropout():
    network = Network(preset="recall").estimator(0, 1).build(4, np.random.default_rng(0))
    assert [getattr(layer, "units", None) or layer.rate for layer in network.layers] == [
        64,
        0.2,
        32,
        0.1,
        8,
        1,
    ]
