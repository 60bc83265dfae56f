"""What a cycle observed: the economy, drift, and how earlier scores fared."""

from datetime import date, datetime

from pydantic import BaseModel

from churnwatch.evaluation.metrics import Metrics
from churnwatch.macro import MacroReading
from churnwatch.scoring.issue import SegmentHealth
from churnwatch.store.ledger import Entry, Ledger
from monitoring.drift import Drift


class MacroUsed(Entry):
    kind = "macro"
    extract: str
    readings: list[MacroReading]
    notes: list[str]


class DriftFound(Entry):
    kind = "drift"
    extract: str
    drift: Drift
    notes: list[str]


class Basis(BaseModel, defer_build=True):
    """What a measurement was made from, so that it is made again after a correction."""

    issued_at: datetime
    extract: str
    leavers: list[int] | None


class Measurement(Entry):
    """`metrics` is None where too few outcomes are known. `decay` says what got worse, if anything did."""

    kind = "measurement"
    as_of: date
    version: str
    metrics: Metrics | None
    list_precision: float | None = None
    segments: list[SegmentHealth] = []
    decay: str | None = None
    basis: Basis | None = None
    withdrawn: bool = False  # the extract has lost the labels that it was measured by
    early: bool = False  # from the closures so far. Only the cycle's review records such a one


def standing_measurements(ledger: Ledger) -> dict[date, Measurement]:
    return {measurement.as_of: measurement for measurement in ledger.all(Measurement)}
