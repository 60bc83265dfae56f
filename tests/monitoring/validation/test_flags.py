import pytest


@pytest.mark.parametrize("flag", ["HasCard", "Complained"])
def test_a_lopsided_flag_is_told_by_its_share(faults, extract, flag):
    assert faults(extract.assign(**{flag: 1 - extract[flag]})) == {flag: "flipped"}


def test_an_even_flag_is_told_by_its_companion(contract, faults, extract):
    assert contract.companions["IsActive"].column == "Age"
    assert faults(extract.assign(IsActive=1 - extract.IsActive)) == {"IsActive": "flipped"}


def test_a_flag_is_not_blamed_for_its_companion(faults, extract):
    assert faults(extract.assign(Age=-extract.Age)).keys() == {"Age"}


def test_a_real_fall_is_no_flip(faults, extract):
    extract.loc[:400, ["HasCard", "IsActive"]] = 0
    assert faults(extract) == {}
