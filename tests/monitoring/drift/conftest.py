import numpy as np
import pandas as pd
import pytest

from churnwatch.settings.drift import DriftSettings
from monitoring.drift import DriftTest
from monitoring.validation import learn_contract

IMPORTANCE = {"Age": 0.35, "Balance": 0.2, "Tenure": 0.2, "Country": 0.1, "IsActive": 0.1, "Branch": 0.05}


def draw_customers(rows, seed):
    rng = np.random.default_rng(seed)
    wealth = rng.normal(size=rows)
    return pd.DataFrame(
        {
            "Age": rng.gamma(6, 4, rows).round() + 18,
            "Tenure": rng.integers(0, 120, rows).astype(float),
            "Balance": np.where(rng.random(rows) < 0.3, 0, np.exp(9 + 0.4 * wealth).round(2)),
            "Income": np.exp(10 + wealth + 0.3 * rng.standard_t(2, rows).clip(-20, 20)).round(2),
            "Score": np.where(rng.random(rows) < 0.4, np.nan, rng.normal(650, 80, rows).round()),
            "IsActive": (rng.random(rows) < 0.6).astype(float),
            "Country": pd.Categorical(rng.choice(["France", "Germany", "Spain"], rows, p=[0.5, 0.25, 0.25])),
            "Branch": pd.Categorical([f"B{code}" for code in rng.zipf(1.1, rows) % 900]),
        }
    )


def predict(frame):
    return 1 / (1 + np.exp(2 - 0.04 * frame.Age + 0.01 * frame.Tenure + 0.5 * frame.IsActive))


@pytest.fixture
def draw():
    return draw_customers


@pytest.fixture
def reference():
    return draw_customers(5000, seed=0)


@pytest.fixture
def extract():
    return draw_customers(2000, seed=1)


@pytest.fixture
def judge(reference):
    def against_reference(current, predictions=None, calendar=("Tenure",), **settings):
        predictions = predict(current) if predictions is None else predictions
        numbers, categories = reference.select_dtypes("number"), reference.select_dtypes("category")
        contract = learn_contract(reference, numbers, categories, calendar)
        return (
            DriftTest(contract, IMPORTANCE, DriftSettings(**settings))
            .run(reference, current, (predict(reference), predictions))
            .drift
        )

    return against_reference
