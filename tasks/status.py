"""The ledger's account of a workspace, and what waits for a person."""

from datetime import date

from pydantic import BaseModel

from churnwatch.retention.edited_lists import describe_unreadable_lists
from churnwatch.setup.readiness import describe_unready
from churnwatch.store.challenges import (
    Challenge,
    Promotion,
    awaiting_approval,
    champion_name,
    standing_failure,
)
from churnwatch.store.experiments import Adoption
from churnwatch.store.integrity import require_whole_ledger
from churnwatch.store.records import Acceptance, quarantined, setup_of
from churnwatch.workspace import Workspace
from monitoring.mail.outbox import undelivered
from monitoring.pending import describe_overdue, pending_extracts
from monitoring.records import Cycle


class Status(BaseModel):
    champion: str | None
    simulated: bool
    cycles: list[Cycle]
    models: list[Challenge]
    promotions: list[Promotion]
    acceptances: list[Acceptance]
    adoptions: list[Adoption]
    notes: list[str]


def read_status(workspace: Workspace, today: date) -> Status:
    require_whole_ledger(workspace)
    ledger, inbox = workspace.ledger, workspace.scan(remember=False)
    current = {file.id for file in inbox.newest_by_date().values()}
    notes = [f"{file.name} waits for `churnwatch run`." for file in pending_extracts(workspace, inbox)]
    notes += [
        f"{review.file.name} is in quarantine. {' '.join(finding.cause for finding in review.findings)}"
        for review in quarantined(ledger)
        if review.extract in current
    ]
    if winner := awaiting_approval(ledger):
        notes.append(f"Model {winner.version} waits for `churnwatch approve`.")
    if failure := standing_failure(ledger):
        notes.append(f"The last training failed. {failure.cause}")
    notes += [
        f"Mail {name} is not yet sent to {', '.join(to)}."
        for name, to in undelivered(ledger, workspace.settings.email).items()
    ]
    notes += inbox.skipped.values()
    notes += describe_unreadable_lists(workspace, update_cache=False)
    return Status(
        champion=champion_name(ledger),
        simulated=setup_of(ledger).simulated,
        cycles=sorted(ledger.all(Cycle), key=lambda cycle: cycle.as_of),
        models=ledger.all(Challenge),
        promotions=ledger.all(Promotion),
        acceptances=[each.model_copy(update={"contract": None}) for each in ledger.all(Acceptance)],
        adoptions=ledger.all(Adoption),
        notes=notes + describe_unready(workspace) + describe_overdue(workspace, inbox, today),
    )
