"""A simulated bank that moves one month at a time."""

from collections.abc import Iterable
from datetime import date

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from churnwatch.simulation.customers import as_extract, draw_joiners, keys_of, use_accounts
from churnwatch.simulation.economy import macro_series
from churnwatch.simulation.leaving import CLOSED_BY_BANK, monthly_chances, risk_within
from churnwatch.simulation.scenario import Scenario

BURN_IN_MONTHS = 480
ACCOUNT_BURN_IN_MONTHS = 36  # balances and complaints forget their past much sooner than tenure does
CALL_LASTS_MONTHS = 6
WAVE_GROWTH = 0.09
NOT_CHURN = ("deceased", "closed by bank")
REASONS = ("customer request", *NOT_CHURN)

# Each purpose has random numbers of its own, so that a call changes nobody else's fate.
FATE, JOINING, ACCOUNTS, CALLS, ECONOMY = range(5)


class Bank:
    """Starts at the end of `start`'s month, with `customers` open customers. Joiners replace leavers."""

    def __init__(
        self,
        customers: int = 10_000,
        seed: int = 0,
        start: date | str = "2022-01-31",
        scenario: Scenario | None = None,
    ) -> None:
        self.scenario = scenario or Scenario()
        self.month = -BURN_IN_MONTHS
        self.overdue: tuple[date, pd.DataFrame] | None = None  # last month's extract, if it is late
        self._seed, self._size, self._start = seed, customers, pd.Period(start, "M")
        self._people = draw_joiners(self._random(JOINING), np.arange(1, customers + 1), young=False)
        self._last_number = customers
        self._closures: list[pd.DataFrame] = []
        self._saves: list[pd.DataFrame] = []
        while self.month < 0:
            self.advance()

    @property
    def as_of(self) -> date:
        return date.fromisoformat((self._start + self.month).strftime("%Y-%m-%d"))

    def extract(self) -> pd.DataFrame:
        """The open customers at this month's end, in order of key."""
        return as_extract(self._people, self.scenario.shock(self.month))

    def closures(self) -> pd.DataFrame:
        """Every closure since the first extract's month began: customer_id, closed_on, reason."""
        return pd.concat(self._closures, ignore_index=True)

    def true_risk(self, months: int = 6) -> pd.Series:
        """Each customer's chance of choosing to leave if nobody calls, by key, in the extract's order.

        It knows what no extract shows, so no model can match it.
        """
        order = np.argsort(self._people["number"])
        risk = risk_within(self._people, self.scenario, self.month, months)
        return pd.Series(risk[order], index=keys_of(self._people["number"][order]).rename("customer_id"))

    def fading(self) -> NDArray[np.float64]:
        """How far each customer has run their accounts down, from 0 up, in the extract's order."""
        return self._people["fade"][np.argsort(self._people["number"])]

    def call(self, keys: Iterable[str]) -> None:
        """Keep the scenario's `save_rate` of those who would have left in the next six months."""
        people = self._people
        called = np.isin(people["number"], [int(key) for key in keys])
        persuaded = called & (self._random(CALLS).random(len(called)) < self.scenario.save_rate)
        people["kept_until"][persuaded] = self.month + CALL_LASTS_MONTHS

    def saves(self) -> pd.DataFrame:
        """Customers who are known to have stayed only because of a call: customer_id, would_have_left_on."""
        return pd.concat(self._saves, ignore_index=True)

    def macro(self) -> dict[str, pd.Series]:
        """Each series by date, from before the longest tenure up to this month."""
        months = range(-BURN_IN_MONTHS - 6, self.month + 1)
        rng = np.random.default_rng([self._seed, ECONOMY])
        return macro_series(rng, self.scenario, months, pd.Timestamp(self.as_of))

    def advance(self) -> None:
        self.overdue = (self.as_of, self.extract()) if self.month == self.scenario.late else None
        self.month += 1
        vacant = self._close_accounts()
        self._people["age"] += 1 / 12
        self._people["tenure"] += 1
        self._welcome_joiners(vacant)
        if self.month > -ACCOUNT_BURN_IN_MONTHS:
            use_accounts(self._people, self._random(ACCOUNTS))

    def _random(self, purpose: int) -> np.random.Generator:
        return np.random.default_rng([self._seed, purpose, self.month + BURN_IN_MONTHS, 1])

    def _close_accounts(self) -> NDArray[np.intp]:
        people, rng = self._people, self._random(FATE)
        chance = monthly_chances(people, self.scenario, self.month)
        mishap, resolve, mood = rng.random((3, len(chance.die)))
        drifting = people["drifting"]
        forced = mishap < chance.die + CLOSED_BY_BANK
        leaving = ~forced & (resolve < np.where(drifting, chance.leave_drifting, chance.leave_settled))
        kept = leaving & (people["kept_until"] >= self.month)
        closing = np.flatnonzero(forced | (leaving & ~kept))
        people["drifting"] = np.where(drifting, mood >= chance.settle, mood < chance.start_drifting) & ~kept
        if self.month >= 0:
            days = rng.integers(0, self.as_of.day, len(kept))
            dates = np.datetime64(self.as_of, "us") - days.astype("timedelta64[D]")
            reasons = np.select([mishap < chance.die, forced], [1, 2], 0)
            self._record(closing, np.flatnonzero(kept & ~people["saved"]), dates, reasons)
            people["saved"] |= kept
        return closing

    def _record(
        self,
        closing: NDArray[np.intp],
        saved: NDArray[np.intp],
        dates: NDArray[np.datetime64],
        reasons: NDArray[np.int64],
    ) -> None:
        numbers = self._people["number"]
        closures = {
            "customer_id": keys_of(numbers[closing]),
            "closed_on": dates[closing],
            "reason": pd.Categorical.from_codes(reasons[closing], REASONS),
        }
        self._closures.append(pd.DataFrame(closures).sort_values(["closed_on", "customer_id"]))
        saves = {"customer_id": keys_of(numbers[saved]), "would_have_left_on": dates[saved]}
        self._saves.append(pd.DataFrame(saves))

    def _welcome_joiners(self, vacant: NDArray[np.intp]) -> None:
        extra = round(WAVE_GROWTH * self._size) if self.scenario.in_wave(self.month) else 0
        numbers = self._last_number + 1 + np.arange(len(vacant) + extra)
        self._last_number += len(numbers)
        joiners = draw_joiners(self._random(JOINING), numbers, self.scenario.has_new_joiners(self.month))
        for name, trait in joiners.items():
            self._people[name][vacant] = trait[: len(vacant)]
            if extra:
                self._people[name] = np.concatenate([self._people[name], trait[len(vacant) :]])
