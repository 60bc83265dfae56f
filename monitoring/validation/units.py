"""Numbers that no longer mean what they meant: other units, a mix of units, or impossible values."""

import numpy as np

from monitoring.findings import figure, percent
from monitoring.validation.chance import beyond_chance
from monitoring.validation.evidence import REPRESENTATIVE_ROWS, Evidence
from monitoring.validation.profiles import COMMON, FEW_VALUES, Numbers, finite, sizes_of

UNIT_STEP = 5  # customers don't change by this factor; the smallest common change of unit is 7, days to weeks
CALENDAR_STEP = 20  # time alone doesn't part customers by this factor
STRAY_SHARE = 0.05
FAR = 3  # times the largest value in training
ABSURD = 30  # times that value: wrong even in an extract of one row


def changed_units(evidence: Evidence) -> str | None:
    """The small, the middling and the large values have all moved by a large factor."""
    before, now = evidence.before, evidence.now
    if not (isinstance(before, Numbers) and isinstance(now, Numbers) and before.sized and now.sized):
        return None
    ratios = [now.sizes[at] / before.sizes[at] for at in (25, 50, 75)]
    grew = min(ratios) >= UNIT_STEP
    if not grew and max(ratios) > 1 / UNIT_STEP:
        return None
    if now.distinct <= FEW_VALUES and now.shares.keys() <= before.shares.keys():
        return None  # the same few values, in another mix
    if evidence.calendar and not _stretched(before, now, grew):
        return None
    sizes, usual = sizes_of(finite(evidence.values), before.stand_in), np.array(before.sizes)
    if not grew:
        sizes, usual = -sizes, -usual[::-1]
    sure = any(
        beyond_chance(float(np.mean(sizes > usual[at])), now.sized, 1 - at / 100, before.sized)
        for at in (50, 75, 90, 99)
    )
    absurd = before.sized >= REPRESENTATIVE_ROWS and now.sizes[0] > ABSURD * before.sizes[-1]
    if not sure and not absurd:
        return None
    factor = figure(float(f"{ratios[1] if grew else 1 / ratios[1]:.2g}"))
    # With few rows the factor would give away a customer's value.
    times = f"about {factor} times" if sure else "many times"
    return (
        f"Values of {evidence.name} are {times} {'larger' if grew else 'smaller'} than before, "
        "so its unit seems to have changed."
    )


def mixed_units(evidence: Evidence) -> str | None:
    """Part of the column is far out of scale, as when a spreadsheet misreads the decimal mark."""
    before = evidence.before
    if not isinstance(before, Numbers) or not before.sized or evidence.override.has_limits:
        return None
    sizes = sizes_of(finite(evidence.values), before.stand_in)
    if evidence.calendar:
        lowest = np.quantile(sizes, 0.1) if len(sizes) else 0  # grows with time, as all the others do
        strays = {"large": sizes > CALENDAR_STEP * max(before.sizes[99], lowest, 12)}
    else:
        # New customers bring small values more readily than huge ones, so that side has more room.
        strays = {
            "large": sizes > UNIT_STEP * before.sizes[99],
            "small": sizes < before.sizes[1] / UNIT_STEP**2,
        }
    for size, stray in strays.items():
        share = stray.sum() / max(len(sizes), 1)
        if share > STRAY_SHARE and beyond_chance(share, len(sizes), COMMON, before.sized):
            affected = percent(stray.sum() / len(evidence.values))
            return (
                f"Values of {evidence.name} are far too {size} for {affected} of customers, "
                "as if units were mixed or the decimal mark misread."
            )
    return None


def impossible_values(evidence: Evidence) -> str | None:
    """Many values are far out of range, or have changed sign. Just outside is how real change looks."""
    before = evidence.before
    if not isinstance(before, Numbers) or evidence.override.has_limits or evidence.calendar:
        return None
    values = finite(evidence.values)
    low, high = min(FAR * before.percentiles[0], 0), max(FAR * before.percentiles[-1], 0)
    share = float(np.mean((values < low) | (values > high)))
    if share > STRAY_SHARE and beyond_chance(share, len(values), COMMON, before.present):
        return f"Values of {evidence.name} are far outside its usual range for {percent(share)} of customers."
    negative, usual = float(np.mean(values < 0)), float(np.mean(np.array(before.percentiles) < 0))
    if abs(negative - usual) > 0.7 and evidence.surely_differs(negative, usual):
        return (
            f"The sign of {evidence.name} looks reversed: it is negative for {percent(negative)} of "
            f"customers, against {percent(usual)} before."
        )
    return None


def _stretched(before: Numbers, now: Numbers, grew: bool) -> bool:
    """Time adds to a calendar column; only a new unit multiplies its spread as well."""
    old, new = (side.percentiles[90] - side.percentiles[10] for side in (before, now))
    return bool(old and new) and (new / old if grew else old / new) >= UNIT_STEP
