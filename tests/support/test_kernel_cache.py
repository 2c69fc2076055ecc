"""A stored kernel is used only while it is whole and its sources are unchanged."""

import os
import pty
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

import handtables

KERNEL = """
from handtables.limits import LIMIT
from handtables.support.jit import kernel, routine

@routine
def _down(n):
    return LIMIT if n == 0 else _down(n - 1)

@kernel
def limit(n):
    return _down(n)

print(limit(3), len(limit.stats.cache_hits))
"""


@pytest.mark.slow
def test_a_kernel_follows_an_imported_constant_and_outlives_damage(tmp_path):
    package = tmp_path / "handtables"
    shutil.copytree(
        Path(handtables.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__")
    )
    (package / "probe.py").write_text(KERNEL)

    def run(before=""):
        command = [sys.executable, "-B", "-c", before + "import handtables.probe"]
        environment = os.environ | {"NUMBA_CACHE_DIR": ""}
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).split()

    (package / "limits.py").write_text("LIMIT = 200")
    assert (run(), run()) == (["200", "0"], ["200", "1"])
    (package / "limits.py").write_text("LIMIT = 300")
    assert run() == ["300", "0"]
    # This process has the old constant, and compiles after the source has changed.
    upgrade = "import handtables.limits as own; open(own.__file__, 'w').write('LIMIT = 400');"
    assert (run(upgrade), run()) == (["300", "0"], ["400", "0"])
    (package / "limits.py").write_text("LIMIT = 300")
    run()
    [stored] = (package / "__pycache__").iterdir()
    whole = stored.read_bytes()
    middle = len(whole) // 2
    for damaged in (b"", whole[:middle], whole[:middle] + bytes(99) + whole[middle + 99 :]):
        stored.write_bytes(damaged)
        assert run() == ["300", "0"]
    assert run() == ["300", "1"]


def test_a_first_compile_says_so_on_a_terminal_alone(tmp_path):
    (tmp_path / "probe.py").write_text(
        "from handtables.support.jit import kernel\n"
        "def one(n): return n\n"
        "def two(n): return 2 * n\n"
        "kernel(one)(1), kernel(two)(1)"
    )
    run = partial(subprocess.run, [sys.executable, "probe.py"], cwd=tmp_path, check=True)

    def on_a_terminal(cache):
        screen, terminal = pty.openpty()
        run(stderr=terminal, env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / cache)})
        os.write(terminal, b".")
        shown = os.read(screen, 1000)
        os.close(screen), os.close(terminal)
        return shown.count(b"Compiling")

    assert (on_a_terminal("first"), on_a_terminal("first")) == (1, 0)
    piped = run(capture_output=True, env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "other")})
    assert piped.stderr == b""
