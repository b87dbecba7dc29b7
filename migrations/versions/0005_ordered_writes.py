"""Order changes by the host's time, keep large writes whole, and know which models hold withdrawn posts."""

import secrets

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade():
    op.add_column("posts", sa.Column("modified", sa.Double))
    op.add_column("state", sa.Column("salt", sa.Text))
    op.execute(sa.text("UPDATE state SET salt = :salt").bindparams(salt=secrets.token_hex(16)))
    op.create_table(
        "tombstones",
        sa.Column("digest", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("modified", sa.Double, nullable=False),
        sa.Column("private", sa.Boolean, nullable=False),
        sa.Column("time", sa.Double),
        sa.Column("created_at", sa.Double, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_index("tombstones_by_created_at", "tombstones", ["created_at"])
    op.create_table(
        "pending_parts",
        sa.Column("request", sa.Text, primary_key=True),
        sa.Column("part", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.add_column("state", sa.Column("withdrawn_at", sa.Double))
    op.add_column("models", sa.Column("post_limit", sa.Integer))
    op.add_column("models", sa.Column("withdrawn_at", sa.Double))
    op.execute("UPDATE models SET post_limit = (SELECT next_post FROM state)")
