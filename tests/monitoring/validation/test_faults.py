import pandas as pd
import pytest

from churnwatch.settings.validation import ValidationSettings
from monitoring.validation import Validator, learn_contract


@pytest.mark.parametrize("rows", [1, 2, 20, 300, 1000])
def test_a_healthy_extract_passes_at_any_size(faults, extract, rows):
    assert faults(extract[:rows]) == {}


def test_no_rows_is_a_fault(contract, extract):
    assert [
        fault.kind for fault in Validator([contract], ValidationSettings()).validate(extract[:0]).faults
    ] == ["no_rows"]


def test_every_fault_is_named(faults, extract):
    spoiled = extract[:20].drop(columns="Job").assign(Balance=extract.Balance * 1000)
    assert faults(spoiled) == {"Job": "missing", "Balance": "units"}


def test_a_few_oddities_are_counted_and_pass(contract, extract):
    extract.loc[:2, "Age"] = 400
    extract["Country"] = extract.Country.cat.add_categories("Italy").mask(extract.index == 0, "Italy")
    validation = Validator([contract], ValidationSettings()).validate(extract)
    assert validation.faults == []
    assert "For 3 customers, age is outside the range seen in training." in validation.notes
    assert "For 1 customer, country is one that the model has never seen." in validation.notes


def test_no_cause_quotes_what_a_stray_column_holds(contract, extract):
    names = pd.Categorical([f"Person {number}" for number in extract.index])
    validation = Validator([contract], ValidationSettings()).validate(
        extract.assign(Country=names, Branch=names)
    )
    assert len(validation.faults) == 2
    assert "Person" not in validation.model_dump_json()


def test_overrides_tighten(faults, extract):
    overrides = {"Age": {"max": 60}, "Score": {"max_null_share": 0.1}, "Country": {"allowed": ["France"]}}
    assert faults(extract, overrides=overrides) == {
        "Age": "override",
        "Score": "nulls",
        "Country": "override",
    }


def test_overrides_loosen(faults, extract):
    extract["Country"] = extract.Country.cat.rename_categories({"Spain": "Iberia"})
    extract["Age"] *= 100
    extract.loc[:200, "Balance"] *= -1
    extract["Score"] = float("nan")
    overrides = {
        "Country": {"allowed": ["France", "Germany", "Iberia"]},
        "Age": {"skip": True},
        "Balance": {"min": -1e9},
        "Score": {"max_null_share": 1},
    }
    assert faults(extract).keys() == overrides.keys()
    assert faults(extract, overrides=overrides) == {}
    assert faults(extract.drop(columns="Age"), overrides=overrides) == {"Age": "missing"}


def test_a_spreadsheet_that_misread_the_decimal_mark(real_data):
    def read(name):
        table = pd.read_csv(real_data / name).iloc[:, 2:21]
        return table.astype({c: "category" if table[c].dtype == "str" else float for c in table})

    cards = read("BankChurners.csv")
    contract = learn_contract(cards, cards.select_dtypes("number"), cards.select_dtypes("category"))
    found = (
        Validator([contract], ValidationSettings()).validate(read("as-saved/bc_locale_mangled.csv")).faults
    )
    assert [column for fault in found for column in fault.columns] == [
        "Total_Amt_Chng_Q4_Q1",
        "Total_Ct_Chng_Q4_Q1",
        "Avg_Utilization_Ratio",
    ]
