"""A port that was chosen for a server is still free when that server starts."""

import socket
from contextlib import ExitStack

from cli import running
from server import ports


def test_a_reserved_port_goes_to_nobody_else_before_its_server_starts_or_after_it_stops():
    with ExitStack() as stack:
        held = {stack.enter_context(ports.reserved()) for _ in range(100)}
        for port in list(held)[::2]:
            running.listen("127.0.0.1", port).close()

        # If the ports were merely free, some thirty of these would be among them.
        given = set()
        for _ in range(3000):
            with socket.create_server(("127.0.0.1", 0)) as another:
                given.add(another.getsockname()[1])

        assert len(held) == 100 and not held & given
        for port in held:
            running.listen("127.0.0.1", port).close()


def test_a_preferred_port_goes_to_one_of_two_who_start_together_and_is_free_afterwards():
    with ports.reserved() as wanted:
        with ports.reserved(wanted) as first, ports.reserved(wanted) as second:
            assert first == wanted != second
        with ports.reserved(wanted) as later:
            assert later == wanted


def test_a_preferred_port_on_which_something_listens_is_left_alone():
    with running.listen("127.0.0.1", 0) as taken, ports.reserved(taken.getsockname()[1]) as port:
        assert port != taken.getsockname()[1]
