"""The benchmarks' files. Large ones are S4E1's rows drawn again, with new keys and slightly moved amounts."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from churnwatch.simulation import Bank, write_month


def write(frame: pd.DataFrame, path: Path) -> Path:
    pyarrow.csv.write_csv(
        pa.Table.from_pandas(frame, preserve_index=False),
        path,
        pyarrow.csv.WriteOptions(quoting_style="none"),
    )
    return path


def redrawn(source: pd.DataFrame, rows: int, seed: int) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    frame = source.drop(columns="Exited").iloc[random.integers(len(source), size=rows)]
    amounts = {
        name: (frame[name] * random.normal(1, 0.002, rows)).round(2)
        for name in ("Balance", "EstimatedSalary")
    }
    return frame.assign(id=np.arange(rows) + 1_000_000, **amounts)


def history(folder: Path, customers: int, months: int) -> Path:
    bank = Bank(customers, seed=7)
    for _ in range(months):
        write_month(bank, folder)
        bank.advance()
    return folder


def wide(rows: int, seed: int) -> pd.DataFrame:
    """300 columns, of which a tenth are categories and a few matter."""
    random = np.random.default_rng(seed)
    numbers = pd.DataFrame(random.lognormal(3, 1, (rows, 270)).round(2)).add_prefix("amount_")
    codes = pd.DataFrame(random.choice(list("abcde"), (rows, 30))).add_prefix("kind_")
    risk = (
        np.log(numbers.iloc[:, :5]).sum(axis=1) - 15 + (codes["kind_0"] == "a") + random.logistic(size=rows)
    )
    return pd.concat([numbers, codes], axis=1).assign(
        customer_id=np.arange(rows) + seed * 10**6, churn=(risk > 3) * 1
    )
