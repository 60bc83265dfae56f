import pytest
from pandas.testing import assert_frame_equal

from churnwatch.errors import Refused


def test_what_is_dropped_between_rows_is_counted(read, clean, kinds):
    table = read(clean.replace("102,", "\n,,,\n  \nPage 2 of 2\nid,country,balance,age\n102,"), kinds)
    assert_frame_equal(table.frame, read(clean, kinds).frame)
    assert table.repairs == {
        "empty rows dropped": 3,
        "notes between rows dropped": 1,
        "repeated headers dropped": 1,
    }


def test_repeated_customers_are_left_to_the_caller(read):
    assert len(read("id,x\n1,2\n1,2\n").frame) == 2


def test_rows_that_leave_off_empty_cells_are_filled(read):
    table = read("id,a,b\n1,2\n2,3,4\n3,5\n4,6,7,,\n")
    assert table.frame["b"].fillna(0).tolist() == [0, 4, 0, 7]
    assert table.repairs == {"short rows filled with missing values": 2}


@pytest.mark.parametrize(("row", "cells"), [("102,Secret, Jr,0,41", 5), ("102,Secret,41", 3)])
def test_a_row_whose_values_may_have_shifted_is_refused(read, clean, kinds, row, cells):
    with pytest.raises(Refused, match=f"row 3 has {cells} cells, and the header has 4") as refusal:
        read(clean.replace("102,España,0,41", row), kinds)
    assert "Secret" not in str(refusal.value)
