import numpy as np
import pandas as pd
import pytest

from churnwatch.errors import Refused
from tests.workspaces import customers


@pytest.mark.parametrize(
    ("name", "key", "churned", "tenure", "excluded"),
    [
        ("Churn_Modelling.csv", "CustomerId", "1", ("Tenure", "years"), {"RowNumber", "Surname", "Gender"}),
        ("s4e1_train.csv.zip", "id", "1", ("Tenure", "years"), {"CustomerId", "Surname", "Gender"}),
        ("Telco-Customer-Churn.csv", "customerID", "Yes", ("tenure", "months"), {"gender", "Partner"}),
        (
            "BankChurners.csv",
            "CLIENTNUM",
            "Attrited Customer",
            ("Months_on_book", "months"),
            {"Gender", "Marital_Status", "Naive_Bayes_Cl"},
        ),
        ("bank-full.csv", None, "yes", (None, "months"), {"marital"}),
        ("as-saved/cm_snake_case.csv", "customer_id", "1", ("tenure", "years"), {"gender"}),
    ],
)
def test_public_files(surveyed, real_data, name, key, churned, tenure, excluded):
    columns = surveyed(real_data / name).settings.columns
    assert (columns.key, columns.churned, (columns.tenure, columns.tenure_unit)) == (key, churned, tenure)
    assert {column[:14] for column in columns.excluded} == excluded


def test_a_workbook_with_two_tables_names_both_and_how_to_choose(surveyed, real_data):
    with pytest.raises(Refused, match=r"Customer_Info.*Account_Info.*--set input.sheet"):
        surveyed(real_data / "as-saved" / "Bank_Churn_Messy.xlsx")


def test_what_is_left_out_and_what_stays(roles):
    frame, random = customers(0, labelled=True), np.random.default_rng(0)
    left, rows = frame["Left"] == "Yes", len(frame)
    frame = frame.assign(
        EMail=[f"c{n}@example.org" for n in range(rows)],
        phone=random.integers(10**9, 2 * 10**9, rows),
        mobile_logins=random.poisson(60, rows),
        product_name=random.choice(["Saver", "Current"], rows),
        Ethnicity=random.choice(["a", "b"], rows),
        status=random.choice(["Married", "Single"], rows),
        last_day=pd.Series("2025-12-14", index=frame.index).where(left),
        score=left + random.normal(0, 0.2, rows),
        opened=pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 999, rows), "D"),
    )
    columns = roles(frame.drop(columns="Tenure"))
    assert {column: reason.split(" (")[0] for column, reason in columns.excluded.items()} == {
        "Surname": "a name",
        **dict.fromkeys(["Sex", "Ethnicity", "status"], "a protected attribute"),
        **dict.fromkeys(["EMail", "phone"], "contact details"),
        **dict.fromkeys(["last_day", "score"], "nearly gives the label away"),
    }
    assert (columns.tenure, columns.dates, columns.age) == ("opened", ("opened",), "Age")


@pytest.mark.parametrize(
    ("header", "rare", "common", "churned"),
    [
        ("Churn", "No", "Yes", "Yes"),
        ("Retained", "No", "Yes", "No"),
        ("Status", "Open", "Closed", "Closed"),
        ("Status", "Not churned", "Churned", "Churned"),
        ("Status", "B", "A", "B"),
    ],
)
def test_the_churned_value_is_read_from_its_wording_else_it_is_the_rarer(
    roles, header, rare, common, churned
):
    frame = customers(0, 300)
    frame[header] = np.where(frame.index % 4, common, rare)
    assert roles(frame, label=header).churned == churned


@pytest.mark.parametrize(
    ("change", "hints", "message"),
    [
        (lambda f: f.rename(columns={"Left": "Flag"}), {}, "Answer with --label"),
        (
            lambda f: f.assign(customer_id=f["Client No"] + "x", cif=f["Client No"] + "y"),
            {},
            "--id customer_id or --id cif",
        ),
        (lambda f: f, {"label": "Gone"}, "--label Gone: there is no such column"),
        (lambda f: f, {"churned": "Maybe"}, "--churned Maybe"),
        (lambda f: f, {"key": "Region"}, "Region repeats"),
        (lambda f: f, {"label": "Region"}, "Answer with --churned"),
    ],
)
def test_it_asks_where_it_cannot_tell(roles, change, hints, message):
    with pytest.raises(Refused, match=message):
        roles(change(customers(0, 300, labelled=True)), **hints)


@pytest.mark.parametrize(
    ("header", "spell", "key"),
    [
        ("Kundennummer", "K-{:06}".format, "Kundennummer"),
        ("Matricule", lambda number: 100_000 + number**2 // 20 + number, "Matricule"),
        ("phone", lambda number: 10**9 + number, None),
        ("Cents", lambda number: number**2, None),
    ],
)
def test_a_first_column_of_codes_is_the_key_in_any_language(roles, header, spell, key):
    frame = customers(0, labelled=True).rename(columns={"Client No": header})
    assert roles(frame.assign(**{header: [spell(number) for number in frame.index]})).key == key
