"""The run that a heal was for, what a person is asked about it, and a proposal's records."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("heals", sa.Column("run_of", sa.Text()))
    op.add_column("heals", sa.Column("details", sa.JSON()))
    op.add_column("heals", sa.Column("preview", sa.JSON()))
