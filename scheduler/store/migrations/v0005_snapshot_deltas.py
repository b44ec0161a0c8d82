"""A snapshot may be a delta from another. Those that are there stay whole."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("snapshots", sa.Column("base", sa.Text()))
    op.add_column("snapshots", sa.Column("step", sa.BigInteger(), nullable=False, server_default="0"))
    op.add_column("snapshots", sa.Column("bulk", sa.BigInteger()))
