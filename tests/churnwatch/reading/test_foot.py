import pytest
from pandas.testing import assert_frame_equal

from churnwatch.reading import Incomplete


@pytest.mark.parametrize(
    "foot",
    [
        "Total,,2510.75,123\n",
        ",Grand Total,2510.75,\n",
        "Summe,,2510.75,",
        ",,2510.75,\n",
        "\n(3 rows affected)\n",
        "Total,,2510.75,123\n\nFigures are not audited\n",
        "End of report",
    ],
)
def test_totals_and_notes_are_no_customers(read, clean, kinds, foot):
    table = read(clean + foot, kinds)
    assert_frame_equal(table.frame, read(clean, kinds).frame)
    assert table.repairs["totals or notes at the foot dropped"] >= 1


@pytest.mark.parametrize("last", ["Total Logistics,7,1.5", "Average,7,1.5", "Sum,7,1.5", ",7,1.5", "Ann,7,"])
def test_a_last_customer_is_no_total(read, last):
    assert len(read(f"name,id,balance\nAcme Ltd,1,2.5\nBo,2,3.5\n{last}\n").frame) == 3


@pytest.mark.parametrize("last", ["150,Ann Lee,2026-03-31,France", '150,"Lee, Ann",France,2026-03-31'])
def test_a_cut_anywhere_in_the_last_row_is_seen(read, last):
    text = "a,b,c,d\n" + f"{last}\n" * 12
    for length in range(1, len(last)):
        with pytest.raises(Incomplete, match=r"extract\.csv: the file is incomplete"):
            read(text + last[:length])
    assert len(read(text + last).frame) == 13


@pytest.mark.parametrize("text", ["id\n15634602\n15647311\n1564", "name,age\nAnn,3\nBo,4\nAnn Le"])
def test_a_cut_in_a_first_cell_is_seen(read, text):
    with pytest.raises(Incomplete):
        read(text)


def test_a_typed_list_may_leave_off_its_last_remark(read):
    assert len(read("id,closed,reason\n1,2026-03-30,moved\n2,2026-03-31\n").frame) == 2
