from datetime import date

import numpy as np
import pandas as pd
import pytest

from churnwatch.history.history import History, InMemory
from churnwatch.keys import KEY
from churnwatch.labels.closures import Closures
from churnwatch.labels.restating import with_file
from churnwatch.macro.releases import combine
from churnwatch.settings.history import LabelSettings

END, QUARTER = date(2025, 12, 31), LabelSettings(horizon_months=3)


def year(per_month=40, seed=0):
    random = np.random.default_rng(seed)
    days = pd.Timestamp("2025-01-01") + pd.to_timedelta(np.sort(random.integers(0, 365, 12 * per_month)), "D")
    return pd.DataFrame(
        {KEY: pd.Series(range(1, len(days) + 1)).astype("str"), "closed_on": days, "reason": ""}
    )


def months(table, *wanted):
    return table[table["closed_on"].dt.month.isin(wanted)]


def together(*files):
    known = None
    for month, table in files:
        known = with_file(known, table, (pd.Timestamp(2025, month, 1) + pd.offsets.MonthEnd()).date())
    return set(known[KEY])


@pytest.mark.parametrize("per_month", [3, 10, 15, 40, 400])
def test_a_whole_year_has_no_gap(per_month):
    found = [Closures(year(per_month, seed), END).describe_gaps(date(2025, 1, 31)) for seed in range(20)]
    assert not any(found)


def test_labels_wait_where_a_month_is_missing_and_nowhere_else():
    closures = Closures(months(year(), *range(1, 7), *range(8, 13)), END)
    covered = [
        day.month for day in pd.date_range("2025-01", END, freq="ME") if closures.covers(day.date(), QUARTER)
    ]
    assert covered == [1, 2, 3, 7, 8, 9]
    assert "from 2025-07-01 to 2025-07-31" in closures.describe_gaps(date(2025, 1, 31))[0]


def test_a_stale_file_under_a_new_date_covers_nothing_new():
    closures = Closures(months(year(), *range(1, 11)), END)
    assert closures.covers(date(2025, 7, 31), QUARTER) and not closures.covers(date(2025, 8, 31), QUARTER)


def test_the_time_before_the_first_file_is_not_taken_for_a_time_when_nobody_left():
    assert not Closures(months(year(), *range(6, 13)), END).covers(date(2025, 3, 31), QUARTER)


def test_increments_overlaps_and_full_dumps_give_the_same_closures():
    table = year()
    for window in (1, 3, 12):
        files = [(month, months(table, *range(month - window + 1, month + 1))) for month in range(1, 13)]
        assert together(*files) == set(table[KEY])


@pytest.mark.parametrize("dated", [2, 3])
def test_a_corrected_file_withdraws_what_it_leaves_out(dated):
    first = months(year(), 1, 2)
    corrected = months(year(), *range(1, dated + 1)).drop(first.index[[5, 60]])
    assert together((2, first), (dated, corrected)) == set(corrected[KEY])


def test_another_branchs_file_for_the_same_month_withdraws_nothing():
    january = months(year(), 1)
    assert together((1, january[::2]), (1, january[1::2])) == set(january[KEY])


def test_a_customer_who_closed_left_the_extracts_and_is_back_has_reopened():
    table = pd.DataFrame({KEY: ["1", "2"], "closed_on": pd.Timestamp("2025-01-10"), "reason": ""})
    extracts = {date(2025, 1, 31): ["2", "3"], date(2025, 2, 28): ["1", "2", "3"]}
    sources = {day: InMemory(pd.DataFrame({KEY: keys})) for day, keys in extracts.items()}
    history = History(sources, combine([]), QUARTER, Closures(table, END))
    closed_on = history.closed_on(pd.Series(["1", "2", "3"]), date(2025, 2, 28))
    assert closed_on.notna().tolist() == [False, True, False]
