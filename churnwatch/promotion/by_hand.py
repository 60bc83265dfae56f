"""Putting a model live by hand, and going back."""

from churnwatch.errors import Refused
from churnwatch.promotion.losses import lost_lineage
from churnwatch.store.challenges import Promotion, awaiting_approval, lineage, person
from churnwatch.store.versions import open_version, require_version
from churnwatch.workspace import Workspace


def approve(workspace: Workspace, version: str | None, why: str, who: str | None) -> Promotion:
    """The winner that waits; or, by name, any version that is better than chance."""
    ledger, waiting = workspace.ledger, awaiting_approval(workspace.ledger)
    name = version or (waiting.version if waiting else None)
    if name is None:
        raise Refused(
            "No model is waiting for approval. To put a stored one live, name it: `churnwatch approve v2`."
        )
    if lineage(ledger)[-1:] == [name]:
        raise Refused(f"Model {name} is live already.")
    if not require_version(workspace, name).evaluation.metrics.beats_chance:
        raise Refused(f"Model {name} is not clearly better than chance, so it can't go live.")
    return _put_live(
        workspace, Promotion(action="approve", lineage=[*lineage(ledger), name], who=person(who), why=why)
    )


def roll_back(workspace: Workspace, why: str, who: str | None) -> Promotion:
    if not (earlier := (lineage(workspace.ledger) or lost_lineage(workspace.ledger))[:-1]):
        raise Refused("There is no earlier model to go back to.")
    return _put_live(workspace, Promotion(action="rollback", lineage=earlier, who=person(who), why=why))


def _put_live(workspace: Workspace, promotion: Promotion) -> Promotion:
    version = open_version(workspace, promotion.lineage[-1])
    version.require_whole()
    if not version.has_reference:
        raise Refused(f"Model {version.name}'s drift reference was pruned. Train a new one.")
    workspace.ledger.add(promotion)
    return promotion
