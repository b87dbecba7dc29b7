"""What the demo needs beyond the ordinary commands: files to import, and a post to ask about."""

import csv
from collections import Counter
from pathlib import Path

import orjson

from tagwise.records import Post
from tagwise.sample.bookmarks import Sample
from tagwise.storage import schema
from tagwise.storage.database import Database
from tagwise.storage.posts import read_posts

_RECENT_POSTS = 1000


def write_sample(sample: Sample, folder: Path) -> list[Path]:
    """The sample as files, so that it goes through the same importer as anyone's own."""
    posts, catalogue = folder / "generated-bookmarks.jsonl", folder / "generated-catalogue.csv"
    with open(posts, "wb") as lines:
        for user, item, tags, time, private, title in sample.posts:
            post = {
                "user": user,
                "item": item,
                "tags": tags,
                "timestamp": int(time),
                "private": private,
                "title": title,
            }
            lines.write(orjson.dumps(post) + b"\n")
    with open(catalogue, "w", encoding="utf-8", newline="") as table:
        rows = ((item, title, "") for item, title in sample.catalogue.items())
        csv.writer(table).writerows([("item", "title", "text"), *rows])
    return [posts, catalogue]


def example_post(db: Database) -> Post | None:
    """A recent post with several tags, by a busy user. None if there are no posts."""
    with db.snapshot() as connection:
        recent = read_posts(connection, schema.posts.c.id >= 0, _RECENT_POSTS, newest_first=True).values()
    activity = Counter(post.user for post in recent)
    return max(recent, key=lambda post: (len(post.tags) > 1, activity[post.user]), default=None)
