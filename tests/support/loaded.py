"""What every `shortlist` process does before its own work. A `Forked` one starts from here."""

import gc

from sqlalchemy.orm import configure_mappers

import api.app
import api.seeking.app  # noqa: F401
import cli.connections
import cli.main
import cli.seek.main
import cli.seek.work
import cli.worker.work  # noqa: F401

configure_mappers()
# A collection in a forked process would otherwise copy all of this memory.
gc.freeze()
