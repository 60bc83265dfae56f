from datetime import date

import pandas as pd
import pytest

from churnwatch.macro import cut_macro
from tests.fred_server import VINTAGE_CAP


@pytest.mark.parametrize("fault", [None, 500])
def test_fred_is_tried_once_a_day_whatever_it_answers(refresh, fred, fault):
    fred.fault = fault
    table, notes = refresh(10)
    asked = len(fred.requests)
    again, same_notes = refresh(10)
    assert (len(fred.requests), same_notes) == (asked, notes)
    assert again.equals(table)
    refresh(11)
    assert len(fred.requests) > asked


def test_revisions_and_late_values_do_not_alter_the_past(refresh, fred):
    days = pd.date_range(end="2026-03-01", periods=VINTAGE_CAP + 1).date
    fred.series["DFF"] = [(day, "1.5", day) for day in days]
    before, _ = refresh(10, series=["DFF"])
    fred.series["DFF"] = [(day, "7.5", day) for day in [*days, date(2026, 3, 2)]]
    after, _ = refresh(20, series=["DFF"])
    assert len(after) == len(before) + 1
    assert (
        cut_macro(after, date(2026, 3, 10)).to_parquet() == cut_macro(before, date(2026, 3, 10)).to_parquet()
    )


def test_damaged_copies_are_fetched_again(refresh, tmp_path):
    good, _ = refresh(10)
    for path in (tmp_path / "kept").iterdir():
        path.write_text("damaged")
    assert refresh(10)[0].equals(good)
