"""The simulated bank as the tables that it really keeps. Most of its leavers go silent and close nothing."""

from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

from churnwatch.simulation.bank import Bank
from churnwatch.simulation.postings import FAULTS, complaints, logins, transactions

PRODUCTS = np.array(["current", "savings", "card", "loan", "investment"])
SHOWN = ["customer_id", "full_name", "sex", "birth_date", "region", "segment", "credit_score"]
SILENT_SHARE = 0.6  # of those who choose to leave
RETURN_RATE = 0.03  # of the silent, each month
TABLES_PURPOSE = 100  # apart from the bank's own random numbers, so its extracts stay as they are


class RawTables:
    """Follows a `Bank`: call `next_month` once for each of its months."""

    def __init__(self, bank: Bank, seed: int = 0) -> None:
        self.bank, self._seed = bank, seed
        self.people = pd.DataFrame()  # all that there ever were, as last seen, and their `state`
        self.accounts = pd.DataFrame()
        self._owed = pd.DataFrame()  # the transactions of a broken delivery

    def next_month(self) -> dict[str, pd.DataFrame]:
        """Whole customer and account tables, and the month's events.

        The delivery after a broken one holds that month's transactions again, undamaged.
        """
        bank, rng = self.bank, np.random.default_rng([self._seed, TABLES_PURPOSE, self.bank.month])
        month_end, complaints_before = pd.Timestamp(bank.as_of), self.people.get("complaints")
        self._update_people(rng, month_end)
        self._update_accounts(rng, month_end)
        people = self.people[self.people["state"] != "closed"]
        posted = transactions(people, rng, month_end)
        delivered, self._owed = pd.concat([self._owed, posted]), pd.DataFrame()
        if bank.month in (broken := bank.scenario.broken):
            delivered, self._owed = FAULTS[broken.index(bank.month) % len(FAULTS)](posted), delivered
        balance = (
            self.accounts["customer_id"].map(people["balance"]).where(self.accounts["product"] == "current")
        )
        return {
            "customers": self.people.reset_index()[SHOWN],
            "accounts": self.accounts.assign(balance=balance.fillna(0)),
            "transactions": delivered,
            "logins": logins(people, rng, month_end),
            "complaints": complaints(people, complaints_before, rng, month_end),
        }

    def _update_people(self, rng: np.random.Generator, month_end: pd.Timestamp) -> None:
        now = self.bank.extract().assign(fading=self.bank.fading(), state="active").set_index("customer_id")
        born = month_end - pd.to_timedelta((now["age"] + rng.random(len(now))) * 365.25, "D")
        now["birth_date"] = born.dt.normalize()
        if not self.people.empty:
            now.update(self.people["birth_date"])
            now = pd.concat([now, self._former(now.index, rng)]).sort_index()
        self.people = now

    def _former(self, present: pd.Index, rng: np.random.Generator) -> pd.DataFrame:
        former = self.people.drop(present, errors="ignore")
        reason = self.bank.closures().set_index("customer_id")["reason"].reindex(former.index)
        state, luck = former["state"], rng.random(len(former))
        leaves, is_quiet = state == "active", (reason == "customer request") & (luck < SILENT_SHARE)
        returns = (state == "silent") & (luck < RETURN_RATE)
        former["state"] = np.select(
            [leaves & is_quiet, leaves, returns], ["silent", "closed", "returned"], state
        )
        former.loc[leaves, "balance"] = (former["balance"] / 10).round(2)
        former.loc[returns, ["fading", "monthly_transactions"]] = 0.0, 6.0
        return former

    def _update_accounts(self, rng: np.random.Generator, month_end: pd.Timestamp) -> None:
        known = self.accounts.get("customer_id", [])
        joiners = self.people[~self.people.index.isin(known)]
        rows = joiners.loc[joiners.index.repeat(joiners["products"].astype(int))].reset_index()
        number = rows.groupby("customer_id").cumcount()
        days_ago = rows["tenure_months"] * 30.44 + month_end.day - 1
        new = {
            "account_id": rows["customer_id"] + "0" + (number + 1).astype("str"),
            "customer_id": rows["customer_id"],
            "product": PRODUCTS[number],
            "opened_on": month_end - pd.to_timedelta(days_ago.round(), "D"),
            "closed_on": pd.NaT,
            "closing_reason": "",
        }
        accounts = pd.concat([self.accounts, pd.DataFrame(new)], ignore_index=True)
        holders = self.people.loc[accounts["customer_id"]].set_axis(accounts.index)
        closures = self.bank.closures().set_index("customer_id").reindex(accounts["customer_id"])
        is_open = accounts["closed_on"].isna()
        all_closed = is_open & (holders["state"] == "closed")
        given_up = is_open & (accounts["account_id"].str[-1].astype(int) > holders["products"]) & ~all_closed
        accounts.loc[all_closed, "closed_on"] = closures["closed_on"].to_numpy()[all_closed]
        accounts.loc[all_closed, "closing_reason"] = closures["reason"].astype("str").to_numpy()[all_closed]
        accounts.loc[given_up, "closed_on"] = month_end - pd.to_timedelta(
            rng.integers(0, 28, given_up.sum()), "D"
        )
        accounts.loc[given_up, "closing_reason"] = "customer request"
        self.accounts = accounts


def write_tables(tables: dict[str, pd.DataFrame], as_of: date, inbox: Path) -> None:
    inbox.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        table.to_parquet(inbox / f"{name}_{as_of}_simulated.parquet", index=False)
