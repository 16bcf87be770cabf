"""The ids of whoever was erased, kept outside the database so that a restore can erase them again.

A line is a tombstone's key, or names the installation. None holds personal data.
"""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from shortlist.engine import private
from shortlist.engine.errors import Refused
from shortlist.engine.settings import Settings

_OWNER = "installation/"
_KINDS = ("applicant/", "booking/", "message/", _OWNER)
_KEY = re.compile(rf"({'|'.join(_KINDS)})[\w/-]*")


def path(settings: Settings) -> Path:
    return settings.erasure_list or settings.folder / "erased.txt"


def check_writable(settings: Settings) -> None:
    file = path(settings)
    if file.is_dir() or not os.access(file if os.path.lexists(file) else file.parent, os.W_OK):
        raise Refused(
            f"Nobody can be erased, since {file} cannot be written. Let this user write it, or "
            "set SHORTLIST_ERASURE_LIST to a file in a folder that exists."
        )


def append(settings: Settings, keys: Iterable[str]) -> None:
    """On disk before the erasure commits, so that no erasure is missing from the list."""
    with open(path(settings), "ab", buffering=0, opener=private.opener) as file:
        # The break comes first, in case a crash cut the last line short.
        file.write("".join(f"\n{key}" for key in sorted(keys)).encode())
        os.fsync(file.fileno())


def complete(settings: Settings, installation: str, keys: set[str]) -> None:
    """A list that names the installation shows that none is missing, even if it has no keys."""
    append(settings, {_OWNER + installation, *keys} - _own_lines(settings))


def is_complete(settings: Settings, installation: str) -> bool:
    return _OWNER + installation in _own_lines(settings)


def read(file: Path) -> set[str]:
    return {line for line in _lines(file) if not line.startswith(_OWNER)}


def _own_lines(settings: Settings) -> set[str]:
    return _lines(path(settings)) if path(settings).exists() else set()


def _lines(file: Path) -> set[str]:
    """Another file must not pass for a list on which nobody was erased."""
    words = set(file.read_text("utf-8-sig", "replace").split())
    keys = set(filter(_KEY.fullmatch, words))
    # A crash can cut a line short.
    if not all(any(kind.startswith(word) for kind in _KINDS) for word in words - keys):
        raise Refused(f"{file} is not an erasure list. Each line of one is an id.")
    return keys
