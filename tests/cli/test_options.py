"""What holds for the options of every command."""

import inspect

import pytest
import typer.main

from handtables import mahjong
from handtables.cli import app

ROOT = typer.main.get_command(app)


@pytest.mark.parametrize("command", ["advise", "danger"])
def test_every_argument_of_a_position_has_its_option(command):
    options = {word for option in ROOT.commands[command].params for word in option.opts}
    _hand, *arguments = inspect.signature(mahjong.position).parameters
    assert {f"--{name.replace('_', '-')}" for name in arguments} - options == set()


def test_a_tile_to_rob_can_be_typed(cli):
    words = ["danger", "123m456m789s12p11z", "--left", "1z [3333p]", "--offered", "3p"]
    assert "3p" in cli(*words, "--offered-as", "closed_kan", status=1).stderr
    cli(*words, "--offered-as", "added_kan")
