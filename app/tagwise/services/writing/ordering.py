"""What a change does to one post, whenever it arrives and however often.

The newest change wins, by `modified`. Where the order is in doubt, nothing comes back and nothing becomes public.
"""

from dataclasses import replace

from tagwise import records
from tagwise.records import Post, PostWrite
from tagwise.storage.tombstones import Tombstone

CLOCK_SKEW_SECONDS = 300


def moment_of(modified: float | None, now: float) -> float:
    """A time far ahead counts as now, or one wrong clock would freeze a post until then."""
    return now if modified is None or modified > now + CLOCK_SKEW_SECONDS else modified


def is_late(modified: float | None, now: float, post: Post | None, *tombstones: Tombstone | None) -> bool:
    """Whether a change has been overtaken. In a tie it beats a write, and loses to a deletion."""
    if modified is None:
        return False
    moment = moment_of(modified, now)
    if post and post.modified is not None and moment < post.modified:
        return True
    return any(stone and moment <= stone.modified for stone in tombstones)


def first_version(user: str, change: PostWrite, now: float, default_private: bool, deleted: Tombstone | None) -> Post:
    post = Post(user, change.item, time=_rounded(now), private=default_private)
    if deleted and deleted.private:
        post = replace(post, private=True)
        if change.private is False and change.modified is None and _before(change.time, deleted.time):
            change = replace(change, private=None, time=deleted.time)
    return _applied(replace(post, modified=deleted.modified) if deleted else post, change, now)


def next_version(post: Post, change: PostWrite, now: float) -> Post:
    if post.private and change.private is False and _may_be_stale(post, change):
        # The date stays too, or the same write would pass when it was sent again.
        change = replace(change, private=None, time=None)
    return _applied(post, change, now)


def tombstone_of(post: Post | None, modified: float | None, now: float, earlier: Tombstone | None) -> Tombstone:
    moment = moment_of(modified, now)
    if post is None:
        return earlier._replace(modified=max(earlier.modified, moment)) if earlier else Tombstone(moment)
    return Tombstone(_latest(post.modified, moment), post.private, post.time if post.private else None)


def _may_be_stale(post: Post, change: PostWrite) -> bool:
    if change.modified is None:
        return _before(change.time, post.time)
    # An imported post has no `modified`, but cannot have been changed before its own date.
    return _before(change.modified, post.time) if post.modified is None else change.modified == post.modified


def _applied(post: Post, change: PostWrite, now: float) -> Post:
    tags = post.tags if change.tags is None else tuple(change.tags)
    machine_tags = post.machine_tags if change.machine_tags is None else change.machine_tags
    # Proposals are not the host's changes, and must not overtake one that is still on its way.
    proposal = change.machine_tags is not None and change == PostWrite(
        change.item, machine_tags=change.machine_tags, modified=change.modified
    )
    return Post(
        post.user,
        post.item,
        tags=tags,
        time=post.time if change.time is None else _rounded(change.time),
        title=post.title if change.title is None else change.title or None,
        text=post.text if change.text is None else change.text or None,
        private=post.private if change.private is None else change.private,
        # A machine's tag that a person repeats becomes theirs.
        machine_tags=records.clean_tags(machine_tags, "machine_tags", without=tags) if machine_tags else (),
        modified=post.modified if proposal else _latest(post.modified, moment_of(change.modified, now)),
    )


def _before(time: float | None, other: float | None) -> bool:
    return time is not None and other is not None and records.UNDATED < time < other - 1e-6


def _latest(time: float | None, other: float) -> float:
    return other if time is None else max(time, other)


def _rounded(time: float) -> float | None:
    return records.from_micros(records.to_micros(time))
