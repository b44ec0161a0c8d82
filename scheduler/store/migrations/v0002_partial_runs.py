"""What a monitor knows beyond its last good data, each run's nulls and withheld records, and those of a heal."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("monitors", sa.Column("known", sa.Text()))
    op.add_column("monitors", sa.Column("notes", sa.JSON()))
    op.add_column("monitors", sa.Column("memory", sa.JSON()))
    op.add_column("runs", sa.Column("known", sa.Text()))
    op.add_column("runs", sa.Column("notes", sa.Text()))
    op.add_column("heals", sa.Column("odd", sa.JSON()))
    op.execute("UPDATE monitors SET known = digest")
