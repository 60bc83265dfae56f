"""Run by a peer's own Python: `peer.py causalml|econml FOLDER` scores the experiment in that folder."""

import sys
from pathlib import Path

import numpy as np
from lightgbm import LGBMClassifier, LGBMRegressor

# Uplift is faint, so LightGBM's defaults overfit. Each learner is tried with both, and its best counts.
BOOSTERS = {
    "default": {"verbose": -1},
    "cautious": {"verbose": -1, "num_leaves": 8, "learning_rate": 0.05, "min_child_samples": 100},
}


def causalml(X, y, treated, test):
    from causalml.inference.meta import BaseSClassifier, BaseTClassifier, BaseXClassifier

    chance, test_chance = (np.full(len(rows), treated.mean()) for rows in (X, test))
    for name, booster in BOOSTERS.items():
        for letter, learner in {"S": BaseSClassifier, "T": BaseTClassifier}.items():
            model = learner(LGBMClassifier(**booster))
            model.fit(X=X, treatment=treated, y=y)
            yield f"{letter} learner, {name}", model.predict(test)
        model = BaseXClassifier(LGBMClassifier(**booster), LGBMRegressor(**booster))
        model.fit(X=X, treatment=treated, y=y, p=chance)
        yield f"X learner, {name}", model.predict(test, p=test_chance)


def econml(X, y, treated, test):
    from econml.dml import CausalForestDML
    from sklearn.dummy import DummyClassifier

    for name, leaf in {"default": 5, "cautious": 100}.items():
        forest = CausalForestDML(
            model_y=LGBMRegressor(**BOOSTERS["cautious"]),
            model_t=DummyClassifier(),
            discrete_treatment=True,
            min_samples_leaf=leaf,
            n_jobs=1,
            random_state=0,
        )
        yield f"causal forest, {name}", forest.fit(y, treated, X=X).effect(test)


if __name__ == "__main__":
    peer, folder = sys.argv[1], Path(sys.argv[2])
    scores = {"causalml": causalml, "econml": econml}[peer](**np.load(folder / "experiment.npz"))
    np.savez(folder / "scores.npz", **{f"{peer} {name}": np.ravel(score) for name, score in scores})
