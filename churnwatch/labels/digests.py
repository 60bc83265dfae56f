"""Telling whether an extract's leavers have been corrected, without keeping who they were."""

from collections.abc import Iterable
from datetime import date

import numpy as np
import pandas as pd

from churnwatch.keys import KEY, hash_keys
from churnwatch.labels.closures import Closures, labels_due
from churnwatch.settings.history import LabelSettings

SUMS = 16
# A few closures are booked late every month. They are no correction.
CORRECTED_SHARE = 0.02

# The number of leavers, and then sums to which each adds 1 or -1, by a bit of their key's hash.
Digest = list[int]


def digest_leavers(
    closures: Closures | None, dates: Iterable[date], settings: LabelSettings
) -> dict[date, Digest]:
    """For each date, of those who left within its horizon."""
    if closures is None:
        return {}
    leavers = closures.table[closures.is_churn(settings)]
    bits = (hash_keys(leavers[KEY])[:, None] >> np.arange(SUMS, dtype=np.uint64) & 1).astype(np.int8)
    days = leavers["closed_on"].dt.normalize()

    def digest(as_of: date) -> Digest:
        within = days.between(pd.Timestamp(as_of), pd.Timestamp(labels_due(as_of, settings)), "right")
        return [int(within.sum()), *(2 * bits[within] - 1).sum(axis=0).tolist()]

    return {as_of: digest(as_of) for as_of in dates}


def is_corrected(before: Digest | None, now: Digest | None) -> bool:
    """The sums' mean squared change estimates how many leavers are in only one of the two."""
    if not before or not now:
        return False
    net, *sums = np.subtract(now, before)
    return bool(max(abs(net), np.mean(np.square(sums))) > CORRECTED_SHARE * before[0])
