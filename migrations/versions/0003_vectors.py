"""Keep an encoder's vectors, each no longer than the words that it was made from."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

KINDS = {"posts": 0, "items": 1, "tags": 2}


def upgrade():
    op.create_table(
        "vectors",
        sa.Column("kind", sa.SmallInteger, primary_key=True, autoincrement=False),
        sa.Column("subject", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("encoder", sa.BigInteger, nullable=False),
        sa.Column("digest", sa.BigInteger, nullable=False),
        sa.Column("vector", sa.LargeBinary, nullable=False),
    )
    op.create_index("vectors_by_digest", "vectors", ["digest"])
    # Triggers, because posts, imports, merges and erasure each delete rows in a way of their own.
    for table, kind in KINDS.items():
        forget = f"DELETE FROM vectors WHERE kind = {kind} AND subject = OLD.id;"
        if op.get_bind().dialect.name == "postgresql":
            body = f"BEGIN {forget} RETURN NULL; END"
            op.execute(f"CREATE FUNCTION forget_{table}_vector() RETURNS trigger LANGUAGE plpgsql AS '{body}'")
            action, differs = f"EXECUTE FUNCTION forget_{table}_vector()", "IS DISTINCT FROM"
        else:
            action, differs = f"BEGIN {forget} END", "IS NOT"
        op.execute(f"CREATE TRIGGER {table}_deleted AFTER DELETE ON {table} FOR EACH ROW {action}")
        if table != "tags":
            reworded = f"WHEN (OLD.title {differs} NEW.title OR OLD.text {differs} NEW.text)"
            op.execute(f"CREATE TRIGGER {table}_reworded AFTER UPDATE ON {table} FOR EACH ROW {reworded} {action}")
