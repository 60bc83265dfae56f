"""What a run does before and after its cycles. It needs no orchestrator when there are none."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date
from functools import partial
from pathlib import Path

from churnwatch.errors import Refused, discreetly, safely_worded
from churnwatch.files import fingerprint, remove, write_text
from churnwatch.setup.readiness import describe_unready, make_ready
from churnwatch.sources.inbox import Inbox, InboxFile
from churnwatch.sources.query import describe_waiting, fetch_due_extracts, fetch_due_tables
from churnwatch.store.integrity import require_whole_ledger
from churnwatch.store.lists import ListChecked
from churnwatch.workspace import Workspace
from monitoring.delivery import deliver_lists, deliver_scores
from monitoring.mail.notices import report_amendment, report_failure, report_overdue, report_unreadable_lists
from monitoring.mail.outbox import send_waiting
from monitoring.opt_outs import (
    apply_opt_outs,
    apply_with_last_settings,
    send_unreported_amendment,
)
from monitoring.pending import checked_against, pending_extracts


def open_for_run(root: Path | str = ".") -> Workspace:
    """Open the workspace. If its settings are refused, opt-outs are still applied."""
    try:
        return Workspace.open(root)
    except Refused:
        apply_with_last_settings(Path(root).resolve())
        raise


@contextmanager
def unattended(workspace: Workspace) -> Iterator[None]:
    """Be the only writer, apply opt-outs first, and tell the data scientist of any failure."""
    with workspace.locked() as is_outermost:
        try:
            with discreetly():
                require_whole_ledger(workspace)
                if is_outermost:
                    send_unreported_amendment(workspace)
                apply_opt_outs(workspace)
                make_ready(workspace)
                yield
        except Exception as error:
            _update_list_after_failure(workspace)
            report_failure(workspace, str(safely_worded(error)), date.today())
            raise


def find_new_extracts(workspace: Workspace, *, fetch: bool = True) -> list[InboxFile]:
    if fetch:
        fetch_due_extracts(workspace, date.today())
        fetch_due_tables(workspace, date.today())
    inbox = workspace.scan()
    if _has_changed(workspace, inbox):
        from monitoring.revising import withdraw_misdated_lists

        withdraw_misdated_lists(workspace, inbox)
    return pending_extracts(workspace, inbox)


def check_current_list(workspace: Workspace) -> list[str]:
    """Hold it against the files that came after it. Returns what the run should say."""
    apply_opt_outs(workspace)  # some may have come during the run
    if not _has_changed(workspace, inbox := workspace.scan()):
        return []

    from monitoring.revising import revise_current_list

    return revise_current_list(workspace, inbox)


def send_mail(workspace: Workspace) -> list[str]:
    """And update `output.table` and the shared folder. Returns what the run should say."""
    skipped = list(workspace.scan().skipped.values())
    skipped += describe_waiting(workspace, date.today())
    skipped += deliver_scores(workspace, date.today()) + deliver_lists(workspace)
    skipped += describe_unready(workspace) + report_unreadable_lists(workspace) + report_amendment(workspace)
    return skipped + report_overdue(workspace, date.today()) + send_waiting(workspace)


def forget_removed_files(workspace: Workspace) -> None:
    """Customers' rows leave the cache when their file leaves the inbox."""
    inbox = workspace.scan()
    swept, state = (
        workspace.cache / "swept-deliveries",
        fingerprint(inbox.deliveries, workspace.settings.tables),
    )
    if inbox.deliveries and not (swept.exists() and swept.read_text() == state):
        from churnwatch.sources.month_ends import open_rollup, save_event_history  # slow to import
        from churnwatch.sources.tables.sweeping import sweep

        rollup = open_rollup(workspace)
        save_event_history(workspace, rollup)
        sweep(rollup)
        write_text(swept, state)
    present = tuple(file.sha256[:16] for file in inbox.files)
    for folder in (workspace.cache / "extracts").glob("*"):
        if not folder.name.startswith(present):
            remove(folder)


def _update_list_after_failure(workspace: Workspace) -> None:
    """Run each of the steps that the team relies on, whichever of them fails too."""
    with suppress(Exception):
        require_whole_ledger(workspace)
        write_table = partial(deliver_scores, today=date.today())
        for step in (
            check_current_list,
            deliver_lists,
            write_table,
            report_unreadable_lists,
            report_amendment,
        ):
            with suppress(Exception):
                step(workspace)


def _has_changed(workspace: Workspace, inbox: Inbox) -> bool:
    """Asked first, since the work on a change needs slow imports."""
    checked = workspace.ledger.last(ListChecked)
    return checked is None or checked.inbox != checked_against(workspace, inbox).inbox
