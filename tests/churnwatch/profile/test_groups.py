import numpy as np
import pytest

from churnwatch.profile.groups import Outcomes


def test_rates_are_weighted_and_small_groups_are_hidden():
    outcomes = Outcomes(np.repeat([1.0, 0, 0], [10, 10, 19]), np.repeat([3.0, 1, 1], [10, 10, 19]))
    (group,) = outcomes.groups(np.repeat([0, 1], [20, 19]), ["large", "small"]).values()
    assert (group.label, group.customers) == ("large", 20)
    assert (group.churn, group.share, group.evidence) == pytest.approx((0.75, 40 / 59, 16))
