import pytest
from pandas.testing import assert_frame_equal

from churnwatch.reading import Incomplete, blocks, delimited, parsing

KINDS = {"id": "key", "country": "category", "balance": "number", "visits": "number"}


def extract(middle="", separator=","):
    rows = [f"{row:05},{'France' if row % 3 else 'Spain'},{row}.5,{row % 7}\n" for row in range(3_000)]
    rows.insert(1_500, middle)
    return ("id,country,balance,visits\n" + "".join(rows)).replace(",", separator)


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK", 8_000)


def test_only_the_ends_of_a_clean_file_are_read_row_by_row(read, monkeypatch):
    careful, add_rows = [], delimited.add_rows
    monkeypatch.setattr(delimited, "add_rows", lambda *args: (careful.extend(args[1]), add_rows(*args)))
    assert len(read("Title\n" + extract() + "Total,,1,2\n", KINDS).frame) == 3_000
    assert len(careful) <= 400


@pytest.mark.parametrize(
    "middle",
    [
        "\n",
        ",,,\n",
        " , , , \n",
        "id,country,balance,visits\n",
        "NA, FRANCE ,?,n/a\n",
        "x1,Spain,about 5,inf\n",
        'x1,Spain,"$1,234.50",70000\n',
        'x1,"Spa\nin",1,2\n' * 600,
        'x1,5" disk,1,2\n',
        "x1,Spain,1,2,,\n",
    ],
    ids=lambda middle: middle[:20],
)
@pytest.mark.parametrize("kinds", [KINDS, None])
def test_whole_blocks_agree_with_rows_read_one_by_one(read, monkeypatch, middle, kinds):
    quick = read(extract(middle), kinds)
    monkeypatch.setattr(parsing.TidyBlocks, "add", lambda *_: None)
    careful = read(extract(middle), kinds)
    assert_frame_equal(quick.frame, careful.frame)
    assert (quick.repairs, quick.unreadable) == (careful.repairs, careful.unreadable)


def test_many_blocks_keep_their_order_and_their_own_categories(read):
    rows = [[f"{row:05}", f"town {row // 500}", row + 0.5, row * 2] for row in range(20_000)]
    text = "id,country,balance,visits\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)
    assert read(text, KINDS).frame.to_numpy().tolist() == rows


def test_a_late_thousands_point_is_not_read_as_a_decimal(read):
    text = extract("x1,Spain,1,1.234\n", ";").replace(".5", ",5")
    assert read(text, KINDS).frame["visits"].max() == 1234


def test_a_large_file_that_is_cut_off_is_incomplete(read):
    with pytest.raises(Incomplete):
        read(extract()[:-9], KINDS)
