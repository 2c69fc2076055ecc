"""The macros of queries/macros, with the constants filled in."""

from functools import cache
from importlib.resources import files
from string import Template

from handtables.errors import InputError
from handtables.sql.constants import constants
from handtables.store.macros import Macro, parse_macros


def sql_files(folder: str) -> dict[str, str]:
    """The text of each .sql file in a folder of queries/, by name."""
    found = sorted((files("handtables.queries") / folder).iterdir(), key=lambda file: file.name)
    return {
        file.name.removesuffix(".sql"): file.read_text(encoding="utf-8")
        for file in found
        if file.name.endswith(".sql")
    }


@cache
def macros() -> tuple[Macro, ...]:
    found: dict[str, Macro] = {}
    for name, text in sql_files("macros").items():
        place = f"queries/macros/{name}.sql"
        for macro in parse_macros(Template(text).safe_substitute(constants()), place):
            if found.setdefault(macro.name.lower(), macro) is not macro:
                raise InputError(f"{place}: there is already a macro {macro.name}")
    return tuple(found.values())


def public_macros() -> dict[str, Macro]:
    return {macro.name: macro for macro in macros() if not macro.name.startswith("_")}
