import re

import pandas as pd
import pytest

from churnwatch.errors import Refused
from churnwatch.macro.folder import read_series
from churnwatch.settings.input import InputSettings
from churnwatch.settings.macro import MacroSettings


def read(folder, text=None, name="UNRATE.csv", series="UNRATE"):
    if text:
        (folder / name).write_text(text)
    return read_series(folder, series, MacroSettings(), InputSettings(date_order="day_first"))


@pytest.mark.parametrize(
    "text",
    [
        "observation_date,UNRATE\n2026-01-01,4.1\n2026-02-01,4.2\n2026-03-01,\n",
        ",UNRATE\n2026-02-01,4.2\n2026-01-01,4.1\n",
        "DATE,VALUE\n2026-01-01,4.1\n2026-02-01,4.2\n2026-03-01,.\n",
        "Unemployment\n\nMonat;Quote\n01.01.2026;4,1\n01.02.2026;4,2\n",
        "Time Period,DFF,UNRATE\n2026-01,1,4.1\n2026-02,1,4.2\n",
        "realtime_start,date,value\n2026-09-09,2026-01-01,4.1\n2026-09-09,2026-02-01,4.2\n",
    ],
)
def test_publishers_layouts(tmp_path, text):
    table = read(tmp_path, text, "unrate (1).csv")
    assert table["value"].tolist() == [4.1, 4.2]
    assert table["known_from"].tolist() == [pd.Timestamp("2026-02-12"), pd.Timestamp("2026-03-15")]


def test_release_dates_in_a_file_are_used(tmp_path):
    text = "date,value,realtime_start\n2026-01-01,4.1,2026-02-06\n2026-01-01,9,2026-03-06\n"
    assert read(tmp_path, text)[["value", "basis"]].to_numpy().tolist() == [[4.1, "release date"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("date,a,b\n2026-01-01,1,2\n", "one column of dates and one of values"),
        ("date,value\n2026-01-01,1\n2026-01-01,2\n", "different values for one date"),
        ("date,value\n2026-01-01,1\n2026-02-01,low\n2026-03-01,high\n", "aren't numbers"),
    ],
)
def test_a_file_that_is_no_single_series_is_refused(tmp_path, text, message):
    with pytest.raises(Refused, match=message):
        read(tmp_path, text)


def test_a_missing_folder_is_refused(tmp_path):
    with pytest.raises(Refused, match=r"macro\.folder"):
        read(tmp_path / "absent")


def test_the_real_series(real_data):
    tables = {
        name: read(real_data / "macro", series=name).set_index("date") for name in MacroSettings().series
    }
    months = pd.date_range("2000-01-01", "2024-08-01", freq="MS")
    assert all(months.isin(table.index).all() for table in tables.values())
    assert pd.Timestamp("2025-10-01") not in tables["UNRATE"].index


FED_HEAD = """"Series Description","Federal funds effective rate","Average majority prime rate, by banks"
"Unit:","Percent:_Per_Year","Percent:_Per_Year"
"Multiplier:","1","1"
"Currency:","NA","NA"
"Unique Identifier: ","H15/H15/RIFSPFF_N.M","H15/H15/RIFSPBLP_N.M"
"Time Period","RIFSPFF_N.M","RIFSPBLP_N.M"
"""
DOWNLOADS = {
    "BLS list": (
        "UNRATE",
        "Series ID,Year,Period,Label,Value\nLNS14000000,2025,M12,2025 Dec,-(9)\nLNS14000000,2025,M13,2025,7\n"
        "LNS14000000,2026,M01,2026 Jan,4.1\nLNS14000000,2026,M02,2026 Feb,4.2(P)\nLNS1,2026,M01,2026 Jan,9\n",
    ),
    "BLS flat file": (
        "UNRATE",
        "series_id   \tyear\tperiod\t   value\tfootnote_codes\n"
        "LNS14000000 \t2026\tM01\t   4.1\t\nLNS14000000 \t2026\tM02\t   4.2\tP\n",
    ),
    "BLS table": (
        "CUUR0000SA0R",
        "Consumer Price Index\nSeries Id:,CUUR0000SA0R\nYears:,2025 to 2026\n\n"
        "Year,Jan,Feb,Mar,Apr,May,Jun,Jul,Aug,Sep,Oct,Nov,Dec,HALF1,HALF2\n"
        "2025,-,-,-,-,-,-,-,-,-,-(X),-,-,7,7\n2026,4.1,4.2,,,,,,,,,,,,\n",
    ),
    "Federal Reserve": ("MPRIME", f"{FED_HEAD}2025-12,1,ND\n2026-01,1,4.1\n2026-02,1,4.2\n2026-03,1,ND\n"),
    "Census": (
        "HOUST",
        "U.S. Census Bureau\nSource: New Residential Construction\nHousing Units Started: United States\n"
        "Seasonally Adjusted Annual Rate Total Units [Thousands of Units]\nPeriod: 2026 to 2026\n"
        "Data Extracted on: April 4, 2026 (9:00 am)\n\nPeriod,Value\nJan-2026,4.1\nFeb-2026,4.2\n"
        "Mar-2026,NA\nApr-2026,NA\n",
    ),
}


@pytest.mark.parametrize("layout", DOWNLOADS)
def test_publishers_own_downloads(tmp_path, layout):
    series, text = DOWNLOADS[layout]
    table = read(tmp_path, text, f"{series}.csv", series)
    assert table[["date", "value"]].astype(str).to_numpy().tolist() == [
        ["2026-01-01", "4.1"],
        ["2026-02-01", "4.2"],
    ]


def test_a_download_of_other_series_is_refused(tmp_path):
    with pytest.raises(Refused, match="no values of RIFSPFF_N"):
        read(tmp_path, f"{FED_HEAD}2026-01,1,4.1\n", "DFF.csv", "DFF")


@pytest.mark.parametrize(
    ("layout", "series", "months", "last"),
    [("bls_long", "UNRATE", 60, 9.4), ("bls_wide", "UNRATE", 132, 4.1), ("fed_h15", "MPRIME", 60, 3.84)],
)
def test_whole_downloads(real_data, layout, series, months, last):
    table = read(real_data / "failing" / "macro" / layout, series=series)
    assert (len(table), table["value"].iloc[-1]) == (months, last)


@pytest.mark.parametrize(
    ("series", "text"),
    [
        ("CUUR0000SA0R", "Series ID,Year,Period,Value\nCUUR0000SA0,2026,M01,321.5\n"),
        ("CUUR0000SA0R", DOWNLOADS["BLS table"][1].replace("SA0R", "SA0")),
        ("DFF", re.sub(r'(?m)^("[^"]*"),"[^"]*"', r"\1", FED_HEAD) + "2026-01,7.5\n"),
    ],
)
def test_read_series_only_series_has_other_code_is_refused(tmp_path, series, text):
    with pytest.raises(Refused, match="Download that series"):
        read(tmp_path, text, f"{series}.csv", series)
