import pandas as pd
import pytest

from churnwatch.errors import Refused

DAY = pd.Timestamp("2026-03-31")


@pytest.mark.parametrize(
    "written",
    [
        "2026-03-31", "2026/3/31", "20260331", "31/03/2026", "3/31/26", "31.03.2026", "31-Mar-26",
        "March 31, 2026", "Tuesday, 31st March 2026", "31. März 2026", "46112", "2026-03-31 00:00:00.000",
        "2026-03-31T23:30:00-05:00", "2026-03-31T01:00:00Z", "3/31/2026 11:59 PM", "31MAR2026:00:00:00",
        "31MAR2026",
    ],
)  # fmt: skip
def test_every_spelling_gives_the_day_as_written(column, written):
    assert column([written], "date") == [DAY]


def test_a_doubtful_order_is_refused_until_the_setting_decides(column):
    with pytest.raises(Refused, match=r"column 'x'.*input\.date_order"):
        column(["03/04/2026"], "date")
    assert column(["03/04/2026"], "date", date_order="day_first") == [pd.Timestamp("2026-04-03")]
    assert column(["03/04/2026"], "date", date_order="month_first") == [pd.Timestamp("2026-03-04")]


def test_the_column_then_the_file_settles_the_order(column, read):
    assert column(["03/04/2026", "3/31/2026"], "date", date_order="day_first")[0].month == 3
    assert read("a,b\n03/04/2026,31/03/2026\n").frame["a"][0].month == 4


def test_a_column_in_both_orders_is_refused(column):
    with pytest.raises(Refused, match="mixes day-first and month-first"):
        column(["31/03/2026", "03/31/2026", "03/04/2026"], "date")


def test_impossible_dates_are_counted(read):
    table = read("id,x\n1,2026-03-31\n2,2026-02-30\n3,soon\n4,n/a\n5,12\n", {"x": "date"})
    assert table.frame["x"].dropna().tolist() == [DAY]
    assert table.unreadable == {"x": 3}
