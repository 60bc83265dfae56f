import pytest

from churnwatch.errors import Refused

FILE = "Credit Score,NOTES,CUSTOMER_ID\n600,hello,1\n"
KINDS = {"CustomerId": "key", "credit_score": "number", "age": "number"}


def test_only_wanted_columns_are_loaded_under_the_callers_names(read):
    table = read(FILE, KINDS)
    assert table.frame.to_dict("list") == {"credit_score": [600], "CustomerId": ["1"]}
    assert table.spelling == {"credit_score": "Credit Score", "NOTES": "NOTES", "CustomerId": "CUSTOMER_ID"}
    assert read(FILE, KINDS, others=True).kinds["NOTES"] == "text"


def test_a_file_with_no_wanted_column_still_has_its_rows(read):
    assert read(FILE, {"age": "number"}).frame.shape == (1, 0)


@pytest.mark.parametrize("header", ["Fee %,Fee", "FEE %,FEE"])
def test_headers_that_differ_in_a_sign_stay_apart(read, header):
    frame = read(f"{header}\n1,2\n", {"Fee": "number", "Fee %": "number"}).frame
    assert frame.to_dict("list") == {"Fee %": [1], "Fee": [2]}


def test_a_repeated_column_must_agree_with_itself(read):
    assert read("id,x,id\n1,2,1\n").repairs == {"repeated columns dropped": 1}
    with pytest.raises(Refused, match="columns 1 and 3 are both named 'id'"):
        read("id,x,id\n1,2,3\n")


def test_unnamed_columns_are_numbered_unless_empty(read):
    assert list(read(",x,\n5,2,\n").frame) == ["column 1", "x"]
