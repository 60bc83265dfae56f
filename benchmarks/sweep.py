"""Part of the `hyperparameters` sweep, as Churnwatch trains it and through plain Keras `fit`.

Both get the same rows, networks, starting weights, optimisers, batches and epochs. Churnwatch's time includes
encoding the table and compiling; Keras gets the encoded matrix. The default subset has large batches, where
Churnwatch gains least, since `fit` takes minutes for each of the small ones.
"""

import argparse
import os
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from churnwatch.macro.releases import combine
from churnwatch.models.arrays import Floats
from churnwatch.models.encoding import Encoder
from churnwatch.models.families.network import Network
from churnwatch.models.keras_classifier import keras  # type: ignore[attr-defined]
from churnwatch.setup.hints import Hints
from churnwatch.studies.material import gather
from churnwatch.studies.papers import STUDIES
from churnwatch.studies.running import OVER_HALF, Split, fit_variant, judge, split_customers
from churnwatch.studies.study import Variant
from monitoring.bank_data import labelled_file

STUDY = STUDIES["hyperparameters"]


def with_churnwatch(variant: Variant, split: Split) -> Floats:
    return fit_variant(variant, split.train, seed=0).predict(split.test.features)


def with_fit(variant: Variant, split: Split, encoder: Encoder) -> Floats:
    family, matrix = Network.model_validate(dict(variant.parameters)), encoder.transform(split.train.features)
    network = family.estimator(0, 1).build(matrix.shape[1], np.random.default_rng(0))
    optimiser = {"class_name": family.optimiser, "config": {"learning_rate": family.learning_rate}}
    network.compile(keras.optimizers.get(optimiser), keras.losses.BinaryCrossentropy(from_logits=True))
    network.fit(matrix, split.train.churned, family.batch_size, family.epochs, verbose=0)
    return np.asarray(keras.ops.sigmoid(network(encoder.transform(split.test.features))), float)[:, 0]


def timed(
    name: str, train: Callable[[Variant, Split], Floats], variants: list[Variant], split: Split
) -> Floats:
    start = np.array([time.perf_counter(), time.process_time()])
    predictions = [train(variant, split) for variant in variants]
    wall, cpu = seconds = np.array([time.perf_counter(), time.process_time()]) - start
    accuracy = np.mean([judge(split.test, each, OVER_HALF)["accuracy"] for each in predictions])
    print(f"{name:12}{wall:7.1f} s wall{cpu:7.1f} s CPU   mean accuracy {accuracy:.4f}", flush=True)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    folder = os.environ.get("CHURNWATCH_TEST_DATA")
    parser.add_argument(
        "--data", type=Path, default=folder, required=not folder, help="the public files' folder"
    )
    parser.add_argument("--batches", nargs="+", default=["70", "230"], help="batch sizes, for both networks")
    arguments = parser.parse_args()
    bank = labelled_file(arguments.data / "Churn_Modelling.csv", Hints(), None)
    split = split_customers(STUDY, gather(STUDY, bank, combine([]), None).rows, seed=0)
    variants = [v for v in STUDY.variants if v.experiment.startswith("batch") and v.name in arguments.batches]
    encoder = Encoder.fit(split.train.features, split.train.churned, split.train.weight, scaled=True)
    print(f"{len(variants)} networks on {len(split.train):,} rows")
    # Churnwatch goes first, and so pays for whatever TensorFlow does only once.
    ours = timed("Churnwatch", with_churnwatch, variants, split)
    wall, cpu = timed("Keras fit", partial(with_fit, encoder=encoder), variants, split) / ours
    print(f"Churnwatch is {wall:.1f} times as fast by the wall clock, and {cpu:.1f} times by CPU time.")


if __name__ == "__main__":
    main()
