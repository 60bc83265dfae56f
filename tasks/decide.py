"""Decide what a good extract calls for, and record it before anything is done."""

from churnwatch.labels.closures import labels_due
from churnwatch.promotion.candidate import attempt_for
from churnwatch.sources.content import content_of
from churnwatch.sources.inbox import InboxFile
from churnwatch.store.challenges import champion_name
from churnwatch.store.records import Review
from churnwatch.store.versions import find_champion
from churnwatch.workspace import Workspace
from monitoring.planning import plan_retraining
from monitoring.records.observations import DriftFound, Measurement
from monitoring.validation import Inspection


def decide_on_retraining(
    workspace: Workspace,
    file: InboxFile,
    inspection: Inspection,
    found: DriftFound | None,
    decay: Measurement | None,
) -> Review:
    """With no live model, there is neither drift nor decay to find."""
    attempt, verdict = attempt_for(workspace, file), found.drift.verdict if found else "stable"
    plan = plan_retraining(workspace, file, attempt, drifted=verdict == "drift", decayed=decay is not None)
    awaited = None if plan.awaited in attempt.labelled else plan.awaited
    review = Review(
        extract=file.id,
        file=file,
        as_of=file.as_of,
        rows=inspection.rows,
        verdict=verdict,
        findings=found.drift.findings if found else [],
        notes=inspection.notes + (found.notes if found else []),
        advice=inspection.advice,
        champion=champion_name(workspace.ledger),
        action=plan.action,
        reason=plan.reason,
        decay=decay.decay if decay else None,
        decayed_model=decay.version if decay else None,
        decay_is_early=bool(decay and decay.early),
        labels_due=labels_due(awaited, workspace.settings.labels) if awaited else None,
        passed=content_of(workspace, file) if _was_held_to_contract(workspace, file) else None,
    )
    workspace.ledger.add(review)
    return review


def _was_held_to_contract(workspace: Workspace, file: InboxFile) -> bool:
    """In every column that training reads, and by a model that is older than the extract."""
    if (champion := find_champion(workspace)) is None or champion.manifest.cutoff >= file.as_of:
        return False
    return set(workspace.settings.columns.inputs) <= set(champion.spec.columns.inputs)
