"""Runs migrations on the connection that `Database.migrate` hands in."""

from alembic import context
from sqlmodel import SQLModel

import shortlist.migrations  # noqa: F401  (Fills the metadata.)

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=SQLModel.metadata,
    render_as_batch=True,
)
with context.begin_transaction():
    context.run_migrations()
