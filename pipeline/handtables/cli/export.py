"""The export command."""

import typer

commands = typer.Typer()
