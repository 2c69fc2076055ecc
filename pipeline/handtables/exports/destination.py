"""Where an export goes: it replaces an earlier export, and nothing else unless forced."""

import json
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from handtables.errors import InputError
from handtables.store.folder import Folder, file_sha256
from handtables.store.outputs import descriptor, keep_off_tables
from handtables.support.atomic import DRAFT_PREFIX, drafts, replacing
from handtables.support.version import VERSION


def needs_force(problem: str) -> InputError:
    return InputError(f"{problem}. Choose another path, or pass --force.")


def in_use(target: Path, log: Path) -> InputError:
    return InputError(
        f"{log} shows that {target} is in use, or was not closed. Close the program that uses it, "
        "or choose another path."
    )


def _receipt_hashes(receipt: Path) -> dict[str, str] | None:
    try:
        return dict(json.loads(receipt.read_bytes())["sha256"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None


def _replaceable(folder: Folder, receipt: Path, names: Collection[str], force: bool) -> list[Path]:
    """The unchanged files of the earlier export. Refuses a folder where others would be lost."""
    target = receipt.parent
    for path in (target, *(target / name for name in names)):
        keep_off_tables(path, folder.path)
    present = [file for file in sorted(target.glob("*")) if not file.name.startswith(DRAFT_PREFIX)]
    hashes = _receipt_hashes(receipt)
    if present and hashes is None and not force:
        raise needs_force(f"{target} is not empty, and is no earlier export of this format")
    listed = hashes or {}
    ours = [
        file
        for file in present
        if file.name in listed and file.is_file() and file_sha256(file) == listed[file.name]
    ]
    for file in present:
        if file.is_dir() and file.name in {*names, receipt.name}:
            raise InputError(f"{file} is a folder, where the export needs a file. Move it.")
        if file.name in names and file not in ours and not force:
            raise needs_force(f"{file} is not as an export left it, and would be replaced")
    return ours


@contextmanager
def export_folder(
    folder: Folder, target: Path, form: str, version: int, names: Collection[str], force: bool
) -> Iterator[Path]:
    """Yield a folder to write files to; they reach `target` if the block ends well.

    `names` are those that are known now, so that they can be refused before any work is done.
    """
    receipt = target / f"handtables-{form}.json"
    if target.exists() and not target.is_dir():
        keep_off_tables(target, folder.path)
        raise InputError(f"{target} is a file, and the {form} export is a folder. Name a folder.")
    _replaceable(folder, receipt, names, force)
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with drafts(target if target.exists() else target.parent) as scratch:
        draft = scratch / form
        draft.mkdir()
        yield draft
        names = sorted(file.name for file in draft.iterdir())
        earlier = _replaceable(folder, receipt, names, force)
        contents = {
            "format": form,
            "format_version": version,
            "version": VERSION,
            "written_by": f"handtables {VERSION}",
            "sha256": {name: file_sha256(draft / name) for name in names},
        }
        (draft / receipt.name).write_text(json.dumps(contents, indent=2) + "\n", encoding="utf-8")
        if not target.exists():
            draft.rename(target)
            return
        for name in (*names, receipt.name):
            (draft / name).replace(target / name)
        for file in earlier:
            if file.name not in names:
                file.unlink()


@contextmanager
def export_file(
    folder: Folder, target: Path, form: str, force: bool, is_untouched: Callable[[Path], bool]
) -> Iterator[Path]:
    """Yield a path to write to. `is_untouched` knows an earlier export that nobody has changed."""
    keep_off_tables(target, folder.path)
    if descriptor(target) is not None or (target.exists() and not target.is_file()):
        raise InputError(f"{target} is not a file, and the {form} export is one. Name a file.")
    if not force and target.exists() and target.stat().st_size and not is_untouched(target):
        raise needs_force(
            f"{target} is no earlier export, or a changed or copied one, and your changes would be "
            "lost"
        )
    target.parent.mkdir(parents=True, exist_ok=True)
    with replacing(target) as draft:
        yield draft
