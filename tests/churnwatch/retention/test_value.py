import numpy as np
import pandas as pd
import pytest

from churnwatch.errors import Refused
from churnwatch.retention.value import assumptions, customer_values
from churnwatch.settings.retention import RetentionSettings

AMOUNTS = pd.DataFrame({"held": [10_000, -500, np.nan, np.inf], "word": list("abcd")})
FIVE_YEARS_AT_TEN_PERCENT = 3.790787


def test_value_is_the_discounted_base_plus_the_margin_on_what_is_held():
    values = customer_values(AMOUNTS, "held", RetentionSettings())
    assert values == pytest.approx(np.array([300, 100, 100, 100]) * FIVE_YEARS_AT_TEN_PERCENT)


def test_with_no_balance_everyone_is_worth_the_base_and_the_list_says_so():
    settings = RetentionSettings(discount_rate=0)
    assert customer_values(AMOUNTS, None, settings).tolist() == [500] * 4
    assert "every customer is worth 500" in " ".join(assumptions(None, settings))


def test_a_value_column_is_taken_as_it_stands():
    settings = RetentionSettings(value_column="held", discount_rate=0)
    assert customer_values(AMOUNTS, "other", settings).tolist() == [10_000, 0, 500, 500]
    assert "An empty value counts as 500, and a negative one as 0." in assumptions("other", settings)


@pytest.mark.parametrize(("column", "cause"), [("absent", "lacks"), ("word", "not read as numbers")])
def test_an_unusable_value_column_is_refused(column, cause):
    with pytest.raises(Refused, match=f"retention.value_column names '{column}'.*{cause}"):
        customer_values(AMOUNTS, None, RetentionSettings(value_column=column))
