import numpy as np
import pandas as pd
import pytest

from churnwatch.evaluation.fairness import measure_fairness
from churnwatch.settings.columns import ColumnSettings

COLUMNS = ColumnSettings(sex="Gender", age="Age")
PEOPLE = pd.DataFrame(
    {
        "Gender": np.repeat(["F", "M", "X"], [100, 95, 5]),
        "Age": np.repeat([29.0, 60.0, np.nan], [100, 60, 40]),
    }
)
ROWS = np.arange(200)
SELECTED, LEFT, RISKS = ROWS < 20, (ROWS >= 10) & (ROWS < 50), np.full(200, 0.2)


def test_rates_by_group_with_small_groups_left_out():
    fairness = measure_fairness(PEOPLE, COLUMNS, SELECTED, RISKS, LEFT)
    groups = {group.group: group for group in fairness.groups}
    assert set(groups) == {"F", "M", "under 30", "60 and over", "not on record"}
    assert fairness.too_small == 1
    women = groups["F"]
    assert (women.selection_rate, women.churn_rate, women.missed_leavers) == pytest.approx((0.2, 0.4, 0.75))
    assert women.selected_stayers == pytest.approx(10 / 60)
    assert groups["M"].missed_leavers is None


def test_weights_count_and_errors_need_labels():
    women = measure_fairness(PEOPLE, COLUMNS, SELECTED, RISKS, weights=np.where(SELECTED, 4, 1)).groups[0]
    assert (women.selection_rate, women.churn_rate) == (0.5, None)


def test_a_date_of_birth_gives_age_bands():
    columns = ColumnSettings(age="born", dates=("born",))
    fairness = measure_fairness(pd.DataFrame({"born": np.full(200, 35 * 12.0)}), columns, SELECTED, RISKS)
    assert [group.group for group in fairness.groups] == ["30 to 44"]


def test_an_extract_without_those_columns_has_no_groups():
    assert measure_fairness(PEOPLE, ColumnSettings(), SELECTED, RISKS).groups == []


def test_a_customers_many_months_count_as_one_customer():
    once = measure_fairness(PEOPLE, COLUMNS, SELECTED, RISKS)
    thrice = [np.tile(values, 3) for values in (SELECTED, RISKS, np.arange(len(PEOPLE)))]
    monthly = measure_fairness(pd.concat([PEOPLE] * 3), COLUMNS, *thrice[:2], customer=thrice[2])
    assert [group.customers for group in monthly.groups] == [group.customers for group in once.groups]
    assert monthly.too_small == once.too_small
