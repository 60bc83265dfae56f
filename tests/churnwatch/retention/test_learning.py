import json

import numpy as np
import pandas as pd
import pytest

from churnwatch.keys import PROBABILITY
from churnwatch.retention.learning import learn
from churnwatch.settings.retention import NO_OFFER, RetentionSettings


def lesson(rows, save_rate):
    """`save_rate` gives each customer's from their age."""
    random = np.random.default_rng(0)
    features = pd.DataFrame(
        {PROBABILITY: random.uniform(0.3, 0.5, rows), "age": random.uniform(20, 80, rows)}
    )
    listed = random.random(rows) < 0.7
    draws = pd.DataFrame(
        {
            "customer_id": np.arange(rows).astype(str),
            "arm": np.where(listed, "listed", "held back"),
            "left": random.random(rows) < features[PROBABILITY] * (1 - listed * save_rate(features["age"])),
            "probability": features[PROBABILITY],
        }
    ).assign(drawn_on=pd.Timestamp("2026-01-31"), is_over=True, control_share=0.3, calls=1.0, value=1000.0)
    draws = draws.assign(offer=NO_OFFER, offer_chances=json.dumps({NO_OFFER: 1.0}))
    return learn(draws, lambda chosen: features.loc[chosen.index], RetentionSettings()).lesson


def test_the_measured_save_rate_takes_over_as_evidence_grows():
    few, many = (lesson(rows, lambda age: 0.1) for rows in (100, 9000))
    assert few.evidence_share < 0.3 and many.evidence_share > 0.9
    assert many.save_rate == pytest.approx(0.1, abs=0.05)
    assert not many.by_uplift and "ranked by risk and value" in many.sentences()[0]


def test_uplift_goes_live_where_a_call_drives_some_away():
    found = lesson(9000, lambda age: np.where(age > 70, -0.8, 0.4))
    assert found.by_uplift and "ranked by uplift" in found.sentences()[0]
