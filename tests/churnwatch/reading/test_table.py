import csv
import gzip
import io
import tempfile
from datetime import date
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from churnwatch.errors import Refused
from churnwatch.reading import Incomplete, blocks, read_frame, read_headers, read_table, sheet_names, table
from churnwatch.settings.input import InputSettings

KINDS = {
    "customer_id": "key",
    "home_town": "category",
    "balance": "number",
    "active": "number",
    "opened": "date",
}
TYPES = {"customer_id": "str", "home_town": "category", "balance": float, "active": float, "opened": "M8[us]"}

customers = st.tuples(
    st.from_regex(r"[0-9]{1,18}|[A-Z]{2}-[0-9]{3}|NA", fullmatch=True),
    st.sampled_from(["Köln", "St. John's, NL", 'The "Bay"', "a;b|c", "<50", None]),
    st.none() | st.integers(-(10**10), 10**10).map(lambda cents: cents / 100),
    st.booleans(),
    st.dates(date(1950, 1, 1), date(2035, 1, 1)),
)
ways = st.fixed_dictionaries(
    {
        "file": st.sampled_from(["csv", "csv", "csv", "gz", "xlsx", "parquet"]),
        "separator": st.sampled_from(",;\t|"),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
        "end": st.sampled_from(["\n", "\r\n", "\r"]),
        "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        "case": st.sampled_from([str.upper, str.title, lambda name: f" {name.replace('_', ' ')} "]),
        "order": st.permutations(range(5)),
        "amount": st.sampled_from(["{:.2f}", "{:,.2f}", "€{:,.2f}", "{:.2f} EUR"]),
        "marks": st.sampled_from([",.", ".,", " ,", "'."]),
        "answers": st.sampled_from([("0", "1"), ("No", "Yes"), ("FALSE", "TRUE")]),
        "date": st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d %b %Y", "%Y%m%d", "%d.%m.%Y 09:30"]),
        "missing": st.sampled_from(["", "?", "n/a", "#N/A"]),
        "extras": st.sets(st.sampled_from(["title", "units", "gap", "total"])),
        "copies": st.sampled_from([1, 1, 1, 120]),
    }
)


def write(rows, way):
    marks = str.maketrans(",.", way["marks"])
    body = [
        [
            key,
            town or way["missing"],
            way["missing"] if balance is None else way["amount"].format(balance).translate(marks),
            way["answers"][active],
            opened.strftime(way["date"]),
        ]
        for key, town, balance, active, opened in rows
    ]
    extras = set() if way["file"] == "parquet" else way["extras"]
    body[1:1] = [[""] * 5] * ("gap" in extras)
    body[:0] = [["", "", "euros", "flag", "date"]] * ("units" in extras)
    body += [["Total", "", "12", "", ""]] * ("total" in extras)
    lines = [[line[place] for place in way["order"]] for line in [list(map(way["case"], KINDS)), *body]]
    if way["file"] == "parquet":
        return pd.DataFrame(lines[1:], columns=lines[0]).to_parquet()
    lines[:0] = [["Month-end extract, retail"], []] * ("title" in extras)
    if way["file"] == "xlsx":
        book = io.BytesIO()
        pd.DataFrame(lines).to_excel(book, header=False, index=False)
        return book.getvalue()
    text = io.StringIO()
    csv.writer(text, delimiter=way["separator"], lineterminator=way["end"], quoting=way["quoting"]).writerows(
        lines
    )
    content = text.getvalue().encode(way["encoding"])
    return gzip.compress(content) if way["file"] == "gz" else content


@settings(max_examples=200)
@given(st.lists(customers, min_size=1, max_size=8), ways)
def test_written_any_way_a_table_reads_back_the_same(rows, way):
    rows = rows * way["copies"]
    order = "month_first" if way["date"].startswith("%m") else "day_first"
    with tempfile.TemporaryDirectory() as folder, patch.object(blocks, "BLOCK", 12_000):
        path = Path(folder) / "extract"
        path.write_bytes(write(rows, way))
        frame = read_table(path, InputSettings(date_order=order), KINDS).frame
    expected = pd.DataFrame(rows, columns=list(KINDS)).astype({"home_town": "str"}).astype(TYPES)
    assert_frame_equal(frame[list(KINDS)], expected, check_exact=True)


@settings(max_examples=300)
@given(
    st.text('ab1,;\t"\n .-/(€', max_size=40),
    st.sampled_from([None, {"a": "key"}, {"a": "date", "b": "number"}]),
)
def test_any_text_is_read_or_refused_and_never_crashes(text, kinds):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "extract.csv"
        path.write_text(text, encoding="utf-8")
        try:
            result = read_table(path, InputSettings(), kinds)
        except Refused as refusal:
            assert str(refusal).startswith("extract.csv: ")
        else:
            assert list(result.frame) == list(result.kinds)


@pytest.mark.parametrize("save", ["to_csv", "to_excel", "to_parquet"])
@pytest.mark.parametrize("kinds", [KINDS, None])
def test_a_header_alone_gives_an_empty_frame(read, save, kinds):
    file = io.BytesIO()
    getattr(pd.DataFrame(columns=list(KINDS)), save)(file, index=False)
    assert read(file.getvalue(), kinds).frame.shape == (0, 5)


def test_a_file_that_grows_while_it_is_read_is_incomplete(read, clean, monkeypatch):
    read_raw = table.read_raw

    def read_then_append(path, *args):
        raw = read_raw(path, *args)
        path.write_text(clean + "104,France,1,30\n", encoding="utf-8")
        return raw

    monkeypatch.setattr(table, "read_raw", read_then_append)
    with pytest.raises(Incomplete, match="changed while"):
        read(clean)


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(Refused, match=r"gone\.csv can't be read"):
        read_table(tmp_path / "gone.csv", InputSettings())


@pytest.fixture
def real(real_data):
    return lambda name, kinds=None, **settings: read_table(real_data / name, InputSettings(**settings), kinds)


def test_resaved_retail_files_keep_their_values(real):
    original = real("Churn_Modelling.csv")
    for name, gaps in {"cm_resaved.csv": 16, "cm_missing_tenure.csv": 909}.items():
        resaved = real(f"as-saved/{name}")
        assert resaved.kinds == original.kinds
        assert resaved.frame.isna().sum().sum() == gaps
        numbers = resaved.frame.select_dtypes("number")
        assert_frame_equal(numbers.fillna(original.frame[list(numbers)]), original.frame[list(numbers)])
    assert real("as-saved/cm_unlabelled_1000.csv", original.kinds).frame.shape == (1_000, 13)
    assert np.array_equal(real("as-saved/cm_snake_case.csv").frame["balance"], original.frame["Balance"])


def test_resaved_card_files_keep_their_values_and_their_damage(real):
    original = real("BankChurners.csv").frame.iloc[:, :21]
    assert_frame_equal(real("as-saved/bc_excel_resaved.csv").frame.iloc[:, :21], original, check_exact=True)
    mangled = real("as-saved/bc_locale_mangled.csv").frame
    changed = {name for name in original if not mangled[name].equals(original[name])}
    assert changed == {"Total_Amt_Chng_Q4_Q1", "Total_Ct_Chng_Q4_Q1", "Avg_Utilization_Ratio"}


def test_the_messy_workbook_names_its_sheets_and_has_numeric_amounts(real):
    with pytest.raises(Refused, match=r"'Customer_Info' and 'Account_Info'.*input\.sheet"):
        real("as-saved/Bank_Churn_Messy.xlsx")
    accounts = real("as-saved/Bank_Churn_Messy.xlsx", sheet="Account_Info").frame.drop_duplicates()
    assert np.array_equal(accounts["Balance"], real("Churn_Modelling.csv").frame["Balance"])


def test_a_frame_is_typed_as_its_file_would_be(read, clean, kinds):
    frame = pd.read_csv(io.StringIO(clean)).rename(columns=str.upper).set_axis([7, 7, 3])
    frame["BALANCE"] = [10.5, "0", "2,500.25"]
    assert_frame_equal(read_frame(frame, InputSettings(), kinds).frame, read(clean, kinds).frame)


@pytest.mark.parametrize(("name", "sheets"), [("a.csv", []), ("a.csv.gz", []), ("a.xlsx", ["Sheet1"])])
def test_headers_and_sheets_are_listed(tmp_path, name, sheets):
    frame, path = pd.DataFrame({"id": range(500), "Âge": 30}), tmp_path / name
    (frame.to_excel if sheets else frame.to_csv)(path, index=False)
    assert (read_headers(path, InputSettings()), sheet_names(path)) == (["id", "Âge"], sheets)
