"""What in the inbox needs work. It is light, since most scheduled runs find nothing."""

from datetime import date

from churnwatch.errors import Refused
from churnwatch.files import fingerprint
from churnwatch.retention.edited_lists import find_edited_lists
from churnwatch.sources.inbox import Inbox, InboxFile, is_simulated
from churnwatch.sources.tables.deliveries import known_on
from churnwatch.store.challenges import champion_name
from churnwatch.store.lists import ListChecked, Listed, newest_list_date, standing_lists
from churnwatch.store.records import (
    Backfill,
    ErasureStarted,
    OptIn,
    OptOutsKept,
    accepted_ids,
    latest_reviews,
    setup_of,
)
from churnwatch.workspace import Workspace
from monitoring.records import Cycle


def pending_extracts(workspace: Workspace, inbox: Inbox) -> list[InboxFile]:
    """Oldest first. Those older than the newest list are pending only until they have been validated.

    A later date is tried again when its file is corrected or accepted, or its list withdrawn; the newest,
    while it has no list, also when something else changes that may have been in the way.
    """
    ledger, newest = workspace.ledger, inbox.newest_by_date()
    setup, accepted = setup_of(ledger), accepted_ids(ledger)
    cycles, lists = {cycle.as_of: cycle for cycle in ledger.all(Cycle)}, standing_lists(ledger)
    backfills, list_date = ledger.all(Backfill), newest_list_date(ledger)
    sound = {review.extract: review.verdict != "broken" for review in latest_reviews(ledger)}
    sound |= {backfill.extract: backfill.sound for backfill in backfills}
    resent = {(backfill.extract, backfill.same_as) for backfill in backfills}

    def is_pending(file: InboxFile) -> bool:
        cycle, listed = cycles.get(file.as_of), lists.get(file.as_of)
        if cycle is None and file.as_of in setup.history:
            return False
        if file.id not in sound or (file.id in accepted and not sound[file.id]):
            return True
        if file.as_of < list_date:
            return False
        if (
            cycle is None
            or (cycle.call_list and listed is None)
            or (cycle.verdict == "broken" and file.id in accepted)
        ):
            return True
        if cycle.extract != file.id:
            return not (listed and (file.id, listed.extract) in resent)
        if listed:
            return sound[file.id] and not (cycle.call_list and cycle.edition == listed.edition)
        return file.as_of == max(newest) and cycle.circumstances != circumstances(workspace, inbox)

    pending = [file for file in newest.values() if is_pending(file)]
    for file in pending:
        if is_simulated(workspace.inbox / file.name) != setup.simulated:
            kinds = ("real", "simulated") if setup.simulated else ("simulated", "real")
            raise Refused(
                f"{file.name} seems to be {kinds[0]} data, and this workspace holds {kinds[1]} data. "
                "They never mix: take it out, and give it a workspace of its own with `churnwatch init`."
            )
    return pending


def misdated_list(workspace: Workspace, inbox: Inbox) -> tuple[Listed, InboxFile] | None:
    """The last list, if its extract has left the inbox and come back under another date."""
    lists, extracts = list(standing_lists(workspace.ledger).values()), inbox.newest_by_date()
    if not lists or lists[-1].extract in {file.id for file in inbox.of("extract")}:
        return None
    last, before = lists[-1], lists[-2].as_of if len(lists) > 1 else date.min
    seen = {review.extract for review in latest_reviews(workspace.ledger)}
    seen |= {backfill.extract for backfill in workspace.ledger.all(Backfill)}
    history = setup_of(workspace.ledger).history
    others = [file for file in extracts.values() if file.as_of != last.as_of and file.as_of not in history]
    renamed = [file for file in others if last.extract.endswith(file.sha256[:12])]
    # Exported again under the right date. That the list before still has its extract rules out archiving.
    is_missing_alone = before in extracts and last.as_of not in extracts
    exported = [f for f in others if is_missing_alone and before < f.as_of < last.as_of and f.id not in seen]
    return next(((last, file) for file in renamed + exported), None)


def checked_against(workspace: Workspace, inbox: Inbox) -> ListChecked:
    """What to record once the current list agrees with these files."""
    ledger = workspace.ledger
    facts = inbox, workspace.settings.labels, len(ledger.all(OptIn)), len(ledger.all(OptOutsKept))
    return ListChecked(inbox=fingerprint(*facts), opt_outs=[f.sha256 for f in inbox.of("do_not_contact")])


def fingerprint_opt_out_sources(workspace: Workspace, inbox: Inbox) -> str:
    """Return a value that changes when there may be new opt-outs, opt-ins or reported calls."""
    files = inbox.of("do_not_contact"), inbox.of("contacts"), find_edited_lists(workspace).files
    reading = workspace.settings.input, workspace.settings.columns.key
    decision_counts = [len(workspace.ledger.all(kind)) for kind in (OptIn, ErasureStarted)]
    return fingerprint(files, reading, decision_counts)


def circumstances(workspace: Workspace, inbox: Inbox) -> str:
    settings = workspace.settings.model_dump(exclude={"email", "schedule", "compute"})
    lists, opt_ins = inbox.of("closures") + inbox.of("do_not_contact"), len(workspace.ledger.all(OptIn))
    dates = list(inbox.newest_by_date())
    deliveries = known_on(dates[-1], inbox.deliveries, workspace.settings.tables) if dates else []
    files = lists, dates, deliveries, inbox.skipped, opt_ins, *workspace.hash_expectations()
    return fingerprint(settings, champion_name(workspace.ledger), *files)


def describe_overdue(workspace: Workspace, inbox: Inbox, today: date) -> list[str]:
    newest, limit = max(inbox.newest_by_date(), default=today), workspace.settings.inbox.overdue_days
    if limit is None or (days := (today - newest).days) <= limit:
        return []
    return [f"The next extract is overdue: the newest in data/inbox is of {newest}, {days} days ago."]
