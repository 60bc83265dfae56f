"""ROC AUC of the default contest on public files, beside AutoGluon's on the same rows and columns.

Every fourth row is held out, and both get all of the rest. AutoGluon has its best preset and 240 s, without
networks or stacking. `--draws` repeats Churnwatch's training with other folds and seeds.
"""

import argparse
import os
import subprocess
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from churnwatch.evaluation.ranking import roc_auc
from churnwatch.settings.training import TrainingSettings
from churnwatch.training import Rows, train_model

AUTOGLUON = """
import pandas as pd
from autogluon.tabular import TabularPredictor

predictor = TabularPredictor("churned", eval_metric="roc_auc", verbosity=0)
predictor.fit(
    pd.read_csv("train.csv"),
    presets="best_quality",
    time_limit=240,
    excluded_model_types=["NN_TORCH", "FASTAI"],
    num_stack_levels=0,
    dynamic_stacking=False,
)
predictor.predict_proba(pd.read_csv("held.csv"))[1].to_csv("scores.csv", index=False)
"""


@dataclass(frozen=True)
class Dataset:
    file: str
    label: str
    churned: str | int
    # Identifiers, names, sex, marital status and leaks, as a pattern.
    left_out: str
    separator: str = ","


DATASETS = {
    "retail": Dataset("Churn_Modelling.csv", "Exited", 1, "RowNumber|CustomerId|Surname|Gender"),
    "cards": Dataset(
        "BankChurners.csv", "Attrition_Flag", "Attrited Customer", "CLIENTNUM|Gender|Marital|Naive_Bayes"
    ),
    "s4e1": Dataset("s4e1_train.csv.zip", "Exited", 1, "id|CustomerId|Surname|Gender"),
    "telco": Dataset("Telco-Customer-Churn.csv", "Churn", "Yes", "customerID|gender|Partner"),
    "marketing": Dataset("bank-full.csv", "y", "yes", "duration|marital", separator=";"),
    "mail": Dataset("hillstrom.csv", "visit", 1, "conversion|spend"),
}


def read_rows(folder: Path, dataset: Dataset) -> Rows:
    table = pd.read_csv(folder / dataset.file, sep=dataset.separator, na_values=" ")
    churned = (table.pop(dataset.label) == dataset.churned).to_numpy(np.int8)
    table = table.loc[:, ~table.columns.str.match(dataset.left_out)]
    numbers = table.select_dtypes("number").columns
    features = table.astype({name: float if name in numbers else "category" for name in table.columns})
    return Rows(features, churned, np.arange(len(table), dtype=np.uint64), np.ones(len(table)))


def churnwatch_auc(train: Rows, held: Rows, draw: int) -> float:
    hashes = np.random.default_rng(draw).integers(2**64, size=len(train), dtype=np.uint64)
    model, _ = train_model(replace(train, customer=hashes), TrainingSettings(seed=draw))
    return roc_auc(held.churned, model.predict(held.features))


def autogluon_auc(train: Rows, held: Rows, python: Path) -> float:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        train.features.assign(churned=train.churned).to_csv(folder / "train.csv", index=False)
        held.features.to_csv(folder / "held.csv", index=False)
        subprocess.run([python.absolute(), "-c", AUTOGLUON], cwd=folder, check=True)
        return roc_auc(held.churned, pd.read_csv(folder / "scores.csv").iloc[:, 0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    data = os.environ.get("CHURNWATCH_TEST_DATA")
    parser.add_argument("--data", type=Path, default=data, required=not data, help="the public files' folder")
    parser.add_argument("--datasets", nargs="+", choices=DATASETS, default=list(DATASETS))
    parser.add_argument("--draws", type=int, default=5)
    parser.add_argument("--autogluon", type=Path, help="a Python that has autogluon.tabular")
    arguments = parser.parse_args()
    for name in arguments.datasets:
        rows = read_rows(arguments.data, DATASETS[name])
        fourth = np.arange(len(rows)) % 4 == 3
        train, held = rows.take(~fourth), rows.take(fourth)
        if scores := [churnwatch_auc(train, held, draw) for draw in range(arguments.draws)]:
            print(f"{name}: Churnwatch {np.mean(scores):.4f} ({min(scores):.4f} to {max(scores):.4f})")
        if arguments.autogluon:
            print(f"{name}: AutoGluon {autogluon_auc(train, held, arguments.autogluon):.4f}")


if __name__ == "__main__":
    main()
