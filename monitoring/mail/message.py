"""The parts that every message has."""

from email import message_from_bytes
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, make_msgid
from mimetypes import guess_type
from pathlib import Path

from churnwatch.settings.operation import EmailSettings

# At the usual 78, a long subject is folded before its first word, and arrives with a space.
POLICY = SMTP.clone(max_line_length=998)


def new_message(
    subject: str, text: str, name: str, settings: EmailSettings, to: tuple[str, ...]
) -> EmailMessage:
    message = EmailMessage()
    message["Subject"] = subject
    message["From"] = f"Churnwatch <{settings.sender}>"
    message["To"] = ", ".join(to) or "undisclosed-recipients:;"
    message["Date"] = formatdate(localtime=True)
    message["Message-ID"] = make_msgid(name, settings.sender.partition("@")[2])
    message["Auto-Submitted"] = "auto-generated"
    message.set_content(text, cte="quoted-printable")
    return message


def attach(message: EmailMessage, path: Path) -> None:
    main, _, sub = (guess_type(path)[0] or "application/octet-stream").partition("/")
    params = {"charset": "utf-8"} if main == "text" else {}
    message.add_attachment(path.read_bytes(), maintype=main, subtype=sub, filename=path.name, params=params)


def as_bytes(message: EmailMessage) -> bytes:
    return message.as_bytes(policy=POLICY)


def text_only(path: Path) -> bytes:
    """A saved message without its charts and attachments."""
    message = message_from_bytes(path.read_bytes(), policy=POLICY)
    body = message.get_body(("plain",))
    text = body.get_content() if body else ""
    message.clear_content()
    notice = f"This email was too large to send with its charts and attachments. The whole is in {path}."
    message.set_content(f"{notice}\n\n{text}", cte="quoted-printable")
    return as_bytes(message)
