"""Who the simulated customers are, how they use their accounts, and what the bank sees of it."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

# One array for each trait. A place in the arrays is a seat, which a joiner takes over from a leaver.
Customers = dict[str, NDArray[Any]]

SEXES = ["Female", "Male"]
REGIONS = ["Central", "East", "North", "South", "West"]
SEGMENTS = ["Affluent", "Everyday", "Private"]


def draw_joiners(rng: np.random.Generator, numbers: NDArray[np.int64], young: bool) -> Customers:
    count = len(numbers)
    wealth, earning, saving, using, credit, temper = rng.standard_normal((6, count))
    age = 18 + np.minimum(rng.gamma(2.2, 2.2 if young else 8.0, count), 67)
    log_income = (7.6 if young else 8.0) + 0.35 * wealth + 0.3 * earning
    app = rng.random(count) < (0.97 if young else np.clip(1.1 - age / 85, 0.1, 0.9))
    score = np.clip((620 if young else 680) + 30 * wealth + 60 * credit, 300, 850).round()
    return {
        "number": numbers,
        "sex": rng.integers(0, 2, count),
        "region": np.searchsorted([0.3, 0.5, 0.65, 0.85], rng.random(count)),
        "segment": np.select([log_income > 8.9, log_income > 8.4], [2, 0], 1),
        "age": age,
        "tenure": np.zeros(count),
        "log_income": log_income,
        "log_savings": (7.0 if young else 8.3) + 0.8 * wealth + 1.0 * saving,
        "log_usage": 2.5 + 0.4 * app + 0.8 * using,
        "products": 1.0 + rng.binomial(4, 0.06 if young else np.clip(0.22 + 0.06 * wealth, 0.02, 0.6), count),
        "app": app,
        "credit": score,
        "thin_file": rng.random(count) < np.where(age < 25, 0.12, 0.03),
        "temper": temper,  # never in an extract, though complaints hint at it
        "drifting": np.zeros(count, dtype=bool),
        "fade": np.zeros(count),
        "swing": 0.35 * rng.standard_normal(count),
        "transactions": np.exp(2.5 + 0.4 * app + 0.8 * using).round(),
        "inactive": np.zeros(count),
        "complaints": np.zeros(count),
        "kept_until": np.full(count, -np.inf),
        "saved": np.zeros(count, dtype=bool),
    }


def use_accounts(people: Customers, rng: np.random.Generator) -> None:
    """One month of balances, payments and complaints. None of it feeds back into who leaves."""
    count = len(people["number"])
    swing, busy = rng.standard_normal((2, count))
    pace, idle, complain, resolve = rng.random((4, count))
    drifting = people["drifting"]
    people["fade"] = np.where(drifting, people["fade"] + 0.7 * pace, 0.6 * people["fade"])
    people["swing"] = 0.8 * people["swing"] + 0.21 * swing
    expected = np.exp(people["log_usage"] - 1.2 * people["fade"] + 0.3 * busy)
    silent = idle < np.exp(-0.6 * expected) + 0.4 * (people["inactive"] > 0)
    people["transactions"] = np.where(silent, 0, np.ceil(expected))
    people["inactive"] = np.where(silent, people["inactive"] + 1, 0)
    raised = complain < 0.008 * np.exp(0.8 * people["temper"]) + 0.05 * drifting
    people["complaints"] = people["complaints"] + raised - (resolve < people["complaints"] / 9)


def keys_of(numbers: NDArray[np.int64], prefix: str = "") -> pd.Series:
    digits = pc.utf8_lpad(pa.array(numbers).cast(pa.string()), 9, "0")
    return pd.Series(pc.binary_join_element_wise(prefix, digits, ""), dtype="str")


def as_extract(people: Customers, shock: float) -> pd.DataFrame:
    order = np.argsort(people["number"])
    seen = {name: trait[order] for name, trait in people.items()}
    years = np.minimum(seen["tenure"] / 12, 20)
    moved_out = 0.4 * shock * (seen["log_savings"] > 9)
    balance = np.exp(seen["log_savings"] + 0.03 * years + seen["swing"] - 0.8 * seen["fade"] - moved_out)
    return pd.DataFrame(
        {
            "customer_id": keys_of(seen["number"]),
            "full_name": keys_of(seen["number"], "Simulated customer "),
            "sex": pd.Categorical.from_codes(seen["sex"], SEXES),
            "age": np.floor(seen["age"]),
            "region": pd.Categorical.from_codes(seen["region"], REGIONS),
            "segment": pd.Categorical.from_codes(seen["segment"], SEGMENTS),
            "tenure_months": seen["tenure"],
            "balance": balance.round(2),
            "products": np.maximum(seen["products"] - (seen["fade"] > 1.5), 1),
            "monthly_transactions": seen["transactions"],
            "months_inactive": seen["inactive"],
            "complaints": seen["complaints"],
            "credit_score": np.where(
                seen["thin_file"], np.nan, (seen["credit"] + 20 * seen["swing"]).round()
            ).clip(300, 850),
            "monthly_income": np.exp(seen["log_income"] + 0.01 * np.floor(years)).round(-1),
            "uses_mobile_app": seen["app"].astype(float),
        }
    )
