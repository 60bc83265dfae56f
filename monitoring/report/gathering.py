"""A cycle's view, from the ledger: a report says what was recorded, also after a restart."""

from datetime import date

from churnwatch.errors import Refused
from churnwatch.retention.amending import with_amendment
from churnwatch.retention.measured import measure_results
from churnwatch.retention.records import ListDetails, ListSkipped, ListStopped
from churnwatch.retention.results import Results
from churnwatch.scoring.issue import standing_issues
from churnwatch.sources.inbox import InboxFile
from churnwatch.store.challenges import Challenge
from churnwatch.store.lists import (
    Amended,
    HandedOut,
    Listed,
    Withdrawn,
    amendments,
    next_edition,
    standing_lists,
)
from churnwatch.store.records import Acceptance, Review, setup_of
from churnwatch.store.versions import find_champion
from churnwatch.workspace import Workspace
from monitoring.inbox_notes import describe_inbox
from monitoring.records import Decision
from monitoring.records.observations import DriftFound, MacroUsed, standing_measurements
from monitoring.report.card import contest_of
from monitoring.report.upkeep import upkeep_of
from monitoring.report.view import CycleView, Month

MONTHS_SHOWN = 18


def gather(workspace: Workspace, review: Review) -> CycleView:
    ledger, inbox, champion = workspace.ledger, workspace.scan(), find_champion(workspace)
    file, challenge = review.file, ledger.last(Challenge, extract=review.extract)
    name, simulated = champion.name if champion else None, setup_of(ledger).simulated
    notes, listed = describe_inbox(workspace, inbox), standing_lists(ledger).get(file.as_of)
    withdrawn = [each for each in ledger.all(Withdrawn) if file.as_of in (each.as_of, each.true_date)]
    replaces = withdrawn[-1] if withdrawn else None
    if review.verdict == "broken":
        return CycleView(
            review,
            "quarantined",
            simulated,
            name,
            replaces=None if listed else replaces,
            earlier_list_stands=listed is not None,
            inbox_notes=notes,
        )
    amended = amendments(ledger, listed) if listed else []
    listing, stopped = _listing(workspace, file, listed, amended)
    drift = ledger.last(DriftFound, extract=file.id)
    return CycleView(
        review=review,
        decision=_decision(review, challenge, name),
        simulated=simulated,
        champion=name,
        challenge=challenge,
        acceptance=ledger.last(Acceptance, extract=file.id),
        evaluation=champion.evaluation if champion else None,
        contest=contest_of(champion) if champion else None,
        drift=drift.drift if drift else None,
        macro=ledger.last(MacroUsed, extract=file.id),
        listing=listing,
        handed_out=ledger.last(HandedOut, as_of=file.as_of),
        list_stopped=stopped,
        is_list_skipped=not listed and ledger.last(ListSkipped, extract=file.id) is not None,
        edition=listed.edition if listed else next_edition(ledger, file.as_of),
        replaces=replaces,
        amendments=amended,
        upkeep=upkeep_of(workspace, review, challenge),
        months=_months(workspace, file.as_of),
        results=_results(workspace) if listing and inbox.of("closures") else None,
        inbox_notes=notes,
    )


def _listing(
    workspace: Workspace, file: InboxFile, listed: Listed | None, amended: list[Amended]
) -> tuple[ListDetails | None, str | None]:
    """The list as it stands, or why there is none."""
    if listed is None:
        stopped = workspace.ledger.last(ListStopped, extract=file.id)
        return None, stopped.cause if stopped else None
    if amended and amended[-1].suspended:
        return None, amended[-1].suspended
    details = workspace.ledger.need(ListDetails, as_of=file.as_of)
    return with_amendment(details, amended[-1]) if amended else details, None


def _results(workspace: Workspace) -> Results | None:
    """Closures that can't be read are among the inbox's notes, and mustn't hold up the email."""
    try:
        return measure_results(workspace)
    except Refused:
        return None


def _decision(review: Review, challenge: Challenge | None, champion: str | None) -> Decision:
    if challenge is None:
        return "wait_for_labels" if review.action == "wait_for_labels" else "keep"
    if challenge.version == champion and challenge.outcome in (
        "awaiting_approval",
        "rejected",
    ):  # approved since
        return "promoted" if challenge.against else "first_model"
    return challenge.outcome


def _months(workspace: Workspace, as_of: date) -> list[Month]:
    ledger = workspace.ledger
    issues = {day: issue for day, issue in standing_issues(ledger).items() if day <= as_of}
    lists = {details.as_of: details.expected_precision for details in ledger.all(ListDetails)}
    measured = standing_measurements(ledger)
    return [Month(issues[day], lists.get(day), measured.get(day)) for day in sorted(issues)[-MONTHS_SHOWN:]]
