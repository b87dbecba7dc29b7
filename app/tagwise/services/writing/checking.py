"""What a change may hold, and how much work it is."""

from collections.abc import Sequence
from dataclasses import replace

from tagwise import records
from tagwise.errors import TooLarge
from tagwise.records import Deletion, Post, PostWrite

Change = PostWrite | Deletion
Owned = Sequence[tuple[str, Change]]

POST_WEIGHT = 3
TRANSACTION_WEIGHT = 8000
"""The most that one transaction takes on. Other writers wait while it commits, and while servers take it up."""


def weight(post: Change | Post) -> int:
    """The work of storing or removing a post, in taggings."""
    if isinstance(post, Deletion):
        return POST_WEIGHT
    tags = (*(post.tags or ()), *(post.machine_tags or ()))
    text = len(post.item) + len(post.title or "") + len(post.text or "")
    return POST_WEIGHT + len(tags) + sum(map(len, tags)) // 40 + text // 500


def check_size(posts: Sequence[tuple[str, PostWrite]], most_posts: int, most_taggings: int) -> None:
    records.check_count(posts, "posts", most_posts)
    if sum(len(post.tags or ()) + len(post.machine_tags or ()) for _, post in posts) > most_taggings:
        raise TooLarge(f"have more than {most_taggings:,} tags in all", "posts")


def cleaned(user: str, change: Change) -> Change:
    records.check_user(user)
    records.check_item(change.item)
    if change.modified is not None:
        records.check_time(change.modified, "modified")
    if isinstance(change, Deletion):
        return change
    records.check_words(change.title, change.text)
    if change.time is not None and change.time != records.UNDATED:
        records.check_time(change.time)
    if change.machine_tags:
        records.clean_tags(change.machine_tags, "machine_tags")
    return change if change.tags is None else replace(change, tags=records.clean_tags(change.tags))
