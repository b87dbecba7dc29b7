import os
import secrets
import shlex
import signal
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any
from urllib.parse import quote

import orjson
import typer

from tagwise.errors import Invalid, TagwiseError

if TYPE_CHECKING:
    from tagwise.records import Post

Examples = dict[str, tuple[str, dict[str, Any] | None]]
"""What each request shows, with its path and its body."""


def demo(
    files: Annotated[
        list[Path] | None, typer.Argument(help="Files to import in place of the generated sample.")
    ] = None,
    user: Annotated[str, typer.Option(metavar="ID", help="Owns a file that names no users.")] = "me",
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="The port to listen on. By default 8000, or else a free one.")
    ] = None,
    check: Annotated[bool, typer.Option("--check", help="Send the example requests, then stop.")] = False,
) -> None:
    """Import files or a generated sample into a scratch database, train, and serve."""
    from tagwise.api.server import serve

    key = secrets.token_urlsafe(24)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # Unlike the default action, this removes the folder.
    with tempfile.TemporaryDirectory(prefix="tagwise-demo-") as folder:
        # In the environment for the server's child processes, and over any real database that is named there.
        os.environ.update(
            TAGWISE_DATABASE_URL=f"sqlite:///{folder}/demo.db", TAGWISE_ADMIN_KEY=key, TAGWISE_AUTO_MIGRATE="true"
        )
        with reserved(host, port) as port:
            key = _key_of_site() or key
            examples = _examples(_prepare(files, user, Path(folder)))
        answered = []

        def on_ready(address: str) -> None:
            if not check:
                return _invite(address, key, examples)
            try:
                _send(address, key, examples)
                answered.append(True)
            finally:
                os.kill(os.getpid(), signal.SIGINT)

        serve(host, port, on_ready=on_ready)
    if check and not answered:
        raise TagwiseError("the example requests failed")


@contextmanager
def reserved(host: str, port: int | None, usual: int = 8000) -> Iterator[int]:
    """Hold a port during the training, so that a busy one is known before it and not after."""
    from tagwise.api.server import bound

    with ExitStack() as stack:
        try:
            listener = stack.enter_context(bound(host, port or usual))
        except TagwiseError:
            if port:
                raise
            listener = stack.enter_context(bound(host, 0))
        listener.listen()
        yield listener.getsockname()[1]


def _key_of_site() -> str | None:
    """Make the site that `--site` names, and its admin key."""
    from tagwise.services.keys import create_key
    from tagwise.services.opening import open_installation
    from tagwise.services.sites import create_site
    from tagwise.settings import load_settings
    from tagwise.sites import DEFAULT_SITE

    settings = load_settings()
    if settings.site is None or settings.site == DEFAULT_SITE:
        return None
    with open_installation(settings) as db:
        site = create_site(db, settings.site)
        return create_key(db.of(site.name, site.store), "admin")[1]


def _prepare(files: list[Path] | None, user: str, folder: Path) -> "Post":
    from tagwise.cli.importing import describe
    from tagwise.cli.progress import progress_bars
    from tagwise.formats.options import ImportOptions
    from tagwise.sample.bookmarks import generate_sample
    from tagwise.services.compiling import compile_ahead
    from tagwise.services.demo import example_post, write_sample
    from tagwise.services.importing import import_files
    from tagwise.services.jobs.training import train_now
    from tagwise.services.opening import open_database
    from tagwise.settings import load_settings

    options = ImportOptions(user=user if files else None)
    if not files:
        typer.echo("This sample is generated: none of its users, pages or addresses is real.")
        files = write_sample(generate_sample(until=time.time()), folder)
    settings = load_settings()
    with open_database(settings) as db:
        with progress_bars() as progress:
            summary = import_files(db, settings, files, options, progress)
        typer.echo("\n".join(describe(summary)))
        if (post := example_post(db)) is None:
            raise Invalid("These files hold no posts, so there is nothing to learn from.")
        typer.echo("Training. The first run after an install also compiles, which takes about a minute at most.")
        compile_ahead()
        with progress_bars() as progress:
            train_now(db, settings, progress)
    return post


def _examples(post: "Post") -> Examples:
    home = f"/users/{quote(post.user, safe='')}"
    page = {"item": "https://example.org/new-page", "title": post.title or " ".join(post.tags)}
    return {
        "Suggest tags for a new page": (f"{home}/tags/predict", page),
        "Suggest tags that go with one already chosen": (f"{home}/tags/predict", {"tags": post.tags[:1]}),
        "Recommend items": (f"{home}/recommendations?n=5", None),
        "Save a post, which counts in the next answer": (f"{home}/posts", page | {"tags": ["my new tag"]}),
    }


def _invite(address: str, key: str, examples: Examples) -> None:
    lines = ["", "Tagwise is ready. Open the console:", "", f"  {address}/console#key={key}", ""]
    for purpose, (path, body) in examples.items():
        data = ["-H", "Content-Type: application/json", "-d", orjson.dumps(body).decode()] if body else []
        lines += [
            f"{purpose}:",
            "  " + shlex.join(["curl", "-H", f"Authorization: Bearer {key}", *data, address + path]),
            "",
        ]
    typer.echo("\n".join([*lines, "Press Ctrl+C to stop. The scratch database and its key are then deleted."]))


def _send(address: str, key: str, examples: Examples) -> None:
    import httpx

    headers = {"Authorization": f"Bearer {key}"}
    with httpx.Client(base_url=address, headers=headers, timeout=300, trust_env=False) as client:
        for purpose, (path, body) in examples.items():
            response = client.request("POST" if body else "GET", path, json=body).raise_for_status()
            typer.echo(f"{purpose}:\n  {response.text}")
