import io
from datetime import datetime

import openpyxl
import pytest

from churnwatch.errors import Refused
from churnwatch.reading import workbook

TABLE = [["id", "rate", "opened", "active"]] + [
    [row, 1.234, datetime(2026, 4, 3), True] for row in range(1, 31)
]
KINDS = {"id": "key", "rate": "number", "opened": "date", "active": "number"}


def save(hidden=(), **sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def test_stored_values_are_never_in_doubt(read):
    rows = [[], [None, "Customers"], *([None, *row] for row in TABLE), [None, 31, "#DIV/0!", None, "No"]]
    table = read(save(Data=rows), KINDS, decimal=",")
    assert table.frame.iloc[0].tolist() == ["1", 1.234, datetime(2026, 4, 3), 1]
    assert table.frame.iloc[-1].isna().tolist() == [False, True, True, False]
    assert table.unreadable == {}


@pytest.mark.parametrize("kinds", [KINDS, None])
def test_notes_summaries_and_hidden_sheets_are_passed_over(read, kinds):
    notes = [["Column", "Meaning"]] + [[name, "what it means"] for name in KINDS] * 5
    content = save(["Old"], Notes=notes, Summary=[["active", "customers"], [1, 30]], Data=TABLE, Old=TABLE)
    assert read(content, kinds).frame.shape == (30, 4)


@pytest.mark.parametrize("kinds", [KINDS, None])
def test_two_tables_are_refused_until_the_setting_decides(read, kinds):
    content = save(March=TABLE, April=TABLE[:21])
    with pytest.raises(Refused, match=r"'March' and 'April'.*input\.sheet"):
        read(content, kinds)
    assert len(read(content, kinds, sheet="april").frame) == 20


def test_a_sheet_with_one_more_column_is_not_preferred_in_silence(read):
    with pytest.raises(Refused, match="'March' and 'April'"):
        read(save(March=TABLE, April=[row[:3] for row in TABLE]), KINDS)


def test_a_sheet_longer_than_a_batch_loses_only_its_total(read, monkeypatch):
    monkeypatch.setattr(workbook, "_BATCH", 250)
    rows = [["id", "x"], *([row, 1] for row in range(749)), ["Total", 749]]
    assert read(save(Data=rows)).frame["id"].tolist() == list(range(749))
