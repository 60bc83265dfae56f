"""Each date's scores: those that stand, and those whose list was withdrawn."""

from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path

import pandas as pd

from churnwatch.control.arms import LISTED
from churnwatch.keys import KEY
from churnwatch.scoring.issue import standing_issues
from churnwatch.store.lists import Listed, Withdrawn, is_suspended, standing_lists
from churnwatch.store.scores import Scores, replaced_scores, scores_of
from churnwatch.workspace import Workspace

NO_LIST, SUSPENDED, WITHDRAWN = "no list", "suspended", "withdrawn"


@dataclass(frozen=True)
class Edition:
    as_of: date
    extract: str
    version: str
    issued_at: datetime
    scores: Scores
    listed: Listed | None  # None where the list was stopped
    withdrawn: Withdrawn | None = None
    is_suspended: bool = False

    @property
    def closed_late(self) -> Path:
        return self.scores.folder / "closed_late.parquet"

    def read_closed_late(self) -> pd.Series:
        """The keys of those who were scored, and whom later closures show to have closed by then."""
        return pd.read_parquet(self.closed_late)[KEY] if self.closed_late.exists() else pd.Series(dtype="str")

    def statuses(self) -> pd.DataFrame:
        """The plan as it stands now. Nobody may be called from a suspended list."""
        plan = self.scores.statuses()
        if self.is_suspended:
            plan["status"] = plan["status"].cat.rename_categories({LISTED: SUSPENDED})
        return plan


def standing_editions(workspace: Workspace) -> dict[date, Edition]:
    ledger, editions = workspace.ledger, {}
    lists, withdrawn_at = standing_lists(ledger), {each.as_of: each.at for each in ledger.all(Withdrawn)}
    for day, issue in standing_issues(ledger).items():
        scores, listed = scores_of(workspace, day), lists.get(day)
        if listed or day not in withdrawn_at or (issue.at >= withdrawn_at[day] and scores.parts):
            suspended = bool(listed and is_suspended(ledger, listed))
            editions[day] = Edition(
                day, issue.extract, issue.version, issue.at, scores, listed, None, suspended
            )
    return editions


def editions_by_date(workspace: Workspace) -> dict[date, list[Edition]]:
    """In the order of issue. A list that was misdated counts for its true date."""
    lists = {(listed.as_of, listed.edition): listed for listed in workspace.ledger.all(Listed)}
    editions: dict[date, list[Edition]] = {}
    for gone in workspace.ledger.all(Withdrawn):
        listed, scores = lists[gone.as_of, gone.edition], replaced_scores(workspace, gone)
        edition = Edition(gone.as_of, gone.extract, gone.version, listed.at, scores, listed, gone)
        editions.setdefault(gone.true_date, []).append(edition)
    for day, edition in standing_editions(workspace).items():
        editions.setdefault(day, []).append(edition)
    return editions
