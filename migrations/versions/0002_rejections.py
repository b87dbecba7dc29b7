"""Remember the suggestions that a person rejected for a post."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade():
    op.create_table(
        "rejections",
        sa.Column("post_id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("tags", sa.JSON, nullable=False),
    )
