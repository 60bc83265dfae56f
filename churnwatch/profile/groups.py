"""Groups of customers, and how many of each left."""

from dataclasses import dataclass

import numpy as np

from churnwatch.models.arrays import Floats, Integers

# No smaller group is shown.
MIN_CUSTOMERS = 20


@dataclass(frozen=True)
class Group:
    label: str
    customers: int
    # These two are weighted: customers who were held back from calls stand in for those who were called.
    share: float
    churn: float
    # As many unweighted customers would give as exact a churn rate.
    evidence: float


@dataclass(frozen=True)
class Outcomes:
    churned: Floats
    weight: Floats

    @property
    def churn(self) -> float:
        return float(np.average(self.churned, weights=self.weight))

    def groups(self, codes: Integers, labels: list[str]) -> dict[int, Group]:
        """By code, for those with enough customers. A code past the labels is in no group."""
        sizes, weight, left, squares = (
            np.bincount(codes, summed, len(labels))
            for summed in (None, self.weight, self.weight * self.churned, self.weight**2)
        )
        total = weight.sum()
        return {
            code: Group(
                label,
                customers=int(sizes[code]),
                share=float(weight[code] / total),
                churn=float(left[code] / weight[code]),
                evidence=float(weight[code] ** 2 / squares[code]),
            )
            for code, label in enumerate(labels)
            if sizes[code] >= MIN_CUSTOMERS
        }
