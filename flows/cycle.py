"""One extract's cycle. Each step that the ledger shows as done is passed over, so it can be run twice."""

from pathlib import Path

from churnwatch.history.known_files import cutoff_for
from churnwatch.sources.inbox import InboxFile
from churnwatch.store.challenges import Challenge, champion_name
from churnwatch.store.lists import standing_lists
from churnwatch.store.records import Review
from churnwatch.workspace import Workspace
from flows import engine, retraining
from monitoring.planning import needs_first_model, needs_model_without_a_column
from monitoring.records import Cycle
from monitoring.validation import Inspection
from tasks.backfill import is_only_history, take_as_history
from tasks.call_list import list_calls, skip_list, withdraw_corrected_list
from tasks.compare import compare_with_reference
from tasks.decide import decide_on_retraining
from tasks.health import measure_health
from tasks.macro import refresh_macro_series
from tasks.report import write_report
from tasks.score import check_history, issue_scores, prepare_scoring, score_partition
from tasks.validate import (
    has_newer_valid_extract,
    quarantine,
    read_extract,
    validate_extract,
    validate_partition,
)


def run_cycle(workspace: Workspace, file: InboxFile) -> Cycle | str:
    """An extract that is only learned from has no cycle, and gives a note."""
    ledger = workspace.ledger
    review = ledger.last(Review, extract=file.id)
    if review and review.champion and champion_name(ledger) and review.verdict != "broken":
        macro = engine.step(refresh_macro_series, workspace, file)
    else:
        inspection = _validate(workspace, file)
        if is_only_history(workspace, file, inspection) or _is_outdated_correction(workspace, file):
            return engine.step(take_as_history, workspace, file, inspection)
        if inspection.faults:
            return engine.step(write_report, workspace, engine.step(quarantine, workspace, file, inspection))
        if champion_name(ledger) is None:
            review = engine.step(decide_on_retraining, workspace, file, inspection, None, None)
            return engine.step(write_report, workspace, review)
        macro = engine.step(refresh_macro_series, workspace, file)
        decay = engine.step(measure_health, workspace, file, macro)
        drift = engine.step(compare_with_reference, workspace, file, macro)
        review = engine.step(decide_on_retraining, workspace, file, inspection, drift, decay)
    listed = standing_lists(ledger).get(file.as_of)
    if listed is None or listed.extract != file.id:
        if review.action == "retrain" and not ledger.last(Challenge, extract=file.id):
            _retrain(workspace, file)
        if listed:
            engine.step(withdraw_corrected_list, workspace, file, listed)
        if check_history(workspace, file):
            _score_and_list(workspace, file, macro)
    return engine.step(write_report, workspace, review)


def _validate(workspace: Workspace, file: InboxFile) -> Inspection:
    """The contract is a model's, so the first model is trained on the way."""
    if needs_model_without_a_column(workspace, file):
        _retrain(workspace, file)
    inspection = engine.step(read_extract, workspace, file)
    if not inspection.faults and needs_first_model(workspace, file):
        _retrain(workspace, file)
    if champion_name(workspace.ledger) is None or not inspection.rows:
        return inspection
    tallies = engine.spread(validate_partition, workspace, inspection.parts)
    return engine.step(validate_extract, workspace, file, inspection, tallies)


def _is_outdated_correction(workspace: Workspace, file: InboxFile) -> bool:
    """Whether it corrects a list that the same run succeeds. Calls were made from that list, so it stays."""
    listed = standing_lists(workspace.ledger).get(file.as_of)
    return bool(listed and listed.extract != file.id) and _is_superseded(workspace, file)


def _is_superseded(workspace: Workspace, file: InboxFile) -> bool:
    if champion_name(workspace.ledger) is None or file.as_of >= max(workspace.scan().newest_by_date()):
        return False
    return engine.step(has_newer_valid_extract, workspace, file)


def _retrain(workspace: Workspace, file: InboxFile) -> None:
    retraining.retrain(str(workspace.root), cutoff_for(file, workspace.scan()), file.id)


def _score_and_list(workspace: Workspace, file: InboxFile, macro: Path) -> None:
    parts = engine.step(prepare_scoring, workspace, file)
    engine.spread(score_partition, workspace, parts, file.as_of, macro)
    issue = engine.step(issue_scores, workspace, file)
    if _is_superseded(workspace, file):
        engine.step(skip_list, workspace, file)
    else:
        engine.step(list_calls, workspace, file, issue)
