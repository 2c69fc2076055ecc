"""The library's functions as questions: plain arguments in, rows out, and the command for each."""

import inspect
import shlex
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, is_dataclass
from functools import cached_property, reduce
from operator import or_
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

import numpy as np
import polars as pl
from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from handtables import mahjong, poker
from handtables.errors import InputError
from handtables.game.position import Position
from handtables.poker.holdem import MOST_RANDOM_DEALS
from handtables.support.names import unknown

# They are paths, which no request may name.
WITHHELD = ("tables", "opponents")
LIMITS = {"samples": MOST_RANDOM_DEALS}
# What a command takes with no option before it.
WORDS = ("hand", "hands", "ranges", "range", "cards", "pays")
OPTIONS = {"indicators": "--indicator", "ura_indicators": "--ura-indicator"}
Arguments = Mapping[str, Any]


def _as_json(kind: Any) -> Any:
    """The part of a type that JSON can hold, if any."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return reduce(or_, filter(None, map(_as_json, parts)))
    if origin is Iterable:
        return list[parts[0]]  # type: ignore[valid-type]
    if origin is Mapping:
        return dict[str, int | float | str]
    return kind if kind in (str, int, float, bool, NoneType) else None


def _fields(function: Callable[..., Any]) -> dict[str, Any]:
    """A position's arguments are laid flat."""
    fields, hints = dict[str, Any](), get_type_hints(function, localns={"pl": pl})
    for name, own in inspect.signature(function).parameters.items():
        if hints[name] is Position:
            fields |= _fields(mahjong.position)
        elif name not in WITHHELD:
            default = ... if own.default is own.empty else own.default
            fields.setdefault(name, (_as_json(hints[name]), Field(default, le=LIMITS.get(name))))
    return fields


POSITION = frozenset(_fields(mahjong.position))


def _plain(value: Any) -> Any:
    return value.to_dicts() if isinstance(value, pl.DataFrame) else value


def rows_of(answer: Any) -> list[dict[str, Any]]:
    """What is no table is one row."""
    if isinstance(answer, Position):
        return [answer.arguments()]
    if isinstance(answer, np.ndarray):
        return [{"value": value} for value in answer.tolist()]
    if is_dataclass(answer):
        return [{name: _plain(own) for name, own in vars(answer).items() if name[0] != "_"}]
    return answer.to_dicts() if isinstance(answer, pl.DataFrame) else [{"value": answer}]


def option_of(argument: str) -> str:
    return OPTIONS.get(argument, f"--{argument.replace('_', '-')}")


def _word(value: object) -> str:
    if isinstance(value, list):
        return ",".join(map(_word, value))
    return f"{value:.15g}" if isinstance(value, float) else str(value)


@dataclass(frozen=True)
class Question:
    function: Callable[..., Any]
    command: str
    example: Arguments

    @cached_property
    def model(self) -> type[BaseModel]:
        config = ConfigDict(extra="forbid", allow_inf_nan=False)
        return create_model(self.function.__name__, __config__=config, **_fields(self.function))

    @cached_property
    def _names(self) -> frozenset[str]:
        return frozenset(inspect.signature(self.function).parameters)

    def read(self, given: Arguments | bytes) -> dict[str, Any]:
        """The arguments that are given, from JSON or from the texts of a form."""
        try:
            if isinstance(given, bytes):
                found = self.model.model_validate_json(given, strict=True)
            else:
                found = self.model.model_validate(given)
        except ValidationError as error:
            fault = error.errors()[0]
            place = str(next(iter(fault["loc"]), "the request"))
            if fault["type"] == "extra_forbidden":
                raise unknown("argument", place, self.model.model_fields) from None
            cause = " is missing" if fault["type"] == "missing" else f": {fault['msg']}"
            raise InputError(place + cause) from None
        return {name: own for name, own in found if name in found.model_fields_set}

    def ask(self, arguments: Arguments, tables: str) -> Any:
        rest: dict[str, Any] = dict(arguments) | (
            {"tables": tables} if "tables" in self._names else {}
        )
        if "position" in self._names:
            rest["position"] = mahjong.position(**{n: rest.pop(n) for n in POSITION & {*rest}})
        return self.function(**rest)

    def typed(self, arguments: Arguments) -> str:
        """The command that gives the same answer."""
        words = ["handtables", *self.command.split()]
        for name, value in arguments.items():
            option = option_of(name)
            if value == self.model.model_fields[name].default:
                continue
            if name in WORDS and not isinstance(value, int):
                words += value if isinstance(value, list) else [value]
            elif isinstance(value, bool):
                words += [option] if value else [f"--no-{name}"]
            else:
                words += [option, _word(value)]
        return shlex.join(words)


_HAND = {"hand": "1357m2446p34489s2z", "across": "1z 9m 2p_ 7z 6z 8m 4s*"}
_LAST = _HAND | {"round": "S4", "scores": [31000, 22000, 26000, 20000]}
_FLOP, _PAYS = {"board": "Td7s8d"}, {"pays": "jacks_or_better_9_6"}
_RANGES = {"ranges": ["QQ+,AK", "15%"], **_FLOP}
# By their names under /api. The examples run when the app starts, so no request waits for code.
QUESTIONS = {
    "advise": Question(mahjong.advise, "advise", _HAND),
    "danger": Question(mahjong.danger, "danger", _HAND),
    "needs": Question(mahjong.needs, "needs", _LAST),
    "play_on": Question(mahjong.play_on, "", _HAND | {"move": "discard 4s", "draw": "2m"}),
    "score": Question(
        mahjong.score, "score", {"hand": "234m567p34588s678s", "win": "3s", "tsumo": True}
    ),
    "win_chances": Question(mahjong.win_chances, "win", {"hand": "258m12355p567789s"}),
    "expected_scores": Question(mahjong.expected_scores, "discard", {"hand": "258m12355p567789s"}),
    "equity": Question(poker.equity, "equity", {"hands": ["AcKh", "KdQs"], **_FLOP}),
    "range_equity": Question(poker.range_equity, "equity", _RANGES),
    "range_hands": Question(poker.range_hands, "", {"text": "15%"}),
    "hits": Question(poker.hits, "hits", {"range": "77+", **_FLOP}),
    "next_cards": Question(poker.next_cards, "equity --next", _RANGES),
    "push_fold": Question(poker.push_fold, "push-fold", {"stack": 10}),
    "push_fold_three": Question(poker.push_fold_three, "push-fold", {"stacks": [3, 2, 2]}),
    "icm": Question(poker.icm, "", {"stacks": [5000, 3000, 2000], "prizes": [50, 30, 20]}),
    "paytable": Question(poker.analyze_paytable, "paytable", _PAYS),
    "holds": Question(poker.holds, "poker", {"cards": "As Ks Qs Js 9s", **_PAYS}),
    "strategy": Question(poker.strategy_chart, "strategy", _PAYS),
}
