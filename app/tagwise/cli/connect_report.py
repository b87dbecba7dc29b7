"""What `tagwise connect` prints: bookmarks and their tags on standard output, and the rest on standard error."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack

import typer

from tagwise.cli.autotag import printable, proposal_line
from tagwise.cli.progress import progress_bars
from tagwise.connectors.outcome import Outcome


class Report:
    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self._bars = ExitStack()
        # Bars are for a person who waits for the first pass, and would only fill a log.
        self._wants_bars = sys.stderr.isatty()
        self._draw: Callable[[str, float], None] | None = None
        self._previewed: set[tuple[str, ...]] = set()
        self._quiet = False

    def progress(self, stage: str, fraction: float) -> None:
        if self._wants_bars:
            self._draw = self._draw or self._bars.enter_context(progress_bars())
            self._draw(stage, fraction)

    def close(self) -> None:
        self._wants_bars = False
        self._bars.close()

    def show(self, outcome: Outcome) -> None:
        """A webhook's pass has no summary. Nor has a later one that changed nothing, unless it follows a failure."""
        self.close()
        lines = list(self._lines(outcome))
        for line in lines:
            typer.echo(line)
        if outcome.whole and (outcome.bookmarks or not outcome.error):
            news = lines or outcome.mirrored or outcome.deleted
            for sentence in _summary(outcome) if news or not self._quiet else ():
                typer.echo(sentence, err=True)
        if outcome.error:
            typer.echo(f"Error: {printable(outcome.error)}", err=True)
        self._quiet = not outcome.error

    def _lines(self, outcome: Outcome) -> Iterator[str]:
        for item, tags in outcome.tagged:
            if outcome.mode == "preview":
                if (preview := (item, *sorted(tag["tag"] for tag in tags))) in self._previewed:
                    continue
                self._previewed.add(preview)
            yield proposal_line(item, tags, self._as_json)
        for item, removed in outcome.cleared:
            as_text = f"{printable(item)}\t{', '.join(map(printable, removed))}"
            yield json.dumps({"item": item, "removed": removed}) if self._as_json else as_text


def _summary(outcome: Outcome) -> Iterator[str]:
    if not outcome.bookmarks:
        yield "The host lists no bookmarks. Nothing was deleted."
        return
    changes = f"{len(outcome.mirrored):,} new or changed, {outcome.deleted:,} deleted"
    yield f"Read {_bookmarks(outcome.bookmarks)}: {changes}."
    if outcome.skipped:
        yield f"Skipped {_bookmarks(outcome.skipped)} with no usable address or date."
    if outcome.taken:
        yield f"Addresses not mirrored, since another of this user's connectors has them: {outcome.taken:,}."
    if outcome.refusals:
        yield f"The host refused to change {_bookmarks(len(outcome.refusals))}. The first: {outcome.refusals[0]}"
    if outcome.mode == "undo":
        yield f"Removed Tagwise's tags from {_bookmarks(len(outcome.cleared))}."
    elif outcome.untagged:
        yield from _tagging(outcome)
    elif not outcome.error:
        yield "None is waiting for tags."


def _tagging(outcome: Outcome) -> Iterator[str]:
    tagged, previews = len(outcome.tagged), outcome.mode == "preview"
    yield (
        f"{'Would tag' if previews else 'Tagged'} {tagged:,} of {_bookmarks(outcome.untagged, 'untagged ')} "
        f"({tagged / outcome.untagged:.0%}), with scores of {outcome.min_score:g} or more."
    )
    if tagged and outcome.precision is not None:
        yield f"Expected precision: {outcome.precision:.0%}, from {_bookmarks(outcome.held_out, 'held-out ')}."
    elif tagged:
        scores = [tag["score"] for _, tags in outcome.tagged for tag in tags]
        yield f"Expected precision: {sum(scores) / len(scores):.0%} by the scores. Too few bookmarks could be held out."
    if previews:
        for each in outcome.forecasts.values():
            precision = "" if each.precision is None else f", at a precision of {each.precision:.0%}"
            yield f"  --min-score {each.min_score:g} tags {each.tagged / outcome.untagged:.0%}{precision}"
        yield "Nothing was changed at the host. Add --write to tag them."


def _bookmarks(count: int, kind: str = "") -> str:
    return f"{count:,} {kind}bookmark{'' if count == 1 else 's'}"
