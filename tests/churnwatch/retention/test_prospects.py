from datetime import date

import numpy as np
import pandas as pd
import pytest

from churnwatch.control.arms import as_assignments
from churnwatch.errors import Refused
from churnwatch.keys import KEY, PROBABILITY, VALUE
from churnwatch.retention.learning import Learned, Lesson
from churnwatch.retention.plan import plan_calls
from churnwatch.retention.prospects import appraise, by_risk_and_value
from churnwatch.retention.uplift import OfferEffects
from churnwatch.settings.retention import RetentionSettings

AS_OF = date(2026, 3, 31)
EXTRACT = pd.DataFrame({"Tier": ["Affluent", "mass", "AFFLUENT", None], "balance": [500, 500, 5000, np.nan]})
OFFERS = {"fee waiver": {"cost": 5}, "gift": {"cost": 5}}


def draw_features(row_count, random):
    return pd.DataFrame({PROBABILITY: 0.4, "age": random.uniform(20, 80, row_count)})


@pytest.fixture(scope="module")
def learned():
    """A fee waiver keeps the young and drives the old away. A gift does the opposite."""
    random, row_count = np.random.default_rng(0), 6000
    features, is_listed = draw_features(row_count, random), random.random(row_count) < 0.7
    offers = random.choice(list(OFFERS), row_count)
    effect = is_listed * np.where(offers == "gift", -1, 1) * (features["age"] - 50) / 100
    draws = pd.DataFrame({"arm": np.where(is_listed, "listed", "held back"), "offer": offers})
    draws["left"] = random.random(row_count) < 0.4 + effect
    return Learned(Lesson(save_rate=0.3, by_uplift=True), OfferEffects(draws, features))


@pytest.mark.parametrize("explore_share", [0.15, 0.5])
def test_appraise_uplift_ranks_and_offers_except_for_explore_share(learned, explore_share):
    settings = RetentionSettings(capacity=1000, offers=OFFERS, explore_share=explore_share)
    features = draw_features(2000, np.random.default_rng(1))
    scores = features.assign(**{KEY: features.index.astype(str), VALUE: 1000.0})
    prospects = appraise(
        scores, features, features.take, learned, as_assignments(None), settings, as_of=AS_OF, salt="s"
    )
    is_explored = np.isclose(prospects.gains, 0.4 * 1000 * 0.3 - 15)
    assert is_explored.mean() == pytest.approx(explore_share, abs=0.05)
    true_gains = 1000 * (features["age"] - 50).abs() / 100 - 15
    assert (prospects.gains - true_gains)[~is_explored].abs().mean() < 40

    plan = plan_calls(
        scores[KEY],
        scores[PROBABILITY],
        scores[VALUE],
        settings,
        as_of=AS_OF,
        horizon=6,
        salt="s",
        prospects=prospects,
    )
    assigned = plan.assignments.join(scores.set_index(KEY)["age"], on="customer_id")
    young = assigned.query("age < 35")
    assert prospects.chances["fee waiver"][features["age"] < 35].tolist() == pytest.approx(
        [1 - explore_share / 2] * (features["age"] < 35).sum()
    )
    assert (young["offer"] == "fee waiver").mean() == pytest.approx(1 - explore_share / 2, abs=0.08)


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ({"tier": ["affluent"]}, [1, 0, 1, 0]),
        ({"balance": {"at_most": 500}}, [1, 1, 0, 0]),
        ({"balance": [5000]}, [0, 0, 1, 0]),
        ({"tier": ["Affluent"], "balance": {"at_least": 1000}}, [0, 0, 1, 0]),
    ],
)
def test_offer_condition_limits_offer_and_its_cost(condition, expected):
    settings = RetentionSettings(offers={"better rate": {"cost": 30, "only": condition}})
    prospects = by_risk_and_value(np.full(4, 200.0), EXTRACT, 0.5, settings)
    assert prospects.chances["better rate"].tolist() == expected
    assert prospects.gains.tolist() == [90 - 30 * is_eligible for is_eligible in expected]


def test_segment_column_setting_gives_segments():
    prospects = by_risk_and_value(np.ones(4), EXTRACT, 0.3, RetentionSettings(segment_column="balance"))
    assert prospects.segments.tolist() == ["500", "500", "5000", "unassigned"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"segment_column": "absent"}, "segment_column names 'absent'"),
        ({"offers": {"gift": {"only": {"tier": {"at_least": 1}}}}}, "not read as numbers"),
    ],
)
def test_campaign_column_unusable_is_refused(settings, message):
    with pytest.raises(Refused, match=message):
        by_risk_and_value(np.ones(4), EXTRACT, 0.3, RetentionSettings(**settings))
