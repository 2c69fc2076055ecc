"""Every public name, one a line, so that a later release can be held to an earlier one's.

`python -m tests.promises.names > tests/promises/release_N.txt` takes a release's snapshot. A line
holds all that a caller relies on: an argument's place and default, a flag's kind, a column's type.
"""

import dataclasses
import importlib
import inspect
import json
import pkgutil
from enum import EnumType

import typer.main
from typer.testing import CliRunner

import handtables
import handtables.stages
from handtables.cli import app
from handtables.store.schema import Stage, Table

MODULES = ["", ".mahjong", ".mahjong.compiled", ".play", ".poker", ".charts", ".logs"]
MODULES += [".store.schema"]
# A call of each table macro, for its columns.
TABLE_MACROS = [
    "discards('11m')",
    "holds('AsKsQsJsTs', 'jacks_or_better_9_6')",
    "range_hands('AA')",
    "stage_probabilities([8], 1)",
]


def _arguments(name, function):
    for place, argument in enumerate(inspect.signature(function).parameters.values()):
        where = "by name" if argument.kind is argument.KEYWORD_ONLY else f"at {place}"
        given = "required" if argument.default is argument.empty else f"= {argument.default!r}"
        if not argument.name.startswith("_"):
            yield f"{name}({argument.name}) {where} {given}"


def _methods(name, kind):
    """A dataclass's own arguments are listed under its name."""
    for short, method in inspect.getmembers_static(kind, inspect.isfunction):
        is_constructor = short == "__init__" and not dataclasses.is_dataclass(kind)
        if is_constructor or not short.startswith("_"):
            yield f"method {name}.{short}"
            yield from _arguments(f"method {name}.{short}", method)


def _exported(module):
    if hasattr(module, "__all__"):
        return module.__all__
    found = vars(module).items()
    own = [name for name, value in found if getattr(value, "__module__", "") == module.__name__]
    return [name for name in own if not name.startswith("_")]


def _python():
    for module in (importlib.import_module(f"handtables{name}") for name in MODULES):
        for short in _exported(module):
            name, value = f"{module.__name__}.{short}", getattr(module, short)
            yield f"python {name}"
            if inspect.isfunction(value) or dataclasses.is_dataclass(value):
                yield from _arguments(f"python {name}", value)
            if inspect.isclass(value):
                yield from (f"python {name} is a {base.__name__}" for base in value.__mro__[1:-1])
                yield from _methods(name, value)
                members = {*vars(value), *inspect.get_annotations(value)}
                yield from (f"python {name}.{m}" for m in members if not m.startswith("_"))
    for found in pkgutil.iter_modules(handtables.stages.__path__, "handtables.stages."):
        for short, value in vars(importlib.import_module(found.name)).items():
            if isinstance(value, Stage | Table):
                yield f"python {found.name}.{short} declares {value.name}"


def _choices(parameter):
    kind = parameter.type_descriptor.annotation
    return kind if isinstance(kind, EnumType) else ()


def _commands(command, name):
    yield f"command {name}"
    arguments = [p for p in command.params if p.param_type_name == "argument"]
    for parameter in command.params:
        words = [f"argument {arguments.index(parameter)}"] if parameter in arguments else None
        for word in words or [*parameter.opts, *parameter.secondary_opts]:
            kind = "flag" if getattr(parameter, "is_flag", False) else "value"
            yield f"command {name} {word} {kind}{' required' * parameter.required}"
            yield from (f"command {name} {word} takes {choice}" for choice in _choices(parameter))
    for word, inner in getattr(command, "commands", {}).items():
        yield from _commands(inner, f"{name} {word}")


def _printed(*words):
    return json.loads(CliRunner().invoke(app, [*words, "--format", "json"]).stdout)


def _sql():
    with handtables.connect() as connection:

        def columns(name, source):
            described = connection.execute(f"DESCRIBE FROM {source}").fetchall()
            return [f"{name} column {at} {row[0]} {row[1]}" for at, row in enumerate(described)]

        attached = connection.execute("SELECT name FROM (SHOW ALL TABLES)").fetchall()
        for call in TABLE_MACROS:
            yield from columns(f"macro {call.partition('(')[0]}", call)
        for entry in _printed("list"):
            name = f"{entry['kind']} {entry['name']}"
            yield name
            rows = _printed("describe", entry["name"])
            if entry["kind"] == "table" and (entry["name"],) not in attached:
                for at, row in enumerate(rows):
                    yield f"{name} column {at} {row['column']} {row['type']}"
            elif entry["kind"] == "table":
                yield from columns(name, entry["name"])
            elif entry["kind"] == "macro":
                for place, row in enumerate(rows):
                    given = f":= {row['default']}" if row["default"] else "required"
                    yield f"{name}({row['argument']}) at {place} {given}"
            elif entry["kind"] == "query":
                for row in rows:
                    given = "required" if row["default"] == "(required)" else f"= {row['default']}"
                    yield f"{name} ${row['parameter']} {given}"


def public_names():
    return {*_python(), *_commands(typer.main.get_command(app), "handtables"), *_sql()}


if __name__ == "__main__":
    print("\n".join(sorted(public_names())))
