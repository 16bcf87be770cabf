"""Ports for the servers that tests start, and for addresses at which nothing may answer."""

from contextlib import ExitStack

from server import ports

_HELD = ExitStack()


def reserved_port():
    """It is held until this process ends, however often its server is killed and started."""
    return _HELD.enter_context(ports.reserved())
