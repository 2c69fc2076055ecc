"""The mahjong command."""

import typer

commands = typer.Typer()
