"""The commands. Each reads its arguments, calls an operation or a server, and prints."""

import atexit
import gc

# Collecting among new modules would take a fifth of a short command's time. A server lowers this.
gc.set_threshold(250_000)
# Nor is there a need to take them all apart as the process ends.
atexit.register(gc.freeze)


def collect_as_a_server() -> None:
    """For a process that lasts, whose garbage would otherwise pile up."""
    gc.set_threshold(20_000)
