from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest

from churnwatch.macro.releases import combine
from churnwatch.settings.params import Settings
from churnwatch.settings.training import TrainingSettings
from churnwatch.setup.hints import Hints
from churnwatch.studies import running
from churnwatch.studies.material import gather, last_day_of, read_macro
from churnwatch.studies.papers import STUDIES
from monitoring.bank_data import labelled_file
from tasks.study import write_study
from tests.workspaces import customers


@pytest.fixture
def bank(tmp_path):
    customers(0, labelled=True).to_csv(tmp_path / "<b>ours.csv", index=False)
    return labelled_file(tmp_path / "<b>ours.csv", Hints(), date(2026, 1, 31))


@pytest.mark.parametrize("name", STUDIES)
def test_each_study_runs_on_a_banks_own_file(name, bank, tmp_path, monkeypatch):
    monkeypatch.setattr(running, "TrainingSettings", lambda seed: TrainingSettings(families=["logistic"]))
    study = STUDIES[name]
    # TensorFlow takes half a second to trace each network, however few the rows.
    study = replace(study, variants=study.variants[:: {"hyperparameters": 11, "recall": 3}.get(name, 1)])
    material = gather(study, bank, combine([]), 400)
    assert not {"Sex", "Surname", "Client No"} & set(material.rows.features)
    write_study(study, bank, material, 1, tmp_path)

    results = pd.read_csv(tmp_path / "results.csv", dtype={"variant": str})
    assert list(results) == ["experiment", "variant", "metric", "measured", "spread", "published"]
    assert results["measured"].between(0, 1).all()
    assert results["published"].isna().all()
    expected = {variant.key for variant in study.variants if variant.without != "macro:"}
    ranking = results[results["metric"] == "roc_auc"].set_index(["experiment", "variant"])["measured"]
    assert set(ranking.index) >= expected | {running.NOBODY, running.DEFAULT}
    assert ranking[list(expected)].max() > 0.6
    page = (tmp_path / "study.html").read_text()
    assert "data:image/png" in page
    assert "<b>ours" not in page
    assert ("There are no macro features" in page) == (name == "macro")
    assert ("One of the trees" in page) == (name in ("trees", "cards"))


def test_macro_features_come_from_a_folder(bank, tmp_path):
    days = pd.date_range("2005-01-01", "2025-12-01", freq="MS")
    pd.DataFrame({"date": days, "UNRATE": np.arange(len(days)) / 10}).to_csv(
        tmp_path / "UNRATE.csv", index=False
    )
    series = read_macro(tmp_path, Settings())
    assert last_day_of(series) == date(2026, 1, 12)
    features = gather(STUDIES["macro"], bank, series, None).rows.features
    assert features["macro:UNRATE"].to_numpy() == pytest.approx(1.2 * features["Tenure"].to_numpy())


@pytest.mark.parametrize(
    ("name", "file", "papers_only"),
    [
        ("recall", "Churn_Modelling.csv", ["Gender"]),
        ("hyperparameters", "as-saved/cm_snake_case.csv", ["gender"]),
        ("cards", "BankChurners.csv", ["Gender", "Marital_Status"]),
        ("macro", "s4e1_train.csv.zip", ["Gender"]),
        ("cards", "Churn_Modelling.csv", []),
        ("recall", "as-saved/cm_missing_tenure.csv", []),
    ],
)
def test_the_papers_data_is_told_by_content_and_gets_the_papers_columns(name, file, papers_only, real_data):
    bank = labelled_file(real_data / file, Hints(), None)
    material = gather(STUDIES[name], bank, combine([]), 500)
    assert (material.papers_data, material.papers_only) == (bool(papers_only), papers_only)
    assert set(material.rows.features) == {*bank.settings.columns.inputs, *papers_only}
