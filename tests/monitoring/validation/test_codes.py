import pandas as pd
import pytest


@pytest.mark.parametrize("rows", [20, 1000])
def test_recoded_categories_are_a_fault(faults, extract, rows):
    extract["Country"] = extract.Country.cat.rename_categories(["FR", "DE", "ES"])
    assert faults(extract[:rows]) == {"Country": "recoded"}


def test_recoded_codes_with_hundreds_of_values_are_a_fault(faults, extract):
    extract["Branch"] = extract.Branch.cat.rename_categories("0{}".format)
    assert faults(extract) == {"Branch": "recoded"}


def test_a_renamed_or_vanished_category_is_a_fault(faults, extract):
    assert faults(extract[extract.Country != "Spain"]) == {"Country": "recoded"}
    extract["Job"] = extract.Job.cat.rename_categories({"cook": "chef"})
    assert faults(extract) == {"Job": "recoded"}


@pytest.mark.parametrize("codes", [{0: 1, 1: 2}, {0: -1}, {0: 2}])
def test_a_recoded_flag_is_a_fault(faults, extract, codes):
    assert faults(extract.assign(HasCard=extract.HasCard.replace(codes))).keys() == {"HasCard"}


def test_a_rare_flag_counted_from_one_is_a_fault(faults, extract):
    assert faults(extract.assign(Complained=extract.Complained + 1)) == {"Complained": "recoded"}


def test_a_new_region_and_a_doubled_country_are_no_fault(faults, extract):
    germans = extract[extract.Country == "Germany"]
    assert faults(pd.concat([extract, germans, germans])) == {}
    extract["Country"] = extract.Country.cat.add_categories("Italy").mask(extract.index < 100, "Italy")
    assert faults(extract) == {}
