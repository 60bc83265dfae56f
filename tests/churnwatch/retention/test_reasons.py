import numpy as np
import pandas as pd
import pytest

from churnwatch.retention.reasons import describe, give_reasons
from churnwatch.retention.typical import Typical, typical_values
from churnwatch.settings.columns import ColumnSettings
from churnwatch.settings.retention import RetentionSettings

COLUMNS = ColumnSettings(tenure="Tenure", tenure_unit="years", dates=("last_login",))
TYPICAL = Typical(
    medians={"Age": 37, "NumOfProducts": 1, "Tenure": 5, "last_login": 2, "ratio:card_use": 0.25},
    yes_or_no=["IsActiveMember"],
)


@pytest.mark.parametrize(
    ("feature", "value", "text"),
    [
        ("Age", 58.0, "Age 58 (typical: 37)"),
        ("NumOfProducts", 1.0, "Number of products: 1"),
        ("months_inactive", 3.0, "No activity for 3 months"),
        ("months_inactive", 0.0, None),
        ("Months_Inactive_12_mon", 3.0, "No activity in 3 of the last 12 months"),
        ("trend:3:Balance", -4200.2, "Balance fell by 4,200 in 3 months"),
        ("trend:1:complaints", 1.0, "Complaints rose by 1 in 1 month"),
        ("trend:3:Balance", 0.0, None),
        ("ratio:card_use", 0.91234, "Card use: 0.912 (typical: 0.25)"),
        ("IsActiveMember", 0.0, "Is active member: no"),
        ("Geography", "Germany", "Geography: Germany"),
        ("credit_score", np.nan, "Credit score is not on record"),
        ("Tenure", 1.0, "Customer for 1 year (typical: 5)"),
        ("last_login", 14.0, "Last login: 14 months ago (typical: 2)"),
    ],
)
def test_facts_are_in_plain_words(feature, value, text):
    assert describe(feature, value, TYPICAL, COLUMNS) == text


def reasons(pushes, **settings):
    values = {
        "Age": 58.0,
        "NumOfProducts": 4.0,
        "trend:1:Balance": -5.0,
        "trend:3:Balance": -9.0,
        "macro:DFF": 2.0,
    }
    contributions = pd.DataFrame([pushes], columns=list(values))
    given = give_reasons(
        pd.DataFrame([values]), contributions, TYPICAL, COLUMNS, RetentionSettings(**settings)
    )
    return given.iloc[0].tolist()


def test_reasons_are_the_strongest_first_with_no_macro_and_no_repeated_trend():
    assert reasons([0.5, 0.2, 0.3, 0.4, 9.0]) == [
        "Age 58 (typical: 37)",
        "Balance fell by 9 in 3 months",
        "Number of products: 4 (typical: 1)",
        "Review savings and rates",
    ]


def test_what_lowers_the_risk_or_hardly_matters_is_no_reason():
    assert reasons([0.5, -2.0, 0.001, 0.0, 0.0]) == ["Age 58 (typical: 37)", "", "", "Make a personal call"]
    assert reasons([-1.0] * 5) == ["", "", "", "Make a personal call"]


def test_an_action_for_the_column_beats_one_for_a_word_in_it():
    assert reasons([0, 1.0, 0, 0, 0])[-1] == "Review the products held"
    assert reasons([0, 1.0, 0, 0, 0], actions={"product": "A", "NumOfProducts": "B"})[-1] == "B"


def test_a_count_that_is_mostly_0_or_1_is_not_a_yes_or_no():
    features = pd.DataFrame(
        {"flag": [0, 1, 1, np.nan], "count": [0, 1, 1, 2.0], "empty": np.nan, "word": "a"}
    )
    typical = typical_values(features)
    assert (typical.medians, typical.yes_or_no) == ({"flag": 1, "count": 1}, ["flag"])


@pytest.mark.parametrize(
    ("feature", "values", "cited"),
    [
        ("trend:1:score", {"score": 651.0, "trend:1:score": 1.0}, False),
        ("trend:1:score", {"score": 560.0, "trend:1:score": -90.0}, True),
        ("trend:1:balance", {"balance": 400.0, "trend:1:balance": -900.0}, True),
        ("trend:1:balance", {"balance": 90_000.0, "trend:1:balance": -900.0}, False),
        ("trend:1:balance", {"balance": 10.0, "trend:1:balance": -20.0}, False),
        ("score", {"score": 660.0}, False),
        ("score", {"score": 420.0}, True),
        ("score", {"score": np.nan}, True),
        ("products", {"products": 1.0}, False),
        ("products", {"products": 2.0}, True),
        ("country", {"country": "France"}, False),
        ("country", {"country": "Spain"}, True),
        ("overdraft", {"overdraft": np.nan}, False),
    ],
)
def test_only_what_is_unusual_for_the_customer_or_among_customers_is_cited(feature, values, cited):
    random = np.random.default_rng(0)
    others = pd.DataFrame(
        {
            "score": random.normal(650, 90, 1000),
            "trend:1:score": random.choice([0.0, 1.0], 1000, p=[0.9, 0.1]),
            "balance": random.lognormal(9, 1, 1000),
            "trend:1:balance": random.normal(0, 300, 1000),
            "products": random.choice([1.0, 2.0], 1000, p=[0.6, 0.4]),
            "country": pd.Categorical(random.choice(["France", "Spain"], 1000, p=[0.8, 0.2])),
            "overdraft": random.choice([np.nan, 100.0], 1000, p=[0.9, 0.1]),
        }
    )
    customer = pd.DataFrame([values])
    pushes = pd.DataFrame([{name: float(name == feature) for name in values}])
    given = give_reasons(customer, pushes, typical_values(others), COLUMNS, RetentionSettings())
    assert bool(given["reason_1"][0]) == cited
