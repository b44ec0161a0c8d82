"""The secret in the address of a monitor's Atom feed."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("monitors", sa.Column("feed", sa.Text()))
    op.create_index("ix_monitors_feed", "monitors", ["feed"], unique=True)
