import numpy as np
import pytest


@pytest.mark.parametrize("column", ["Age", "Score", "Country", "Month"])
@pytest.mark.parametrize("share", [0.4, 1])
def test_a_jump_in_nulls_is_a_fault(faults, extract, column, share):
    extract.loc[extract.index < share * 1000, column] = None
    assert faults(extract) == {column: "nulls"}


def test_a_few_gaps_pass(faults, extract):
    assert faults(extract[:1].assign(Age=np.nan)) == {}
    extract.loc[::11, "Age"] = np.nan
    assert faults(extract) == {}


@pytest.mark.parametrize(
    ("column", "value", "share"),
    [
        ("Age", 40, 1),
        ("Complained", 0, 1),
        ("Tenure", 0, 1),
        ("Tenure", 5, 1),
        ("Tenure", 99, 0.7),
        ("Country", "France", 1),
        ("Balance", 0, 0.8),
        ("Balance", 9999, 0.2),
        ("Job", "Unknown", 0.6),
    ],
)
def test_a_filler_is_a_fault(faults, extract, column, value, share):
    extract.loc[extract.index < share * 1000, column] = value
    assert faults(extract) == {column: "filler"}


def test_filled_gaps_and_a_new_stand_in_are_faults(faults, extract):
    changed = extract.fillna({"Score": 650}).replace({"DaysSinceCall": {-1: 999}})
    assert faults(changed) == {"Score": "filler", "DaysSinceCall": "filler"}


def test_a_wave_of_new_customers_is_no_fault(faults, extract):
    extract.loc[:300, ["Tenure", "Balance", "HasCard"]] = 0
    assert faults(extract) == {}


def test_a_chosen_few_may_be_alike(faults, extract):
    assert faults(extract[(extract.Country == "Spain") & (extract.Balance == 0)][:60]) == {}


def test_a_chosen_few_may_share_one_tenure(faults, extract):
    assert faults(extract[:40].assign(Tenure=40.0)) == {}
