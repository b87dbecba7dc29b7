"""Keep the ids of forgotten tags and items while a model knows them."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade():
    op.create_table(
        "former_ids",
        sa.Column("digest", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("last_model", sa.Integer, nullable=False),
        sqlite_with_rowid=False,
    )
