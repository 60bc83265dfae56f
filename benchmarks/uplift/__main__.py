"""UpliftModel beside causalml and EconML, on three public experiments. See docs/measurements.md."""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from churnwatch.retention.effect import Z, rate_effect
from churnwatch.uplift import UpliftModel

TOP_SHARE = 0.3


def experiments(data):
    """Each one's training and test rows, with the columns y and treated."""
    starbucks = [pd.read_csv(data / "campaigns" / f"starbucks_{part}.csv") for part in ("train", "test")]
    yield (
        "Starbucks",
        [t.filter(like="V").assign(y=t.purchase, treated=t.Promotion == "Yes") for t in starbucks],
    )
    table = pd.read_csv(data / "hillstrom.csv")
    rows = table.loc[:, :"channel"].assign(y=table["visit"], treated=table["segment"] != "No E-Mail")
    for mail in ("Womens E-Mail", "Mens E-Mail"):
        chosen = rows[table["segment"].isin([mail, "No E-Mail"])]
        yield f"Hillstrom, {mail}", [chosen[chosen.index % 2 == odd] for odd in (0, 1)]


def ask_peer(peer, python, train, test):
    matrix = pd.get_dummies(pd.concat([train, test]).drop(columns=["y", "treated"])).to_numpy(float)
    arrays = {name: train[name].to_numpy(int) for name in ("y", "treated")}
    with tempfile.TemporaryDirectory() as folder:
        np.savez(Path(folder, "experiment.npz"), X=matrix[: len(train)], test=matrix[len(train) :], **arrays)
        subprocess.run([python, Path(__file__).with_name("peer.py"), peer, folder], check=True)
        return dict(np.load(Path(folder, "scores.npz")))


def top_effect(test, scores):
    top = test.iloc[np.argsort(-scores, kind="stable")[: round(TOP_SHARE * len(test))]]
    effect = rate_effect(top["y"], top["treated"])
    return {"effect": effect.value, "standard error": (effect.high - effect.low) / (2 * Z)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=os.environ.get("CHURNWATCH_TEST_DATA"))
    for peer in ("causalml", "econml"):
        parser.add_argument(f"--{peer}", type=Path, help=f"the Python of an environment with {peer}")
    arguments = vars(parser.parse_args())
    for name, (train, test) in experiments(arguments.pop("data")):
        model = UpliftModel().fit(train.drop(columns=["y", "treated"]), train["y"], treated=train["treated"])
        scores = {"UpliftModel": model.predict(test)}
        for peer, python in arguments.items():
            scores |= ask_peer(peer, python, train, test) if python else {}
        table = pd.DataFrame({learner: top_effect(test, score) for learner, score in scores.items()}).T
        print(f"\n{name}\n{table.round(4).to_string()}", flush=True)


if __name__ == "__main__":
    main()
