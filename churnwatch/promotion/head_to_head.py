"""Any two versions, measured as the gate measures them: on the same customers, unseen by both."""

from datetime import date
from typing import Self

from pydantic import BaseModel

from churnwatch.errors import Refused
from churnwatch.history.known_files import files_known_on, newest_cutoff, validated_before
from churnwatch.history.loading import current_macro, load_history
from churnwatch.promotion.comparison import Side, compare_models, gate_rows
from churnwatch.store.challenges import Difference
from churnwatch.store.versions import Version, require_version
from churnwatch.workspace import Workspace


class Pair(BaseModel):
    """`low` and `high` bound the second's figure less the first's."""

    first: float
    second: float
    low: float
    high: float

    @classmethod
    def of(cls, found: Difference) -> Self:
        return cls(first=found.champion, second=found.challenger, low=found.low, high=found.high)


class HeadToHead(BaseModel):
    first: str
    second: str
    extracts: list[date]
    customers: int
    confidence: float  # of the intervals
    roc_auc: Pair
    calibration_error: Pair

    @property
    def sentence(self) -> str:
        better = self.second if self.roc_auc.low > 0 else self.first if self.roc_auc.high < 0 else None
        verdict = f"Model {better} ranks customers" if better else "Neither model ranks customers"
        days = " and ".join(map(str, self.extracts))
        return f"{verdict} clearly better, on the same {self.customers:,} customers of {days}."


def compare_versions(workspace: Workspace, first: str, second: str) -> HeadToHead:
    if first == second:
        raise Refused("Name two different models, such as `churnwatch compare v1 v2`.")
    versions, inbox = [require_version(workspace, name) for name in (first, second)], workspace.scan()
    if not (good := validated_before(workspace, inbox, date.max).extracts):
        raise Refused("data/inbox no longer has an extract to compare the models on.")
    known = files_known_on(workspace, inbox, newest_cutoff(inbox))
    known = known.only([file for file in known.extracts if file in good])
    macro, _ = current_macro(workspace)

    def side(version: Version) -> Side:
        return version.model, version.spec, load_history(workspace, known, version.spec.columns, macro)

    settings = workspace.settings.promotion
    rows = gate_rows(side(versions[0]), side(versions[1]), settings.extracts)
    found = compare_models(rows, settings)
    if not (found.roc_auc and found.calibration_error):
        raise Refused(f"In the newest labelled extracts, {found.reason}.")
    return HeadToHead(
        first=first,
        second=second,
        extracts=sorted(rows.index.unique(0)),
        customers=found.customers,
        confidence=2 * settings.confidence - 1,
        roc_auc=Pair.of(found.roc_auc),
        calibration_error=Pair.of(found.calibration_error),
    )
