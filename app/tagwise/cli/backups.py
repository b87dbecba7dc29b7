from pathlib import Path
from typing import Annotated

import typer

from tagwise.cli.progress import progress_bars


def backup(file: Annotated[Path, typer.Argument(help="The file to write, such as backup.zip.")]) -> None:
    """Write every site whole to one file, which restores to either database. Servers may go on running."""
    from tagwise.services.backups import back_up
    from tagwise.services.opening import open_installation
    from tagwise.settings import load_settings

    settings = load_settings()
    with open_installation(settings) as db, progress_bars() as progress:
        names = back_up(db, settings, file, progress)
    typer.echo(f"Wrote {_listed(names)} to {file}.")


def restore(
    file: Annotated[Path, typer.Argument(help="A file that `tagwise backup` wrote.")],
    rename: Annotated[str | None, typer.Option("--as", metavar="NAME", help="Give one site another name.")] = None,
    resume: Annotated[bool, typer.Option("--skip-existing", help="Pass over the sites that exist.")] = False,
) -> None:
    """Add the sites in a backup to this database. None that holds data is ever replaced."""
    from tagwise.services import backups
    from tagwise.services.opening import open_installation
    from tagwise.settings import load_settings

    settings = load_settings()
    with open_installation(settings) as db, progress_bars() as progress:
        names = backups.restore(db, settings, file, progress, rename=rename, resume=resume)
    typer.echo(f"Restored {_listed(names)}.")
    if rename and names:
        typer.echo(f"Keys do not follow a change of name. Make new ones: tagwise keys create --site {rename}")


def _listed(names: list[str]) -> str:
    return f"the site {names[0]}" if len(names) == 1 else f"{len(names):,} sites"
