from datetime import date

import pandas as pd
import pytest

from churnwatch.macro import describe_macro
from churnwatch.macro.releases import first_releases
from churnwatch.settings.macro import MacroSettings

TABLE = first_releases("UNRATE", pd.DataFrame({"date": ["2025-08-01", "2025-09-01"], "value": [1, 2]}), 42)


@pytest.mark.parametrize(
    ("as_of", "carried", "too_old"),
    [(date(2025, 10, 31), False, False), (date(2025, 11, 30), True, False), (date(2026, 3, 31), False, True)],
)
def test_an_overdue_value_is_flagged(as_of, carried, too_old):
    [reading] = describe_macro(TABLE, as_of, MacroSettings())
    assert (reading.title, reading.value, reading.basis) == ("Unemployment rate", 2, "publication lag")
    assert reading.age_days == (as_of - date(2025, 9, 1)).days
    assert (reading.carried, reading.too_old) == (carried, too_old)


def test_simulated_series_say_so():
    [reading] = describe_macro(TABLE, date(2025, 10, 31), MacroSettings(simulated=True))
    assert reading.title == "Unemployment rate (simulated)"
