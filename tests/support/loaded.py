"""What every `shortlist` process does before its own work. A `Forked` one starts from here."""

import gc
from pkgutil import resolve_name

from sqlalchemy.orm import configure_mappers

import api.app
import api.seeking.app  # noqa: F401
import cli.main
import cli.seek.main
from tests.support import sandbox  # noqa: F401

for menu in (cli.main, cli.seek.main):
    for section in menu.COMMANDS.values():
        for home, _ in section.values():
            resolve_name(home)
configure_mappers()
# A collection in a forked process would otherwise copy all of this memory.
gc.freeze()
