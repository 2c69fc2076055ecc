"""The one declaration behind every kind of folder's manifest."""

import hashlib
from dataclasses import replace

import pytest

from handtables.errors import TablesError
from handtables.store.versioned import ManifestFormat

FORMAT = ManifestFormat((1,), missing="no streets are built", checked="streets")
STREETS = [{"name": "flop", "cards": 3}]


def fault(problem):
    return TablesError(f"{problem}. Build it.")


@pytest.fixture
def path(tmp_path):
    FORMAT.write(file := tmp_path / "streets.json", tmp_path, streets=STREETS, deck=52, name="x")
    return file


@pytest.mark.parametrize(
    ("sort_keys", "summed"),
    [(False, b'[{"name": "flop", "cards": 3}]'), (True, b'[{"cards": 3, "name": "flop"}]')],
)
def test_the_order_of_fields_and_the_checksum_are_as_released(sort_keys, summed):
    assert replace(FORMAT, sort_keys=sort_keys).text(streets=STREETS, deck=52, name="x") == (
        '{"name": "x", "format_version": 1, "deck": 52, '
        f'"streets_sha256": "{hashlib.sha256(summed).hexdigest()}", '
        '"streets": [{"name": "flop", "cards": 3}]}\n'
    )


def test_a_later_format_reads_both_versions_and_writes_its_own(path):
    later = replace(FORMAT, versions=(1, 2))
    assert later.read(path, fault)["format_version"] == 1
    later.write(path, path.parent, streets=STREETS)
    assert later.read(path, fault)["format_version"] == 2
    for way_out in (fault, None):
        with pytest.raises(TablesError, match=r"version 2, .* 1\. Upgrade .*, or run `remove`"):
            FORMAT.read(path, way_out, discard="remove")


@pytest.mark.parametrize("text", [b"", b"\xff", b"[]", b"1", b"{}", b'{"format_version": 1}', None])
def test_damage_is_refused_unless_the_reader_will_mend_it(path, text):
    path.write_bytes(path.read_bytes().replace(b"flop", b"turn") if text is None else text)
    with pytest.raises(TablesError, match=r"streets\.json is damaged.*Build it"):
        FORMAT.read(path, fault)
    assert FORMAT.read(path, None) == {}


def test_a_missing_file_is_an_error_where_the_format_says_what_it_means(path):
    for absent in (path.with_name("other.json"), path / "below a file.json"):
        with pytest.raises(TablesError, match=r"no streets are built: .* is missing\. Build it"):
            FORMAT.read(absent, fault)
        assert replace(FORMAT, missing="").read(absent, fault) == {}
