from typing import Annotated

import typer


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")] = 8000,
    workers: Annotated[int, typer.Option(min=1, help="Serving processes. Each holds its own copy of the data.")] = 1,
    worker: Annotated[bool, typer.Option(help="Run queued training and imports in a separate process.")] = True,
) -> None:
    """Serve the HTTP API."""
    from tagwise.api import server
    from tagwise.services.compiling import compile_ahead

    server.serve(host, port, workers=workers, run_worker=worker, before_loading=compile_ahead)
