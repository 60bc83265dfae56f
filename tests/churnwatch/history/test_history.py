from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from churnwatch.dates import add_months
from churnwatch.features.spec import FeatureSpec
from churnwatch.history.history import History, InMemory
from churnwatch.keys import KEY
from churnwatch.labels.closures import Closures
from churnwatch.macro.releases import first_releases
from churnwatch.settings.history import LabelSettings
from churnwatch.settings.params import Settings

DAYS = [add_months(date(2025, 1, 31), months) for months in range(8)]
SPEC = FeatureSpec.of(
    Settings(
        columns={"key": "id", "numbers": ["balance", "tenure"], "tenure": "tenure"},
        features={"trends": ["balance"], "ratios": {"monthly": ["balance", "tenure"]}},
        macro={"series": ["UNRATE"]},
    )
)


def world(seed):
    random = np.random.default_rng(seed)
    keys = np.arange(30).astype(str)
    extracts = {
        day: pd.DataFrame(
            {
                KEY: random.permutation(keys)[:25],
                "balance": random.random(25),
                "tenure": random.integers(0, 40, 25) * 1.0,
            }
        )
        for day in DAYS
    }
    months = pd.date_range("2020-01-01", "2026-01-01", freq="MS")
    macro = first_releases("UNRATE", pd.DataFrame({"date": months, "value": random.random(len(months))}), 42)
    closed = pd.DataFrame({KEY: keys[:10], "closed_on": random.choice(months[-12:], 10), "reason": "moved"})
    return extracts, macro, closed


def features(extracts, macro, closed, as_of):
    history = History(
        {d: InMemory(f) for d, f in extracts.items()}, macro, LabelSettings(), Closures(closed, DAYS[-1])
    )
    return history.features(extracts[as_of], as_of, SPEC)


@given(st.sampled_from(DAYS), st.integers(1, 1000))
def test_nothing_dated_after_an_extract_changes_its_features(as_of, seed):
    (extracts, macro, closed), (other_extracts, other_macro, other_closed) = world(0), world(seed)
    day = pd.Timestamp(as_of)
    changed = (
        {d: (extracts if d <= as_of else other_extracts)[d] for d in DAYS},
        pd.concat([macro[macro["known_from"] <= day], other_macro[other_macro["known_from"] > day]]),
        pd.concat([closed[closed["closed_on"] <= day], other_closed[other_closed["closed_on"] > day]]),
    )
    expected = features(extracts, macro, closed, as_of)
    assert expected["macro:UNRATE"].any()
    pd.testing.assert_frame_equal(features(*changed, as_of), expected)


def test_trends_follow_the_customer_and_are_neutral_without_history():
    _, macro, closed = world(0)
    then = pd.DataFrame({KEY: ["2", "1"], "balance": [50.0, 10.0], "tenure": 1.0})
    now = pd.DataFrame({KEY: ["01", "02", "03"], "balance": [11.0, 20.0, 5.0], "tenure": 4.0})
    built = features({DAYS[0]: then, DAYS[3]: now}, macro, closed, DAYS[3])
    assert built["trend:3:balance"].tolist() == [1, -30, 0]
    assert built["trend:1:balance"].tolist() == [0, 0, 0]
    over_a_gap = features({DAYS[1]: then, DAYS[3]: now}, macro, closed, DAYS[3])
    assert over_a_gap["trend:1:balance"].tolist() == [0.5, -15, 0]


def test_features_trend_months_and_ratio_match_manual_calculation():
    extracts, macro, _ = world(0)
    for number, day in enumerate(DAYS):
        extracts[day] = pd.DataFrame({KEY: ["1"], "balance": 10.0 * number**2, "tenure": 7.0})
    history = History({day: InMemory(rows) for day, rows in extracts.items()}, macro, LabelSettings())
    spec = SPEC.model_copy(update={"features": SPEC.features.model_copy(update={"trend_months": (2, 6)})})
    built = history.features(extracts[DAYS[7]], DAYS[7], spec).filter(regex="trend|ratio").iloc[0]
    assert built.to_dict() == {"ratio:monthly": 70, "trend:2:balance": 240, "trend:6:balance": 480}


@pytest.mark.parametrize(("unit", "tenure"), [("years", 2.0), ("days", 730.5)])
def test_features_tenure_unit_gives_same_macro_change(unit, tenure):
    history = History({}, world(0)[1], LabelSettings())

    def compute_change(unit, tenure):
        spec = SPEC.model_copy(update={"columns": SPEC.columns.model_copy(update={"tenure_unit": unit})})
        rows = pd.DataFrame({KEY: ["1"], "balance": 1.0, "tenure": tenure})
        return history.features(rows, DAYS[0], spec)["macro:UNRATE"][0]

    assert compute_change(unit, tenure) == compute_change("months", 24.0) != compute_change("months", 2.0)
