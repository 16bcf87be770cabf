"""Which process the processor's time goes to."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

import psutil


class Cpu:
    """Prints as each process's milliseconds for one item of work."""

    def __init__(self, **processes: psutil.Process) -> None:
        self._processes = processes
        self._seconds: Counter[str] = Counter()
        self._items = 0

    @contextmanager
    def spent_on(self, items: int) -> Iterator[None]:
        self._seconds.subtract(self._so_far())
        yield
        self._seconds.update(self._so_far())
        self._items += items

    def __str__(self) -> str:
        return ", ".join(f"{n} {1000 * s / self._items:.0f}" for n, s in self._seconds.items())

    def _so_far(self) -> dict[str, float]:
        times = {name: process.cpu_times() for name, process in self._processes.items()}
        return {name: spent.user + spent.system for name, spent in times.items()}
