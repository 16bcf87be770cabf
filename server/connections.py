"""Keeping clients that have stalled from using up the API's connections."""

import asyncio
import logging
import resource

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol

log = logging.getLogger(__name__)

# A client has this many seconds for each kilobyte of its request, or it is cut off.
PATIENCE = 30.0
_PROGRESS = 1024
_OPEN_FILES = 10_240


class Impatient(H11Protocol):
    """Uvicorn's only timeout is for the pause after an answer, and any byte cancels that one."""

    _timer: asyncio.TimerHandle | None = None
    _received = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._start_waiting()
        # At the limit the event loop hangs up on each new client, and says nothing.
        if len(self.connections) > 0.9 * resource.getrlimit(resource.RLIMIT_NOFILE)[0]:
            log.warning("Connections are near the limit on open files. Past it, they are dropped.")

    def data_received(self, data: bytes) -> None:
        self._received += len(data)
        if self._received >= _PROGRESS:
            self._start_waiting()
        super().data_received(data)

    def on_response_complete(self) -> None:
        self._start_waiting()
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_waiting()
        super().connection_lost(exc)

    def _start_waiting(self) -> None:
        self._stop_waiting()
        if not self.transport.is_closing():
            self._received, self._timer = 0, self.loop.call_later(PATIENCE, self._time_is_up)

    def _stop_waiting(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _time_is_up(self) -> None:
        is_waiting_for_us = self.flow.read_paused or self.conn.they_are_waiting_for_100_continue
        if self.conn.their_state in (h11.IDLE, h11.SEND_BODY) and not is_waiting_for_us:
            self.transport.close()
        else:
            self._start_waiting()


def allow_many() -> None:
    """Each connection is an open file, and a process usually starts with leave for 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, _OPEN_FILES)), hard))
