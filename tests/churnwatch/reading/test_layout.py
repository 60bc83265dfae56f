import pytest
from pandas.testing import assert_frame_equal

from churnwatch.errors import Refused


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize(
    "above",
    [
        "Customer extract, March 2026\n\n",
        "Customers,,,\n,,,\n",
        "Report:,Churn\nDate:,2026-03-31\n",
        "# exported by the core system\n",
        "sep=,\n",
        "Who,,Money,\n",
    ],
)
def test_titles_are_passed_over(read, clean, kinds, above, named):
    wanted = kinds if named else None
    table = read(above + clean, wanted)
    assert_frame_equal(table.frame, read(clean, wanted).frame)
    assert table.repairs["rows above the header dropped"] >= 1


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize(
    "below",
    [
        ",,EUR,years\n",
        ",,-,-\n",
        "Customer number,Where they live,Balance at month end,Age (18 to 99)\n,,(EUR),(years)\n",
        "int64,string,float64,int64\n",
        "---,-------,-------,---\n",
    ],
)
def test_units_and_descriptions_are_passed_over(read, clean, kinds, below, named):
    wanted = kinds if named else None
    table = read(clean.replace("\n", "\n" + below, 1), wanted)
    assert_frame_equal(table.frame, read(clean, wanted).frame)
    assert sum(table.repairs.values()) == below.count("\n")


@pytest.mark.parametrize("first", ["C1,Spain,unknown,unknown", "NA,Spain,?,?", "ABC,France,unknown,n/a"])
def test_a_first_customer_with_strays_is_no_row_of_units(read, clean, kinds, first):
    assert len(read(clean.replace("\n", f"\n{first}\n", 1), kinds).frame) == 4


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("Customer ID\n007\n8\n", ["007", "8"]),
        ("007\n8\n", ["007", "8"]),
        ("007", ["007"]),
        ("007,\n8,\n", ["007", "8"]),
        ("NA\nAB-1\n", ["NA", "AB-1"]),
        ("ABC\nDEF\n", ["ABC", "DEF"]),
        ("customer_id\nABC\n12\n13\n", ["ABC", "12", "13"]),
        ("Do not call, March\n\ncustomer_id\n007\n", ["007"]),
        ("Do not call\n007\n8\n", ["007", "8"]),
        ("customer_id,reason\n7,asked\n8\n", ["7", "8"]),
        ("customer_id,reason\nAB 7,asked\nAB 8,\n", ["AB 7", "AB 8"]),
        ("customer_id,reason\nABC,moved\n7,asked\n8,asked\n", ["ABC", "7", "8"]),
        ("customer_id\n", []),
    ],
)
def test_no_key_of_a_list_is_lost(read, text, keys):
    assert read(text, {"customer_id": "key"}).frame["customer_id"].tolist() == keys


def test_a_list_of_something_else_is_not_taken_for_keys(read):
    assert list(read("phone\n5550100\n", {"customer_id": "key"}).frame) == []


@pytest.mark.parametrize(
    "text", ["101,France,10.5\n102,Spain,3\n", "C1,2026-03-31\nC2,2026-03-30\n", "C1,asked\nC2,asked\n"]
)
def test_a_table_without_a_header_is_refused(read, text):
    with pytest.raises(Refused, match="header row"):
        read(text, {"id": "key"})
