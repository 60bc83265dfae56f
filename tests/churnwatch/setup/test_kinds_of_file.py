"""Files on which a guess from English names goes wrong."""

from datetime import date

import numpy as np
import pandas as pd
import pytest

from churnwatch.errors import Refused
from churnwatch.setup.empty_roles import empty_roles
from churnwatch.setup.hints import Hints
from churnwatch.setup.questions import until_settled
from monitoring.bank_data import survey

ROWS = 1200
RANDOM = np.random.default_rng(0)
BANK = pd.DataFrame(
    {
        "customer_id": [f"C{number:05}" for number in range(ROWS)],
        "age": RANDOM.integers(18, 90, ROWS),
        "balance": RANDOM.lognormal(8, 1, ROWS).round(2),
        "score": RANDOM.integers(400, 850, ROWS),
        "churn": (RANDOM.random(ROWS) < 0.2).astype(int),
    }
)


def drawn(*values):
    return np.random.default_rng(1).choice(values, ROWS)


@pytest.mark.parametrize(
    ("label", "left", "stayed"), [("cancelled", "1", "0"), ("estado", "FUGA", "NO FUGA")]
)
def test_the_name_settles_a_label_whose_commoner_value_means_left(roles, label, left, stayed):
    table = BANK.drop(columns="churn").assign(**{label: drawn(left, left, stayed)})
    assert roles(table, label=label).churned == left


def test_it_asks_where_the_commoner_value_is_a_one_and_the_name_settles_nothing(roles):
    with pytest.raises(Refused, match="--churned"):
        roles(BANK.drop(columns="churn").assign(flag=drawn(1, 1, 0)), label="flag")


def test_one_file_with_a_month_column_is_a_history(surveyed):
    months = [BANK.assign(month=f"2025-0{month}", score=BANK["score"] + month) for month in (1, 2, 3)]
    found = surveyed(pd.concat(months))
    assert found.settings.columns.key == "customer_id"
    assert len(found.names) == 3


@pytest.mark.parametrize("otherwise", [None, "9999-12-31"])
def test_a_column_that_is_filled_only_for_some_leavers_is_left_out(roles, otherwise):
    days = pd.Series(pd.date_range("2025-01-01", periods=300).strftime("%Y-%m-%d")).sample(
        ROWS, replace=True, random_state=0
    )
    filled = np.where((BANK["churn"] == 1) & drawn(True, False), days, otherwise)
    assert "dt_fin" in roles(BANK.assign(dt_fin=filled)).excluded


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("genero", ("Hombre", "Mujer")),
        ("Estado Civil", ("Solteiro", "Casado")),
        ("X3", ("Masculino", "Feminino")),
        ("CDSEXE", (1, 2)),
        ("Staatsangehörigkeit", ("DE", "TR", "PL")),
        ("Konfession", ("ev", "rk", "keine")),
        ("Płeć", ("K", "M")),
        ("Пол", ("М", "Ж")),
        ("性别", ("男", "女")),
    ],
)
def test_protected_attributes_are_left_out_in_any_language(roles, column, values):
    columns = roles(BANK.assign(**{column: drawn(*values), "Country": drawn("France", "Spain")}))
    assert columns.protected == (column,) and columns.categories == ("Country",)


@pytest.mark.parametrize("form", ["+49 171 {:07}", "kunde{}@example.org", "DE8937040044{:010}"])
def test_contact_details_show_in_their_values(roles, form):
    values = [form.format(number * 7919) for number in range(ROWS)]
    assert "Feld7" in roles(BANK.assign(Feld7=values)).excluded


@pytest.mark.parametrize(
    "names",
    [
        ("custid", "edad", "saldo", "antiguedad"),
        ("Kundennummer", "Alter", "Kontostand", "Tenureinmonths"),
        ("musteri_no", "yaş", "bakiye", "kıdem"),
    ],
)
def test_roles_are_found_under_their_own_names(roles, names):
    table = BANK.assign(years=drawn(*range(12))).rename(
        columns=dict(zip(["customer_id", "age", "balance", "years"], names, strict=True))
    )
    columns = roles(table)
    assert (columns.key, columns.age, columns.balance, columns.tenure) == names


def test_dates_as_numbers_saved_indexes_flags_and_placeholders(roles):
    table = BANK.assign(
        opened_date=drawn(*pd.date_range("1993-01-01", periods=900).strftime("%y%m%d")).astype(int),
        tenure_band_new=drawn(0, 1),
        score=BANK["score"].mask(BANK.index % 10 == 0, -999),
    )
    table.insert(0, "", np.cumsum(drawn(1, 1, 2)))
    columns = roles(table)
    assert (columns.dates, columns.tenure) == (("opened_date",), "opened_date")
    assert list(columns.excluded.values()) == ["a row number"]
    assert columns.placeholders == {"score": (-999,)}


def test_closures_of_accounts_are_asked_about_and_a_death_is_no_churn(surveyed, tmp_path):
    (folder := tmp_path / "bank").mkdir()
    BANK.drop(columns="churn").to_csv(folder / "kunden_2025-01-31.csv", index=False)
    closures = BANK[["customer_id"]].assign(
        Kontonummer=BANK["customer_id"] + "-1",
        Produkt=drawn("Giro", "Karte", "Spar"),
        Datum="2025-03-15",
        Grund=np.resize(["Kündigung"] * 9 + ["verstorben"], ROWS),
    )
    closures[:300].to_csv(folder / "closures_2025-08-31.csv", index=False)
    with pytest.raises(Refused, match=r"What counts as leaving\?.*--set labels.leaving_products"):
        surveyed(folder)
    assert "verstorben" in surveyed(folder, "labels.leaving_products=Giro").settings.labels.not_churn


@pytest.mark.parametrize(
    ("encoding", "options"),
    [("cp1250", {"sep": ";", "decimal": ","}), ("utf-16", {"sep": "\t"}), ("utf-8-sig", {"quoting": 1})],
)
def test_a_file_that_is_saved_again_gives_the_same_roles(roles, tmp_path, encoding, options):
    table = BANK.assign(Płeć=drawn("K", "M"), Oddział=drawn("Łódź", "Gdańsk", "Kraków"))
    table.to_csv(tmp_path / "again.csv", index=False, encoding=encoding, **options)
    assert roles(tmp_path / "again.csv") == roles(table)


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        (np.nan, "empty"),
        (np.random.default_rng(2).integers(10**9, 10**10, ROWS), "codes, such as phone numbers"),
        ([f"called about item {number} again" for number in range(ROWS)], "free text"),
        (pd.date_range("2024-06-01", periods=ROWS).astype(str), "dates after the extract's"),
    ],
)
def test_survey_unusable_column_is_excluded_with_reason(roles, values, reason):
    assert reason in roles(BANK.assign(x1=values)).excluded["x1"]


def test_survey_epoch_date_and_repeated_nines_are_placeholders(roles):
    days = pd.Series(pd.date_range("2015-01-01", periods=ROWS).astype(str)).mask(
        BANK.index < 50, "1970-01-01"
    )
    found = roles(BANK.assign(last_visit=days, score=BANK["score"].mask(BANK.index < 5, 9999)))
    assert found.placeholders == {"last_visit": (date(1970, 1, 1),), "score": (9999,)}


@pytest.mark.parametrize("months", [(1, 2), (9, 10, 11), ("Jan", "Feb")])
def test_survey_year_and_month_columns_split_history(surveyed, months):
    found = surveyed(pd.concat(BANK.assign(year=2025, month=month) for month in months))
    expected = [pd.Timestamp(f"2025-{month}-01") + pd.offsets.MonthEnd() for month in months]
    assert list(found.extracts) == [day.date() for day in expected]


def test_until_settled_answers_become_settings(tmp_path):
    table = BANK.drop(columns="churn").rename(columns={"balance": "x1"}).assign(flag=drawn(1, 1, 0))
    table.to_csv(path := tmp_path / "bank.csv", index=False)
    answers = {"columns.label": "flag", "columns.churned": "0", "columns.balance": "x1"}
    columns = until_settled(
        lambda hints: survey({path: "bank_2026-01-31.csv"}, hints, tmp_path),
        Hints(),
        lambda question: answers.get(question.setting),
        lambda result: empty_roles(result.settings),
    ).settings.columns
    assert (columns.label, columns.churned, columns.stayed, columns.balance) == ("flag", "0", ("1",), "x1")


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["closures_2026-01.csv"], "no customer extract"),
        (["a.csv", "b_2026-01.csv"], "needs a date in its name"),
        (["a_2026-01.csv", "b_2026-01-31.csv"], "the same date"),
        (["a_2026-01.csv", "simulated_2026-02.csv"], "both simulated and real"),
        (["a_2026-01.csv", "closures.csv"], "up to which it is complete"),
    ],
)
def test_survey_ambiguous_file_names_are_refused(surveyed, tmp_path, names, message):
    for name in names:
        BANK.to_csv(tmp_path / name, index=False)
    with pytest.raises(Refused, match=message):
        surveyed(tmp_path)
