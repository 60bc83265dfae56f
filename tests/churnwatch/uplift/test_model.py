import numpy as np
import pandas as pd
import pytest

from churnwatch.errors import Refused
from churnwatch.uplift import UpliftModel


def experiment(rows=8000):
    random = np.random.default_rng(0)
    X = pd.DataFrame({"age": random.uniform(20, 80, rows), "noise": random.normal(size=rows)})
    X.loc[::20, "noise"] = np.nan
    return X, random.random(rows) < 0.5, random


def test_it_finds_whom_a_treatment_moves_and_whom_it_drives_away():
    X, treated, random = experiment()
    effect = np.where(X["age"] < 50, 0.2, -0.1)
    y = random.random(len(X)) < 0.3 + treated * effect
    predicted = UpliftModel().fit(X, y, treated=treated).predict(X)
    assert predicted[X["age"] < 45].mean() == pytest.approx(0.2, abs=0.05)
    assert predicted[X["age"] > 55].mean() == pytest.approx(-0.1, abs=0.05)


def test_each_treatment_has_effects_of_its_own():
    X, treated, random = experiment()
    offer = random.choice(["young", "old"], len(X))
    y = random.random(len(X)) < 0.2 + 0.3 * (treated & ((offer == "young") == (X["age"] < 50)))
    effects = UpliftModel(trees=False).fit(X, y, treated=treated, treatment=offer).effects(X)
    assert ((effects.idxmax(axis="columns") == "young") == (X["age"] < 50)).mean() > 0.9


def test_an_experiment_without_a_control_group_is_refused():
    X, treated, _ = experiment(200)
    with pytest.raises(Refused, match="treated must be true in at least 10 rows, and false in as many"):
        UpliftModel().fit(X, treated, treated=np.ones(200))


def test_uplift_model_date_column_is_a_feature():
    X, treated, random = experiment(2000)
    y = random.random(len(X)) < 0.4 + treated * np.where(X["age"] < 50, 0.3, -0.3)
    born = pd.DataFrame({"born": pd.Timestamp("2026-01-01", tz="UTC") - pd.to_timedelta(X["age"] * 365, "D")})
    predicted = UpliftModel().fit(born, y, treated=treated).predict(born)
    assert predicted[X["age"] < 40].mean() > 0.15 > -0.15 > predicted[X["age"] > 60].mean()
