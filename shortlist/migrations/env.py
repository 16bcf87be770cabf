"""Runs migrations on the connection that `migrate` hands in."""

from alembic import context
from sqlmodel import SQLModel

from shortlist.tables import is_modelled  # It also fills the metadata.

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=SQLModel.metadata,
    render_as_batch=True,
    include_name=is_modelled,
)
with context.begin_transaction():
    context.run_migrations()
