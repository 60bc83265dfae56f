"""A real SMTP server on loopback."""

import asyncio
import socket
from contextlib import contextmanager
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Mailbox:
    def __init__(self, port):
        self.port, self.messages, self.recipients, self.refused = port, [], [], set()
        self.troubles = []  # one for each message: seconds to wait before the answer, or "hang up"

    @property
    def settings(self):
        return {
            "host": "127.0.0.1",
            "port": self.port,
            "to": ["team@bank.test"],
            "technical": ["data@bank.test"],
        }

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.refused:
            return "550 no such mailbox"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
        self.recipients.append(envelope.rcpt_tos)
        trouble = self.troubles.pop(0) if self.troubles else 0
        if trouble == "hang up":
            server.transport.close()
        else:
            await asyncio.sleep(trouble)
        return "250 OK"


class OAuthMailbox(Mailbox):
    """Takes XOAUTH2 as Gmail and Exchange Online do."""

    login = b"user=churnwatch@localhost\1auth=Bearer the-token\1\1"

    async def auth_XOAUTH2(self, server, arguments):
        if await server.challenge_auth("") == self.login:
            return AuthResult(success=True)
        await server.challenge_auth('{"status":"401"}')
        return AuthResult(success=False, handled=False)


@contextmanager
def smtp_server(port=None, kind=Mailbox, **options):
    mailbox = kind(port or free_port())
    controller = Controller(
        mailbox, "127.0.0.1", mailbox.port, server_hostname="localhost", ready_timeout=60, **options
    )
    controller.start()
    try:
        yield mailbox
    finally:
        controller.stop()
