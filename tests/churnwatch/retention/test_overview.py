from datetime import date

import numpy as np
import pandas as pd
import pytest

from churnwatch.retention.overview import main_drivers, segments
from churnwatch.retention.plan import plan_calls
from churnwatch.settings.retention import RetentionSettings


def test_drivers_have_their_share_and_direction():
    line = np.linspace(-1, 1, 100)
    features = pd.DataFrame(
        {"Age": line, "balance": line, "region": ["N", "S"] * 49 + ["rare"] * 2, "idle": 0.0}
    )
    contributions = pd.DataFrame(
        {"Age": 3 * line**2, "balance": -4 * line, "region": [0.1, -0.1] * 49 + [1, 1], "idle": 0.0}
    )
    drivers = main_drivers(features, contributions)
    assert [(driver.name, driver.direction) for driver in drivers] == [
        ("balance", "lower values raise the risk"),
        ("age", "risk rises in some ranges and falls in others"),
        ("region", "highest risk: N"),
    ]
    assert sum(driver.share for driver in drivers) == pytest.approx(1)


def segments_for(values):
    keys, risks = pd.Series(range(1, 102)), np.append(np.tile([0.1, 0.5], 50), 0.9)
    settings = RetentionSettings(capacity=5, control_share=0)
    plan = plan_calls(
        keys, risks, values, settings, as_of=date(2026, 3, 31), horizon=6, salt="", closed=keys[-1:]
    )
    return segments(plan.customers)


def test_segments_cover_every_open_customer():
    found = segments_for(100.0 * np.arange(1, 102))
    assert found[0].model_dump() == {
        "risk_tier": "high",
        "value_band": "high",
        "customers": 10,
        "listed": 5,
        "expected_leavers": 5,
        "value_at_risk": 45_500,
    }
    assert sum(segment.customers for segment in found) == 100


def test_equal_values_make_one_band():
    assert [segment.value_band for segment in segments_for(np.full(101, 500.0))] == ["all alike"] * 2
