"""A stored kernel is used only while it is whole and its sources are unchanged."""

import os
import shutil
import subprocess
import sys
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

    def run():
        command = [sys.executable, "-B", "-c", "import handtables.probe"]
        environment = os.environ | {"NUMBA_CACHE_DIR": ""}
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).split()

    (package / "limits.py").write_text("LIMIT = 200")
    assert (run(), run()) == (["200", "0"], ["200", "1"])
    (package / "limits.py").write_text("LIMIT = 300")
    assert run() == ["300", "0"]
    [stored] = (package / "__pycache__").iterdir()
    whole = stored.read_bytes()
    middle = len(whole) // 2
    for damaged in (b"", whole[:middle], whole[:middle] + bytes(99) + whole[middle + 99 :]):
        stored.write_bytes(damaged)
        assert run() == ["300", "0"]
    assert run() == ["300", "1"]
