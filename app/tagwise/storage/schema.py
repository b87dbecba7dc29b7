"""The tables, the same on both databases.

There are no foreign keys: their row-by-row checks would dominate a bulk import, and every write already runs
alone, under the lock on `state`. Ids come from that row's counters, so they are dense, and none passes to another name.
"""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    SmallInteger,
    Table,
    Text,
    text,
)

metadata = MetaData(naming_convention={"ix": "%(table_name)s_by_%(column_0_N_name)s", "pk": "%(table_name)s_pkey"})

COUNTERS = ("user", "item", "post", "tag", "spelling", "merge", "key", "model", "job")


def _key(name: str, kind: Any = Integer) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


def _required(name: str, kind: Any, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, **options)


def _blocks(name: str, owner: str, *arrays: str) -> Table:
    """A table whose rows each hold a run of one owner's entries, as JSON arrays of equal length."""
    return Table(name, metadata, _key("model_id"), _key(owner), _key("block"), *(_required(a, Text) for a in arrays))


state = Table(
    "state",
    metadata,
    _key("id"),
    _required("revision", BigInteger),
    # The change log is whole from the revision after this one.
    _required("pruned_revision", BigInteger),
    # Running totals of changed posts: now, and when the active model read its data or was rolled back to.
    _required("changed_posts", BigInteger),
    _required("trained_posts", BigInteger),
    _required("erasures", BigInteger),
    Column("active_model", Integer),
    *(_required(f"next_{counter}", Integer) for counter in COUNTERS),
    Column("salt", Text),
    # When a post was last deleted or made private.
    Column("withdrawn_at", Double),
)

changes = Table("changes", metadata, _key("revision", BigInteger), _key("kind", Text), _key("subject"), _key("detail"))

users = Table("users", metadata, _key("id"), _required("name", Text, index=True, unique=True))

items = Table(
    "items",
    metadata,
    _key("id"),
    _required("name", Text),
    Column("title", Text),
    Column("text", Text),
    _required("catalogued", Boolean),
    _required("hidden", Boolean),
    # When a catalogued item was published, as a post's time is kept.
    Column("time", BigInteger),
    # A long URL does not fit in a PostgreSQL B-tree entry. A hash index stores only its hash.
    Index("items_by_name", "name", postgresql_using="hash"),
    Index("hidden_items", "id", postgresql_where=text("hidden"), sqlite_where=text("hidden = 1")),
)

tags = Table("tags", metadata, _key("id"), _required("name", Text, index=True, unique=True))

spellings = Table(
    "spellings",
    metadata,
    _key("id"),
    _required("tag_id", Integer, index=True),
    _required("text", Text, index=True, unique=True),
)

posts = Table(
    "posts",
    metadata,
    _key("id"),
    _required("user_id", Integer),
    _required("item_id", Integer),
    # Microseconds since 1970, so that a time comes back exactly. NULL for an undated post.
    Column("time", BigInteger),
    _required("private", Boolean),
    Column("title", Text),
    Column("text", Text),
    # When it was last changed at the host, in seconds. NULL for a post that has only been imported.
    Column("modified", Double),
    Index("posts_by_item", "item_id", "user_id", unique=True),
    Index("posts_by_user", "user_id", "id"),
)

taggings = Table(
    "taggings",
    metadata,
    _key("post_id"),
    _key("position"),
    _required("spelling_id", Integer, index=True),
    _required("machine", Boolean),
    sqlite_with_rowid=False,
)

tombstones = Table(
    "tombstones",
    metadata,
    _key("digest", BigInteger),
    _required("modified", Double),
    _required("private", Boolean),
    Column("time", Double),
    _required("created_at", Double, index=True),
    sqlite_with_rowid=False,
)

pending_parts = Table(
    "pending_parts",
    metadata,
    _key("request", Text),
    _key("part"),
    _required("created_at", Double),
    _required("data", LargeBinary),
)

# A row sets its post aside from the backlog, even if it names no tag.
rejections = Table("rejections", metadata, _key("post_id"), _required("tags", JSON))

dismissals = Table("dismissals", metadata, _key("user_id"), _key("item_id"), Index("dismissals_by_item", "item_id"))

entry_tags = Table(
    "entry_tags",
    metadata,
    _key("item_id"),
    _key("position"),
    _required("spelling_id", Integer, index=True),
    sqlite_with_rowid=False,
)

views = Table(
    "views",
    metadata,
    _key("user_id"),
    # A hash of the page's address, which need not be a stored item.
    _key("page", BigInteger),
    _required("expires", BigInteger, index=True),
    # How often the page was shown, or 0 once it has been opened.
    _required("shown", SmallInteger),
    sqlite_with_rowid=False,
)

vectors = Table(
    "vectors",
    metadata,
    # A post, an item or a tag, and its id.
    _key("kind", SmallInteger),
    _key("subject"),
    # Hashes of the encoder, and of the words that it read.
    _required("encoder", BigInteger),
    _required("digest", BigInteger, index=True),
    _required("vector", LargeBinary),
)

merges = Table("merges", metadata, _key("id"), _required("spelling_id", Integer), _required("created_at", Double))

merged_tags = Table("merged_tags", metadata, _key("tag_id"), _required("merge_id", Integer))

former_ids = Table(
    "former_ids",
    metadata,
    _key("digest", BigInteger),
    _required("id", Integer),
    # No model with a higher number can know the id.
    _required("last_model", Integer),
    sqlite_with_rowid=False,
)

official_tags = Table(
    "official_tags", metadata, _key("spelling_id"), _required("position", Integer), Column("description", Text)
)

# One row, or none before a vocabulary is first stored.
vocabulary = Table("vocabulary", metadata, _key("id"), _required("closed", Boolean), _required("blocked", JSON))

keys = Table(
    "api_keys",
    metadata,
    _key("id"),
    _required("digest", Text, index=True, unique=True),
    _required("scope", Text),
    # By name, since a key may be made before its user has a post.
    Column("user_name", Text, index=True),
    Column("label", Text),
    _required("created_at", Double),
    Column("expires_at", Double, index=True),
)

connectors = Table(
    "connectors",
    metadata,
    # By name, since a connector runs before its user has a post.
    _key("user_name", Text),
    _key("name", Text),
    _required("host", Text),
    _required("url", Text),
    _required("lease", Text),
    Column("last_run", JSON(none_as_null=True)),
)

connector_memory = Table(
    "connector_memory",
    metadata,
    _key("user_name", Text),
    _key("name", Text),
    _key("key", Text),
    _required("value", Text),
)

jobs = Table(
    "jobs",
    metadata,
    _key("id"),
    _required("kind", Text),
    _required("state", Text),
    Column("stage", Text),
    _required("progress", Double),
    Column("error", Text),
    Column("params", JSON(none_as_null=True)),
    Column("result", JSON(none_as_null=True)),
    Column("user_name", Text),
    Column("upload", Text),
    _required("attempts", SmallInteger),
    Column("lease", Text),
    Column("lease_until", Double),
    _required("created_at", Double),
    Column("started_at", Double),
    Column("finished_at", Double),
)

uploads = Table(
    "uploads",
    metadata,
    _key("upload", Text),
    _key("part"),
    _required("created_at", Double),
    _required("data", LargeBinary),
)

models = Table(
    "models",
    metadata,
    _key("id"),
    _required("format", Integer),
    # staged, ready, discarded (its rows are being deleted) or pruned (only this row is left)
    _required("state", Text),
    _required("posts", BigInteger),
    _required("summary", JSON),
    _required("created_at", Double),
    Column("activated_at", Double),
    Column("previous_id", Integer),
    # It learned from no post with this id or a higher one.
    Column("post_limit", Integer),
    # When one of those that it may have learned from was first deleted or made private.
    Column("withdrawn_at", Double),
)

_RULE = ("antecedent_1", "antecedent_2", "antecedent_3", "consequent", "posts", "confidence")
canonical_rules = _blocks("model_canonical_rules", "owner", *_RULE)
stereotype_rules = _blocks("model_stereotype_rules", "stereotype", *_RULE)
individual_rules = _blocks("model_individual_rules", "user_id", *_RULE)
user_vectors = _blocks("model_user_vectors", "user_id", "tag", "weight")
neighbours = _blocks("model_neighbours", "user_id", "neighbour", "weight")
item_vectors = _blocks("model_item_vectors", "community", "item", "tag", "weight")

groups = Table(
    "model_groups",
    metadata,
    _key("model_id"),
    _key("user_id"),
    _required("stereotype", Integer),
    _required("community", Integer),
)

arrays = Table(
    "model_arrays", metadata, _key("model_id"), _key("name", Text), _key("block"), _required("data", LargeBinary)
)
