"""Score a good extract with the champion, and keep the scores as issued."""

from datetime import date
from pathlib import Path

from churnwatch.history.known_files import describe_removed_extracts, find_removed_trend_sources
from churnwatch.retention.records import ListStopped
from churnwatch.scoring.extract import score_part, start_scores, summarise_scores
from churnwatch.scoring.issue import Issue
from churnwatch.scoring.predictor import load_predictor
from churnwatch.sources.inbox import InboxFile
from churnwatch.store.scores import scores_of
from churnwatch.store.versions import require_champion
from churnwatch.workspace import Workspace


def check_history(workspace: Workspace, file: InboxFile) -> bool:
    """Return whether the champion's trends can be computed. If not, record why there is no list."""
    if dates := find_removed_trend_sources(workspace, require_champion(workspace), file.as_of):
        workspace.ledger.add(ListStopped(extract=file.id, cause=describe_removed_extracts(dates)))
    return not dates


def prepare_scoring(workspace: Workspace, file: InboxFile) -> list[Path]:
    """Returns the partitions."""
    return start_scores(workspace, file, require_champion(workspace), scores_of(workspace, file.as_of))


def score_partition(workspace: Workspace, part: Path, as_of: date, macro: Path) -> None:
    score_part(load_predictor(workspace, macro=macro), part, as_of, scores_of(workspace, as_of))


def issue_scores(workspace: Workspace, file: InboxFile) -> Issue:
    issue = summarise_scores(scores_of(workspace, file.as_of), file, require_champion(workspace))
    workspace.ledger.add(issue)
    return issue
