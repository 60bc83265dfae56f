"""Two columns that hold each other's values."""

from collections.abc import Sequence
from itertools import combinations

from churnwatch.store.records import Finding
from monitoring.validation.chance import wobble
from monitoring.validation.evidence import Evidence
from monitoring.validation.profiles import distance

MOVED = 0.1
# When many columns move at once, two of them trade places by chance, so more is asked of a swap.
MANY_COLUMNS = 6
MOVED_AMONG_MANY = 0.8


def find_swaps(columns: Sequence[Evidence]) -> list[Finding]:
    moves = {e.column: distance(e.before, e.now) for e in columns if e.before.present and e.now.present}
    moved = [e for e in columns if e.column in moves and moves[e.column] > max(MOVED, 4 * _wobble(e))]
    if len(moved) > MANY_COLUMNS:
        moved = [e for e in moved if moves[e.column] > MOVED_AMONG_MANY]
    findings: list[Finding] = []
    taken: set[str] = set()
    for one, other in combinations(moved, 2):
        pair = [one.column, other.column]
        if taken.isdisjoint(pair) and all(
            distance(a.now, b.before) < min(moves[a.column] / 2, 0.05 + 4 * _wobble(a))
            for a, b in ((one, other), (other, one))
        ):
            cause = f"The columns for {one.name} and {other.name} seem to hold each other's values."
            findings.append(Finding(kind="swapped", columns=pair, cause=cause))
            taken.update(pair)
    return findings


def _wobble(evidence: Evidence) -> float:
    return wobble(evidence.now.present, evidence.before.present)
