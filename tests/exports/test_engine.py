"""The engine export, through its real readers."""

import hashlib
import json
import re
import shutil
import subprocess
import zlib

import numpy as np
import pytest

import handtables
from generators.hands import mpsz
from handtables import mahjong
from handtables.tiles.rules import TILE_NAMES
from tests.routes import answers, cases, code_blocks, dealt
from tests.tiles.peers import awkward_hands, peer_accepted, peer_discards

# Both drivers read a hand a line: mpsz text, or `#` and 34 counts.
C_DRIVER = r"""
#include <stdio.h>
#include <stdlib.h>
#include "handtables.h"

int main(int argc, char **argv) {
    static uint8_t bytes[2 * HT_FILE_SIZE];
    char line[400];
    ht_tables tables;
    size_t size = fread(bytes, 1, sizeof bytes, fopen(argv[1], "rb"));
    int players = atoi(argv[argc - 1]), status = ht_open(&tables, bytes, size);
    if (status) return printf("refused: %s\n", ht_message(status)) < 0;
    while (fgets(line, sizeof line, stdin)) {
        uint8_t hand[HT_KINDS];
        ht_forms forms;
        char *at = line + 1;
        line[strcspn(line, "\n")] = 0;
        status = *line == '#' ? (int)HT_OK : ht_parse(line, hand);
        for (int tile = 0; *line == '#' && tile < HT_KINDS; tile++)
            hand[tile] = (uint8_t)strtol(at, &at, 10);
        if (!status) status = ht_shanten_by_form(&tables, hand, players, &forms);
        if (status) printf("refused: %s\n", ht_message(status));
        else printf("%d %d %d %d\n", ht_shanten(&tables, hand, players),
                    forms.regular, forms.seven_pairs, forms.thirteen_orphans);
    }
    return 0;
}
"""
JS_DRIVER = r"""
import { readFileSync } from "node:fs";
import { Tables } from "./handtables.mjs";

const attempt = (work) => { try { return work(); } catch (e) { return `refused: ${e.message}`; } };
const players = Number(process.argv[3]);
console.log(attempt(() => {
  const tables = new Tables(readFileSync(process.argv[2]));
  return readFileSync(0, "utf8").split("\n").slice(0, -1).map((line) => attempt(() => {
    const hand = line[0] === "#" ? line.slice(1).split(" ").map(Number) : line;
    const forms = Object.values(tables.shantenByForm(hand, players));
    return [tables.shanten(hand, players), ...forms].map((value) => value ?? 99).join(" ");
  })).join("\n");
}));
"""
STRICT = ["-O2", "-Wall", "-Wextra", "-pedantic", "-Werror"]

both_games = pytest.mark.parametrize("players", [4, 3])


@pytest.fixture(scope="module")
def engine(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("game") / "engine"
    cli("export", "engine", "-o", folder)
    return folder


def test_the_engine_folder_is_under_a_megabyte(engine):
    assert sum(file.stat().st_size for file in engine.iterdir()) < 1_000_000
    receipt = json.loads((engine / "handtables-engine.json").read_text())
    data = (engine / "shanten.bin").read_bytes()
    assert receipt["format_version"] == 1
    assert receipt["sha256"]["shanten.bin"] == hashlib.sha256(data).hexdigest()


def test_the_documented_layout_gives_each_pattern_its_own_index_and_its_class(engine):
    data, layout = (engine / "shanten.bin").read_bytes(), (engine / "LAYOUT.md").read_text()
    arrays, end = {}, 0
    for offset, name, sign, bits, shape in re.findall(
        r"\| (\d+) \| `(\w+)` \| `([ui])(\d+)(.*?)`", layout
    ):
        count = int(np.prod([int(size) for size in re.findall(r"\d+", shape)]))
        assert int(offset) == end
        arrays[name] = np.frombuffer(data, f"<{sign}{int(bits) // 8}", count, end)
        end += arrays[name].nbytes
    assert end == len(data)
    assert (arrays["version"][0], arrays["crc"][0]) == (1, zlib.crc32(data[16:]))

    indexes = []
    for suit in ("suit", "honor", "terminal"):
        patterns = handtables.scan(f"mahjong_{suit}_patterns").collect()
        high, low = np.divmod(patterns["key"].to_numpy(), 625)
        halves = arrays[f"{suit}_halves"]
        indexes.append((halves[low] + halves[625 + high]) & 0xFFFFFF)
        assert np.array_equal(arrays["classes"][indexes[-1]], patterns["distance_class"])
    assert np.array_equal(np.sort(np.hstack(indexes)), np.arange(405_350 + 43_130 + 25))


def compiled_reader(language, engine, work, c_driver, js_driver):
    """The command that runs a driver of an export's readers."""
    shutil.copytree(engine, work, dirs_exist_ok=True)
    if language == "js":
        (work / "driver.mjs").write_text(js_driver)
        return ["node", work / "driver.mjs"]
    (work / "driver.c").write_text(c_driver)
    checks = ["-fsanitize=undefined", "-fsanitize-undefined-trap-on-error"]
    build = ["cc", "-std=c99", *STRICT, *checks, "driver.c", "-o", "driver"]
    subprocess.run(build, cwd=work, check=True)
    return [work / "driver"]


@pytest.fixture(scope="module", params=["c", "js"])
def reader(request, engine, tmp_path_factory):
    """Ask one of the exported readers."""
    work = tmp_path_factory.mktemp(request.param)
    command = compiled_reader(request.param, engine, work, C_DRIVER, JS_DRIVER)

    def ask(lines, players=4, data=engine / "shanten.bin"):
        text = "".join(f"{line}\n" for line in lines)
        output = subprocess.check_output([*command, data, str(players)], input=text, text=True)
        return output.splitlines()

    return ask


def counts(hand):
    return "#" + " ".join(map(str, hand))


@pytest.mark.interop
@both_games
def test_a_reader_gives_the_shanten_of_sql_for_100_000_hands(reader, players):
    hands = dealt(100_000, players)
    expected = answers(mpsz(hands), players).drop("hand").fill_null(99)
    assert expected.height >= 100_000
    lines = [" ".join(map(str, row)) for row in expected.rows()]
    assert reader(map(counts, hands.tolist()), players) == lines


@pytest.mark.interop
@both_games
def test_a_reader_parses_mpsz_and_refuses_bad_text(reader, players):
    texts, expected = cases(5000, players)
    found = [line.split()[0] for line in reader(texts, players)]
    assert found == ["refused:" if shanten is None else str(shanten) for shanten in expected]
    assert reader(["1z9M99m 406P 987s 122z "], players) == ["0 0 3 8"]


# These take the players, the seen tiles, then hands, and print "tile shanten ukeire mask" for each
# discard, or the accepted mask.
C_UKEIRE_DRIVER = r"""
#include <stdio.h>
#include <stdlib.h>
#include "handtables.h"

int main(int argc, char **argv) {
    static uint8_t bytes[HT_FILE_SIZE];
    uint8_t hand[HT_KINDS], seen[HT_KINDS];
    ht_tables tables;
    int players = atoi(argv[3]), discarding = argv[2][0] == 'd';
    ht_open(&tables, bytes, fread(bytes, 1, sizeof bytes, fopen(argv[1], "rb")));
    ht_parse(argv[4], seen);
    for (int at = 5; at < argc; at++) {
        ht_discard all[HT_KINDS];
        uint64_t mask = 0;
        int status = ht_parse(argv[at], hand);
        if (!status && !discarding) status = ht_accepted(&tables, hand, players, &mask);
        else if (!status) status = ht_discards(&tables, hand, players, *argv[4] ? seen : NULL, all);
        if (status) printf("refused: %s", ht_message(status));
        else if (!discarding) printf("%llu", (unsigned long long)mask);
        else for (int tile = 0; tile < HT_KINDS; tile++)
            if (all[tile].shanten != HT_NOT_HELD)
                printf("%d %d %d %llu ", tile, all[tile].shanten, all[tile].ukeire,
                       (unsigned long long)all[tile].accepted);
        puts("");
    }
    return 0;
}
"""
JS_UKEIRE_DRIVER = r"""
import { readFileSync } from "node:fs";
import { Tables } from "./handtables.mjs";

const [file, job, players, seen, ...hands] = process.argv.slice(2);
const tables = new Tables(readFileSync(file));
const mask = (tiles) => tiles.reduce((bits, tile) => bits + 2 ** tile, 0);
for (const hand of hands) {
  try {
    console.log(job === "accepted" ? `${mask(tables.accepted(hand, +players))}`
      : tables.discards(hand, +players, seen)
        .map((d) => `${d.tile} ${d.shanten} ${d.ukeire} ${mask(d.accepted)} `).join(""));
  } catch (error) { console.log(`refused: ${error.message}`); }
}
"""


@pytest.fixture(scope="module", params=["c", "js"])
def ukeire_reader(request, engine, tmp_path_factory):
    work = tmp_path_factory.mktemp(request.param)
    command = compiled_reader(request.param, engine, work, C_UKEIRE_DRIVER, JS_UKEIRE_DRIVER)

    def ask(job, hands, players=4, seen=""):
        words = [*command, engine / "shanten.bin", job, str(players), seen, *hands]
        return subprocess.check_output(words, text=True).splitlines()

    return ask


@pytest.mark.interop
@both_games
def test_a_readers_accepted_tiles_and_discards_equal_xiangting(ukeire_reader, players):
    hands = awkward_hands(players)
    drawing, discarding = (hands[hands.sum(axis=1) % 3 == size] for size in (1, 2))
    masks = [sum(1 << t for t in peer_accepted(hand, players)) for hand in drawing.tolist()]
    assert ukeire_reader("accepted", mpsz(drawing), players) == list(map(str, masks))
    lines = ukeire_reader("discards", mpsz(discarding), players)
    for hand, line in zip(discarding.tolist(), lines, strict=True):
        assert np.array(line.split(), int).reshape(-1, 4).tolist() == sorted(
            [TILE_NAMES.index(name), shanten, ukeire, sum(1 << tile for tile in tiles)]
            for name, shanten, tiles, ukeire in peer_discards(hand, players)
        )


@pytest.mark.interop
def test_a_reader_counts_seen_tiles_and_names_what_is_wrong(ukeire_reader):
    assert ukeire_reader("discards", ["23m11z5z"], seen="114m")[0].endswith("31 0 5 9 ")
    assert "0 to 4 copies" in ukeire_reader("discards", ["11m"], seen="111m")[0]
    assert "2m to 8m" in ukeire_reader("discards", ["11m"], players=3, seen="2m")[0]
    for job, hand, size in (("discards", "1m", "3n+2"), ("accepted", "11m", "3n+1")):
        wrong_turn, no_hand = ukeire_reader(job, [hand, "123m"])
        assert size in wrong_turn
        assert "not a multiple of 3" in no_hand


@pytest.mark.interop
def test_a_reader_takes_the_white_space_that_python_takes(ukeire_reader):
    for blank in " \t\r\n\v\f\xa0":
        text = blank.join(["", "2", "3", "m", "11z", ""])
        is_taken = mahjong.shanten(text, on_error="mark") == 0
        assert (ukeire_reader("accepted", [text])[0] == "9") == is_taken == (blank in " \t\r\n")


@pytest.mark.interop
def test_a_reader_refuses_bad_counts(reader):
    hands = [np.eye(34, dtype=int)[t] * n for t in range(34) for n in (5, 13, 128, 133, 255, -1)]
    assert all("0 to 4 copies" in line for line in reader(map(counts, hands)))
    hands = [[4] * 34, [0] * 34, [4] * 4 + [0] * 30, [0] * 4 + [4] * 5 + [0] * 24 + [1]]
    assert all("1 to 14 tiles" in line for line in reader(map(counts, hands)))
    assert all("2m to 8m" in line for line in reader([f"{n}m" for n in range(2, 9)], players=3))
    assert "3 or 4" in reader(["11m"], players=2)[0]


@pytest.mark.interop
@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda data: data[:8] + b"\2" + data[9:], "another format version"),
        (lambda data: data[:-1], "damaged"),
        (lambda data: data[:-1] + bytes([data[-1] ^ 1]), "damaged"),
        (lambda data: data[:10], "not a shanten.bin"),
        (lambda data: b"PAR1" + data[4:], "not a shanten.bin"),
    ],
)
def test_a_reader_refuses_a_file_that_it_would_misread(reader, engine, tmp_path, change, cause):
    (tmp_path / "changed").write_bytes(change((engine / "shanten.bin").read_bytes()))
    assert cause in reader([], data=tmp_path / "changed")[0]


@pytest.mark.interop
@pytest.mark.parametrize(
    ("language", "file", "command"),
    [
        ("c", "example.c", f"cc -std=c99 {' '.join(STRICT)} example.c && ./a.out"),
        ("c", "example.cc", f"c++ -std=c++11 {' '.join(STRICT)} example.cc && ./a.out"),
        ("js", "example.mjs", "node example.mjs"),
    ],
)
def test_the_examples_in_the_docs_find_a_ready_hand(engine, language, file, command):
    code = code_blocks("exports.md", language)[0]
    (engine.parent / file).write_text(code)
    assert subprocess.check_output(command, shell=True, cwd=engine.parent) == b"0\n"
