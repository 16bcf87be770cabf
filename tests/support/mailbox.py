"""A real SMTP server that keeps what it takes."""

import asyncio
import re
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import UTC, datetime
from email import message_from_bytes, policy
from email.parser import BytesHeaderParser
from functools import cached_property

from aiosmtpd.controller import Controller

from server import ports

HANG_UP = "hang up"
STAY_SILENT = "stay silent"
TAKE_AND_HANG_UP = "take it, and hang up"


@dataclass
class Received:
    to: str
    content: bytes
    at: datetime

    @cached_property
    def message(self):
        return message_from_bytes(self.content, policy=policy.default)

    @cached_property
    def kind(self):
        return BytesHeaderParser().parsebytes(self.content)["X-Shortlist-Kind"]

    @property
    def text(self):
        return self.message.get_body(("plain",)).get_content().replace("\r\n", "\n")

    @property
    def html(self):
        return self.message.get_body(("html",)).get_content()

    def link(self, purpose):
        return re.search(rf"http\S+/{purpose}/\S+", self.text)[0]


class Mailbox:
    """`on_mail` and `on_rcpt` get an address, and `on_data` a `Received`.

    Each may return an SMTP reply or one of the words above. None accepts. STAY_SILENT after the
    body takes the mail first.
    """

    def __init__(self, **server_options):
        self.received = []
        self.on_mail = self.on_rcpt = self.on_data = lambda _: None
        self._held = ExitStack()
        self.port = self._held.enter_context(ports.reserved())
        self.url = f"smtp://127.0.0.1:{self.port}"
        self._controller = Controller(
            self,
            "127.0.0.1",
            self.port,
            server_hostname="mail.test",
            ready_timeout=60,
            **server_options,
        )
        self._controller.start()

    def of(self, to=None, kind=None):
        return [m for m in self.received if to in (None, m.to) and kind in (None, m.kind)]

    def kinds(self, to):
        return [mail.kind for mail in self.of(to)]

    def close(self):
        self._controller.stop()
        self._held.close()

    async def handle_MAIL(self, server, session, envelope, address, options):
        if (reply := self.on_mail(address)) is None:
            envelope.mail_from = address
        return await _act(server, reply)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if (reply := self.on_rcpt(address)) is None:
            envelope.rcpt_tos.append(address)
        return await _act(server, reply)

    async def handle_DATA(self, server, session, envelope):
        mail = Received(envelope.rcpt_tos[0], envelope.content, datetime.now(UTC))
        reply = self.on_data(mail)
        if reply in (None, STAY_SILENT, TAKE_AND_HANG_UP):
            self.received.append(mail)
        return await _act(server, reply)


async def _act(server, reply):
    if reply in (HANG_UP, TAKE_AND_HANG_UP):
        server.transport.abort()
    elif reply == STAY_SILENT:
        await asyncio.Event().wait()
    return reply or "250 OK"
