import pytest

from churnwatch.settings.validation import ValidationSettings
from monitoring.validation import Validator


@pytest.mark.parametrize(
    ("column", "factor"),
    [("Balance", 100), ("Balance", 0.001), ("Tenure", 12), ("Tenure", 1 / 12), ("DaysSinceCall", 24)],
)
def test_a_change_of_unit_is_a_fault(faults, extract, column, factor):
    assert faults(extract.assign(**{column: extract[column] * factor})) == {column: "units"}


def test_the_cause_gives_the_factor(contract, extract):
    (fault,) = (
        Validator([contract], ValidationSettings()).validate(extract.assign(Age=extract.Age * 12)).faults
    )
    assert (
        fault.cause
        == "Values of age are about 12 times larger than before, so its unit seems to have changed."
    )


@pytest.mark.parametrize(("column", "factor"), [("Balance", 1000), ("Age", 0.001), ("Tenure", 1000)])
def test_a_mix_of_units_is_a_fault(faults, extract, column, factor):
    extract.loc[::5, column] *= factor
    assert faults(extract) == {column: "units"}


@pytest.mark.parametrize("rows", [1, 20])
def test_an_evident_change_shows_in_a_few_rows(faults, extract, rows):
    assert faults(extract[:rows].assign(Age=extract.Age * 1000)) == {"Age": "units"}


def test_a_few_rows_of_stand_ins_are_not_a_smaller_unit(faults, extract):
    assert faults(extract[extract.DaysSinceCall == -1][:30]) == {}


@pytest.mark.parametrize("column", ["Balance", "NetFlow"])
def test_a_reversed_sign_is_a_fault(faults, extract, column):
    assert faults(extract.assign(**{column: -extract[column]})) == {column: "range"}


@pytest.mark.parametrize(
    ("column", "factor", "step"),
    [("Age", 1, 15), ("Age", 1.3, 0), ("Balance", 1.3, 0), ("Balance", 2, 0), ("Balance", 1, 3000)],
)
def test_real_change_is_no_fault(faults, extract, column, factor, step):
    assert faults(extract.assign(**{column: extract[column] * factor + step})) == {}


def test_time_may_pass(faults, extract):
    assert faults(extract.assign(Tenure=extract.Tenure + 60, Month=12.0)) == {}
