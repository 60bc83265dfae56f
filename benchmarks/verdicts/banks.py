"""The files that batches are cut from, each with a quick model of its own."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier

FITTED_SHARE = 0.15  # these rows fit the model, and are in no reference or batch


@dataclass(frozen=True)
class PublicFile:
    file: str | None
    label: str
    left_out: tuple[str, ...] = ()
    tenure: str | None = None
    calendar: tuple[str, ...] = ()
    sizes: tuple[int, ...] = (300, 1000, 5000)
    separator: str = ","


RETAIL_KEYS = ("RowNumber", "id", "CustomerId", "Surname")
MAIN = {
    "retail": PublicFile("Churn_Modelling.csv", "Exited", RETAIL_KEYS, "Tenure"),
    "card": PublicFile("BankChurners.csv", "Attrition_Flag", ("CLIENTNUM", "Naive_Bayes"), "Months_on_book"),
    "S4E1": PublicFile(
        "s4e1_train.csv.zip", "Exited", RETAIL_KEYS, "Tenure", sizes=(300, 1000, 5000, 80_000)
    ),
}
OTHERS = {
    "Telco": PublicFile(
        "Telco-Customer-Churn.csv", "Churn", ("customerID",), "tenure", sizes=(300, 1000, 3500)
    ),
    "marketing": PublicFile("bank-full.csv", "y", ("duration",), calendar=("day", "month"), separator=";"),
    "simulated": PublicFile(None, "left"),
}


@dataclass(frozen=True)
class Population:
    customers: pd.DataFrame
    calendar: tuple[str, ...]
    tenure: str | None
    model: HistGradientBoostingClassifier
    importance: dict[str, float]

    @property
    def numbers(self) -> list[str]:
        return list(self.customers.select_dtypes("number"))

    @property
    def categories(self) -> list[str]:
        return list(self.customers.select_dtypes("category"))

    def predict(self, batch: pd.DataFrame) -> np.ndarray:
        return self.model.predict_proba(batch)[:, 1]


def load_bank(source: PublicFile, folder: Path, rng: np.random.Generator) -> Population:
    if source.file is None:
        table = awkward_customers(20_000, rng)
    else:
        table = pd.read_csv(folder / source.file, sep=source.separator, na_values=[" "])
    table = table.sample(frac=1, random_state=rng).reset_index(drop=True)
    labels = table.pop(source.label)
    left = labels == labels.value_counts().idxmin()
    table = table[[column for column in table if not column.startswith(source.left_out)]]
    table = table.astype({c: float if pd.api.types.is_numeric_dtype(table[c]) else "category" for c in table})

    fitted = int(FITTED_SHARE * len(table))
    model = HistGradientBoostingClassifier(max_iter=40, max_depth=4, random_state=0)
    model.fit(table[:fitted], left[:fitted])
    rows = table[fitted:][:3000]
    risk = model.predict_proba(rows)[:, 1]
    moves = {
        column: np.abs(model.predict_proba(shuffled(rows, column, rng))[:, 1] - risk).mean()
        for column in rows
    }
    importance = {column: move / sum(moves.values()) for column, move in moves.items()}
    calendar = tuple(filter(None, (source.tenure, *source.calendar)))
    return Population(table[fitted:], calendar, source.tenure, model, importance)


def shuffled(rows: pd.DataFrame, column: str, rng: np.random.Generator) -> pd.DataFrame:
    return rows.assign(**{column: rows[column].array[rng.permutation(len(rows))]})


def awkward_customers(rows: int, rng: np.random.Generator) -> pd.DataFrame:
    """Simulated columns with the shapes that trip drift tests."""
    wealth = rng.normal(size=rows)
    table = pd.DataFrame(
        {
            "balance": np.exp(8 + 1.5 * wealth + rng.normal(size=rows)).round(2),
            "income": (20_000 * np.exp(0.3 * wealth) * (1 + rng.pareto(1.5, rows))).round(),
            "net_flow": (300 * rng.standard_t(1.5, rows)).round(2),
            "loan": np.where(rng.random(rows) < 0.9, 0, rng.lognormal(9, 1.2, rows)).round(2),
            "bureau_score": np.where(
                rng.random(rows) < 0.4, np.nan, rng.normal(650 + 40 * wealth, 60).round()
            ),
            "days_since_call": np.where(rng.random(rows) < 0.7, -1, rng.integers(1, 700, rows)),
            "logins": rng.negative_binomial(1, 0.08, rows),
            "complained": rng.random(rows) < 0.02,
            "has_app": rng.random(rows) < 1 / (1 + np.exp(-wealth)),
            "branch": [f"B{code}" for code in rng.zipf(1.2, rows) % 240],
            "segment": rng.choice(
                np.array(["mass", "plus", "private", None]), rows, p=[0.6, 0.25, 0.03, 0.12]
            ),
        }
    )
    odds = np.exp(
        -1 - 0.8 * wealth - 0.06 * table.logins + 0.7 * (table.segment == "plus") + table.complained
    )
    return table.assign(left=rng.random(rows) < odds / (1 + odds))
