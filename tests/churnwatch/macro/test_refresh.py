import pytest


@pytest.fixture(autouse=True)
def folder(tmp_path):
    (tmp_path / "series").mkdir()
    (tmp_path / "series" / "UNRATE.csv").write_text("date,value\n2026-01-01,7.5\n")


def test_with_no_source_the_table_is_empty_and_a_note_says_so(refresh, fred, monkeypatch):
    monkeypatch.delenv("FRED_API_KEY")
    table, notes = refresh()
    assert list(table) == ["series", "date", "value", "known_from", "basis"]
    assert table.empty
    assert "without macro features" in notes[0]
    assert fred.requests == []


def test_fred_comes_before_the_folder(refresh):
    assert 7.5 not in refresh(folder="series")[0]["value"].tolist()


def test_the_folder_stands_in_when_fred_has_never_answered(refresh, fred):
    fred.fault = 500
    table, notes = refresh(folder="series")
    assert table["value"].tolist() == [7.5]
    assert notes[0] == "UNRATE: read from series. FRED answered HTTP 500."


def test_simulated_series_never_mix_with_freds(refresh, fred):
    table, notes = refresh(series=["UNRATE", "DFF"], folder="series", simulated=True)
    assert table["value"].tolist() == [7.5]
    assert notes == ["UNRATE: simulated series from series.", "DFF: left out, with no values in series."]
    assert fred.requests == []


def test_the_copies_still_serve_in_a_shell_without_the_key(refresh, monkeypatch):
    fetched, _ = refresh()
    monkeypatch.delenv("FRED_API_KEY")
    assert refresh()[0].equals(fetched)
