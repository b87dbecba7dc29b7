import re
from contextlib import ExitStack, closing
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from tagwise import limits
from tagwise.connectors.hosts import HOSTS
from tagwise.errors import Invalid

HostName = StrEnum("HostName", list(HOSTS))  # type: ignore[misc]
_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86_400}


def connect(
    host: Annotated[HostName, typer.Argument(help="The kind of bookmark manager.")],
    url: Annotated[str, typer.Argument(help="Its address, as in the browser.")],
    user: Annotated[str, typer.Option(help="Whose posts the bookmarks become.")],
    write: Annotated[bool, typer.Option("--write", help="Tag the untagged bookmarks at the host.")] = False,
    every: Annotated[str | None, typer.Option(help="Keep running, with a pass this often: 30s, 5m, 1h.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Remove the tags that this connector added.")] = False,
    anew: Annotated[
        bool, typer.Option("--anew", help="Start again after the connector or its user was erased.")
    ] = False,
    min_score: Annotated[float, typer.Option(min=0, max=1, help="Add only tags at least this probable.")] = 0.5,
    n: Annotated[int, typer.Option(min=1, max=limits.MAX_SUGGESTIONS // 2, help="The most tags for a bookmark.")] = 5,
    deny: Annotated[list[str] | None, typer.Option(help="Never add this tag. May be repeated.")] = None,
    own_only: Annotated[bool, typer.Option("--own-only", help="Add only tags that the user has used.")] = False,
    new_tags: Annotated[bool, typer.Option("--new-tags", help="Also add words of the page as new tags.")] = False,
    token_file: Annotated[Path | None, typer.Option(help="Read the host's token from this file.")] = None,
    service: Annotated[
        str | None,
        typer.Option(help="Use the Tagwise at this address, with the key in TAGWISE_KEY.", envvar="TAGWISE_SERVICE"),
    ] = None,
    listen: Annotated[
        str | None, typer.Option(help="Hear Karakeep's webhook on this HOST:PORT, with TAGWISE_WEBHOOK_TOKEN.")
    ] = None,
    name: Annotated[str | None, typer.Option(help="Tells two hosts of one kind apart. By default, the kind.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON Lines, with reasons.")] = False,
) -> None:
    """Mirror a bookmark manager and tag its untagged bookmarks. The token comes from TAGWISE_HOST_TOKEN.

    Nothing changes at the host without --write or --undo.
    """
    from tagwise.cli.connect_report import Report
    from tagwise.connectors.connector import Connector, open_host
    from tagwise.connectors.secret import Secret
    from tagwise.connectors.store import Store, Wishes
    from tagwise.connectors.webhook import listening
    from tagwise.records import check_user
    from tagwise.replies import ConnectorMode
    from tagwise.settings import load_settings

    if (undo or anew) and (every or listen):
        raise Invalid("makes one pass, so it cannot go with --every or --listen", "--undo" if undo else "--anew")
    pause = _seconds(every or "1h") if every or listen else None
    token, report, settings = Secret("TAGWISE_HOST_TOKEN", token_file), Report(as_json), load_settings()
    source = open_host(host.value, url, token)
    if listen and not source.WEBHOOK_ID:
        raise Invalid(f"{host.value} has no webhook. Use --every", "--listen")
    if service and settings.site:
        raise Invalid("cannot go with --service, where the key selects the site", "--site")
    token.read()
    check_user(user)
    store: Store
    if service:
        from tagwise.connectors.remote import RemoteStore

        store = RemoteStore(service, Secret("TAGWISE_KEY"), user, name or host.value, report.progress)
    else:
        from tagwise.connectors.local import LocalStore

        store = LocalStore(settings, user, name or host.value, report.progress)
    wishes = Wishes(min_score, n, deny or [], own_only, new_tags)
    mode: ConnectorMode = "undo" if undo else "write" if write else "preview"
    connector = Connector(host.value, source, store, mode, wishes, report.progress)
    with closing(store), closing(source.session), closing(report), ExitStack() as stack:
        if listen and source.WEBHOOK_ID:
            webhook_token = Secret("TAGWISE_WEBHOOK_TOKEN").read()
            port = stack.enter_context(listening(listen, webhook_token, source.WEBHOOK_ID, connector.events.put))
            typer.echo(f"Listening for webhooks on port {port}.", err=True)
        for outcome in [connector.run(anew=anew)] if pause is None else connector.follow(pause):
            report.show(outcome)
    if outcome.error:
        raise typer.Exit(1)


def _seconds(every: str) -> float:
    if not (parts := re.fullmatch(r"([0-9]{1,4}(?:\.[0-9]+)?)([smhd])", every)) or not float(parts[1]):
        raise Invalid("must be a time such as 30s, 5m, 1h or 1d", "--every")
    return float(parts[1]) * _UNITS[parts[2]]
