"""The annotate command."""

import typer

commands = typer.Typer()
