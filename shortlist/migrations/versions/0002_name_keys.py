"""Works out again the keys by which people are found, so that search finds everyone alike."""

import sqlalchemy as sa
from alembic import op

from shortlist.engine.text import email_key, name_key

revision = "0002"
down_revision = "0001"

_COLUMNS = ("id", "role", "name", "name_key", "email_key")
_THREAD = sa.table("thread", *map(sa.column, _COLUMNS))


def upgrade() -> None:
    connection = op.get_bind()
    threads = connection.execute(sa.select(_THREAD)).all()
    taken = {(thread.role, thread.email_key) for thread in threads}
    for thread in threads:
        name, address = name_key(thread.name), email_key(thread.email_key)
        # Someone who applied with each kind of apostrophe has two rows, whose keys must differ.
        if (thread.role, address) in taken:
            address = thread.email_key
        taken.add((thread.role, address))
        if (name, address) != (thread.name_key, thread.email_key):
            own = sa.update(_THREAD).where(_THREAD.c.id == thread.id)
            connection.execute(own.values(name_key=name, email_key=address))
