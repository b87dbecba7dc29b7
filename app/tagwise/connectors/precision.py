"""The precision to expect, measured on the person's newest tagged bookmarks before the store has seen their tags."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tagwise.connectors.memory import Memory, folded
from tagwise.connectors.mirroring import Mirrored
from tagwise.connectors.store import Store
from tagwise.core.tags.queries import TagSuggestion
from tagwise.core.text.folding import fold

MOST_HELD_OUT = 200
LARGEST_SHARE = 0.2
FEWEST_TAGS = 10
"""Fewer suggestions than this say nothing of their precision."""


@dataclass(frozen=True, slots=True)
class Forecast:
    """What one threshold would do."""

    min_score: float
    tagged: int
    precision: float | None


def hold_out(store: Store, memory: Memory, posts: Sequence[Mirrored]) -> list[Mirrored]:
    """The newest tagged posts that the store has never had."""
    tagged = [each for each in posts if each.post.tags]
    unseen = [each for each in tagged if not any(memory.bookmarks[id].digests for id in each.ids)]
    if unseen:
        imported = store.tagged_items()
        unseen = [each for each in unseen if each.post.item not in imported]
    return unseen[::-1][: min(MOST_HELD_OUT, int(len(tagged) * LARGEST_SHARE))][::-1]


def record_trials(memory: Memory, trials: Iterable[tuple[Mirrored, Sequence[TagSuggestion]]]) -> None:
    """Keep each suggestion's score and whether the person chose that tag, so that any threshold can be judged."""
    marks = [
        [(tag["score"], fold(tag["tag"]) in folded(each.post.tags or ())) for tag in suggested]
        for each, suggested in trials
    ]
    memory.notes["trials"] = [*memory.notes.get("trials", ()), *marks][-MOST_HELD_OUT:]
    memory.save_notes()


def count_trials(memory: Memory) -> int:
    return len(memory.notes.get("trials", ()))


def forecast(memory: Memory, proposals: Iterable[Sequence[TagSuggestion]], min_score: float) -> Forecast:
    hits = [hit for trial in memory.notes.get("trials", ()) for score, hit in trial if score >= min_score]
    tagged = sum(any(tag["score"] >= min_score for tag in tags) for tags in proposals)
    return Forecast(min_score, tagged, sum(hits) / len(hits) if len(hits) >= FEWEST_TAGS else None)
