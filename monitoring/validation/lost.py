"""Values that were lost: left empty, or replaced by a filler."""

from bisect import bisect_left

from churnwatch.wording import words
from monitoring.findings import NAMEABLE, figure, percent
from monitoring.validation.chance import beyond_chance
from monitoring.validation.evidence import Evidence
from monitoring.validation.profiles import COMMON, FEW_VALUES, Numbers

FILLER_WORDS = {"", "default", "missing", "n a", "na", "nan", "none", "null", "other", "unk", "unknown"}
COLLAPSE = 10  # the other values have all but gone when they are this many times rarer
SIZEABLE = 0.2  # a smaller group can really dwindle that fast

# The rise in one value's share that no real change explains, by how plausible the value is.
RISE_OF_A_NEW_VALUE = 0.15
RISE_OF_A_BLANK = 0.4
RISE_OF_A_REAL_VALUE = 0.6


def null_jump(evidence: Evidence) -> str | None:
    share, usual = evidence.nulls / evidence.rows, evidence.before.null_share
    opening = f"The column for {evidence.name} is empty for {percent(share)} of customers"
    if (limit := evidence.override.max_null_share) is not None:
        return f"{opening}, and the settings allow {percent(limit)}." if share > limit else None
    rise = evidence.settings.max_null_rise
    jumped = share > usual + rise or (share == 1 and usual < 1 - COMMON)
    # A few gaps are expected even where training had none, so a handful of rows isn't refused for them.
    expected = usual + (1 - usual) * rise / 3
    if jumped and beyond_chance(share, evidence.rows, expected, evidence.training_rows):
        return f"{opening}, up from {percent(usual)}."
    return None


def filler(evidence: Evidence) -> str | None:
    """One value has taken over the column, or a part of it that no real change would."""
    before, now = evidence.before.shares, evidence.now.shares
    if not now:
        return None
    value = max(now, key=lambda value: now[value] - before.get(value, 0))
    share, usual = now[value], _former_share(evidence, value)
    if share <= usual or (evidence.calendar and not _stuck(evidence, value, share - usual)):
        return None
    if not evidence.is_representative and value in before:
        return None
    others = 1 - usual
    if share == 1:
        suspect = others >= COMMON
    else:
        collapsed = others >= SIZEABLE and 1 - share <= others / COLLAPSE
        suspect = collapsed or share - usual >= _suspect_rise(evidence, value, usual)
    if not suspect or not evidence.surely_differs(share, max(usual, COMMON)):
        return None
    quoted = ""
    if share * evidence.now.present >= NAMEABLE:
        quoted = f" ({figure(float(value)) if isinstance(evidence.now, Numbers) else value})"
    if share == 1:
        return f"Every customer has the same {evidence.name}{quoted}, where it used to vary."
    return (
        f"The same {evidence.name}{quoted} is given for {percent(share)} of customers, up from "
        f"{percent(usual) if usual else 'next to none'}, so it looks like a filler."
    )


def filled_nulls(evidence: Evidence) -> str | None:
    """Cells that used to be empty now hold one value, which the model would take for a real one."""
    before, now = evidence.before, evidence.now
    if evidence.nulls or evidence.calendar or before.null_share <= evidence.settings.max_null_rise:
        return None
    rises = (share - before.shares.get(v, 0) * (1 - before.null_share) for v, share in now.shares.items())
    if max(rises, default=0) > 0.9 * before.null_share and beyond_chance(
        0, evidence.rows, before.null_share, evidence.training_rows
    ):
        return (
            f"The column for {evidence.name} used to be empty for {percent(before.null_share)} of "
            "customers, and those gaps now seem to hold a filler."
        )
    return None


def _former_share(evidence: Evidence, value: str) -> float:
    """A spike that moved along with the values around it, as when a fee goes up, is the same spike."""
    before, now = evidence.before, evidence.now
    share = before.shares.get(value, 0)
    if isinstance(before, Numbers) and isinstance(now, Numbers) and now.distinct > 1:
        rank = bisect_left(now.percentiles, float(value))
        for old, old_share in before.shares.items():
            in_place = abs(bisect_left(before.percentiles, float(old)) - rank) <= 10
            if in_place and now.shares.get(old, 0) < old_share / COLLAPSE:
                share = max(share, old_share)
    return share


def _suspect_rise(evidence: Evidence, value: str, usual: float) -> float:
    if not isinstance(evidence.before, Numbers):
        return RISE_OF_A_BLANK if " ".join(words(value)) in FILLER_WORDS else RISE_OF_A_REAL_VALUE
    if evidence.before.distinct <= FEW_VALUES:
        return RISE_OF_A_REAL_VALUE
    # A wave of new customers brings many zeros, and a small count moves whole to a new value.
    continuous = sum(evidence.before.shares.values()) - max(evidence.before.shares.values(), default=0) < 0.9
    return RISE_OF_A_NEW_VALUE if continuous and not usual and float(value) != 0 else RISE_OF_A_BLANK


def _stuck(evidence: Evidence, value: str, rise: float) -> bool:
    """The calendar explains neither one tenure for most customers, nor zero, short of a weekday's number."""
    if evidence.is_tenure and evidence.is_representative and rise >= RISE_OF_A_REAL_VALUE:
        return True
    return isinstance(evidence.before, Numbers) and evidence.before.distinct > 7 and float(value) <= 0
