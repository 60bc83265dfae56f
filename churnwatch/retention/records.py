"""The ledger's account of a call list, or of why there is none."""

from datetime import date

from churnwatch.evaluation.fairness import Fairness
from churnwatch.retention.learning import Lesson
from churnwatch.retention.overview import Driver, Segment
from churnwatch.retention.reasons import Typical
from churnwatch.store.ledger import Entry


class ListDetails(Entry):
    """`expected_precision` is an estimate: the mean probability of those listed."""

    kind = "list_details"
    as_of: date
    counts: dict[str, int]
    expected_precision: float | None
    expected_gain: float
    notes: list[str]
    assumptions: list[str]
    suppressed: bool
    findings: list[str] = []  # where the bank's files contradict each other
    typical: Typical
    drivers: list[Driver]
    segments: list[Segment]
    fairness: Fairness
    lesson: Lesson | None = None  # None where the list doesn't learn


class ListSkipped(Entry):
    """An extract was scored and got no list, since a newer valid one was in the inbox."""

    kind = "list_skipped"
    extract: str


class ListStopped(Entry):
    kind = "list_stopped"
    extract: str
    cause: str
