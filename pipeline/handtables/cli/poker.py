"""The poker command."""

import typer

commands = typer.Typer()
