"""One pass: read the host, mirror it, and then tag its backlog, say what would be tagged, or undo."""

import time
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import asdict, replace

from tagwise.connectors import precision, writing
from tagwise.connectors.hosts.host import Bookmark, Host, expecting
from tagwise.connectors.hosts.session import HostError, Refused, Unauthorized
from tagwise.connectors.memory import Memory
from tagwise.connectors.mirroring import Mirrored, as_posts, digest, mirror
from tagwise.connectors.outcome import Outcome
from tagwise.connectors.reading import Reading, read_all, read_some
from tagwise.connectors.retrying import GaveUp
from tagwise.connectors.store import Progress, Store, Wishes
from tagwise.core.tags.queries import TagSuggestion
from tagwise.core.text.folding import fold
from tagwise.errors import TagwiseError
from tagwise.records import PostWrite, is_dotted
from tagwise.replies import ConnectorMode

THRESHOLDS = (0.3, 0.5, 0.7, 0.9)
"""Those that a preview compares."""
SPARE_TAGS = 5
"""More tags are asked for than are wanted, since a bookmark or its host may rule some out."""
MOST_FAILURES = 3
"""After this many writes in a row have failed, the fault is the host's and not a bookmark's."""


class Pass:
    def __init__(
        self, host: Host, store: Store, memory: Memory, mode: ConnectorMode, wishes: Wishes, progress: Progress
    ) -> None:
        self._host, self._store, self._memory, self._wishes, self._progress = host, store, memory, wishes, progress
        self._outcome = Outcome(mode, wishes.min_score)

    def run(self, ids: Collection[str] | None = None) -> Outcome:
        """Go over these bookmarks, or all. A failure ends up in the outcome, and in the stored run."""
        outcome = self._outcome
        try:
            self._progress("Reading", 0)
            reading = read_some(self._host, self._memory, ids) if ids and self._memory.bookmarks else None
            outcome.whole = reading is None
            self._work(reading or read_all(self._host, self._memory))
            if outcome.whole:
                self._memory.save_notes(outcome.as_run())
        except TagwiseError as error:
            outcome.error = str(error)
            with suppress(TagwiseError):
                self._store.save({}, outcome.as_run())
        return outcome

    def _work(self, reading: Reading) -> None:
        outcome, memory = self._outcome, self._memory
        outcome.bookmarks, outcome.skipped = len(reading.bookmarks), len(reading.skipped)
        for item in sorted(filter(memory.holds, reading.gone_items)):
            self._store.delete(item, outcome.started_at)
            outcome.deleted += 1
        posts = as_posts(reading.bookmarks.values(), memory, outcome.started_at)
        own = [each for each in posts if not memory.is_taken(each.post.item)]
        outcome.taken = len(posts) - len(own)
        backlog = [bookmark for bookmark in reading.bookmarks.values() if self._is_untagged(bookmark)]
        measures = outcome.whole and outcome.mode != "undo" and (backlog or "trials" not in memory.notes)
        self._mirror(own, precision.hold_out(self._store, memory, own) if measures else [])
        memory.save([*reading.bookmarks, *reading.gone_ids])
        if outcome.whole:
            memory.release()
        if outcome.mode == "undo":
            added = [bookmark for id, bookmark in reading.bookmarks.items() if memory.bookmarks[id].added]
            memory.notes.pop("judged", None)
            memory.save_notes()
            self._change(reading, added, "Removing tags", self._undo)
        else:
            self._tag(reading, posts, backlog)

    def _is_untagged(self, bookmark: Bookmark) -> bool:
        entry = self._memory.bookmarks[bookmark.id]
        return not (bookmark.tags or entry.tagged or bookmark.loading)

    def _mirror(self, posts: Sequence[Mirrored], held_out: Sequence[Mirrored] = ()) -> None:
        later = {each.post.item for each in held_out}
        first = [each for each in posts if each.post.item not in later]
        self._outcome.mirrored |= mirror(self._store, self._memory, first, self._progress)
        if held_out:
            proposed = self._propose([replace(each.post, tags=None) for each in held_out], 0)
            trials = ((each, proposed.get(each.post.item, [])[: self._wishes.n]) for each in held_out)
            precision.record_trials(self._memory, trials)
            self._mirror(held_out)

    def _propose(self, posts: Sequence[PostWrite], min_score: float) -> dict[str, list[TagSuggestion]]:
        if self._outcome.whole:
            self._store.prepare()
        with expecting(self._host):
            spaces = self._host.can_hold("a b")
        wishes = replace(self._wishes, min_score=min_score, n=self._wishes.n + SPARE_TAGS)
        proposed = self._store.propose(posts, wishes, spaces=spaces)
        # A leading dot hides a tag at some hosts, and at those it makes the post private here.
        return {
            item: [tag for tag in tags if self._host.can_hold(tag["tag"]) and not is_dotted(tag["tag"])]
            for item, tags in proposed.items()
        }

    def _tag(self, reading: Reading, posts: Sequence[Mirrored], backlog: list[Bookmark]) -> None:
        outcome, memory, min_score = self._outcome, self._memory, self._wishes.min_score
        # Scores drift with time and training. A backlog is judged again only when the library or the wishes change.
        library = digest(asdict(self._wishes), [(each.post.item, each.digests[0], each.digests[2]) for each in posts])
        judged = outcome.mode == "write" and outcome.whole and memory.notes.get("judged") == library
        proposals = {} if judged else self._judge(backlog, {each.post.item: each.post for each in posts})
        outcome.untagged, outcome.held_out = len(backlog), precision.count_trials(memory)
        thresholds = sorted({min_score, *THRESHOLDS})
        outcome.forecasts = {score: precision.forecast(memory, proposals.values(), score) for score in thresholds}
        wanted = {id: [tag for tag in tags if tag["score"] >= min_score] for id, tags in proposals.items()}
        chosen = [bookmark for bookmark in backlog if wanted.get(bookmark.id)]
        if outcome.mode == "preview":
            outcome.tagged = [(bookmark.item, wanted[bookmark.id]) for bookmark in chosen]
            return

        def add(bookmark: Bookmark) -> Bookmark:
            now = writing.add_tags(self._host, memory, bookmark, [tag["tag"] for tag in wanted[bookmark.id]])
            entry = memory.bookmarks[bookmark.id]
            entry.observe(now, {})
            if entry.added:
                outcome.tagged.append((now.item, [tag for tag in wanted[now.id] if fold(tag["tag"]) in entry.added]))
            return now

        self._change(reading, chosen, "Tagging", add)
        if outcome.whole and len(outcome.tagged) == len(chosen):
            memory.notes["judged"] = library

    def _judge(self, backlog: list[Bookmark], posts: dict[str, PostWrite]) -> dict[str, list[TagSuggestion]]:
        if not backlog:
            return {}
        asked = [posts[item] for item in dict.fromkeys(bookmark.item for bookmark in backlog)]
        proposed = self._propose(asked, min(self._wishes.min_score, *THRESHOLDS))
        public_tags, proposals = self._memory.public_tags(), {}
        for bookmark in backlog:
            entry = self._memory.bookmarks[bookmark.id]
            allowed = [
                tag for tag in proposed.get(bookmark.item, ()) if fold(tag["tag"]) not in entry.removed | entry.seen
            ]
            if not bookmark.private:
                # Any other may have been learned from private posts, and would be published here.
                allowed = [tag for tag in allowed if tag.get("new") or fold(tag["tag"]) in public_tags]
            proposals[bookmark.id] = allowed[: self._wishes.n]
        return proposals

    def _undo(self, bookmark: Bookmark) -> Bookmark:
        entry = self._memory.bookmarks[bookmark.id]
        own = set(entry.added)
        now = writing.remove_own_tags(self._host, self._memory, bookmark)
        entry.observe(now, {})
        if not entry.tagged:
            self._outcome.cleared.append((now.item, sorted(own - entry.seen)))
        return now

    def _change(
        self, reading: Reading, bookmarks: list[Bookmark], stage: str, change: Callable[[Bookmark], Bookmark]
    ) -> None:
        """Change each bookmark at the host, and mirror the result. One that fails does not hold up the others."""
        failure, in_a_row = None, 0
        for done, bookmark in enumerate(bookmarks, 1):
            try:
                reading.bookmarks[bookmark.id], in_a_row = change(bookmark), 0
            except Unauthorized:
                raise
            except Refused as refusal:
                self._outcome.refusals.append(str(refusal))
            except GaveUp as error:
                failure, in_a_row = error, in_a_row + 1
            finally:
                self._memory.save([bookmark.id])
            if in_a_row == MOST_FAILURES:
                break
            self._progress(stage, done / len(bookmarks))
        items = {bookmark.item for bookmark in bookmarks}
        changed = (bookmark for bookmark in reading.bookmarks.values() if bookmark.item in items)
        mirror(self._store, self._memory, as_posts(changed, self._memory, time.time()), self._progress)
        if failure:
            raise failure
        if bookmarks and len(self._outcome.refusals) == len(bookmarks):
            raise HostError(f"The host refused every change. {self._outcome.refusals[0]}")
