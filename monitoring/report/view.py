"""Everything that a cycle's report and email show. It holds counts and shares, and no customer's row."""

from dataclasses import dataclass, field
from datetime import date

from churnwatch.evaluation.summary import Evaluation
from churnwatch.retention.records import ListDetails
from churnwatch.retention.results import Results
from churnwatch.scoring.issue import Issue
from churnwatch.store.challenges import Challenge
from churnwatch.store.lists import Amended, HandedOut, Withdrawn
from churnwatch.store.records import Acceptance, Review
from churnwatch.training.records import Contest
from monitoring.drift import Drift
from monitoring.records import Decision
from monitoring.records.observations import MacroUsed, Measurement
from monitoring.report.upkeep import Upkeep


@dataclass(frozen=True)
class Month:
    issue: Issue
    expected_precision: float | None
    measurement: Measurement | None


@dataclass(frozen=True)
class CycleView:
    review: Review
    decision: Decision
    simulated: bool = False
    champion: str | None = None
    challenge: Challenge | None = None
    acceptance: Acceptance | None = None
    evaluation: Evaluation | None = None
    contest: Contest | None = None
    drift: Drift | None = None
    macro: MacroUsed | None = None
    listing: ListDetails | None = None
    handed_out: HandedOut | None = None
    list_stopped: str | None = None
    is_list_skipped: bool = False  # for a newer extract's
    edition: int = 1
    replaces: Withdrawn | None = None
    amendments: list[Amended] = field(default_factory=list)
    earlier_list_stands: bool = False  # although this correction of its extract is broken
    months: list[Month] = field(default_factory=list)
    results: Results | None = None
    upkeep: Upkeep = field(default_factory=Upkeep)
    inbox_notes: list[str] = field(default_factory=list)

    @property
    def as_of(self) -> date:
        return self.review.as_of

    @property
    def this_month(self) -> Month | None:
        return next((month for month in self.months if month.issue.extract == self.review.extract), None)

    @property
    def measured(self) -> list[Month]:
        return [month for month in self.months if month.measurement and month.measurement.metrics]
