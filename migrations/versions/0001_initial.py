"""Create the schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

RULE = ("antecedent_1", "antecedent_2", "antecedent_3", "consequent", "posts", "confidence")


def upgrade():
    create_state()
    create_posts()
    create_operations()
    create_models()
    create_views()


def create_state():
    totals = ("revision", "pruned_revision", "changed_posts", "trained_posts", "erasures")
    positions = [f"next_{name}" for name in ("user", "item", "post", "tag", "spelling")]
    numbers = [f"next_{name}" for name in ("merge", "key", "model", "job")]
    state = op.create_table(
        "state",
        key("id"),
        *(required(name, sa.BigInteger) for name in totals),
        sa.Column("active_model", sa.Integer),
        *(required(name, sa.Integer) for name in positions + numbers),
    )
    op.bulk_insert(state, [dict.fromkeys([*totals, *positions], 0) | dict.fromkeys(["id", *numbers], 1)])
    op.create_table("changes", key("revision", sa.BigInteger), key("kind", sa.Text), key("subject"), key("detail"))


def create_posts():
    op.create_table("users", key("id"), required("name", sa.Text))
    op.create_index("users_by_name", "users", ["name"], unique=True)
    op.create_table(
        "items",
        key("id"),
        required("name", sa.Text),
        sa.Column("title", sa.Text),
        sa.Column("text", sa.Text),
        required("catalogued", sa.Boolean),
        required("hidden", sa.Boolean),
    )
    op.create_index("items_by_name", "items", ["name"], postgresql_using="hash")
    op.create_index(
        "hidden_items", "items", ["id"], postgresql_where=sa.text("hidden"), sqlite_where=sa.text("hidden = 1")
    )
    op.create_table("tags", key("id"), required("name", sa.Text))
    op.create_index("tags_by_name", "tags", ["name"], unique=True)
    op.create_table("spellings", key("id"), required("tag_id", sa.Integer), required("text", sa.Text))
    op.create_index("spellings_by_tag_id", "spellings", ["tag_id"])
    op.create_index("spellings_by_text", "spellings", ["text"], unique=True)
    op.create_table(
        "posts",
        key("id"),
        required("user_id", sa.Integer),
        required("item_id", sa.Integer),
        sa.Column("time", sa.BigInteger),
        required("private", sa.Boolean),
        sa.Column("title", sa.Text),
        sa.Column("text", sa.Text),
    )
    op.create_index("posts_by_item", "posts", ["item_id", "user_id"], unique=True)
    op.create_index("posts_by_user", "posts", ["user_id", "id"])
    op.create_table(
        "taggings",
        key("post_id"),
        key("position"),
        required("spelling_id", sa.Integer),
        required("machine", sa.Boolean),
        sqlite_with_rowid=False,
    )
    op.create_index("taggings_by_spelling_id", "taggings", ["spelling_id"])
    op.create_table("dismissals", key("user_id"), key("item_id"))
    op.create_index("dismissals_by_item", "dismissals", ["item_id"])
    op.create_table("merges", key("id"), required("spelling_id", sa.Integer), required("created_at", sa.Double))
    op.create_table("merged_tags", key("tag_id"), required("merge_id", sa.Integer))


def create_operations():
    op.create_table(
        "api_keys",
        key("id"),
        required("digest", sa.Text),
        required("scope", sa.Text),
        sa.Column("user_name", sa.Text),
        sa.Column("label", sa.Text),
        required("created_at", sa.Double),
        sa.Column("expires_at", sa.Double),
    )
    op.create_index("api_keys_by_digest", "api_keys", ["digest"], unique=True)
    op.create_index("api_keys_by_user_name", "api_keys", ["user_name"])
    op.create_index("api_keys_by_expires_at", "api_keys", ["expires_at"])
    op.create_table(
        "jobs",
        key("id"),
        required("kind", sa.Text),
        required("state", sa.Text),
        sa.Column("stage", sa.Text),
        required("progress", sa.Double),
        sa.Column("error", sa.Text),
        sa.Column("params", sa.JSON),
        sa.Column("result", sa.JSON),
        sa.Column("user_name", sa.Text),
        sa.Column("upload", sa.Text),
        required("attempts", sa.SmallInteger),
        sa.Column("lease", sa.Text),
        sa.Column("lease_until", sa.Double),
        required("created_at", sa.Double),
        sa.Column("started_at", sa.Double),
        sa.Column("finished_at", sa.Double),
    )
    op.create_table(
        "uploads",
        key("upload", sa.Text),
        key("part"),
        required("created_at", sa.Double),
        required("data", sa.LargeBinary),
    )
    uncompressed("uploads", "data")


def create_models():
    op.create_table(
        "models",
        key("id"),
        required("format", sa.Integer),
        required("state", sa.Text),
        required("posts", sa.BigInteger),
        required("summary", sa.JSON),
        required("created_at", sa.Double),
        sa.Column("activated_at", sa.Double),
        sa.Column("previous_id", sa.Integer),
    )
    create_blocks("model_canonical_rules", "owner", *RULE)
    create_blocks("model_stereotype_rules", "stereotype", *RULE)
    create_blocks("model_individual_rules", "user_id", *RULE)
    create_blocks("model_user_vectors", "user_id", "tag", "weight")
    create_blocks("model_neighbours", "user_id", "neighbour", "weight")
    create_blocks("model_item_vectors", "community", "item", "tag", "weight")
    op.create_table(
        "model_groups",
        key("model_id"),
        key("user_id"),
        required("stereotype", sa.Integer),
        required("community", sa.Integer),
    )
    op.create_table(
        "model_arrays", key("model_id"), key("name", sa.Text), key("block"), required("data", sa.LargeBinary)
    )
    uncompressed("model_arrays", "data")


def create_views():
    """One row a rule or weight, for operators. Tagwise itself reads the blocks."""
    rules = (
        unpacked("model_canonical_rules", "'canonical' AS granularity, owner", *RULE),
        unpacked("model_stereotype_rules", "'stereotype' AS granularity, stereotype AS owner", *RULE),
        unpacked("model_individual_rules", "'individual' AS granularity, user_id AS owner", *RULE),
    )
    op.execute("CREATE VIEW rules AS " + " UNION ALL ".join(rules))
    op.execute("CREATE VIEW user_vectors AS " + unpacked("model_user_vectors", "user_id", "tag", "weight"))
    op.execute("CREATE VIEW neighbours AS " + unpacked("model_neighbours", "user_id", "neighbour", "weight"))
    op.execute("CREATE VIEW item_vectors AS " + unpacked("model_item_vectors", "community", "item", "tag", "weight"))


def unpacked(table, owner, *arrays):
    if on_postgres():
        kinds = {name: "real" if name in ("weight", "confidence") else "integer" for name in arrays}
        lists = ", ".join(f"CAST(translate(b.{name}, '[]', '{{}}') AS {kinds[name]}[])" for name in arrays)
        columns = ", ".join(f"e.{name}" for name in arrays)
        return f"SELECT model_id, {owner}, {columns} FROM {table} b, unnest({lists}) AS e({', '.join(arrays)})"
    columns = ", ".join(f"json_extract(b.{name}, '$[' || e.key || ']') AS {name}" for name in arrays)
    return f"SELECT model_id, {owner}, {columns} FROM {table} b, json_each(b.{arrays[0]}) e"


def create_blocks(table, owner, *arrays):
    op.create_table(table, key("model_id"), key(owner), key("block"), *(required(name, sa.Text) for name in arrays))
    uncompressed(table, *arrays)


def uncompressed(table, *columns):
    """PostgreSQL's compression would take most of the time of writing these."""
    if on_postgres():
        for column in columns:
            op.execute(f"ALTER TABLE {table} ALTER COLUMN {column} SET STORAGE EXTERNAL")


def on_postgres():
    return op.get_bind().dialect.name == "postgresql"


def key(name, kind=sa.Integer):
    return sa.Column(name, kind, primary_key=True, autoincrement=False)


def required(name, kind):
    return sa.Column(name, kind, nullable=False)
