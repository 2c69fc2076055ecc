"""The plot command."""

import typer

commands = typer.Typer()
