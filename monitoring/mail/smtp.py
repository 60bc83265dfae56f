"""One message's conversation with the mail server."""

import os
import re
import smtplib
import ssl
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from churnwatch.errors import Refused
from churnwatch.settings.operation import EmailSettings
from monitoring.mail.oauth import access_token

TIMEOUT_SECONDS = 60
ANSWER_SECONDS = 600  # RFC 5321 gives a server this long to answer a whole message
THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
GO_ON, CHALLENGE, LOGGED_IN = 354, 334, 235


class Unanswered(Exception):
    """The server was given the whole message, and may have delivered it."""

    def __init__(self, refused: dict[str, int], *, hung_up: bool) -> None:
        self.refused, self.hung_up = refused, hung_up


@contextmanager
def connect(host: str, settings: EmailSettings) -> Iterator[smtplib.SMTP]:
    has_login = bool(settings.token_url or os.environ.get("SMTP_PASSWORD"))
    if has_login and settings.security == "none":
        raise Refused("a password or token is never sent without TLS; set email.security to starttls or tls")
    verified = ssl.create_default_context()
    us = settings.sender.partition("@")[2]  # saves a look-up of this machine's name, which can stall
    if settings.security == "tls":
        server: smtplib.SMTP = smtplib.SMTP_SSL(
            host, settings.port, us, timeout=TIMEOUT_SECONDS, context=verified
        )
    else:
        server = smtplib.SMTP(host, settings.port, us, timeout=TIMEOUT_SECONDS)
    try:
        server.ehlo_or_helo_if_needed()
        needs_tls = has_login or host not in THIS_MACHINE
        if settings.security == "starttls" and (needs_tls or server.has_extn("starttls")):
            server.starttls(context=verified)
            server.ehlo()
        if has_login:
            _log_in(server, settings)
        yield server
        with suppress(OSError):
            server.quit()
    finally:
        server.close()


def send(server: smtplib.SMTP, sender: str, addresses: list[str], message: bytes) -> dict[str, int]:
    """Returns the refused addresses. `sendmail` can't tell whether a silent server has the message."""
    _expect(250, server.mail(sender, [f"SIZE={len(message)}"] if server.has_extn("size") else []))
    answers = {address: server.rcpt(address)[0] for address in addresses}
    refused = {address: code for address, code in answers.items() if code not in (250, 251)}
    if len(refused) == len(answers):
        return refused
    _expect(GO_ON, server.docmd("DATA"))
    assert server.sock
    server.sock.settimeout(ANSWER_SECONDS)
    server.send(re.sub(rb"(?m)^\.", b"..", message.removesuffix(b"\r\n")) + b"\r\n.\r\n")
    try:
        _expect(250, server.getreply())
    except smtplib.SMTPServerDisconnected as error:
        raise Unanswered(refused, hung_up=not isinstance(error.__context__, TimeoutError)) from None
    server.sock.settimeout(TIMEOUT_SECONDS)
    return refused


def cause_of(error: Exception) -> str:
    match error:
        case smtplib.SMTPResponseException():  # the server's own words may echo the login
            return f"the server answered {error.smtp_code} ({type(error).__name__})"
        case smtplib.SMTPNotSupportedError():
            return "the server offers no STARTTLS or no login; see email.security"
        case UnicodeError():
            return "email.host or SMTP_USER has characters that it can't have"
    return str(error).rstrip(".") or type(error).__name__


def _log_in(server: smtplib.SMTP, settings: EmailSettings) -> None:
    user, password = os.environ.get("SMTP_USER") or settings.sender, os.environ.get("SMTP_PASSWORD", "")
    if settings.token_url:
        login = f"user={user}\1auth=Bearer {access_token(settings)}\1\1"
        _authenticate(server, "XOAUTH2", login, "")  # a refusal comes as a challenge, and wants no answer
    elif (user + password).isascii():
        server.login(user, password)
    elif "PLAIN" in server.esmtp_features.get("auth", "").upper().split():
        _authenticate(server, "PLAIN", f"\0{user}\0{password}")
    else:
        _authenticate(server, "LOGIN", user, password)


def _authenticate(server: smtplib.SMTP, mechanism: str, *answers: str) -> None:
    """smtplib's own can send nothing but ASCII."""
    code, text = server.docmd("AUTH", mechanism)
    for answer in answers:
        if code == CHALLENGE:
            code, text = server.docmd(b64encode(os.fsencode(answer)).decode())
    if code != LOGGED_IN:
        raise smtplib.SMTPAuthenticationError(code, text)


def _expect(code: int, reply: tuple[int, bytes]) -> None:
    if reply[0] != code:
        raise smtplib.SMTPDataError(*reply)
