"""Files that come after a list: opt-outs, closures, and an extract under its true date."""

import pandas as pd

from churnwatch.errors import Refused, safely_worded
from churnwatch.keys import KEY
from churnwatch.retention.amending import LEFT, amend_list, suspend_list
from churnwatch.retention.contacts import collect_returns
from churnwatch.retention.exclusion import closed_in_extract, leavers_among, opted_out_among
from churnwatch.retention.list_entries import read_new_entries
from churnwatch.retention.list_files import call_list_path
from churnwatch.retention.opt_out_files import unkept_opt_outs
from churnwatch.retention.opt_outs import keep_opt_outs, opted_out
from churnwatch.retention.withdrawing import withdraw_list
from churnwatch.scoring.issue import Issue
from churnwatch.scoring.late_closures import note_late_closures
from churnwatch.sources.inbox import Inbox
from churnwatch.sources.placing import kind_of
from churnwatch.store.lists import (
    ListChecked,
    Listed,
    ListFileRead,
    amendments,
    current_list,
    is_suspended,
    standing_lists,
)
from churnwatch.store.records import ErasureStarted, OptOutsKept, Review
from churnwatch.store.scores import Scores, scores_of
from churnwatch.wording import count
from churnwatch.workspace import Workspace
from monitoring.inbox_notes import describe_inbox
from monitoring.mail.notices import report_to_scientist, report_withdrawal
from monitoring.pending import checked_against, misdated_list
from monitoring.records import Cycle


def store_entries(workspace: Workspace, inbox: Inbox) -> None:
    """Store the opt-outs, and then the reported calls, from the inbox and from edited list files."""
    for file, keys in unkept_opt_outs(workspace, inbox).items():
        keep_opt_outs(workspace, file.sha256, file.name, keys)
    entries = read_new_entries(workspace)
    for edited in entries:
        if len(keys := edited.contacts.opt_outs):
            keep_opt_outs(workspace, edited.file.sha256, edited.file.path.name, keys)
    collect_returns(workspace, inbox, entries)
    workspace.ledger.add(*(ListFileRead(source=edited.file.sha256, error=edited.error) for edited in entries))


def remove_opted_out(workspace: Workspace) -> None:
    """Take the stored opt-outs off the current list. It reads no extract, closures or model."""
    ledger, listed = workspace.ledger, current_list(workspace.ledger)
    has_exclusions = ledger.last(OptOutsKept) or ledger.last(ErasureStarted)
    if not (listed and has_exclusions) or is_suspended(ledger, listed):
        return
    scores = scores_of(workspace, listed.as_of)
    if not (scores.parts or call_list_path(workspace, listed.as_of, ".csv").exists()):  # it was pruned
        return
    try:
        customers = scores.read([KEY])[KEY]
        named = customers[opted_out(workspace, customers, listed.as_of)]
        amend_list(workspace, listed, _version(workspace, listed), named, _select_closed(scores, customers))
    except Exception as error:
        suspend_list(workspace, listed, f"Opt-outs can't be applied to the list. {safely_worded(error)}")


def withdraw_misdated_lists(workspace: Workspace, inbox: Inbox) -> None:
    while found := misdated_list(workspace, inbox):
        listed, file = found
        why = f"its extract was misdated, and is now {file.name}"
        if any(file.as_of < day < listed.as_of for day in standing_lists(workspace.ledger)):
            report_withdrawal(workspace, listed, why)  # no new list will say so
        withdraw_list(workspace, listed, _version(workspace, listed), why, true_date=file.as_of)


def revise_current_list(workspace: Workspace, inbox: Inbox) -> list[str]:
    """Amend, suspend or withdraw it, and email what nobody has been told. Returns notes."""
    ledger, notes = workspace.ledger, []
    checked, listed = checked_against(workspace, inbox), current_list(ledger)
    is_matched = False
    if any(kind_of(name) == "do_not_contact" for name in inbox.arriving):
        return []  # a half-written file must not suspend the list
    if listed and scores_of(workspace, listed.as_of).parts:
        is_matched = _revise(workspace, listed)
        notes = _tell_of_amendment(workspace, listed) if listed == current_list(ledger) else []
    problems, last = describe_inbox(workspace, inbox), ledger.last(Cycle)
    if untold := [problem for problem in problems if not (last and problem in last.inbox_notes)]:
        report_to_scientist(workspace, "a file in the inbox needs attention", untold)
    if not is_matched:
        earlier = ledger.last(ListChecked)
        checked = checked.model_copy(update={"opt_outs": earlier.opt_outs if earlier else []})
    ledger.add(checked)
    return notes + [problem for problem in problems if problem not in inbox.skipped.values()]


def _revise(workspace: Workspace, listed: Listed) -> bool:
    """Returns whether all do-not-contact files could be matched to the customers."""
    scores, version = scores_of(workspace, listed.as_of), _version(workspace, listed)
    customers, unscored = scores.read([KEY])[KEY], scores.read_closed()[KEY]
    try:
        named = opted_out_among(workspace, customers, listed.as_of)
    except Refused as refusal:
        suspend_list(workspace, listed, str(refusal))
        return False
    try:
        left = leavers_among(workspace, customers, listed.as_of)
        note_late_closures(workspace, listed.as_of, customers)
        reopened = len(unscored) - len(closed_in_extract(workspace, listed.as_of, unscored))
    except Refused:  # closures that can't be read are reported, and hold up no opt-out
        left, reopened = _select_closed(scores, customers), 0
    if reopened and listed.as_of == max(workspace.scan().newest_by_date(), default=None):
        why = f"the closures were corrected, and {count(reopened, 'customer')} had not closed after all"
        withdraw_list(workspace, listed, version, why)
    else:
        amend_list(workspace, listed, version, named, left)
    return True


def _select_closed(scores: Scores, customers: pd.Series) -> pd.Series:
    return customers[scores.statuses()["status"] == LEFT]


def _tell_of_amendment(workspace: Workspace, listed: Listed) -> list[str]:
    if not amendments(workspace.ledger, listed):
        return []

    from monitoring.report.publishing import publish_amendment

    return publish_amendment(workspace, workspace.ledger.need(Review, extract=listed.extract))


def _version(workspace: Workspace, listed: Listed) -> str:
    return workspace.ledger.need(Issue, as_of=listed.as_of).version
