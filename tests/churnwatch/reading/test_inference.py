import pytest


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (["1", "2.5", "oops"], "number"),
        ([*map(str, range(100)), *["unknown"] * 30], "number"),
        (["€1.50", "€2.00"], "number"),
        (["Yes", "No", "?"], "number"),
        (["", ""], "number"),
        (["Yes", "No", "No phone"] * 9, "category"),
        (["0", "1", "2", "3+"] * 9, "category"),
        (["F", "N", "T"] * 9, "category"),
        (["F", "F", "M"], "category"),
        (["M", "F"] * 9, "category"),
        (["$60K - $80K", "Less than $40K"] * 9, "category"),
        (["may", "jun"] * 9, "category"),
        (["2026-03-31", "2026-04-30", "soon"], "date"),
        (["20260331", "20260430"], "date"),
        (["15634602", "15647311"], "number"),
        (["007", "123"], "text"),
        ([*map(str, range(1, 12_000)), "0123"], "text"),
        (["12345678901234567", "12345678901234568"], "text"),
        ([f"C{number}" for number in range(30)], "text"),
    ],
)
def test_kinds(read, cells, kind):
    table = read("row;x\n" + "".join(f"{row};{cell}\n" for row, cell in enumerate(cells)))
    assert table.kinds["x"] == kind
    if kind == "text":
        assert table.frame["x"].tolist() == cells


def test_a_spreadsheets_day_numbers_are_dates_only_under_a_date_header(read):
    table = read("closed_on,OpenDate,salary,mandate,days_to_date\n46112,46112,46112,46112,12\n")
    assert list(table.kinds.values()) == ["date", "date", "number", "number", "number"]
