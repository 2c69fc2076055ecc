"""One zip of Parquet files, with all that a reader needs to know and to check them."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile, ZipFile, ZipInfo

from handtables.exports.destination import export_file
from handtables.exports.relational import chosen_tables
from handtables.store import manifest
from handtables.store.built_tables import checked_path
from handtables.store.folder import Folder
from handtables.store.schema import Table
from handtables.support.version import VERSION

README = "README.md"
COMMENT = b"handtables bundle"
UNIX, READABLE_FILE = 3, 0o100644


def _checksums(contents: dict[str, bytes]) -> bytes:
    lines = (f"{hashlib.sha256(data).hexdigest()}  {name}\n" for name, data in contents.items())
    return "".join(lines).encode()


def files(folder: Folder, tables: Sequence[Table], readme: str) -> dict[str, bytes]:
    paths, built = sorted(checked_path(folder, table) for table in tables), manifest.read(folder)
    package = manifest.render(folder, {table.name: built[table.name] for table in tables}, VERSION)
    contents = {README: readme.encode(), folder.manifest.name: package[folder.manifest].encode()}
    contents |= {path.name: path.read_bytes() for path in paths}
    return contents | {folder.checksums.name: _checksums(contents)}


def _is_untouched(target: Path) -> bool:
    with suppress(BadZipFile), ZipFile(target) as archive:
        if archive.comment.startswith(COMMENT) and archive.namelist():
            *names, sums = archive.namelist()
            return archive.read(sums) == _checksums({name: archive.read(name) for name in names})
    return False


def export(
    folder: Folder,
    target: Path,
    names: Sequence[str],
    force: bool,
    progress: Callable[[str], None],
    readme: Callable[[Sequence[Table]], str],
) -> None:
    """Nothing is compressed again or dated, so that the same tables give the same bytes."""
    tables = sorted(chosen_tables(folder, names), key=lambda table: table.name)
    progress("Exporting the bundle")
    with (
        export_file(folder, target, "bundle", force, _is_untouched) as draft,
        ZipFile(draft, "w") as archive,
    ):
        archive.comment = b"%b %b" % (COMMENT, VERSION.encode())
        for name, data in files(folder, tables, readme(tables)).items():
            entry = ZipInfo(name)
            entry.create_system, entry.external_attr = UNIX, READABLE_FILE << 16
            archive.writestr(entry, data)
