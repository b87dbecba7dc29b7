from typing import Annotated

import typer

from tagwise.cli.tables import moment, print_table

sites = typer.Typer(help="Create, list and delete sites.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="Up to 63 of a-z, 0-9, '.', '_' and '-'.")]


@sites.command()
def create(name: Name) -> None:
    """Make an empty site."""
    from tagwise.services.opening import open_installation
    from tagwise.services.sites import create_site
    from tagwise.settings import load_settings

    with open_installation(load_settings()) as db:
        create_site(db, name)
    typer.echo(f"The site {name} is ready. Make its first key: tagwise keys create --site {name} --scope admin")


@sites.command("list")
def list_() -> None:
    """List the sites other than the default one, each with the schema or file that stores it."""
    from tagwise.services.opening import open_installation
    from tagwise.services.sites import list_sites
    from tagwise.settings import load_settings

    with open_installation(load_settings()) as db:
        rows = [(site.name, moment(site.created_at), site.store) for site in list_sites(db)]
    print_table(("Site", "Created", "Store"), rows)


@sites.command()
def delete(name: Name, yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False) -> None:
    """Delete a site with all that it holds. This cannot be undone."""
    from tagwise.services.opening import open_installation
    from tagwise.services.sites import delete_site
    from tagwise.settings import load_settings

    if not yes:
        typer.confirm(f"Delete the site {name}, with its posts, models and keys?", abort=True)
    with open_installation(load_settings()) as db:
        delete_site(db, name)
    typer.echo(f"The site {name} is deleted.")
