"""Users' Python files, each with the modules of its own folder."""

import ast
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import chdir, redirect_stdout, suppress
from functools import cache
from pathlib import Path
from types import ModuleType

from handtables.support.sources import PACKAGE

# By their folder: the modules that have made way for another folder's namesakes.
_set_aside: dict[Path, dict[str, ModuleType]] = defaultdict(dict)
_entered: list[Path] = []


@cache
def _names_in(folder: Path) -> set[str]:
    names = {file.stem for file in folder.glob("*.py")}
    names |= {file.parent.name for file in folder.glob("*/*.py")}
    return names - sys.stdlib_module_names - {PACKAGE.name, "__main__"}


def _home(module: ModuleType) -> Path | None:
    """The folder that it was imported from. None for an installed one."""
    file = getattr(module, "__file__", None) or next(iter(getattr(module, "__path__", ())), "")
    parts = Path(file).with_suffix("").parts if file else ()
    depth = module.__name__.count(".") + 1 + (parts[-1:] == ("__init__",))
    return Path(*parts[:-depth]) if parts and "site-packages" not in parts else None


def enter(folder: Path) -> None:
    """Let imports find this folder's modules, though a copy of it has others of the same names."""
    if _entered == [folder]:
        return
    _entered[:], names = [folder], _names_in(folder)
    for name in [name for name in sys.modules if name.partition(".")[0] in names]:
        if (home := _home(sys.modules[name])) and home != folder:
            _set_aside[home][name] = sys.modules.pop(name)
    sys.modules.update(_set_aside.pop(folder, {}))
    sys.path[:] = [str(folder), *(each for each in sys.path if each != str(folder))]


@cache
def run(file: Path, source: bytes) -> ModuleType:
    """Not as `__main__`. What it prints goes to standard error, and it cannot change directory."""
    module = ModuleType(f"{file.stem}_{abs(hash((file, source))):x}")
    module.__file__, sys.modules[module.__name__] = str(file), module
    enter(file.parent)
    with redirect_stdout(sys.stderr), chdir("."):
        exec(compile(source, file, "exec"), vars(module))
    return module


def module_files(folder: Path, module: str) -> Iterator[Path]:
    """Those that may be the module or the packages above it."""
    for name in filter(None, module.split(".")):
        folder = folder / name
        yield from (folder.with_name(f"{name}.py"), folder / "__init__.py", folder / "__main__.py")


def _imported(script: Path, folder: Path) -> Iterator[Path]:
    with suppress(SyntaxError, ValueError, OSError):
        for node in ast.walk(ast.parse(script.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                level, package = getattr(node, "level", 0), getattr(node, "module", None) or ""
                start = script.absolute().parents[level - 1] if level else folder
                for alias in node.names:
                    yield from module_files(start, f"{package}.{alias.name}")


def with_modules(script: Path, folder: Path) -> list[Path]:
    """The script, and all that it imports from that folder, directly or not."""
    files = {script.absolute(): script}
    for file in (pending := [script]):
        for more in filter(Path.is_file, _imported(file, folder)):
            if more.absolute() not in files:
                files[more.absolute()] = more
                pending.append(more)
    return pending
