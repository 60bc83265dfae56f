"""Cycles after the columns, the training data or the macro series have changed."""

import numpy as np
import pandas as pd
import pytest

from churnwatch.errors import Refused
from churnwatch.store.versions import require_champion
from monitoring.inbox_notes import describe_inbox
from tests.workspaces import Site, customers


def test_cycle_renamed_column_is_scored_once_alias_is_set(site):
    extract = customers(1)
    site.drop("2026-02", extract.rename(columns={"Balance": "Saldo"}))
    (quarantined,) = site.run()
    assert quarantined.verdict == "broken" and "input.aliases" in site.text(quarantined)
    (cycle,) = site.set(input={"aliases": {"Saldo": "Balance"}}).run()
    expected = site.workspace.predictor().score(extract)["churn_probability"]
    assert site.table(cycle.scores)["churn_probability"].to_numpy() == pytest.approx(expected, abs=1e-4)


def test_cycle_dropped_and_new_column_train_new_champion(site):
    columns = site.workspace.settings.columns
    site.set(
        columns={"excluded": columns.excluded | {"Logins": "dropped"}, "numbers": [*columns.numbers, "Fees"]}
    )
    site.drop("2026-02", customers(1).drop(columns="Logins").assign(Fees=np.arange(3000) % 50))
    (cycle,) = site.run()
    features = require_champion(site.workspace).model.features
    assert (cycle.champion, "Logins" in features, "Fees" in features) == ("v2", False, True)
    assert len(site.table(cycle.call_list)) == 500


def test_cycle_corrected_training_extract_retrains(site):
    site.drop("2026-01-31", customers(0, labelled=True, logins_effect=0.8))
    site.drop("2026-02", customers(1))
    cycle = site.run()[-1]
    assert (cycle.champion, site.workspace.ledger.path.read_bytes().count(b"have been corrected") > 0) == (
        "v2",
        True,
    )


def test_cycle_model_with_macro_and_ratio_features_scores_like_predictor(unorchestrated, tmp_path):
    random, months = np.random.default_rng(0), pd.date_range("2005-01-01", "2026-02-01", freq="MS")
    by_year = random.normal(5, 1.5, 23)
    (tmp_path / "macro").mkdir()
    series = pd.DataFrame({"date": months, "value": by_year[(months + pd.DateOffset(months=6)).year - 2005]})
    series.to_csv(tmp_path / "macro" / "UNRATE.csv", index=False)
    training = customers(0)
    log_odds = by_year[21 - training["Tenure"]] - 6.5
    training["Left"] = np.where(random.random(3000) < 1 / (1 + np.exp(-log_odds)), "Yes", "No")
    ratios = {"per_year": ["Balance", "Age"]}
    site = Site.init(tmp_path, training, tmp_path / "macro", features={"ratios": ratios})
    site.drop("2026-02", extract := customers(1))

    cycle = site.run()[-1]

    predictor = site.workspace.predictor()
    assert {"macro:UNRATE", "ratio:per_year"} <= set(predictor.version.model.features)
    expected = predictor.score(extract, as_of="2026-02")["churn_probability"]
    assert site.table(cycle.scores)["churn_probability"].to_numpy() == pytest.approx(expected, abs=1e-4)
    assert cycle.verdict == "stable"
    (site.workspace.data / "macro" / "UNRATE.csv").unlink()
    with pytest.raises(Refused, match="UNRATE, which have no values"):
        site.workspace.predictor()


def test_describe_inbox_stale_or_unreadable_closures_are_reported(site):
    closures = pd.DataFrame({"Client No": ["00000001"], "closed_on": ["2025-10-20"]})
    site.drop("closures_2025-10.csv", closures)
    assert (
        "newest closures file is of 2025-10-31" in describe_inbox(site.workspace, site.workspace.scan())[-1]
    )
    site.drop("closures_2026-01.csv", closures.assign(closed_on=None))
    assert "closures_2026-01.csv" in describe_inbox(site.workspace, site.workspace.scan())[-1]
