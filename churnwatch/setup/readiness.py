"""Making a workspace ready for a production run: what can be rebuilt is, and what can't is required."""

from churnwatch.promotion.losses import check_champion, describe_loss
from churnwatch.runtime.progress import announce
from churnwatch.setup.damage import clear_damaged_files
from churnwatch.setup.starter import add_missing_files
from churnwatch.store.experiments import in_words, leftovers, set_experiments_aside
from churnwatch.store.records import Setup, has_unfinished_erasure
from churnwatch.workspace import Workspace


def make_ready(workspace: Workspace) -> None:
    if workspace.ledger.last(Setup) is None:
        workspace.ledger.add(Setup())
    if set_aside := set_experiments_aside(workspace.root, workspace.ledger):
        announce(set_aside.sentence)
    clear_damaged_files(workspace.root)
    add_missing_files(workspace.root)
    check_champion(workspace)


def describe_unready(workspace: Workspace) -> list[str]:
    """What the next run will find."""
    notes = describe_loss(workspace)
    if has_unfinished_erasure(workspace.ledger):
        notes.append("A `churnwatch prune --customer` did not finish. Repeat it with the same keys.")
    if tried := leftovers(workspace.root):
        notes.append(
            f"An experiment left {in_words(tried)} in params.yaml. Production doesn't use that, and the next "
            'run takes it out, unless you run: churnwatch adopt --reason "…"'
        )
    return notes
