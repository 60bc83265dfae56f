import pytest
from pandas.testing import assert_frame_equal

from churnwatch.errors import Refused


@pytest.mark.parametrize("separator", [";", "\t", "|", ", "])
@pytest.mark.parametrize("named", [True, False])
def test_separators(read, clean, kinds, separator, named):
    wanted = kinds if named else None
    assert_frame_equal(read(clean.replace(",", separator), wanted).frame, read(clean, wanted).frame)


def test_commas_inside_a_semicolon_file_do_not_part_it(read):
    assert read("name, first;x\nLee, Ann;1,5\nNg, Bo;2,5\n").frame["x"].tolist() == [1.5, 2.5]


def test_quoted_separators_and_line_breaks_stay_in_their_cell(read):
    frame = read('id,x\n1,"a, ""b""\nc"\n2,5" disk\n', {"x": "text"}).frame
    assert frame["x"].tolist() == ['a, "b"\nc', '5" disk']


@pytest.mark.parametrize("later", ["France", '"France'])
def test_a_stray_quote_does_not_swallow_customers(read, later):
    with pytest.raises(Refused, match="row 2 opens a quote"):
        read(f'id,country,a,b\n1,"Spain,1,2\n2,Italy,1,2\n3,{later},1,2\n')


@pytest.mark.parametrize("text", ["<html><table></table></html>", '[{"id": 1}]', "\n\n"])
def test_what_is_no_table_is_refused(read, text):
    with pytest.raises(Refused, match=r"not a table|no table"):
        read(text)
