"""The ids of whoever was erased, kept outside the database so that a restore can erase them again.

A line is a tombstone's key, and holds no personal data.
"""

import os
from collections.abc import Iterable
from pathlib import Path

from shortlist.settings import Settings


def path(settings: Settings) -> Path:
    return settings.erasure_list or settings.folder / "erased.txt"


def append(settings: Settings, keys: Iterable[str]) -> None:
    """On disk before the erasure commits, so that no erasure is missing from the list."""
    with path(settings).open("ab", buffering=0) as file:
        # The break comes first, in case a crash cut the last line short.
        file.write("".join(f"\n{key}" for key in sorted(keys)).encode())
        os.fsync(file.fileno())


def read(file: Path) -> set[str]:
    return set(file.read_text("utf-8-sig").split())
