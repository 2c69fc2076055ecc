"""What the SQLite and PostgreSQL exports share: which tables, and their definitions in SQL."""

from collections.abc import Mapping, Sequence

from handtables.stages import catalog
from handtables.store import manifest
from handtables.store.connection import identifier
from handtables.store.folder import Folder
from handtables.store.schema import Table, Type


def unbuilt(folder: Folder) -> list[str]:
    """As a folder from an earlier release lacks the tables that came later."""
    return sorted(catalog.tables().keys() - manifest.read(folder).keys())


def chosen_tables(folder: Folder, names: Sequence[str]) -> list[Table]:
    """The named tables, or all that the folder has."""
    names = names or sorted(catalog.tables().keys() - set(unbuilt(folder)))
    return [catalog.table(name) for name in dict.fromkeys(names)]


def column_list(names: Sequence[str]) -> str:
    return ", ".join(map(identifier, names))


def create_table(table: Table, types: Mapping[Type, str]) -> str:
    """The descriptions are inside the brackets, where SQLite keeps them."""
    lines = [
        f"-- {table.description}",
        *(
            f"{identifier(c.name)} {types.get(c.type, c.type.sql)} NOT NULL, -- {c.description}"
            for c in table.columns
        ),
        f"PRIMARY KEY ({column_list(table.key)})",
    ]
    return f"CREATE TABLE {table.name} (\n    " + "\n    ".join(lines) + "\n)"


def create_indexes(table: Table) -> list[str]:
    return [
        f"CREATE INDEX {table.name}_by_{column} ON {table.name} ({identifier(column)})"
        for column in table.lookups
    ]
