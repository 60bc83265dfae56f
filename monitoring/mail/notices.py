"""Mail that belongs to no cycle: a failure, or an extract that hasn't come."""

from contextlib import suppress
from datetime import date

from churnwatch.files import fingerprint
from churnwatch.retention.edited_lists import describe_unreadable_lists
from churnwatch.store.lists import Listed, amendments, current_list
from churnwatch.store.records import setup_of
from churnwatch.workspace import Workspace
from monitoring.mail.message import new_message
from monitoring.mail.outbox import Letter, post, send_waiting
from monitoring.pending import describe_overdue
from monitoring.records import Cycle

# After catching up on old extracts, the bank gets this long to bring the next.
GRACE_DAYS = 7


def report_overdue(workspace: Workspace, today: date) -> list[str]:
    """One email for each missing extract, however many runs find it missing."""
    inbox, last, settings = workspace.scan(), workspace.ledger.last(Cycle), workspace.settings.email
    overdue = describe_overdue(workspace, inbox, today)
    if overdue and last and (today - last.at.date()).days > GRACE_DAYS:
        text = f"There is no new call list. {overdue[0]}\n\nThe data scientist must find out why.\n"
        name = f"overdue-{max(inbox.newest_by_date())}"
        _post(workspace, name, "no call list, the extract is overdue", text, settings.to + settings.technical)
    return overdue


def report_failure(workspace: Workspace, cause: str, today: date) -> None:
    """Once a day for each cause. What broke the run may break this too, and mustn't be hidden by it."""
    settings = workspace.settings.email
    text = (
        f"A Churnwatch run in {workspace.root} stopped.\n\n{cause}\n\n"
        "The live model and the store are unharmed. Once this is put right, the next run finishes the work.\n"
    )
    with suppress(Exception):
        _post(
            workspace,
            f"failure-{today}-{fingerprint(cause)}",
            "a run failed",
            text,
            settings.technical or settings.to,
        )
        with workspace.locked():  # else the run that is working sends it
            send_waiting(workspace)


def report_to_scientist(workspace: Workspace, topic: str, problems: list[str]) -> None:
    """Once, however many runs find the same problems."""
    settings, text = (
        workspace.settings.email,
        "\n\n".join([*problems, f"The workspace is {workspace.root}.\n"]),
    )
    _post(workspace, f"notice-{fingerprint(problems)}", topic, text, settings.technical or settings.to)


def report_withdrawal(workspace: Workspace, listed: Listed, why: str) -> None:
    settings, topic = workspace.settings.email, f"the call list of {listed.as_of} is withdrawn"
    text = f"Stop calling from the list of {listed.as_of}. It is withdrawn: {why}.\n"
    name = f"{listed.as_of}-list-{listed.edition}-withdrawn"
    _post(workspace, name, topic, text, settings.to + settings.technical)


def format_list_email_name(as_of: date, edition: int, amendment_count: int) -> str:
    """
    >>> format_list_email_name(date(2026, 3, 31), 2, 1)
    '2026-03-31-list-2-amended-1'
    """
    name = f"{as_of}-list" + (f"-{edition}" if edition > 1 else "")
    return name + (f"-amended-{amendment_count}" if amendment_count else "")


def report_amendment(workspace: Workspace) -> list[str]:
    """Post a plain email about the current list's last amendment, unless one was posted. Return its text.

    The usual email has the cycle's report, which needs the model and the closures. This one needs neither.
    """
    ledger, listed = workspace.ledger, current_list(workspace.ledger)
    if not (listed and (changes := amendments(ledger, listed))):
        return []
    name = format_list_email_name(listed.as_of, listed.edition, len(changes))
    if ledger.last(Letter, name=name):
        return []

    from churnwatch.retention.amending import describe_amendment  # slow to import

    if cause := changes[-1].suspended:
        topic = "stop calling, the list is suspended"
        text = f"Stop calling from the list of {listed.as_of}. {cause}"
    else:
        topic = "the call list has changed"
        text = (
            f"The call list of {listed.as_of} has changed. {describe_amendment(changes[-1])} "
            "Strike those in its taken_off file from any copy of the list."
        )
    _post(workspace, name, topic, f"{text}\n", workspace.settings.email.to)
    return [text]


def report_unreadable_lists(workspace: Workspace) -> list[str]:
    """Email each list file that can't be read, once a month for each cause. Return the notes."""
    settings, problems = workspace.settings.email, describe_unreadable_lists(workspace)
    for problem in problems:
        name = f"list-file-{date.today():%Y-%m}-{fingerprint(problem)}"
        _post(workspace, name, "a list file can't be read", f"{problem}\n", settings.to + settings.technical)
    return problems


def report_unwritten_table(workspace: Workspace, cause: str, today: date) -> None:
    """Once a day for each cause."""
    settings = workspace.settings.email
    text = (
        f"The table {workspace.settings.output.table} could not be brought up to date.\n\n{cause}\n\n"
        "It still holds what it held, which may include customers who have since come off a list. "
        "The call list's own files are right. Each run tries again.\n"
    )
    name = f"table-{today}-{fingerprint(cause)}"
    _post(workspace, name, "the scores' table is not up to date", text, settings.technical or settings.to)


def _post(workspace: Workspace, name: str, topic: str, text: str, to: tuple[str, ...]) -> None:
    subject = f"{'[Simulated] ' if setup_of(workspace.ledger).simulated else ''}Churnwatch: {topic}"
    to = tuple(dict.fromkeys(to))
    post(workspace, name, new_message(subject, text, name, workspace.settings.email, to), to)
