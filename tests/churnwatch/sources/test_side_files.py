import pytest

from churnwatch.errors import Refused
from churnwatch.keys import KEY
from churnwatch.settings.params import Settings
from churnwatch.sources.side_files import read_closures, read_keyed

SETTINGS = Settings(columns={"key": "CLIENTNUM"})


@pytest.fixture
def file(tmp_path):
    def write(text):
        (tmp_path / "file.csv").write_text(text)
        return tmp_path / "file.csv"

    return write


@pytest.mark.parametrize("header", ["CLIENTNUM\n", "customer_id\n", "Client No\n", ""])
def test_keys_are_found_under_any_fitting_header_or_none(file, header):
    assert read_keyed(file(f"{header}007\n8\n"), SETTINGS, {}).frame[KEY].tolist() == ["007", "8"]


@pytest.mark.parametrize(
    "text",
    [
        "CLIENTNUM,closed_on,reason\n007,2026-03-25,Deceased\n",
        "Cause;Opened;Closing date;client num\nDeceased;13.01.2001;25.03.2026;007\n",
    ],
)
def test_closures_columns_are_found_by_their_content(file, text):
    key, day, reason = read_closures(file(text), SETTINGS).iloc[0]
    assert (key, str(day.date()), reason) == ("007", "2026-03-25", "Deceased")


def test_a_month_without_closures_is_fine(file):
    assert read_closures(file("CLIENTNUM,closed_on,reason\n"), SETTINGS).empty


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("CLIENTNUM,closed_on\n1,2026-03-25\n2,\n", "1 row without a key or a readable closed_on"),
        ("CLIENTNUM,closed_on\n1,03/04/2026\n", r"input\.date_order"),
        ("CLIENTNUM,a,b\n1,2026-03-25,2026-03-26\n", r"labels\.closure_date"),
        ("who,closed_on\nx,2026-03-25\n", "no column CLIENTNUM"),
    ],
)
def test_closures_that_cannot_be_placed_are_refused(file, text, message):
    with pytest.raises(Refused, match=message):
        read_closures(file(text), SETTINGS)


def test_read_closures_column_settings_replace_detection(file):
    path = file(
        "CLIENTNUM,a,b,c,d,e\n1,2026-03-24,2026-03-25,web,moved,Giro\n2,2026-03-24,2026-03-26,web,moved,Card\n"
        "3,2026-03-24,2026-03-27,post,deceased,Card\n"
    )
    labels = {
        "closure_date": "b",
        "closure_reason": "d",
        "closure_product": "e",
        "leaving_products": ["giro"],
    }
    closures = read_closures(path, Settings(columns=SETTINGS.columns, labels=labels))
    assert closures.astype(str).to_numpy().tolist() == [
        ["1", "2026-03-25", "moved"],
        ["3", "2026-03-27", "deceased"],
    ]


@pytest.mark.parametrize("setting", ["closure_date", "closure_reason", "closure_product"])
def test_read_closures_setting_names_absent_column_is_refused(file, setting):
    path = file("CLIENTNUM,closed_on,reason\n1,2026-03-25,deceased\n")
    with pytest.raises(Refused, match=rf"no column absent.*labels\.{setting}"):
        read_closures(path, Settings(columns=SETTINGS.columns, labels={setting: "absent"}))


def test_read_closures_file_without_reasons_is_read_despite_setting(file):
    settings = Settings(columns=SETTINGS.columns, labels={"closure_reason": "cause"})
    assert read_closures(file("CLIENTNUM,closed_on\n1,2026-03-25\n"), settings)["reason"].isna().tolist() == [
        True
    ]
