"""Compressed logs and archives give all of their games, or an error.

`.ci/installed` runs these on the newest Python too.
"""

import bz2
import gzip
import io
import lzma
import re
import struct
import tarfile
import zipfile
from random import Random

import pyarrow as pa
import pytest

from handtables.logs.decoding import games_of
from handtables.logs.sources import logs_in

HAND = '["1m","2m","3m","4m","5m","6m","7m","8m","9m","1p","2p","3p","4p"]'
LOGS = [
    (
        '{"type":"start_game"}\n'
        f'{{"type":"start_kyoku","honba":{number},"dora_marker":"E","tehais":[{HAND},{HAND},{HAND}]}}\n'
    ).encode()
    for number in range(4)
]
BLOCK = 512


def as_tar(logs, names="logs/{}.jsonl", **options):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w", **options) as archive:
        for number, data in enumerate(logs):
            (member := tarfile.TarInfo(names.format(number))).size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return packed.getvalue()


def as_zip(logs, **others):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in ({f"{n}.jsonl": log for n, log in enumerate(logs)} | others).items():
            archive.writestr(name, data)
    return packed.getvalue()


def zstd(data):
    return pa.compress(data, "zstd", asbytes=True)


def pzstd(data):
    """Each frame follows one that tells its size, and is to be skipped."""
    return struct.pack("<III", 0x184D2A50, 4, len(frame := zstd(data))) + frame


def gz(data):
    return gzip.compress(data, mtime=0)


def in_two(pack):
    return pack(b"".join(LOGS[:2])) + pack(b"".join(LOGS[2:]))


@pytest.fixture
def read(tmp_path):
    def counters_and_faults(data):
        (file := tmp_path / "logs").write_bytes(data)
        games = [game for log in logs_in(str(file), True) for game in games_of(log) or ()]
        counters = [game.rounds[0].counters for game in games if not game.fault]
        return counters, [game.fault for game in games if game.fault]

    return counters_and_faults


WHOLE = {
    **{f"two {pack.__module__} streams": in_two(pack) for pack in (bz2.compress, lzma.compress)},
    **{f"two {pack.__name__} streams": in_two(pack) for pack in (gz, zstd, pzstd)},
    "xz with padding": in_two(lambda data: lzma.compress(data) + bytes(8)),
    "tar": as_tar(LOGS),
    "tar.gz": gz(as_tar(LOGS)),
    "tar.bz2": bz2.compress(as_tar(LOGS)),
    "tar.xz": lzma.compress(as_tar(LOGS)),
    "tar.zst": zstd(as_tar(LOGS)),
    "tar by pzstd": pzstd(as_tar(LOGS)),
    "joined tars": as_tar(LOGS[:2]) + as_tar(LOGS[2:]),
    "joined tar.gz": gz(as_tar(LOGS[:2])) + gz(as_tar(LOGS[2:])),
    "git's tar": as_tar(LOGS, pax_headers={"comment": "a commit"}),
    "zip with Thumbs.db": as_zip(LOGS, **{"Thumbs.db": b"\xd0\xcf\x11\xe0"}),
}


@pytest.mark.parametrize("name", WHOLE)
def test_every_game_comes_however_it_is_packed(name, read):
    assert read(WHOLE[name]) == ([0, 1, 2, 3], [])


@pytest.mark.parametrize("form", [tarfile.GNU_FORMAT, tarfile.PAX_FORMAT])
def test_a_long_name_in_a_tar_archive_is_whole(form, tmp_path):
    (file := tmp_path / "a.tar").write_bytes(as_tar(LOGS[:2], "牌譜" * 40 + "{}.json", format=form))
    sources = [log.source for log in logs_in(str(file), True)]
    assert sources == [f"{file}/{'牌譜' * 40}{number}.json" for number in range(2)]


def with_bytes(data, place, new):
    return data[:place] + new + data[place + len(new) :]


def second_damaged(pack):
    return with_bytes(in_two(pack), len(pack(b"".join(LOGS[:2]))) + 5, b"\xff\xff")


TAR, ZIP = as_tar(LOGS), as_zip(LOGS)
DAMAGED = {
    "a damaged second header": (with_bytes(TAR, 2 * BLOCK, b"x"), [0]),
    "a zeroed second header": (with_bytes(TAR, 2 * BLOCK, bytes(BLOCK)), [0]),
    "two zeroed files": (with_bytes(TAR, 2 * BLOCK, bytes(4 * BLOCK)), [0]),
    "a tar that is cut after a zeroed header": (TAR[: 2 * BLOCK] + bytes(BLOCK), [0]),
    "zeros between bz2 streams": (in_two(lambda data: bz2.compress(data) + bytes(8)), []),
    "a tar that is cut in a file": (TAR[: 3 * BLOCK + 9], [0]),
    "a tar that is cut between files": (TAR[: 4 * BLOCK], [0, 1]),
    "a tar.gz with its trailer cut": (gz(TAR)[:-4], []),
    "a tar.gz with another checksum": (with_bytes(gz(TAR), -8, b"\0\0"), []),
    "a tar.xz that is cut": (lzma.compress(TAR)[:-4], []),
    "a tar.zst that is cut": (zstd(TAR)[:-2], []),
    "a second gz stream": (second_damaged(gz)[:-1], []),
    "a second bz2 stream": (second_damaged(bz2.compress), []),
    "a second xz stream": (second_damaged(lzma.compress), []),
    "joined zips": (as_zip(LOGS[:2]) + as_zip(LOGS[2:]), []),
    "a zip whose first comment covers its list": (
        with_bytes(ZIP, ZIP.index(b"PK\x01\x02") + 33, b"\x10"),
        [],
    ),
}


@pytest.mark.parametrize("name", DAMAGED)
def test_damage_is_an_error_and_only_games_that_are_known_to_be_sound_come(name, read):
    data, sound = DAMAGED[name]
    counters, faults = read(data)
    assert (counters, len(faults)) == (sound, 1)


@pytest.mark.parametrize("name", [name for name in WHOLE if re.search("gz|bz2|xz|lzma|zip", name)])
def test_no_flipped_bit_changes_or_loses_a_game_in_silence(name, read):
    random, whole = Random(1), WHOLE[name]
    for _ in range(150):
        place = random.randrange(len(whole))
        flipped = bytes([whole[place] ^ 1 << random.randrange(8)])
        counters, faults = read(with_bytes(whole, place, flipped))
        assert set(counters) <= {0, 1, 2, 3}
        assert faults or counters == [0, 1, 2, 3], place
