"""Files that are sound alone can contradict each other."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice, pairwise
from typing import Self

from churnwatch.errors import Refused
from churnwatch.labels.closures import Closures
from churnwatch.settings.params import Settings
from churnwatch.sources.cache import cached_closures
from churnwatch.sources.inbox import InboxFile
from churnwatch.store.records import Finding
from churnwatch.workspace import Workspace
from monitoring.findings import Inspection
from monitoring.validation.customers import changed_keys, vanished_customers
from monitoring.validation.labels import LabelCheck
from monitoring.validation.roster import Roster
from monitoring.validation.turnover import Turnover

USUAL = 3  # extracts, or pairs of them, that show what is usual
LABELS_SOUGHT = 18  # extracts back


@dataclass(frozen=True)
class Continuity:
    """Holds an extract against the good ones before it, oldest first."""

    settings: Settings
    closures: Closures | None
    known_churn: float | None = None
    _measured: dict[tuple[Roster, Roster], Turnover] = field(default_factory=dict)

    @classmethod
    def of(cls, workspace: Workspace, closures: list[InboxFile], known_churn: float | None = None) -> Self:
        with suppress(Refused):  # that is no fault of the extract's, and the labels report it
            return cls(workspace.settings, cached_closures(workspace, closures), known_churn)
        return cls(workspace.settings, None, known_churn)

    def judge(
        self, roster: Roster, earlier: Sequence[Roster], later: Sequence[Roster] = (), *, whole: bool = True
    ) -> Inspection:
        """`later` ones help to show what is usual. Only a `whole` file should have every customer."""
        found, key = Inspection(faults=self.label_faults(roster, earlier)), self.settings.columns.key
        if not key or not earlier or self.settings.tables.events:  # events show who is there
            return found
        others = [*earlier[-USUAL - 1 :], *later][: USUAL + 1]
        now, usual = self._turnover(earlier[-1], roster), [self._turnover(*pair) for pair in pairwise(others)]
        if faults := changed_keys(now, usual, key):
            return found + Inspection(faults=faults)
        return found + vanished_customers(now, usual, key) if whole else found

    def label_faults(self, roster: Roster, earlier: Sequence[Roster]) -> list[Finding]:
        if not (label := self.settings.columns.label) or not roster.summary.labelled:
            return []
        labelled = (each for each in reversed(earlier[-LABELS_SOUGHT:]) if each.summary.labelled)
        newest = list(islice(labelled, USUAL))[::-1]
        check = LabelCheck(label, roster, newest, self.known_churn, self.settings.validation.max_null_rise)
        return [Finding(kind="label", columns=[label], cause=cause)] if (cause := check.cause()) else []

    def _turnover(self, before: Roster, after: Roster) -> Turnover:
        return self._measured.setdefault((before, after), Turnover(before, after, self.closures))
