"""A build with nothing to do loads no stage, yet misses no change."""

import pytest

from handtables.store import build, receipt
from handtables.store.folder import write_ahead_log
from tests.store.toy import toy_fixture  # noqa: F401


def _forbid_building():
    build.build = None


def _damage(file):
    data = file.read_bytes()
    file.write_bytes(data[:-20] + bytes([data[-20] ^ 1]) + data[-19:])


CHANGES = {
    "code": lambda toy: toy.edit("toy_squares.py", "** 2", "** 3"),
    "data": lambda toy: toy.edit("count.txt", "100", "101"),
    "macro": lambda toy: toy.edit("macros/toy.sql", "sum(", "max("),
    "table": lambda toy: _damage(toy.folder.parquet("squares")),
    "no table": lambda toy: toy.folder.parquet("numbers").unlink(),
    "manifest": lambda toy: _damage(toy.folder.manifest),
    "checksums": lambda toy: toy.folder.checksums.unlink(),
    "database": lambda toy: toy.change("DROP MACRO total"),
    "log": lambda toy: write_ahead_log(toy.folder.database).write_bytes(b""),
}


@pytest.mark.parametrize("change", CHANGES)
def test_any_change_voids_the_receipt(toy, change):
    assert toy.run("build")[0] == 0
    assert toy.run("build", prepare=_forbid_building)[0] == 0
    CHANGES[change](toy)
    assert toy.run("build")[0] == 0
    assert (toy.build(), toy.faults()) == ([], {})
    assert toy.folder.checksums.exists()
    assert not write_ahead_log(toy.folder.database).exists()


def test_one_stage_or_data_from_elsewhere_leaves_no_receipt(toy, tmp_path):
    toy.run("build", "toy_numbers")
    (tmp_path / "count.txt").write_text("7")
    toy.edit("toy_numbers.py", "Path(__file__).with_name(", "Path(__file__).parents[1].joinpath(")
    assert not receipt.path(toy.folder).exists()
    assert toy.run("build")[0] == 0
    assert not receipt.path(toy.folder).exists()
