import pytest
from pydantic import ValidationError

from churnwatch.settings.macro import MacroSettings


def test_a_new_series_needs_a_lag_and_the_others_keep_theirs():
    with pytest.raises(ValidationError, match=r"macro\.lag_days.*GDP"):
        MacroSettings(series=["GDP"])
    assert MacroSettings(series=["GDP", "DFF"], lag_days={"GDP": 120}).lag_days["DFF"] == 4


@pytest.mark.parametrize("series", [["../x"], ["A&b=c"], ["DFF", "DFF"]])
def test_series_names_are_plain_and_distinct(series):
    with pytest.raises(ValidationError, match="series"):
        MacroSettings(series=series, lag_days=dict.fromkeys(series, 1))
