"""Mail is stored before it is sent, and each delivery is recorded, so none is lost or repeated."""

import smtplib
from email.message import EmailMessage
from pathlib import Path

from churnwatch.errors import Refused
from churnwatch.files import atomically
from churnwatch.settings.operation import EmailSettings
from churnwatch.store.ledger import Entry, Ledger
from churnwatch.workspace import Workspace
from monitoring.mail.message import as_bytes, text_only
from monitoring.mail.smtp import Unanswered, cause_of, connect, send

TOO_LARGE = (523, 552)
KEPT = "It is kept, and the next run tries again."


class Letter(Entry):
    """`recipients` is empty where no server was set: setting one later doesn't send the backlog."""

    kind = "letter"
    name: str
    recipients: list[str]


class Delivery(Entry):
    """These recipients are not sent the letter again, even where the server never `confirmed` it."""

    kind = "delivery"
    name: str
    recipients: list[str]
    confirmed: bool = True


def post(workspace: Workspace, name: str, message: EmailMessage, recipients: tuple[str, ...]) -> Path:
    """Keep a message for sending, unless one of that name was kept before; return its file."""
    path = _path(workspace, name)
    if workspace.ledger.last(Letter, name=name) is None:
        message.replace_header("Subject", f"{message['Subject']} [{workspace.name}]")
        with atomically(path) as draft:
            draft.write_bytes(as_bytes(message))
        waiting = list(recipients) if workspace.settings.email.host else []
        workspace.ledger.add(Letter(name=name, recipients=waiting))
    return path


def undelivered(ledger: Ledger, settings: EmailSettings) -> dict[str, list[str]]:
    """Taking an address out of the settings withdraws the mail that waits for it."""
    done = {(delivery.name, address) for delivery in ledger.all(Delivery) for address in delivery.recipients}
    listed = {*settings.to, *settings.technical}
    waiting = {
        letter.name: [a for a in letter.recipients if a in listed and (letter.name, a) not in done]
        for letter in ledger.all(Letter)
    }
    return {name: addresses for name, addresses in waiting.items() if addresses}


def send_waiting(workspace: Workspace) -> list[str]:
    """Send what waits, oldest first, and return the problems in words.

    Each letter has a connection of its own, so that its trouble holds up no other.
    """
    settings, problems = workspace.settings.email, []
    if not settings.host:
        return []
    for name, addresses in undelivered(workspace.ledger, settings).items():
        if not _path(workspace, name).exists():
            workspace.ledger.add(Delivery(name=name, recipients=addresses, confirmed=False))
            problems.append(f"The email {name} was deleted before it could be sent.")
            continue
        try:
            problems += _deliver(workspace, settings.host, name, addresses)
        except (OSError, UnicodeError, Refused) as error:
            problem = f"Mail could not be sent through {settings.host}:{settings.port}: {cause_of(error)}."
            return [*problems, f"{problem} {KEPT}"]
    return problems


def _deliver(
    workspace: Workspace, host: str, name: str, addresses: list[str], *, whole: bool = True
) -> list[str]:
    """Raises only what would stop every letter: no connection, or no login."""
    settings, ledger, path = workspace.settings.email, workspace.ledger, _path(workspace, name)
    message = path.read_bytes() if whole else text_only(path)
    with connect(host, settings) as server:
        try:
            refused = send(server, settings.sender, addresses, message)
        except Unanswered as silence:
            return [_record_silence(ledger, name, addresses, silence)]
        except OSError as error:
            if not (whole and isinstance(error, smtplib.SMTPDataError) and error.smtp_code in TOO_LARGE):
                return [f"The email {name} could not be sent: {cause_of(error)}. {KEPT}"]
        else:
            if reached := [address for address in addresses if address not in refused]:
                ledger.add(Delivery(name=name, recipients=reached))
            return [f"The mail server refused {name} for {a} (code {c}). {KEPT}" for a, c in refused.items()]
    problems = _deliver(workspace, host, name, addresses, whole=False)
    return problems or [f"The email {name} was too large for the mail server, so only its text was sent."]


def _record_silence(ledger: Ledger, name: str, addresses: list[str], silence: Unanswered) -> str:
    """A slow server is taken to have the letter. One that hung up may have crashed, and gets one more try."""
    again = silence.hung_up and all(delivery.confirmed for delivery in ledger.all(Delivery, name=name))
    reached = [] if again else [address for address in addresses if address not in silence.refused]
    ledger.add(Delivery(name=name, recipients=reached, confirmed=False))
    outcome = KEPT if again else "It is not sent again; its copy is in data/store/mail."
    return f"The mail server took the email {name}, and never confirmed it. {outcome}"


def _path(workspace: Workspace, name: str) -> Path:
    return workspace.store / "mail" / f"{name}.eml"
