"""The command `serve`."""

from typing import Annotated

import typer

from handtables.cli.common import Tables, note
from handtables.store.folder import folder_path

commands = typer.Typer()


@commands.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    host: Annotated[
        str, typer.Option(help="0.0.0.0 opens it to your network. It has no accounts.")
    ] = "127.0.0.1",
    tables: Tables = None,
) -> None:
    """Run the app, with pages for players and a JSON API, on this machine.

    Example: handtables serve --port 8000
    """
    from handtables.web.app import serving

    serving.serve(host, port, folder_path(tables), note)
