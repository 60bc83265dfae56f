from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier

from churnwatch.settings.drift import DriftSettings
from churnwatch.settings.validation import ValidationSettings
from monitoring.drift import Drift, DriftTest
from monitoring.validation import Validator, learn_contract


def named(drift):
    return [(finding.kind, *finding.columns) for finding in drift.findings]


@pytest.mark.parametrize("rows", [200, 1000, 20_000])
def test_the_same_population_is_stable(judge, draw, rows):
    assert {judge(draw(rows, seed)).verdict for seed in range(1, 6)} == {"stable"}


@pytest.mark.parametrize("rows", [0, 1, 20, 199])
def test_a_small_extract_is_too_few_rows(judge, extract, rows):
    assert judge(extract[:rows]).verdict == "too_few_rows"


def test_findings_come_most_important_first(judge, extract):
    drift = judge(extract.assign(Balance=extract.Balance * 1.3, Age=extract.Age + 10))
    assert drift.verdict == "drift"
    assert named(drift) == [("column", "Age"), ("column", "Balance"), ("predictions",)]
    assert [column for column, each in drift.columns.items() if each.flagged] == ["Age", "Balance"]
    assert Drift.model_validate_json(drift.model_dump_json()) == drift


def test_a_real_but_small_change_is_stable(judge, draw):
    extract = draw(50_000, seed=1)
    assert judge(extract.assign(Balance=extract.Balance * 1.03)).verdict == "stable"


def test_a_column_that_the_model_ignores_is_shown_but_stable(judge, extract):
    drift = judge(extract.assign(Score=extract.Score + 150))
    assert drift.verdict == "stable"
    assert drift.columns["Score"].distance > 0.3


def test_a_new_region_is_drift(judge, extract):
    extract["Country"] = extract.Country.cat.add_categories("Italy").mask(extract.index < 60, "Italy")
    assert judge(extract).findings[0].cause == "Customers whose country is “Italy” rose from 0% to 3%."


def test_the_calendar_is_never_drift_even_through_the_predictions(judge, extract):
    later = extract.assign(Tenure=extract.Tenure + 36)
    assert judge(later).verdict == "stable"
    assert named(judge(later, calendar=())) == [("column", "Tenure"), ("predictions",)]


def test_predictions_can_drift_alone(judge, extract):
    assert named(judge(extract, predictions=np.full(len(extract), 0.9))) == [("predictions",)]


def test_many_small_columns_add_up():
    rng = np.random.default_rng(0)
    reference, current = (pd.DataFrame(rng.normal(size=(3000, 100))).rename(columns=str) for _ in range(2))
    contract, risk = learn_contract(reference, reference, []), rng.random(3000)

    def verdict(moved):
        shifted = current + 0.4 * (np.arange(100) < moved)
        importance = dict.fromkeys(reference, 0.01)
        return (
            DriftTest(contract, importance, DriftSettings())
            .run(reference, shifted, (risk, risk))
            .drift.verdict
        )

    assert [verdict(0), verdict(1), verdict(20)] == ["stable", "stable", "drift"]


def test_constant_and_empty_columns_are_compared_without_error(reference):
    frame = reference.assign(Age=1.0, Score=np.nan, Country=reference.Country.mask(reference.Age > 0))
    contract, risk = learn_contract(frame, ["Age", "Score"], ["Country"]), np.full(len(frame), 0.2)
    drift = DriftTest(contract, {"Age": 1}, DriftSettings()).run(frame, frame, (risk, risk)).drift
    assert (drift.verdict, {each.distance for each in drift.columns.values()}) == ("stable", {0})


def test_real_extracts_of_one_bank_are_stable_until_its_customers_change(real_data):
    table = pd.read_csv(real_data / "Churn_Modelling.csv")
    later = pd.read_csv(real_data / "as-saved/cm_unlabelled_1000.csv")
    types = {c: "category" if later[c].dtype == "str" else float for c in later.columns[3:]}
    churned, table, later = table.Exited, table[list(types)].astype(types), later[list(types)].astype(types)
    model = HistGradientBoostingClassifier(max_iter=30, max_depth=3).fit(table, churned)
    importance = dict.fromkeys(table, 0.1)

    def verdict(reference, current):
        numbers, categories = table.select_dtypes("number"), table.select_dtypes("category")
        contract = learn_contract(reference, numbers, categories, calendar=["Tenure"])
        assert Validator([contract], ValidationSettings()).validate(current).faults == []
        risks = (model.predict_proba(frame)[:, 1] for frame in (reference, current))
        return (
            DriftTest(contract, importance, DriftSettings())
            .run(reference, current, tuple(risks))
            .drift.verdict
        )

    thirds = table[:3333], table[3333:6666], table[6666:]
    assert {verdict(*pair) for pair in [*permutations(thirds, 2), (table, later)]} == {"stable"}
    first, _, last = thirds
    germans = last[last.Geography == "Germany"]
    changed = (
        last.assign(Age=last.Age + 15),
        last.assign(Balance=last.Balance * 1.3),
        pd.concat([last, germans]),
    )
    assert [verdict(first, current) for current in changed] == ["drift"] * 3


def test_drift_min_rows_decides_whether_extract_is_compared(judge, extract):
    assert [judge(extract[:100], min_rows=limit).verdict for limit in (100, 101)] == [
        "stable",
        "too_few_rows",
    ]


def test_drift_min_distance_decides_verdict(judge, extract):
    older = extract.assign(Age=extract.Age + 4)
    assert [judge(older, min_distance=limit).verdict for limit in (0.07, 0.3)] == ["drift", "stable"]


def test_drift_min_correlation_change_decides_verdict(judge, extract):
    badly_joined = extract.assign(Income=extract.Income.to_numpy()[::-1])
    verdicts = [judge(badly_joined, min_correlation_change=limit).verdict for limit in (0.15, 0.9)]
    assert verdicts == ["drift", "stable"]


def test_drift_false_alarm_rate_decides_verdict_of_small_extract(judge, extract):
    older = extract[:300].assign(Age=extract.Age + 4)
    assert [judge(older, false_alarm_rate=rate).verdict for rate in (0.01, 1e-30)] == ["drift", "stable"]
