import numpy as np
import pandas as pd
import pytest

from churnwatch.settings.validation import ValidationSettings
from monitoring.validation import Validator, learn_contract


def draw_customers(rows, seed):
    rng = np.random.default_rng(seed)
    age = rng.gamma(6, 4, rows).round() + 18
    return pd.DataFrame(
        {
            "Age": age,
            "Tenure": rng.integers(0, 11, rows).astype(float),
            "Month": np.full(rows, 1.0),
            "Balance": np.where(rng.random(rows) < 0.35, 0, rng.lognormal(9, 1, rows).round(2)),
            "NetFlow": rng.normal(900, 600, rows).round(2),
            "Score": np.where(rng.random(rows) < 0.3, np.nan, rng.normal(650, 80, rows).round()),
            "DaysSinceCall": np.where(rng.random(rows) < 0.8, -1.0, rng.integers(1, 700, rows)),
            "HasCard": (rng.random(rows) < 0.75).astype(float),
            "IsActive": (rng.random(rows) < np.where(age > 41, 0.7, 0.3)).astype(float),
            "Complained": (rng.random(rows) < 0.03).astype(float),
            "Country": pd.Categorical(rng.choice(["France", "Germany", "Spain"], rows, p=[0.5, 0.25, 0.25])),
            "Job": pd.Categorical(rng.choice(["clerk", "nurse", "cook", "Unknown"], rows)),
            "Branch": pd.Categorical([f"B{code}" for code in rng.zipf(1.1, rows) % 900]),
        }
    )


@pytest.fixture(scope="session")
def contract():
    training = draw_customers(5000, seed=0)
    numbers, categories = training.select_dtypes("number"), training.select_dtypes("category")
    return learn_contract(training, numbers, categories, calendar=["Tenure", "Month"], tenure="Tenure")


@pytest.fixture
def extract():
    return draw_customers(1000, seed=1)


@pytest.fixture
def faults(contract):
    """The kind of fault found in each column."""

    def find(frame, **settings):
        found = Validator([contract], ValidationSettings(**settings)).validate(frame).faults
        return {column: fault.kind for fault in found for column in fault.columns}

    return find
