"""Letting a broken extract through, when what it shows is real."""

from churnwatch.sources.inbox import InboxFile
from churnwatch.store.challenges import person
from churnwatch.store.records import Acceptance
from churnwatch.workspace import Workspace
from monitoring.validation.accepting import changed_contract, find_broken


def accept(workspace: Workspace, which: str | None, why: str, who: str | None) -> InboxFile:
    """`which` is a date or a file's name; by default the newest in quarantine."""
    file, faults = find_broken(workspace, which)
    contract = changed_contract(workspace, file, faults)
    workspace.ledger.add(Acceptance(extract=file.id, who=person(who), why=why, contract=contract))
    return file
