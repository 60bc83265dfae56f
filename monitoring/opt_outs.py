"""Apply opt-outs before a run's other work, so that no failure of that work delays them."""

from contextlib import suppress
from datetime import date
from pathlib import Path

from churnwatch.settings.params import parse_settings
from churnwatch.store.experiments import read_last_in_force
from churnwatch.store.integrity import require_whole_ledger
from churnwatch.store.lists import Amended, OptOutsApplied
from churnwatch.workspace import Workspace
from monitoring.delivery import deliver_scores
from monitoring.mail.notices import report_amendment
from monitoring.mail.outbox import send_waiting
from monitoring.pending import fingerprint_opt_out_sources


def apply_opt_outs(workspace: Workspace) -> None:
    """Store new opt-outs, and take them off the current list's files and `output.table`.

    The email follows later in the run, which may also amend the list for closures, or replace it.
    """
    ledger, inbox = workspace.ledger, workspace.scan()
    sources, last = fingerprint_opt_out_sources(workspace, inbox), ledger.last(OptOutsApplied)
    if last and last.sources == sources:
        return

    from monitoring.revising import remove_opted_out, store_entries  # slow to import

    amendment_count = len(ledger.all(Amended))
    try:
        store_entries(workspace, inbox)
    finally:
        remove_opted_out(workspace)
    if len(ledger.all(Amended)) > amendment_count:
        deliver_scores(workspace, date.today())
    ledger.add(OptOutsApplied(sources=sources))


def send_unreported_amendment(workspace: Workspace) -> None:
    """Email a change to the current list that a failed or killed run left unreported."""
    if report_amendment(workspace):
        send_waiting(workspace)


def apply_with_last_settings(root: Path) -> None:
    """Apply opt-outs in a workspace whose `params.yaml` is refused. That refusal is the run's error."""
    with suppress(Exception):
        if (document := read_last_in_force(root)) is None:
            return
        workspace = Workspace(root, parse_settings(document))
        with workspace.locked():
            require_whole_ledger(workspace)
            apply_opt_outs(workspace)
            send_unreported_amendment(workspace)
