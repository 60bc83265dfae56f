"""Putting closures files together. A file may add to the earlier ones, repeat them, or correct them."""

from datetime import date

import pandas as pd

from churnwatch.keys import KEY, is_among

MOST = 0.8  # a file that repeats this share of a month's closures gives that month again, in full
FEW = 5  # closures in a month: too few to tell by themselves


def with_file(known: pd.DataFrame | None, new: pd.DataFrame, dated: date) -> pd.DataFrame:
    """What a file leaves out of a month that it gives again is withdrawn. A later reason stands."""
    new = new.assign(reported_on=pd.Timestamp(dated))
    if known is not None and len(new):
        known = known[~_restated(known, new, dated)]
    return pd.concat([known, new], ignore_index=True).drop_duplicates([KEY, "closed_on"], keep="last")


def _restated(known: pd.DataFrame, new: pd.DataFrame, dated: date) -> pd.Series:
    repeated = pd.Series(is_among(known[KEY], new[KEY]), known.index)
    months, first = known["closed_on"].dt.to_period("M"), new["closed_on"].min()
    in_span = months >= first.to_period("M")

    # Under the same date it is a correction, unless it has other customers, as another branch's file has.
    same_date = in_span & (known["reported_on"] == pd.Timestamp(dated))
    is_correction = repeated[same_date].sum() >= max(len(new) / 2, same_date.sum() / 4)

    by_month = repeated.groupby(months)
    given_again = by_month.transform("mean") >= MOST
    if repeated[in_span].mean() >= MOST:
        given_again |= by_month.transform("size") <= FEW
    # A file of the last 90 days starts in mid-month, and withdraws nothing before that.
    return (same_date & is_correction) | (given_again & (known["closed_on"] >= first))
