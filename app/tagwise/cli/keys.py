import time
from typing import Annotated

import typer

from tagwise.cli.tables import moment, print_table
from tagwise.records import Scope

keys = typer.Typer(help="Create, list and revoke API keys.", no_args_is_help=True)


@keys.command()
def create(
    scope: Annotated[Scope, typer.Option(help="What the key may do.")] = "read",
    user: Annotated[str | None, typer.Option(help="Bind the key to this user's data.")] = None,
    expires_in: Annotated[int | None, typer.Option(min=1, metavar="SECONDS", help="How long it lasts.")] = None,
    label: Annotated[str | None, typer.Option(help="A note of what the key is for.")] = None,
) -> None:
    """Make a key and print it. Only its hash is stored, so it cannot be shown again."""
    from tagwise.services.keys import create_key
    from tagwise.services.opening import open_database
    from tagwise.settings import load_settings

    expires_at = None if expires_in is None else time.time() + expires_in
    with open_database(load_settings()) as db:
        key, secret = create_key(db, scope, user=user, expires_at=expires_at, label=label)
    typer.echo(f"Key {key.id} ({scope}). Keep it now: it cannot be shown again.", err=True)
    typer.echo(secret)


@keys.command("list")
def list_() -> None:
    """List the stored keys, without their secrets."""
    from tagwise.services.keys import list_keys
    from tagwise.services.opening import open_database
    from tagwise.settings import load_settings

    with open_database(load_settings()) as db:
        rows = [(k.id, k.scope, k.user, k.label, moment(k.created_at), moment(k.expires_at)) for k in list_keys(db)]
    print_table(("Id", "Scope", "User", "Label", "Created", "Expires"), rows)


@keys.command()
def revoke(id: Annotated[int, typer.Argument(help="The key's id, from `tagwise keys list`.")]) -> None:
    """Revoke a key. Every server refuses it within a second."""
    from tagwise.services.keys import revoke_key
    from tagwise.services.opening import open_database
    from tagwise.settings import load_settings

    settings = load_settings()
    with open_database(settings) as db:
        revoke_key(db, id, has_other_admin=bool(db.store or settings.admin_key))
    typer.echo(f"Key {id} is revoked.")
