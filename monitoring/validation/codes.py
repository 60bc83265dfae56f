"""Categories and flags that were recoded, or have vanished."""

from monitoring.findings import NAMEABLE, percent
from monitoring.validation.chance import beyond_chance
from monitoring.validation.evidence import Evidence
from monitoring.validation.profiles import Categories, Numbers

# Small categories are retired in the normal run of business, unless a new label takes their place.
VANISHED_SHARE = 0.05
RENAMED_SHARE = 0.02
TRACE = 0.02  # of its old share: a category with less has gone


def recoded(evidence: Evidence) -> str | None:
    before, now = evidence.before, evidence.now
    if evidence.calendar:
        return None
    if isinstance(before, Numbers):
        return _recoded_flag(evidence) if before.distinct <= 2 and not evidence.override.has_limits else None
    unseen = evidence.outside_share - before.novelty
    for label, usual in before.shares.items():
        if usual < RENAMED_SHARE:
            break
        share = now.shares.get(label, 0)
        if share > TRACE * usual or label not in (evidence.override.allowed or before.shares):
            continue
        name = f"“{label}”" if usual * before.present >= NAMEABLE else "A category"
        opening = f"{name} has gone from {evidence.name}, where it held {percent(usual)} of customers"
        if unseen > usual / 2 and _surely_renamed(evidence, before, share, usual):
            return f"{opening}, and new labels have appeared, so the column seems to have been recoded."
        if evidence.is_representative and usual >= VANISHED_SHARE and evidence.surely_differs(share, usual):
            return f"{opening}."
    return None


def unseen_categories(evidence: Evidence) -> str | None:
    before, limit = evidence.before, evidence.settings.max_unseen_share
    if not isinstance(before, Categories) or evidence.calendar or evidence.override.has_limits:
        return None
    share = evidence.outside_share
    if share > before.novelty + limit and evidence.surely_differs(share, min(before.novelty + limit / 4, 1)):
        return (
            f"The {evidence.name} of {percent(share)} of customers is one that the model has never seen, "
            "so the column seems to have been recoded."
        )
    return None


def _surely_renamed(evidence: Evidence, before: Categories, share: float, usual: float) -> bool:
    """A new label beside a missing one is far stronger evidence than the missing one alone."""
    return beyond_chance(share, 2 * evidence.now.present, usual, 2 * before.present) and (
        evidence.surely_differs(evidence.outside_share, before.novelty)
    )


def _recoded_flag(evidence: Evidence) -> str | None:
    """A flag that gains a value may be a count that grew; one that also loses a value was recoded."""
    before, now = evidence.before, evidence.now
    unseen = 1 - sum(now.shares.get(value, 0) for value in before.shares)
    gone = sum(share for value, share in before.shares.items() if value not in now.shares)
    sure = evidence.surely_differs(0, gone) or evidence.surely_differs(unseen, min(gone / 10, RENAMED_SHARE))
    if gone and sure and unseen > min(before.shares.values()) / 4:
        return (
            f"The flag for {evidence.name} has a new value for {percent(unseen)} of customers and has lost "
            "an old one, so it seems to have been recoded."
        )
    return None
