"""The `tagwise` command. Each command is a module that imports what is slow to load only when it runs."""

import sys
from importlib import import_module
from importlib.metadata import version
from typing import Annotated

import typer

from tagwise.cli.site_option import SiteAwareGroup
from tagwise.errors import TagwiseError

# Each command's name, and the `module:attribute` in this package of its function or its group of commands.
COMMANDS: dict[str, str] = {
    "demo": "demo:demo",
    "import": "importing:import_",
    "export": "exporting:export",
    "serve": "serve:serve",
    "autotag": "autotag:autotag",
    "connect": "connect:connect",
    "evaluate": "evaluate:evaluate",
    "train": "train:train",
    "worker": "worker:worker",
    "migrate": "migrate:migrate",
    "keys": "keys:keys",
    "models": "models:models",
    "sites": "sites:sites",
    "backup": "backups:backup",
    "restore": "backups:restore",
}


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"tagwise {version('tagwise')}")
        raise typer.Exit


def _root(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")] = False,
) -> None:
    """Tag suggestions and item recommendations. Settings are TAGWISE_* environment variables."""


def build_app() -> typer.Typer:
    # Local variables hold keys and database passwords, so tracebacks must not show them.
    app = typer.Typer(
        cls=SiteAwareGroup,
        callback=_root,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_show_locals=False,
    )
    for name, target in COMMANDS.items():
        module, attribute = target.split(":")
        command = getattr(import_module(f"tagwise.cli.{module}"), attribute)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def main() -> None:
    try:
        build_app()(prog_name="tagwise")
    except TagwiseError as error:
        typer.echo(f"Error: {error}", err=True)
        sys.exit(1)
