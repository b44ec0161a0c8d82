"""The alerts that have left the outbox, each with its run; and the tags of monitors and skills."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def _owner(*, primary_key: bool = False) -> sa.Column[int]:
    owner = sa.ForeignKey("monitors.id", ondelete="CASCADE")
    return sa.Column("monitor", _ID, owner, nullable=False, primary_key=primary_key)


def upgrade() -> None:
    op.add_column("outbox", sa.Column("run", sa.BigInteger(), nullable=False, server_default="0"))
    # An alert that waits belongs to the last run that had begun when it was written.
    op.execute(
        "UPDATE outbox SET run = COALESCE((SELECT number FROM runs WHERE runs.monitor = outbox.monitor "
        "AND runs.started <= outbox.created ORDER BY number DESC LIMIT 1), 0)"
    )
    op.create_table(
        "past_alerts",
        sa.Column("id", _ID, primary_key=True, autoincrement=False),
        _owner(),
        sa.Column("run", sa.BigInteger(), nullable=False, server_default="0"),
        sa.Column("receiver", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.Column("created", sa.Double, nullable=False),
        sa.Column("tries", sa.BigInteger(), nullable=False, server_default="0"),
        sa.Column("sent", sa.Double),
    )
    op.create_index("past_alerts_run", "past_alerts", ["monitor", "run"])
    op.create_table("monitor_tags", _owner(primary_key=True), sa.Column("tag", sa.Text(), primary_key=True))
    op.create_table(
        "skill_tags",
        sa.Column("skill", sa.Text(), primary_key=True),
        sa.Column("tag", sa.Text(), primary_key=True),
    )
