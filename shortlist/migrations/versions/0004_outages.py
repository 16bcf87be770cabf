"""Keeps how each provider has been answering, and when Shortlist itself was last down."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("fault", sa.Column("shown_from", sa.DateTime(timezone=True)))
    op.add_column("mail", sa.Column("put_off_since", sa.DateTime(timezone=True)))
    op.add_column("installation", sa.Column("down_from", sa.DateTime(timezone=True)))
    op.add_column("installation", sa.Column("down_until", sa.DateTime(timezone=True)))
    provider = op.create_table(
        "provider",
        sa.Column("name", sa.String(), primary_key=True),
        sa.Column("code", sa.String(), nullable=False),
        sa.Column("reason", sa.String(), nullable=False),
        sa.Column("request_id", sa.String()),
        sa.Column("streak", sa.JSON(), nullable=False),
        sa.Column("suspects", sa.JSON(), nullable=False),
        sa.Column("tried", sa.JSON(), nullable=False),
        sa.Column("down_since", sa.DateTime(timezone=True)),
        sa.Column("probe_at", sa.DateTime(timezone=True)),
        sa.Column("probes", sa.Integer(), nullable=False),
        sa.Column("owes_waking", sa.Boolean(), nullable=False),
    )
    well = {"code": "", "reason": "", "streak": [], "suspects": [], "tried": [], "probes": 0}
    op.bulk_insert(provider, [{"name": n, "owes_waking": False, **well} for n in ("model", "mail")])
    # A provider whose fault waits for a resume is probed from here on.
    op.execute(
        """
        UPDATE provider SET reason = fault.reason, down_since = fault.since,
            probe_at = fault.since, owes_waking = true
        FROM fault WHERE fault.scope = provider.name
        """
    )
