import os
import subprocess
import sys
from decimal import Decimal

import pandas as pd
import pytest

from churnwatch.errors import Refused
from churnwatch.files import file_hash
from churnwatch.settings.input import InputSettings
from churnwatch.setup.tables.given import Given
from churnwatch.setup.tables.samples import take_sample
from churnwatch.sources.tables.typed import read_whole

HEADER = "customer,day,amount\n"
KINDS = {"customer": "key", "day": "date", "amount": "number"}


def make_events(row_count=1, **columns):
    defaults = {"customer": "7", "day": pd.Timestamp("2025-01-15"), "amount": 2.5}
    return pd.DataFrame(defaults | columns, index=range(row_count))


def save_part(events, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    events.to_parquet(path, index=False)


@pytest.mark.parametrize("key", ["7    ", " 7", "7\xa0", "7.0", "'007"])
def test_stage_decorated_parquet_key_is_cleaned(save_delivery, read_totals, key):
    save_delivery(make_events(customer=key), "2025-01-31", "parquet")
    assert read_totals() == {("7", 1): (1, 2.5)}


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_stage_padded_kind_and_extra_are_cleaned(save_delivery, open_rollup, suffix):
    save_delivery(make_events(2, kind=["card  ", "n/a"], note=["web ", "NULL"]), "2025-02-28", suffix)
    code = "count_if(kind = 'card') + 10 * count_if(note = 'web') + 100 * count(note)"
    query = f"select customer, {code} from payments group by 1"
    rollup = open_rollup({"features": {"code": query}}, kind=["kind"], extra=["note"])
    assert rollup.rows(rollup.dates[0])["code"].tolist() == [111]


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_stage_headers_differing_in_case_stay_apart(save_delivery, read_totals, suffix):
    save_delivery(make_events(AMT=1.0, amt=30.0), "2025-01-31", suffix)
    assert read_totals(amount="amt", extra=["AMT"]) == {("7", 1): (1, 30)}


@pytest.mark.parametrize(
    ("suffix", "amount"), [("csv", 0.004), ("parquet", 0.004), ("parquet", Decimal("0.004"))]
)
def test_stage_fraction_of_a_cent_is_kept(save_delivery, read_totals, suffix, amount):
    save_delivery(make_events(1000, amount=amount), "2025-01-31", suffix)
    assert read_totals() == {("7", 1): (1000, 4)}


@pytest.mark.parametrize("server_zone", ["UTC", "America/Los_Angeles"])
def test_read_large_zoned_parquet_keeps_the_local_day(tmp_path, server_zone):
    save_part(make_events(day=pd.Timestamp("2025-02-01 00:30", tz="Europe/Berlin")), tmp_path / "a.parquet")
    script = """
from pathlib import Path
from churnwatch.settings.input import InputSettings
from churnwatch.sources.tables import typed
typed.WHOLE_BYTES[".parquet"] = 0
print(typed.read_whole(Path(input()), InputSettings(), {"day": "date"})["day"][0].date())
"""
    environment = os.environ | {"TZ": server_zone}
    output = subprocess.check_output(
        [sys.executable, "-c", script], input=str(tmp_path / "a.parquet"), env=environment, text=True
    )
    assert output.strip() == "2025-02-01"


@pytest.mark.usefixtures("any_file_size")
class TestAnyFileSize:
    def test_read_late_quotes_are_removed(self, tmp_path):
        (path := tmp_path / "a.csv").write_text(
            HEADER + "7,2025-01-15,1\n" * 25_000 + '"8",2025-01-15,"1,234.5"\n'
        )
        assert read_whole(path, InputSettings(), KINDS).iloc[-1].tolist() == [
            "8",
            pd.Timestamp("2025-01-15"),
            1234.5,
        ]

    def test_read_cut_last_row_is_refused(self, tmp_path):
        (path := tmp_path / "a.csv").write_text(
            "customer,amount,day\n" + "7,1,2025-01-15\n" * 2000 + "7,1,2025-01-1"
        )
        with pytest.raises(Refused, match=r"^a\.csv: the file is incomplete"):
            read_whole(path, InputSettings(), KINDS)

    def test_read_title_footer_and_code_page_are_handled(self, tmp_path):
        text = "Umsätze\n\ncustomer;day;amount\n" + "7;15.01.2025;1,5\n" * 2000 + "Total;;3000\n"
        (path := tmp_path / "a.csv").write_text(text, encoding="cp1252")
        assert read_whole(path, InputSettings(), KINDS)["amount"].tolist() == [1.5] * 2000

    def test_read_pattern_and_partition_in_path_are_literal(self, inbox):
        (inbox.with_name("export 1")).mkdir()
        (inbox.with_name("export 1") / "a.csv").write_text(HEADER + "9,2025-01-15,9\n")
        (inbox / "a.csv").write_text(HEADER + "7,2025-01-15,1\n")
        assert read_whole(inbox / "a.csv", InputSettings(), KINDS)["amount"].tolist() == [1]

    @pytest.mark.parametrize(
        ("ambiguous", "conclusive"), [("03/04/2025", "25/04/2025"), ("030425", "300499")]
    )
    @pytest.mark.parametrize("date_order", [None, "month_first"])
    def test_read_last_row_decides_date_format(self, tmp_path, ambiguous, conclusive, date_order):
        (path := tmp_path / "a.csv").write_text(
            HEADER + f"7,{ambiguous},1\n" * 2000 + f"7,{conclusive},1\n7,310199,1\n"
        )
        days = read_whole(path, InputSettings(date_order=date_order), KINDS)["day"]
        assert set(days[:2000]) == {pd.Timestamp("2025-04-03")}

    def test_read_mixed_date_orders_are_refused(self, tmp_path):
        rows = "7,25/04/2025,1\n" + "7,03/04/2025,1\n" * 2000 + "7,04/25/2025,1\n"
        (path := tmp_path / "a.csv").write_text(HEADER + rows)
        with pytest.raises(Refused, match="mixes day-first and month-first"):
            read_whole(path, InputSettings(date_order="day_first"), KINDS)

    def test_read_last_row_decides_decimal_mark(self, tmp_path):
        (path := tmp_path / "a.csv").write_text(
            "customer;day;amount\n" + "7;2025-01-15;1.250\n" * 2000 + "7;2025-01-15;2,50\n"
        )
        assert read_whole(path, InputSettings(), KINDS)["amount"].tolist() == [1250] * 2000 + [2.5]

    def test_read_unreadable_cells_are_counted_over_the_file(self, tmp_path):
        (path := tmp_path / "a.csv").write_text(
            HEADER + "7,2025-01-15,1\n" * 10 + "7,2025-01-15,x\n" * 15 + "7,2025-01-15,1\n" * 2000
        )
        assert read_whole(path, InputSettings(), KINDS)["amount"].isna().sum() == 15


def test_read_another_part_decides_formats(tmp_path):
    (tmp_path / "part-0.csv").write_text("customer;day;amount\n7;03/04/2025;1.250\n")
    (tmp_path / "part-1.csv").write_text("customer;day;amount\n7;25/04/2025;2,50\n")
    assert read_whole(tmp_path, InputSettings(), KINDS).iloc[0].tolist() == [
        "7",
        pd.Timestamp("2025-04-03"),
        1250,
    ]


@pytest.mark.parametrize(
    ("marker", "format_name"),
    [("_delta_log/0.json", "Delta Lake"), ("metadata/v1.metadata.json", "Iceberg"), (".hoodie/a", "Hudi")],
)
def test_stage_versioned_table_is_refused(inbox, open_rollup, marker, format_name):
    directory = inbox / "payments_2025-02-28"
    save_part(make_events(), directory / "part-0.parquet")
    (directory / marker).parent.mkdir()
    (directory / marker).write_text("{}")
    rollup = open_rollup()
    with pytest.raises(Refused, match=format_name):
        rollup.faults(rollup.dates[0])
    with pytest.raises(Refused, match=format_name):
        Given(data=inbox).paths()


def test_stage_hive_partition_columns_are_read(inbox, read_totals):
    for partition in ("day=2025-01-15/type=cash%20out", "day=2025-02-15/type=__HIVE_DEFAULT_PARTITION__"):
        save_part(make_events().drop(columns="day"), inbox / "payments_2025-02-28" / partition / "a.parquet")
    assert read_totals(kind=["type"], outgoing=["cash out"]) == {("7", 1): (1, -2.5), ("7", 2): (1, 2.5)}
    sample = take_sample("payments", [inbox / "payments_2025-02-28"], InputSettings())
    assert sample.frame["day"].dt.month.tolist() == [1, 2]


def test_stage_parts_without_suffix_are_read(inbox, read_totals):
    directory = inbox / "payments_2025-01-31"
    save_part(make_events(), directory / "export")
    save_part(make_events(), directory / "000000_0")
    (directory / "part-00000").write_text(HEADER + "7,2025-01-15,2.5\n")
    assert read_totals() == {("7", 1): (3, 7.5)}


def test_file_hash_marker_files_are_ignored(tmp_path):
    (tmp_path / "part-0.csv").write_text(HEADER)
    expected = file_hash(tmp_path)
    for name in ("SUCCESS", "manifest", "20250131_done", "_SUCCESS", "part-0.csv.crc"):
        (tmp_path / name).write_text("done")
    save_part(make_events(), tmp_path / "part-1.parquet.tmp")
    assert file_hash(tmp_path) == expected


def test_take_sample_large_file_spans_all_batches(tmp_path, use_batches, monkeypatch):
    use_batches()
    monkeypatch.setattr("churnwatch.setup.tables.samples.SAMPLE_ROWS", 200)
    make_events(3000, amount=range(3000)).to_csv(path := tmp_path / "a.csv", index=False)
    amounts = take_sample("payments", [path], InputSettings()).frame["amount"]
    assert len(amounts) == amounts.nunique() == 200
    assert 1300 < amounts.mean() < 1700
