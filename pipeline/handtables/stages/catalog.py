"""Every stage and table, found in the modules of `handtables.stages`."""

import importlib
import pkgutil
from functools import cache
from graphlib import TopologicalSorter

import handtables.stages
from handtables.store.schema import Stage, Table
from handtables.support.names import unknown


@cache
def stages() -> tuple[Stage, ...]:
    """The stages, each after those that it reads."""
    names = [module.name for module in pkgutil.iter_modules(handtables.stages.__path__)]
    declared: list[Stage] = [
        importlib.import_module(f"handtables.stages.{name}").STAGE
        for name in names
        if name != "catalog"
    ]
    found = {stage.name: stage for stage in declared}
    graph = {name: [source.name for source in stage.inputs] for name, stage in found.items()}
    return tuple(found[name] for name in TopologicalSorter(graph).static_order())


def tables() -> dict[str, Table]:
    declared = (table for stage in stages() for table in stage.tables)
    return {table.name: table for table in sorted(declared, key=lambda table: table.name)}


def table(name: str) -> Table:
    if name not in tables():
        raise unknown("table", name, tables())
    return tables()[name]
