import json
import time
from typing import Annotated

import typer

from tagwise import limits
from tagwise.cli.progress import progress_bars
from tagwise.core.tags.queries import TagQuery, TagSuggestion


def autotag(
    user: Annotated[str, typer.Option(help="Whose untagged posts to tag.")],
    min_score: Annotated[float, typer.Option(min=0, max=1, help="Propose only tags at least this probable.")] = 0.5,
    n: Annotated[int, typer.Option(min=1, max=limits.MAX_SUGGESTIONS, help="The most tags for a post.")] = 5,
    own_only: Annotated[bool, typer.Option("--own-only", help="Propose only tags that the user has used.")] = False,
    new_tags: Annotated[bool, typer.Option("--new-tags", help="Also propose words of a page as new tags.")] = False,
    deny: Annotated[list[str] | None, typer.Option(help="A tag never to propose. It may be repeated.")] = None,
    spaces: Annotated[bool, typer.Option(help="Whether tags may hold spaces.")] = True,
    write: Annotated[bool, typer.Option("--write", help="Store the proposals as machine tags.")] = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Include posts that have machine tags.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON Lines, with reasons.")] = False,
) -> None:
    """Propose tags for a user's untagged posts. Nothing is stored without --write."""
    from tagwise.services import autotagging
    from tagwise.services.opening import open_database
    from tagwise.settings import load_settings

    settings = load_settings()
    query = TagQuery(
        user,
        time.time(),
        n=n,
        deny=deny or (),
        own_only=own_only,
        min_score=min_score,
        spaces=spaces,
        new_tags=new_tags,
    )
    with open_database(settings) as db:
        backlog = autotagging.read_backlog(db, user, with_machine_tags=overwrite)
        with progress_bars() as progress:
            proposals = autotagging.propose_here(db, settings, backlog, query, progress) if backlog else []
        changed = autotagging.write_proposals(db, user, proposals) if write else None
    for proposal in proposals:
        typer.echo(proposal_line(proposal.item, proposal.tags, as_json))
    outcome = "Add --write to store them as machine tags." if changed is None else f"{changed:,} posts changed."
    typer.echo(f"Proposed tags for {len(proposals):,} of {len(backlog):,} untagged posts. {outcome}", err=True)


def proposal_line(item: str, tags: list[TagSuggestion], as_json: bool) -> str:
    if as_json:
        return json.dumps({"item": item, "tags": tags})
    scored = (f"{printable(tag['tag'])} ({'new, ' if tag.get('new') else ''}{tag['score']:.2f})" for tag in tags)
    return f"{printable(item)}\t{', '.join(scored)}"


def printable(text: str) -> str:
    """Another user's tag must not steer the terminal, or break a line in two."""
    return text if text.isprintable() else repr(text)
