from datetime import date, timedelta

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from pandas.testing import assert_frame_equal

from churnwatch.macro import describe_macro, macro_changes
from churnwatch.macro.releases import combine, first_releases
from churnwatch.settings.macro import MacroSettings

SETTINGS = MacroSettings(series=["UNRATE"])
MONTHS = pd.date_range("2024-01-01", "2025-12-01", freq="MS")
SQUARES = first_releases("UNRATE", pd.DataFrame({"date": MONTHS, "value": np.arange(24) ** 2}), 42)


def changes(table, as_of, months):
    return macro_changes(table, as_of, np.array(months), SETTINGS)["macro:UNRATE"]


def test_the_change_is_between_values_as_known_at_both_ends():
    # On 31 March 2025 the newest value was February's (13 squared); a year before, 1 squared.
    assert_array_equal(changes(SQUARES, date(2025, 3, 31), [0, 1, 12, 12.7]), [0, 169 - 144, 168, 169])


def test_an_unknown_start_gives_no_change():
    assert changes(SQUARES, date(2025, 3, 31), [np.nan, -1, 14, 1e18, np.inf]).isna().all()
    assert changes(combine([]), date(2025, 3, 31), [1]).isna().all()


def test_a_gap_is_bridged_for_a_bounded_time():
    last_day = date(2025, 12, 1) + timedelta(42 + 31 + 3 + SETTINGS.carry_days)
    assert changes(SQUARES, last_day, [0])[0] == 0
    assert changes(SQUARES, last_day + timedelta(1), [0]).isna().all()


def test_a_late_value_for_an_earlier_month_does_not_displace_a_newer_one():
    table = SQUARES.copy()
    table.loc[10, "known_from"] = pd.Timestamp("2025-03-30")
    assert changes(table, date(2025, 3, 31), [12])[0] == 168


days = st.dates(date(2023, 6, 1), date(2026, 6, 1))


@settings(max_examples=60)
@given(days, st.lists(st.tuples(days, st.floats(-9, 9), st.integers(1, 200)), max_size=9))
def test_nothing_known_later_changes_a_days_values(as_of, later):
    known = SQUARES[SQUARES["known_from"] <= pd.Timestamp(as_of)]
    rows = [("UNRATE", day, value, as_of + timedelta(wait), "release date") for day, value, wait in later]
    changed = combine([known, pd.DataFrame(rows, columns=SQUARES.columns)])
    months = np.arange(0, 30, 0.5)
    assert_frame_equal(*(macro_changes(table, as_of, months, SETTINGS) for table in (SQUARES, changed)))
    assert describe_macro(changed, as_of, SETTINGS) == describe_macro(SQUARES, as_of, SETTINGS)


def test_macro_changes_carry_days_setting_bounds_the_gap():
    ten_days_overdue = date(2025, 12, 1) + timedelta(42 + 31 + 3 + 10)
    results = [
        macro_changes(
            SQUARES, ten_days_overdue, np.array([0]), MacroSettings(series=["UNRATE"], carry_days=days)
        )
        for days in (9, 10)
    ]
    assert [result["macro:UNRATE"].isna().all() for result in results] == [True, False]
