"""A simulated bank where each offer moves other customers, and where a call drives some away."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit

from churnwatch.simulation.bank import CALL_LASTS_MONTHS, CALLS, JOINING, Bank
from churnwatch.simulation.customers import draw_joiners
from churnwatch.simulation.leaving import risk_within

# As they would be written under retention.offers.
OFFERS = {
    "service review": {"cost": 0},
    "fee waiver": {"cost": 15},
    "better rate": {"cost": 30, "only": {"balance": {"at_least": 1000}}},
}
WOKEN_SHARE = 0.25


class OfferBank(Bank):
    """With `alike`, every offer keeps the scenario's save rate of everybody, and drives nobody away."""

    alike = False

    def make_offers(self, keys: pd.Series, offers: pd.Series) -> None:
        """Those who are persuaded stay for six months. Those who are woken start to drift away."""
        extract = self.extract()
        rows = pd.Index(extract["customer_id"]).get_indexer(keys)
        seats = np.argsort(self._people["number"])[rows]
        rates = self._save_rates(extract)
        luck = self._random(CALLS).random(len(extract))[seats]
        persuaded = luck < rates.to_numpy()[rows, rates.columns.get_indexer(offers)]
        woken = luck < WOKEN_SHARE * self._is_asleep(extract).to_numpy()[rows]
        self._people["kept_until"][seats[persuaded]] = self.month + CALL_LASTS_MONTHS
        self._people["drifting"][seats[woken]] = True

    def true_effects(self) -> pd.DataFrame:
        """How far each offer lowers each customer's chance of leaving within six months.

        The months that an earlier offer has already secured are taken off.
        """
        people, extract = self._people, self.extract()
        order = np.argsort(people["number"])
        risk = risk_within(people, self.scenario, self.month, CALL_LASTS_MONTHS)
        all_drifting = people | {"drifting": np.ones(len(risk), dtype=bool)}
        harm = risk_within(all_drifting, self.scenario, self.month, CALL_LASTS_MONTHS) - risk
        for months in range(1, CALL_LASTS_MONTHS):
            secured = people["kept_until"] == self.month + months
            those = {name: trait[secured] for name, trait in people.items()}
            risk[secured] -= risk_within(those, self.scenario, self.month, months)
        kept = self._save_rates(extract).mul(risk[order], axis="index")
        return kept.sub(WOKEN_SHARE * self._is_asleep(extract) * harm[order], axis="index")

    def _welcome_joiners(self, vacant: NDArray[np.intp]) -> None:
        """Each seat has a joiner of its own waiting, so that two campaigns meet the same customers."""
        if self.month <= 0:
            super()._welcome_joiners(vacant)
            return
        numbers = self._last_number + 1 + np.arange(self._size)
        self._last_number += self._size
        for name, trait in draw_joiners(self._random(JOINING), numbers, young=False).items():
            self._people[name][vacant] = trait[vacant]

    def _save_rates(self, extract: pd.DataFrame) -> pd.DataFrame:
        if self.alike:
            return pd.DataFrame(self.scenario.save_rate, index=extract.index, columns=list(OFFERS))
        older = expit((extract["age"] - 40) / 5)
        saver = expit(np.log(extract["balance"].clip(lower=1) / 3000) / 0.7)
        rates = {
            "service review": 0.15 + 0.5 * (extract["complaints"] > 0),
            "fee waiver": 0.05 + 0.6 * (1 - older) * (0.6 + 0.4 * extract["uses_mobile_app"]),
            "better rate": 0.05 + 0.6 * older * saver,
        }
        return pd.DataFrame(rates).mul(~self._is_asleep(extract), axis="index")

    def _is_asleep(self, extract: pd.DataFrame) -> pd.Series:
        """Customers of long standing who never think about their bank, until it calls."""
        unaware = (extract["uses_mobile_app"] == 0) & (extract["complaints"] == 0)
        return unaware & (extract["tenure_months"] > 60) & (not self.alike)
