import numpy as np
import pandas as pd
import pytest

from churnwatch.profile.bands import cut
from churnwatch.profile.columns import describe_column
from churnwatch.profile.groups import Outcomes

BANDS = cut(pd.Series(np.repeat([0.0, 1.0, np.nan], [50, 50, 3])))


def test_chi_square_of_a_known_table():
    churned = np.repeat([1.0, 0, 1, 0, 1], [30, 20, 10, 40, 3])
    column = describe_column("flag", BANDS, Outcomes(churned, np.ones(103)))
    assert (column.test.statistic, column.test.freedom, column.missing) == pytest.approx((50 / 3, 1, 3))
    assert column.strength == pytest.approx(6**-0.5)


def test_one_outcome_has_no_test():
    assert describe_column("flag", BANDS, Outcomes(np.zeros(103), np.ones(103))).test is None
