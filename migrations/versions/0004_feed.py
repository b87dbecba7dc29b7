"""Give catalogue entries tags and a time, and keep users' views."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade():
    op.add_column("items", sa.Column("time", sa.BigInteger))
    op.create_table(
        "entry_tags",
        sa.Column("item_id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("spelling_id", sa.Integer, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_index("entry_tags_by_spelling_id", "entry_tags", ["spelling_id"])
    op.create_table(
        "views",
        sa.Column("user_id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("page", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("expires", sa.BigInteger, nullable=False),
        sa.Column("shown", sa.SmallInteger, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_index("views_by_expires", "views", ["expires"])
