"""`--site`, which every command gets without declaring it. It sets TAGWISE_SITE, for child processes too."""

import os
from functools import cache
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

_ONE = "The site to work on, if not the default one."
_SHARE = "Only these sites: a name or a pattern such as 'a*'. May be repeated. By default, all."
_FOR_ALL_SITES = ("serve", "worker", "migrate", "backup", "restore")


class SiteAwareGroup(TyperGroup):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        _add_option(self, top=True)


def _add_option(group: TyperGroup, top: bool) -> None:
    for name, command in group.commands.items():
        if top and name == "sites":
            # These name their site as an argument.
            continue
        if isinstance(command, TyperGroup):
            _add_option(command, top=False)
        elif not any("--site" in parameter.opts for parameter in command.params):
            command.params.append(_option(_SHARE if top and name in _FOR_ALL_SITES else _ONE))


@cache
def _option(help: str) -> Any:
    """Typer makes options only from a function's signature."""
    option = typer.Option("--site", metavar="NAME", help=help, callback=_choose, expose_value=False)

    def declare(site: Annotated[list[str] | None, option] = None) -> None: ...

    app = typer.Typer(add_completion=False)
    app.command()(declare)
    return typer.main.get_command(app).params[0]


def _choose(sites: list[str] | None) -> None:
    if sites:
        # An empty variable counts as unset, and `--site "$UNSET"` must not reach the default site.
        os.environ["TAGWISE_SITE"] = ",".join(site or " " for site in sites)
