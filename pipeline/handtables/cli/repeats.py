"""An option drops no value: repeated lists are joined, and a contradiction is refused."""

import re
from collections.abc import Iterator
from copy import copy
from pathlib import Path
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup, TyperOption

from handtables.errors import InputError
from handtables.support.typed_numbers import NUMBER

# The metavars of options whose text is a list.
LISTS = ("TILES", "RIVER", "CARDS")
OPTION = re.compile(r"--|-[a-z]")
SEPARATORS = (",", ";", "/")


def _repeated(command: Any, context: Any, words: list[str]) -> Iterator[tuple[Any, list[Any]]]:
    """The options that keep only their last value and were given several, with all of them."""
    listing, single = copy(command), []
    listing.params = list(map(copy, command.params))
    for option, twin in zip(command.params, listing.params, strict=True):
        if isinstance(option, TyperOption) and not option.multiple:
            twin.multiple = True
            single.append(option)
    given, *_ = listing.make_parser(context).parse_args(words)
    return ((option, given[option.name]) for option in single if given.get(option.name, [])[1:])


def given_twice(option: str, first: object, second: object) -> InputError:
    return InputError(f"{option} is given twice, as '{first}' and as '{second}'; leave one out")


def _settle(command: Any, context: Any, words: list[str]) -> None:
    for option, (first, *others) in _repeated(command, context, words):
        if option.metavar in LISTS:
            context.params[option.name] = " ".join(filter(None, [first, *others]))
            continue
        for other in others:
            if option.process_value(context, other) == option.process_value(context, first):
                continue
            if option.is_flag:
                flags = f"{option.opts[0]} and {option.secondary_opts[0]}"
                raise InputError(f"{flags} contradict each other; leave one out")
            raise given_twice(" or ".join(option.opts), first, other)
    before, after = context.find_root().params.get("tables"), context.params.get("tables")
    if before and after and Path(before).resolve() != Path(after).resolve():
        raise given_twice("--tables", before, after)


def _numbers_in(word: str) -> int:
    """0 if it holds anything else."""
    parts = re.findall(r"[^][\s,;/+-]+", word)
    return len(parts) * all(map(NUMBER.fullmatch, parts))


def _refuse_loose_numbers(command: Any, words: list[str]) -> None:
    """The last two of `--prizes 50 30 20` would be taken for the command's own words."""
    names = [name for own in command.params if "," in (own.metavar or "") for name in own.opts]
    parts = [part for word in words for part in word.split("=", 1)]
    for at, name in enumerate(parts[:-2]):
        value, after = parts[at + 1 : at + 3]
        if name not in names or OPTION.match(after):
            continue
        may_go_on = value.endswith(SEPARATORS) or any(map(_numbers_in, parts[:at]))
        if _numbers_in(value) == 1 or after in SEPARATORS or (may_go_on and _numbers_in(after)):
            raise InputError(
                f"{name} {value:.30} is followed by '{after:.30}'. Join its numbers by commas, "
                "with no spaces, and put it last."
            )


class _Settling:
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _refuse_loose_numbers(self, args)
        rest: list[str] = super().parse_args(ctx, [*args])  # type: ignore[misc]
        _settle(self, ctx, args)
        return rest


class Command(_Settling, TyperCommand):
    pass


class Group(_Settling, TyperGroup):
    pass


def keep_repeats(app: typer.Typer) -> None:
    """In every command under it."""
    app.info.cls = Group
    for command in app.registered_commands:
        command.cls = Command
    for group in app.registered_groups:
        if group.typer_instance:
            keep_repeats(group.typer_instance)
