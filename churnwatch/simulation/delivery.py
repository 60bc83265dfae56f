"""The simulated bank's files, as they reach the inbox."""

from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

from churnwatch.simulation.bank import Bank

# Each broken extract of a scenario takes the next of these.
FAULTS = (
    lambda table: table.assign(balance=(table["balance"] * 100).round()),  # cents for whole units
    lambda table: table.assign(monthly_transactions=np.nan),  # a failed join
    lambda table: table.drop(columns="products"),
)


def delivered_extract(bank: Bank) -> pd.DataFrame:
    """This month's extract, damaged if the scenario says so."""
    return _damaged(bank.extract(), bank.month, bank.scenario.broken)


def write_month(bank: Bank, inbox: Path) -> list[Path]:
    """Write the files that arrive this month: none if it is the late one, two months' just after it."""
    if bank.month == bank.scenario.late:
        return []
    inbox.mkdir(parents=True, exist_ok=True)
    written = []
    if bank.overdue:
        as_of, extract = bank.overdue
        written += _write(
            _damaged(extract, bank.month - 1, bank.scenario.broken), bank.closures(), as_of, inbox
        )
    return written + _write(delivered_extract(bank), bank.closures(), bank.as_of, inbox)


def write_macro(bank: Bank, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, series in bank.macro().items():
        series.rename("value").to_csv(folder / f"{name}.csv", lineterminator="\n")


def _damaged(extract: pd.DataFrame, month: int, broken: tuple[int, ...]) -> pd.DataFrame:
    return extract.pipe(FAULTS[broken.index(month) % len(FAULTS)]) if month in broken else extract


def _write(extract: pd.DataFrame, closures: pd.DataFrame, as_of: date, inbox: Path) -> list[Path]:
    tables = {
        inbox / f"simulated_customers_{as_of}.csv": extract,
        inbox / f"closures_simulated_{as_of}.csv": closures[closures["closed_on"] <= pd.Timestamp(as_of)],
    }
    for path, table in tables.items():
        table.to_csv(path, index=False, float_format="%.15g", lineterminator="\n")
    return list(tables)
