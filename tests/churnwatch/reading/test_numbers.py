import pytest

from churnwatch.errors import Refused


@pytest.mark.parametrize(
    "written",
    [
        "-1234.5", "-1,234.50", "-1234,5", "-1.234,50", "-1 234,5", "-1\u202f234,5", "-1'234.50", "−1234.5",
        "(1,234.50)", "($1,234.50)", "1234.5-", "-$1,234.50", "$-1234.5", "-1.234,50 €", "EUR -1234.5",
        "-1234,50 zł", "-1.2345E+03", "-1,2345E+03", " -1234.5 ", "'-1234.5", "-１２３４.５", "-123450%",
    ],
)  # fmt: skip
def test_every_spelling_gives_the_same_amount(column, written):
    assert column([written, "7"], "number") == [-1234.5, 7]


def test_lakhs_percentages_and_the_accounting_zero(column):
    assert column(["₹12,34,567.5", "6.1%", "$ -"], "number") == [1234567.5, 0.061, 0]


@pytest.mark.parametrize("pair", [("Yes", "No"), ("y", "N"), ("TRUE", "false"), ("t", "f"), ("1", "No")])
def test_answers_are_one_and_zero(column, pair):
    assert column(pair, "number") == [1, 0]


def test_a_stray_answer_among_amounts_is_no_amount(column):
    assert column(["250", "no"], "number") == [250, None]


def test_marks_for_missing_are_not_counted_as_unreadable(read):
    cells = ["5", "?", "n/a", "#DIV/0!", "#N/A", "NULL", "", "-", "about 5", "inf"]
    table = read("id,x\n" + "".join(f"k{row},{cell}\n" for row, cell in enumerate(cells)), {"x": "number"})
    assert table.frame["x"].isna().tolist() == [False] + [True] * 9
    assert table.unreadable == {"x": 2}


def test_a_column_of_words_is_counted_and_not_refused(read):
    assert read("id,x\n1,red\n2,blue\n", {"x": "number"}).unreadable == {"x": 2}


@pytest.mark.parametrize("written", ["1,234", "1.234"])
def test_a_doubtful_mark_is_refused_until_the_setting_decides(column, written):
    with pytest.raises(Refused, match=r"column 'x'.*input\.decimal"):
        column([written, "12"], "number")
    other = "." if "," in written else ","
    assert column([written], "number", decimal=written[1]) == [1.234]
    assert column([written], "number", decimal=other) == [1234]


def test_the_column_then_the_file_settles_a_doubtful_mark(column, read):
    assert column(["1.234", "0.5"], "number", decimal=",") == [1.234, 0.5]
    assert column(["1.234", "1.234.567"], "number") == [1234, 1234567]
    assert read("a;b\n1.234;0,5\n").frame["a"].tolist() == [1234]
    assert read('a,b\n"1,234",0.5\n').frame["a"].tolist() == [1234]
    assert read("a,b\n1.234,5\n").frame["a"].tolist() == [1.234]
