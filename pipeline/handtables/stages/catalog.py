"""Every stage and table, found in the modules of `handtables.stages`."""

import importlib
import pkgutil
from functools import cache
from graphlib import TopologicalSorter
from types import ModuleType

import handtables.stages
from handtables.errors import InputError
from handtables.store.schema import LargeTable, Stage, Table
from handtables.support.names import unknown


def _modules() -> list[ModuleType]:
    names = (module.name for module in pkgutil.iter_modules(handtables.stages.__path__))
    return [importlib.import_module(f"handtables.stages.{n}") for n in names if n != "catalog"]


@cache
def stages() -> tuple[Stage, ...]:
    """The stages, each after those that it reads."""
    found: dict[str, Stage] = {
        own.STAGE.name: own.STAGE for own in _modules() if hasattr(own, "STAGE")
    }
    # Poker's draws take the most memory, so they come before other stages have left any in use.
    graph = {name: [source.name for source in found[name].inputs] for name in reversed(found)}
    return tuple(found[name] for name in TopologicalSorter(graph).static_order())


def tables() -> dict[str, Table]:
    declared = (table for stage in stages() for table in stage.tables)
    return {table.name: table for table in sorted(declared, key=lambda table: table.name)}


def large_tables() -> dict[str, LargeTable]:
    """Those that no stage builds."""
    declared = (value for module in _modules() for value in vars(module).values())
    return {table.name: table for table in declared if isinstance(table, LargeTable)}


def table(name: str) -> Table:
    if name in large_tables():
        raise InputError(
            f"{name} is too large for this. Its Parquet files can be read as they are."
        )
    if name not in tables():
        raise unknown("table", name, [*tables(), *large_tables()])
    return tables()[name]
