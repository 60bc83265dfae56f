"""Three real event logs as customer, time and amount, each with the date and horizon it is judged on."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import pandas as pd

from churnwatch.dates import add_months


@dataclass(frozen=True)
class Log:
    name: str
    as_of: date
    horizon: int
    anchor: float  # the best ROC AUC of Featuretools, getML and hand-written features, under LightGBM
    read: Callable[[Path], pd.DataFrame]


def _advances(folder: Path) -> pd.DataFrame:
    rows = pd.read_csv(folder / "advances_requests.csv.gz")
    customer = rows["user_id"].fillna(rows["deleted_account_id"]).astype(int)
    time = pd.to_datetime(rows["created_at"], format="ISO8601").dt.tz_localize(None)
    return pd.DataFrame({"customer": customer, "time": time, "amount": rows["amount"]})


def _journey(folder: Path) -> pd.DataFrame:
    names = {"household_id": "customer", "transaction_timestamp": "time", "sales_value": "amount"}
    return pd.read_parquet(folder / "journey_transactions.parquet", columns=list(names)).rename(columns=names)


def _cdnow(folder: Path) -> pd.DataFrame:
    rows = pd.read_csv(folder / "CDNOW_master.txt", sep=r"\s+")
    time = pd.to_datetime(rows["date"], format="%Y%m%d")
    return pd.DataFrame({"customer": rows["customer_id"], "time": time, "amount": rows["dollar_value"]})


LOGS = (
    Log("advances", date(2020, 8, 31), 2, 0.674, _advances),
    Log("journey", date(2017, 10, 31), 2, 0.866, _journey),
    Log("CDNOW", date(1998, 3, 31), 3, 0.729, _cdnow),
)


def until(events: pd.DataFrame, day: date) -> pd.DataFrame:
    return events[events["time"].dt.normalize() <= pd.Timestamp(day)]


def outcomes(events: pd.DataFrame, as_of: date, horizon: int) -> pd.Series:
    """For each customer with an event in the horizon before the date: whether none comes in that after."""

    def active(after: date) -> pd.Index:
        within = until(events, add_months(after, horizon))
        return pd.Index(within["customer"][within["time"].dt.normalize() > pd.Timestamp(after)].unique())

    scored = active(add_months(as_of, -horizon))
    return pd.Series(~scored.isin(active(as_of)), scored)
