from datetime import date

from openpyxl import load_workbook

from churnwatch.retention.workbook import write_workbook


def written(call_list, path, **options):
    write_workbook(
        call_list, path, as_of=date(2026, 3, 31), notes=["=a note"], assumptions=["A rate."], **options
    )
    return load_workbook(path)


def test_text_stays_text_and_numbers_stay_numbers(awkward_list, tmp_path):
    book = written(awkward_list(), tmp_path / "calls.xlsx")
    columns = {cells[0].value: [cell.value for cell in cells[1:]] for cells in book["Calls"].columns}
    assert columns["customer_id"] == ["007", "=1+1", "3", "4", "5", "12345678901234567890"]
    assert columns["=note"] == ["+44 20", "-x", "@a", " =b", "<r><t>&</r>", None]
    assert columns["owed"][:2] == [-12.5, None]
    cells = [cell for sheet in book for row in sheet for cell in row]
    assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)


def test_an_empty_simulated_list_still_has_its_headers_and_notes(awkward_list, tmp_path):
    calls, notes = written(awkward_list(capacity=0), tmp_path / "calls.xlsx", simulated=True)
    assert (calls.title, calls.max_row, calls["A1"].value) == ("Simulated calls", 1, "customer_id")
    assert {"Simulated call list for 2026-03-31", "=a note", "A rate."} <= {cell.value for cell in notes["A"]}


def test_the_same_list_gives_the_same_bytes(awkward_list, tmp_path):
    first, second = tmp_path / "first.xlsx", tmp_path / "second.xlsx"
    assert written(awkward_list(), first).properties.created.year == 2026
    written(awkward_list(), second)
    assert first.read_bytes() == second.read_bytes()
