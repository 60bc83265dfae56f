"""A champion whose files are gone or damaged stops being live, until they are restored or it is replaced."""

from churnwatch.store.challenges import Challenge, Promotion, lineage
from churnwatch.store.ledger import Ledger
from churnwatch.store.versions import open_version
from churnwatch.workspace import Workspace


def check_champion(workspace: Workspace) -> None:
    ledger = workspace.ledger
    if (live := lineage(ledger)) and not open_version(workspace, live[-1]).is_whole:
        why, tries = f"the files of model {live[-1]} are gone or damaged", len(ledger.all(Challenge))
        ledger.add(Promotion(action="lost", lineage=[], who="churnwatch", why=why, void_challenges=tries))
    elif (lost := lost_lineage(ledger)) and open_version(workspace, lost[-1]).is_whole:
        ledger.add(Promotion(action="restored", lineage=lost, who="churnwatch", why="its files are back"))


def describe_loss(workspace: Workspace) -> list[str]:
    """Until another model is live."""
    return [
        f"Model {name} can't be used, since its files are gone or damaged. Restore data/store/models/{name} "
        "from a backup, or run `churnwatch train`. Otherwise the next extract trains a new first model."
        for name in (lineage(workspace.ledger) or lost_lineage(workspace.ledger))[-1:]
        if not open_version(workspace, name).is_whole
    ]


def lost_before(ledger: Ledger, version: str) -> str | None:
    """The lost champion whose place this version took."""
    promotions = ledger.all(Promotion)
    for before, loss, after in zip(promotions, promotions[1:], promotions[2:], strict=False):
        if loss.action == "lost" and after.action != "restored" and after.lineage == [version]:
            return before.lineage[-1]
    return None


def lost_lineage(ledger: Ledger) -> list[str]:
    promotions = ledger.all(Promotion)
    return promotions[-2].lineage if promotions and promotions[-1].action == "lost" else []
