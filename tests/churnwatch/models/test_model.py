import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from churnwatch.errors import Refused
from churnwatch.evaluation.ranking import roc_auc
from churnwatch.models import load_model
from churnwatch.models.families import FAMILIES
from churnwatch.models.steps import STEPS
from churnwatch.training import Candidate, Recipe, fit_model, train_model


def stored(model, folder):
    model.save(folder)
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def log_odds(probability):
    return np.log(probability / (1 - probability))


VARIANTS = {
    **{name: (name, {}) for name in FAMILIES},
    **{name: ("logistic", {"steps": [name]}) for name in STEPS},
    # C5.0 prunes by errors, so it keeps little of a weak signal unless the classes are even.
    "c50": ("c50", {"class_weights": True, "parameters": {"c50": {"min_leaf": 20}}}),
    "combined": ("chaid", {"resampling": "combined"}),
    "lasso": ("logistic", {"parameters": {"logistic": {"penalty": "l1", "strength": 5}}}),
    "all steps": ("c50", {"steps": list(STEPS), "resampling": "smote"}),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_family_and_step_is_trained_stored_loaded_scored_and_explained(
    variant, churn_rows, quick_training, tmp_path, monkeypatch, capfd
):
    monkeypatch.chdir(tmp_path)
    family, changes = VARIANTS[variant]
    trained, _ = train_model(churn_rows(), quick_training(family, **changes))
    trained.save(tmp_path / "model")
    model = load_model(tmp_path / "model")
    new = churn_rows(600, seed=1)
    frame = new.features.astype({"region": object}).assign(extra="ignored")
    frame.loc[0, "region"], frame.loc[1, "age"], frame.loc[2, "noise"] = "unseen", np.inf, -1e300
    frame.loc[3, ["age", "region", "noise"]] = np.nan
    frame = frame.astype({"region": "category"})

    probability, reasons = model.predict(frame), model.explain(frame)

    assert ((probability > 0) & (probability < 1)).all()
    assert roc_auc(new.churned, probability) > 0.7
    assert probability.mean() == pytest.approx(churn_rows().churned.mean(), rel=0.15)
    assert np.array_equal(probability, trained.predict(frame))
    assert list(reasons.columns) == model.features == ["age", "region", "noise"]
    assert reasons.abs().mean().idxmax() == "age"
    assert reasons["age"][frame["age"] > 60].mean() > 0 > reasons["age"][frame["age"] < 30].mean()
    assert np.ptp(log_odds(probability) - reasons.sum(axis=1)) < 1e-4
    for row in range(5):
        assert model.predict(frame.iloc[[row]])[0] == probability[row]
        pd.testing.assert_frame_equal(model.explain(frame.iloc[[row]]), reasons.iloc[[row]])
    assert len(model.predict(frame.iloc[:0])) == len(model.explain(frame.iloc[:0])) == 0
    assert [file.name for file in tmp_path.iterdir()] == ["model"]
    assert capfd.readouterr().out == ""


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_bytes_do_not_depend_on_the_run_or_the_cores(
    variant, churn_rows, quick_training, tmp_path, monkeypatch
):
    (family, changes), results = VARIANTS[variant], []
    for count in (1, 3):
        monkeypatch.setattr("joblib.cpu_count", lambda count=count: count)
        model, contest = train_model(churn_rows(), quick_training(family, **changes))
        results.append((stored(model, tmp_path / str(count)), contest.model_dump_json()))
    assert results[0] == results[1]


def test_a_blend_is_scored_and_explained_without_the_training_libraries(churn_rows, quick_training, tmp_path):
    rows, settings = churn_rows(), quick_training("logistic", steps=["clusters", "select"])
    candidates = [Candidate.of(name, settings.parameters.get(name, {})) for name in FAMILIES]
    model = fit_model(rows, Recipe(candidates=tuple(candidates)), settings)
    model.save(tmp_path)
    rows.features.to_parquet(tmp_path / "rows.parquet")
    script = """
import pathlib, sys, pandas
from churnwatch.models import load_model
model, frame = load_model(pathlib.Path(sys.argv[1])), pandas.read_parquet(sys.argv[1] + "/rows.parquet")
model.explain(frame[:5])
print(model.predict(frame)[0], *{"tensorflow", "keras", "sklearn", "c50py"} & set(sys.modules))
"""
    printed = subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True)
    assert printed.split() == [str(model.predict(rows.features)[0])]
    assert model.description.startswith("a blend of logistic regression and random forest and")
    assert np.ptp(log_odds(model.predict(rows.features)) - model.explain(rows.features).sum(axis=1)) < 1e-4


@pytest.mark.parametrize("family", ["logistic", "boosting"])
def test_a_wide_table_with_odd_names_and_useless_columns(family, churn_rows, quick_training, tmp_path):
    rows = churn_rows(800)
    wide = pd.DataFrame(np.random.default_rng(5).normal(size=(800, 300))).add_prefix('trend:3:[€ "x"], ')
    wide = wide.assign(constant=1.0, empty=np.nan, blank=pd.Categorical([None] * 800))
    rows = replace(rows, features=pd.concat([wide, rows.features], axis=1))
    train_model(rows, quick_training(family))[0].save(tmp_path)
    sizes = load_model(tmp_path).explain(rows.features).abs().mean()
    assert sizes.idxmax() == "age"
    assert (sizes[["constant", "empty", "blank"]] == 0).all()


@pytest.mark.parametrize("family", [name for name in FAMILIES if name != "network"])
def test_every_family_honours_weights(family, churn_rows, quick_training):
    rows = churn_rows()
    flipped = np.arange(len(rows)) % 3 > 0
    rows = replace(
        rows, churned=np.where(flipped, 1 - rows.churned, rows.churned), weight=np.where(flipped, 0.01, 1)
    )
    new = churn_rows(600, seed=1)
    assert roc_auc(new.churned, train_model(rows, quick_training(family))[0].predict(new.features)) > 0.6


@pytest.mark.parametrize("family", [name for name in FAMILIES if name != "network"])
def test_every_family_copes_with_few_rows_and_one_useless_flag(family, churn_rows, quick_training):
    rows = replace(churn_rows(200), features=pd.DataFrame({"flag": np.arange(200) % 2.0}))
    model, _ = train_model(rows, quick_training(family, steps=list(STEPS)))
    assert model.predict(rows.features) == pytest.approx(rows.churned.mean(), abs=0.08)
    assert np.isfinite(model.explain(rows.features).to_numpy()).all()


def test_a_network_trained_with_smote_predicts_the_true_churn_rate(churn_rows, quick_training):
    rows = churn_rows(4000)
    model, _ = train_model(rows, quick_training("network", parameters={}, folds=3, resampling="smote"))
    assert model.predict(rows.features).mean() == pytest.approx(rows.churned.mean(), rel=0.08)


def test_a_missing_column_is_refused_by_name(churn_rows, quick_training):
    model, _ = train_model(churn_rows(), quick_training("logistic"))
    with pytest.raises(Refused, match="lacks: age"):
        model.predict(churn_rows().features.drop(columns="age"))


@pytest.mark.parametrize("name", ["model.json", "member-0.cbm"])
def test_a_damaged_model_is_refused(name, churn_rows, quick_training, tmp_path):
    train_model(churn_rows(), quick_training("boosting"))[0].save(tmp_path)
    (tmp_path / name).write_text("cut short")
    with pytest.raises(Refused, match="damaged"):
        load_model(tmp_path)
