import numpy as np
import pytest
from scipy.stats import chi2_contingency

from churnwatch.models.bins import Bins, chi_square


def test_bins_hold_equal_weight():
    values, weight = np.arange(100, dtype="f4"), np.where(np.arange(100) < 50, 3.0, 1.0)
    assert np.bincount(Bins.fit(values, weight, 4).locate(values), weight) == pytest.approx([50] * 4, abs=3)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_value_that_nearly_everyone_has_is_set_apart(sign):
    values = sign * np.r_[np.zeros(950), np.arange(1, 51)].astype("f4")
    places = Bins.fit(values, np.ones(1000), 10).locate(values)
    assert places[0] not in places[950:]


def test_chi_square_is_pearsons():
    counts = np.array([[30.0, 5], [20, 25], [7, 9]])
    assert chi_square(counts) == pytest.approx(chi2_contingency(counts).statistic)
