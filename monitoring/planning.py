"""Holding a workspace's ledger against the retraining policy."""

from churnwatch.history.known_files import files_known_on
from churnwatch.labels.closures import explain_missing_labels
from churnwatch.promotion.candidate import attempt_for
from churnwatch.promotion.comparison import SMALLEST_GAIN
from churnwatch.promotion.standing import attempt_behind, barred_columns
from churnwatch.sources.inbox import InboxFile
from churnwatch.store.challenges import Attempt, Challenge, champion_name, tried_so_far
from churnwatch.store.records import latest_reviews
from churnwatch.store.versions import find_champion
from churnwatch.workspace import Workspace
from monitoring.policy import Gain, Plan, assess, decide, is_untried

WORTHWHILE_GAIN = 0.01  # of ROC AUC


def needs_first_model(workspace: Workspace, file: InboxFile) -> bool:
    ledger = workspace.ledger
    return champion_name(ledger) is None and is_untried(attempt_for(workspace, file), tried_so_far(ledger))


def needs_model_without_a_column(workspace: Workspace, file: InboxFile) -> bool:
    """The champion would miss a column that the settings have let go, and that extracts may now lack."""
    champion = find_champion(workspace)
    if champion is None or not barred_columns(champion, workspace.settings):
        return False
    return is_untried(attempt_for(workspace, file), tried_so_far(workspace.ledger))


def plan_retraining(
    workspace: Workspace, file: InboxFile, attempt: Attempt, *, drifted: bool, decayed: bool
) -> Plan:
    ledger = workspace.ledger
    if (champion := champion_name(ledger)) is None:
        return _without_champion(workspace, file, attempt)
    live, last = attempt_behind(ledger, champion), ledger.all(Challenge)[-1]
    compared = [review for review in latest_reviews(ledger) if review.verdict in ("stable", "drift")]
    drifts = {review.as_of: review.verdict == "drift" for review in compared if review.as_of < file.as_of}
    drifts[file.as_of], gain = drifted, _gain_of(last, champion)
    situation = assess(attempt, tried_so_far(ledger), live, drifts, decayed=decayed, last_gain=gain)
    return decide(situation, workspace.settings.retraining)


def _gain_of(challenge: Challenge, champion: str) -> Gain:
    """In a cycle. What a person's own training gains may come from new settings."""
    auc = challenge.comparison.roc_auc if challenge.comparison and challenge.extract else None
    if auc is None or challenge.outcome == "awaiting_approval":
        return "none"
    if auc.low > SMALLEST_GAIN:
        return "clear" if challenge.version == champion else "none"
    return "possible" if auc.high > WORTHWHILE_GAIN else "none"


def _without_champion(workspace: Workspace, file: InboxFile, attempt: Attempt) -> Plan:
    if attempt.labelled:
        return Plan("wait_for_labels", "No model has gone live on the labels so far.", file.as_of)
    inbox = workspace.scan()
    oldest = files_known_on(workspace, inbox, file.as_of).extracts[:1] or [file]
    known_until = max((closures.as_of for closures in inbox.of("closures")), default=None)
    reason = explain_missing_labels(oldest[0].as_of, known_until, workspace.settings.labels)
    return Plan("wait_for_labels", reason, oldest[0].as_of)
