"""What holds for the options of every command."""

import inspect
import json
from enum import EnumType

import pytest
import typer.main

from handtables import InputError, mahjong
from handtables.cli import app

ROOT = typer.main.get_command(app)
HAND = "234m567p3478s11s9s1z"
JOINED = {"--seen", "--river", "--right", "--across", "--left"}


def commands(command=ROOT, name="handtables"):
    yield name, command
    for word, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{name} {word}")


COMMANDS = dict(commands())


def two_values(parameter):
    kind = parameter.type_descriptor.annotation
    if isinstance(kind, EnumType):
        return [choice.value for choice in kind][:2]
    least = int(getattr(parameter, "min", None) or 1)
    return str(least), str(least + 1)


def parsed(command, option, words):
    """What the command would be called with."""
    needed = [other for other in command.params if other.required and other is not option]
    for other in reversed(needed):
        words = [*other.opts[: other.param_type_name == "option"], two_values(other)[0], *words]
    return command.make_context("it", words).params[option.name]


@pytest.mark.parametrize("name", COMMANDS)
def test_no_repeated_option_drops_a_value(name):
    command = COMMANDS[name]
    for option in command.params:
        if option.param_type_name != "option" or option.is_eager:
            continue
        word, alias = option.opts[0], option.opts[-1]
        if option.is_flag:
            assert parsed(command, option, [word, alias]) is True
            for opposite in option.secondary_opts:
                with pytest.raises(InputError, match=f"{word} and {opposite} contradict"):
                    parsed(command, option, [opposite, word])
            continue
        first, second = two_values(option)
        both = [alias, first, f"{word}={second}"]
        alone = [parsed(command, option, [word, value]) for value in (first, second)]
        if option.multiple:
            assert [*parsed(command, option, both)] == [*alone[0], *alone[1]]
        elif word in JOINED:
            assert parsed(command, option, both) == f"{first} {second}"
        else:
            with pytest.raises(InputError, match=f"{word}.* '{first}' and as '{second}'"):
                parsed(command, option, [*both, word, first])
            assert parsed(command, option, [alias, first, word, first]) == alone[0]


@pytest.mark.parametrize(
    ("words", "option", "parts"),
    [
        (["advise", HAND, "--effort", "quick"], "--across", ["1z 9m 2p_ 4s*", "2z"]),
        (["danger", HAND], "--left", ["1z [555z]", "2z", "9m"]),
        (["mahjong", HAND], "--seen", ["2s", "2s", "5s"]),
        (["equity", "AcKh", "KdQs"], "--board", ["Td7s8d", "Qh"]),
    ],
)
def test_a_list_in_parts_gives_the_answer_of_the_whole(words, option, parts, cli):
    whole = cli(*words, option, " ".join(parts)).stdout
    assert cli(*words, *(f"{option}={part}" for part in parts)).stdout == whole
    assert cli(*words, option, parts[0]).stdout != whole


def test_a_repeat_is_judged_by_its_meaning(cli, tables):
    asked = "query", "SELECT $a AS a", "--format", "json", "--param", "a=x"
    again = "--format", "JSON", "--param=a=x", "--tables", tables / "../" / tables.name
    assert json.loads(cli("--tables", tables, *asked, *again).stdout) == [{"a": "x"}]
    said = cli(*asked, "--param", "a=y", status=1).stderr
    assert "--param a is given twice, as 'x' and as 'y'" in said
    said = cli("--tables", "here", *asked, "--tables", "there", status=1).stderr
    assert "--tables is given twice, as 'here' and as 'there'" in said
    changed = "paytable", "jacks_or_better_9_6", "--pay", "royal_flush=940", "--pay"
    assert "99.9030%" in cli(*changed, "royal_flush=940").stdout
    assert "royal_flush is listed twice" in cli(*changed, "royal_flush=900", status=1).stderr


@pytest.mark.parametrize(
    "typed",
    [
        "icm 5000 3000 2000 --prizes=50 30,20",
        "icm 5000 3000 2000 --prizes 50%, 30%, 20%",
        "icm 5000 3000 2000 --prizes 50 / 30 / 20",
        "icm 5000 3000 2000 --prizes [50, 30, 20]",
        "icm 5000 3000 2000 --prizes 50,30 20",
        "icm --prizes 50,30, 20 5000 3000 2000",
        "equity AsAd KsKd --stacks 100 40",
        f"advise {HAND} --scores 25000 25000 25000 25000",
        f"advise {HAND} --placement 90 45 0 -135",
    ],
)
def test_numbers_that_spaces_part_from_their_option_are_refused(typed, cli):
    assert "Join its numbers by commas" in cli(*typed.split(), status=1).stderr


@pytest.mark.parametrize("command", ["advise", "danger"])
def test_every_argument_of_a_position_has_its_option(command):
    options = {word for option in ROOT.commands[command].params for word in option.opts}
    _hand, *arguments = inspect.signature(mahjong.position).parameters
    assert {f"--{name.replace('_', '-')}" for name in arguments} - options == set()


def test_a_tile_to_rob_can_be_typed(cli):
    words = ["danger", "123m456m789s12p11z", "--left", "1z [3333p]", "--offered", "3p"]
    assert "3p" in cli(*words, "--offered-as", "closed_kan", status=1).stderr
    cli(*words, "--offered-as", "added_kan")
