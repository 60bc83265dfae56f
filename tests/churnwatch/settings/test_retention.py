import pytest
from pydantic import ValidationError

from churnwatch.settings.retention import RetentionSettings


def test_risk_tiers_must_be_in_order():
    with pytest.raises(ValidationError, match="medium_risk must be below high_risk"):
        RetentionSettings(medium_risk=0.5)


def test_a_budget_never_raises_the_capacity():
    assert RetentionSettings(budget=1e9).calls == 500
