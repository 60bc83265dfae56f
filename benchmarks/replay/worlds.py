"""Histories to replay: the simulated bank, and the UCI Bank Marketing file in time order."""

from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

from churnwatch.dates import add_months
from churnwatch.history.history import History, InMemory
from churnwatch.keys import KEY, LABEL
from churnwatch.labels.closures import Closures
from churnwatch.macro.releases import combine
from churnwatch.settings.params import Settings
from churnwatch.simulation import Bank, Scenario, delivered_extract

MONTHS = 36
WATCHED = ["balance", "products", "monthly_transactions", "months_inactive", "complaints", "credit_score"]
SIMULATED = {
    "columns": {
        "key": "customer_id",
        "numbers": ["age", "tenure_months", *WATCHED, "monthly_income", "uses_mobile_app"],
        "categories": ["region", "segment"],
        "tenure": "tenure_months",
        "tenure_unit": "months",
        "balance": "balance",
    },
    "features": {"trends": WATCHED},
}
TRAINING = {"families": ["boosting"]}


@dataclass
class Result:
    caught: dict[date, int] = field(default_factory=dict)  # churners in the top decile of each month's scores
    retrainings: int = 0
    promotions: int = 0
    quarantined: int = 0
    trained_on_broken: int = 0


@dataclass
class World:
    settings: Settings
    extracts: dict[date, pd.DataFrame]  # as delivered, without labels
    outcomes: dict[date, np.ndarray]
    closures: pd.DataFrame | None = None
    broken: frozenset[date] = frozenset()

    @property
    def months(self) -> list[date]:
        """Those that are replayed. The ones before are the first model's history."""
        return list(self.extracts)[-MONTHS:]

    def caught(self, day: date, scores: np.ndarray) -> int:
        return int(self.outcomes[day][np.argsort(-scores, kind="stable")[: len(scores) // 10]].sum())

    def known_on(self, day: date, good: frozenset[date]) -> History:
        labels, frames = (
            self.settings.labels,
            {d: f for d, f in self.extracts.items() if d in good and d <= day},
        )
        closures = None
        if self.closures is not None:
            closures = Closures(self.closures[self.closures["closed_on"] <= pd.Timestamp(day)], day)
        else:
            due = [d for d in frames if add_months(d, labels.horizon_months) <= day]
            frames |= {d: frames[d].assign(**{LABEL: self.outcomes[d]}) for d in due}
        return History({d: InMemory(frame) for d, frame in frames.items()}, combine([]), labels, closures)


def simulated_world(seed: int, customers: int) -> World:
    """Three changes and two broken extracts, each in a month drawn at random."""
    lead, random = 17, np.random.default_rng(seed)
    shock, joiners, reasons = (int(month) for month in lead + random.integers(2, 22, 3))
    broken = tuple(int(month) for month in lead + random.choice(np.arange(1, MONTHS), 2, replace=False))
    bank = Bank(customers, seed, scenario=Scenario(shock, joiners, reasons, broken))
    settings = Settings.model_validate(SIMULATED | {"training": TRAINING})
    extracts = {}
    for month in range(lead + MONTHS + settings.labels.horizon_months):
        if month < lead + MONTHS:
            frame = delivered_extract(bank).rename(columns={"customer_id": KEY}).drop(columns="full_name")
            extracts[bank.as_of] = frame.astype(dict.fromkeys(frame.select_dtypes("number"), float))
        bank.advance()
    closures = Closures(bank.closures().rename(columns={"customer_id": KEY}), bank.as_of)
    outcomes = {day: closures.churned(frame[KEY], day, settings.labels) for day, frame in extracts.items()}
    return World(
        settings, extracts, outcomes, closures.table, frozenset(list(extracts)[month] for month in broken)
    )


def marketing_world(path: Path) -> World:
    """Forty equal batches stand for months, and labels come one late. `duration` is known too late."""
    table = pd.read_csv(path, sep=";").drop(columns=["duration", "marital"])
    subscribed = table.pop("y") == "yes"
    numbers, categories = list(table.select_dtypes("number")), list(table.select_dtypes("str"))
    table = table.astype(dict.fromkeys(numbers, float) | dict.fromkeys(categories, "category"))
    table[KEY] = (table.index + 1).astype(str)
    columns = {
        "key": "row",
        "label": "y",
        "numbers": numbers,
        "categories": categories,
        "calendar": ["day", "month"],
    }
    settings = Settings.model_validate(
        {"columns": columns, "labels": {"horizon_months": 1}, "training": TRAINING}
    )
    batches = np.array_split(table.index.to_numpy(), MONTHS + 4)
    rows = {add_months(date(2020, 1, 31), number): batch for number, batch in enumerate(batches)}
    extracts = {day: table.loc[batch].reset_index(drop=True) for day, batch in rows.items()}
    return World(settings, extracts, {day: subscribed[batch].to_numpy(float) for day, batch in rows.items()})
