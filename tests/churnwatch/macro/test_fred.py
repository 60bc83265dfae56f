import pandas as pd
import pytest

from churnwatch.macro.fred import fetch_series
from churnwatch.settings.macro import MacroSettings
from tests.fred_server import FAULTS, KEY, VINTAGE_CAP


def test_values_are_as_first_released(refresh):
    table, notes = refresh()
    assert table.astype(str).drop(columns="series").to_numpy().tolist() == [
        ["2025-01-01", "3.5", "2025-02-12", "publication lag"],  # from before the archive began
        ["2025-12-01", "4.0", "2026-01-09", "release date"],
        ["2026-01-01", "4.1", "2026-02-06", "release date"],
    ]
    assert notes[0] == "UNRATE: fetched from FRED on 2026-03-10."
    assert "not endorsed" in notes[1]


def test_a_series_past_the_vintage_cap_goes_by_its_lag(refresh, fred):
    days = pd.date_range("2020-01-01", periods=VINTAGE_CAP + 1).date
    fred.series["DFF"] = [(day, "1.5", day) for day in days]
    table, _ = refresh(series=["DFF"])
    assert len(table) == len(days)
    assert set(table["basis"]) == {"publication lag"}
    assert set((table["known_from"] - table["date"]).dt.days) == {4}


@pytest.mark.parametrize("fault", FAULTS)
def test_any_fault_gives_the_last_good_copy_and_its_age(refresh, fred, fault, tmp_path, capfd):
    good, _ = refresh(10)
    fred.fault = fault
    table, notes = refresh(13, timeout_seconds=0.3, retries=1)
    assert table.equals(good)
    assert "fetched on 2026-03-10, 3 days old. FRED" in notes[0]
    written = b"".join(path.read_bytes() for path in (tmp_path / "kept").iterdir())
    assert KEY not in f"{notes}{written}{capfd.readouterr()}"


def test_a_passing_fault_is_tried_again(refresh, fred):
    fred.next_faults = [429, 500]
    assert len(refresh()[0]) == 3


def test_a_bad_key_is_named_and_not_tried_again(refresh, fred, monkeypatch):
    monkeypatch.setenv("FRED_API_KEY", "wrong key")
    table, notes = refresh()
    assert table.empty
    assert notes[0] == "UNRATE: left out. FRED refused the request (HTTP 400): check FRED_API_KEY."
    assert len(fred.requests) == 1


def test_an_unknown_series_does_not_cost_the_others(refresh):
    table, notes = refresh(series=["TYPO", "UNRATE"], lag_days={"TYPO": 1})
    assert set(table["series"]) == {"UNRATE"}
    assert "macro.series" in notes[0]


def test_all_five_series_come_at_the_first_try_within_two_requests_a_second(fred):
    settings = MacroSettings(retries=0)
    days = pd.date_range("2020-01-01", periods=VINTAGE_CAP + 1).date
    fred.series = dict.fromkeys(settings.series, fred.series["UNRATE"])
    fred.series["DFF"] = [(day, "1.5", day) for day in days]
    fetched = fetch_series(list(settings.series), KEY, settings)
    assert [len(fetched[name]) for name in settings.series] == [3, len(days), 3, 3, 3]
    assert len(fred.requests) == 6
