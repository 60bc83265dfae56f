"""Customers who have vanished, and keys that no longer stand for the same customers."""

from collections.abc import Sequence
from statistics import median

import pandas as pd

from churnwatch.store.records import Finding
from churnwatch.wording import count
from monitoring.findings import NAMEABLE, Inspection, percent
from monitoring.validation.chance import beyond_chance
from monitoring.validation.turnover import Turnover

SHARING = 0.5  # extracts that lose more of their customers are independent batches
VANISHED_SHARE = 0.02  # beyond twice the usual share
UNREPLACED_SHARE = 0.05  # in a month, where neither closures nor earlier extracts show what is usual
TAIL = 20
LASTING = 0.8  # the likeness of a column that stays with a customer
LIKENESS_FALL = 0.15
FEWEST_SHARED = 100

NOT_RECOGNISED = "Opt-outs, the cool-off and control groups would not recognise them."


def changed_keys(now: Turnover, usual: Sequence[Turnover], key: str) -> list[Finding]:
    then = now.before.as_of
    if now.has_rewritten_keys:
        cause = f"Customers of {then} are there under keys that are written differently, as with a prefix."
    elif _are_strangers(now, usual):
        cause = f"The same {key} stands for a different customer than on {then}: the keys seem renumbered."
    else:
        return []
    return [Finding(kind="keys", columns=[key], cause=f"{cause} {NOT_RECOGNISED}")]


def vanished_customers(now: Turnover, usual: Sequence[Turnover], key: str) -> Inspection:
    then, customers = now.before.as_of, round(now.vanished * now.before.summary.rows)
    if customers < NAMEABLE:
        return Inspection()
    gone = f"{percent(now.vanished).capitalize()} of the customers of {then} are gone with no closure"
    if now.lost_tail >= TAIL and now.vanished < SHARING and all(each.lost_tail < TAIL for each in usual):
        kind, cause = "vanished", f"{gone}, among them all who stood last in that file: it seems cut short."
    elif not _too_many_vanished(now, usual):
        noteworthy = now.has_whole_closures and now.vanished < SHARING
        note = f"About {count(customers, 'customer')} of {then} are gone with no closure."
        return Inspection(notes=[note] if noteworthy else [])
    elif now.unreplaced > now.vanished / 2:
        kind, cause = "vanished", f"{gone}: the file seems incomplete, or their closures are missing."
    else:
        kind, cause = "keys", f"{gone}, and others have taken their place: {key} seems to have changed."
        cause += f" {NOT_RECOGNISED}"
    return Inspection(faults=[Finding(kind=kind, columns=[key], cause=cause)])


def _too_many_vanished(now: Turnover, usual: Sequence[Turnover]) -> bool:
    if now.vanished <= VANISHED_SHARE:
        return False
    # While this month's closures are missing, its leavers vanish too.
    lost = [each.vanished if now.has_whole_closures else float(each.absent.mean()) for each in usual]
    if lost and median(lost) < SHARING:
        expected = now.months * median(share / each.months for share, each in zip(lost, usual, strict=True))
    elif now.absent.mean() >= SHARING:
        return False
    elif now.has_whole_closures:
        expected = 0
    else:
        return min(now.vanished, now.unreplaced) > UNREPLACED_SHARE * now.months
    rows = len(now.absent)
    return now.vanished > 2 * expected + VANISHED_SHARE and beyond_chance(now.vanished, rows, expected, rows)


def _are_strangers(now: Turnover, usual: Sequence[Turnover]) -> bool:
    """Most of the columns that used to stay with a key no longer do."""
    if not usual or (~now.absent).sum() < FEWEST_SHARED:
        return False
    before = pd.DataFrame([each.likeness for each in usual]).median()
    falls = (before[before >= LASTING] - now.likeness).dropna() > LIKENESS_FALL * now.months**0.5
    return bool(falls.sum() >= 2 and falls.mean() > 0.5)
