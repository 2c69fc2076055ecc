"""A static site: a page for each table, a SQL console and a hand calculator, in one flat folder."""

import gzip
import json
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import gettempdir

from handtables.exports import bundle, engine
from handtables.exports.destination import export_folder
from handtables.exports.relational import chosen_tables
from handtables.sql import dictionary
from handtables.stages.mahjong_patterns import STAGE as PATTERNS
from handtables.store import database, manifest, parquet
from handtables.store.folder import Folder
from handtables.store.schema import Table
from handtables.support.atomic import drafts
from handtables.support.pages import joined, pages_of
from handtables.support.printing import exact_text, size_text
from handtables.support.version import VERSION
from handtables.tiles.encoding import NAMES
from handtables.tiles.text.pictures import picture
from handtables.web import console, duckdb_wasm
from handtables.web.table_charts import chart_of

FORMAT_VERSION = 1
FIRST_ROWS = 10
# The pages unpack these themselves. Some hosts would do it first, to a name that ends in .gz.
GZIPPED = ".gzipped"
Files = Iterator[tuple[str, bytes]]
Page = Callable[..., bytes]


def _gzipped(name: str, data: bytes) -> tuple[str, bytes]:
    return name + GZIPPED, gzip.compress(data, 4, mtime=0)


def _page(name: str, /, **values: object) -> bytes:
    template = pages_of(__package__).get_template(f"{name}.html")
    return template.render(values, VERSION=VERSION, size_text=size_text).encode()


def _table_files(page: Page, folder: Folder, table: Table) -> Files:
    batch = next(parquet.batches(folder.parquet(table.name)))
    rows = [list(map(exact_text, row.values())) for row in batch[:FIRST_ROWS].to_pylist()]
    if chart := chart_of(folder, table):
        yield f"{table.name}.png", chart
    lines = dictionary.loading_lines(folder.parquet(table.name).name)
    yield f"{table.name}.html", page("table", table=table, rows=rows, chart=chart, lines=lines)


def _console_table(folder: Folder, table: Table) -> tuple[str, bytes]:
    """A database for each table, fetched whole, so that a host need not serve parts of files."""
    with drafts(Path(gettempdir())) as scratch:
        file = scratch / f"{table.name}.duckdb"
        database.fill(file, folder, database.Contents([table], [], manifest.read(folder)))
        return _gzipped(file.name, file.read_bytes())


def _console_files(page: Page, tables: Sequence[Table], wasm: dict[str, bytes]) -> Files:
    contents = console.contents(tables)
    yield (
        "console.html",
        page("console", queries=contents["queries"], macros=console.listed_macros(tables)),
    )
    yield "console.json", json.dumps(contents).encode()
    yield "console.js", joined(__package__, "dom.js", "site.js", "console.js").encode()
    for name, data in wasm.items():
        yield _gzipped(name, data) if name.endswith(".wasm") else (name, data)


def _calculator_files(page: Page, folder: Folder) -> Files:
    files = engine.shanten_files(folder)
    yield "calculator.html", page("calculator", pictures={name: picture(name) for name in NAMES})
    parts = "dom.js", "tiles.js", "site.js", "calculator.js"
    yield "calculator.js", joined(__package__, *parts).encode()
    # Some hosts do not know .mjs for a script.
    yield "handtables.js", files["handtables.mjs"]
    yield _gzipped("shanten.bin", files["shanten.bin"])


def export(
    folder: Folder, target: Path, names: Sequence[str], force: bool, progress: Callable[[str], None]
) -> list[str]:
    """Returns notes on the pages that it could not write."""
    tables, built, notes = chosen_tables(folder, names), manifest.read(folder), []
    has_calculator = all(table.name in built for table in PATTERNS.tables)
    if not has_calculator:
        needed = folder.command(f"build {PATTERNS.name}")
        notes.append(f"the site has no calculator, which needs `{needed}`")
    with export_folder(folder, target, "site", FORMAT_VERSION, (), force) as draft:
        progress("Fetching DuckDB-Wasm")
        try:
            wasm = duckdb_wasm.fetch()
        except duckdb_wasm.UnavailableError as cause:
            notes.append(f"the site has no SQL console, which comes from npm: {cause}")
            wasm = {}
        shown = {"has_console": bool(wasm), "has_calculator": has_calculator}
        page = partial(_page, tables=tables, built=built, **shown)

        def files() -> Files:
            yield from bundle.files(folder, tables, dictionary.readme(tables)).items()
            yield "index.html", page("index")
            yield "site.css", joined(__package__, "theme.css", "tiles.css", "site.css").encode()
            yield "table.js", joined(__package__, "dom.js", "table.js").encode()
            yield from _calculator_files(page, folder) if has_calculator else ()
            yield from _console_files(page, tables, wasm) if wasm else ()
            for table in tables:
                progress(f"Writing the page of {table.name}")
                yield from _table_files(page, folder, table)
                if wasm:
                    yield _console_table(folder, table)

        for name, data in files():
            (draft / name).write_bytes(data)
    return notes
