"""The export of poker ranks, through its real readers."""

import subprocess
from random import Random

import pytest

from handtables import poker
from tests.cards.oracle import CARDS
from tests.exports.test_engine import compiled_reader
from tests.routes import code_blocks

pytestmark = pytest.mark.interop

C_DRIVER = r"""
#include <stdio.h>
#include "handtables_ranks.h"

int main(int argc, char **argv) {
    static uint8_t bytes[2 * HT_RANKS_FILE_SIZE];
    char line[400];
    ht_ranks ranks;
    size_t size = fread(bytes, 1, sizeof bytes, fopen(argv[argc - 1], "rb"));
    int count = 0, rank = 0, status = ht_open_ranks(&ranks, bytes, size);
    if (status) return printf("refused: %s\n", ht_message(status)) < 0;
    while (fgets(line, sizeof line, stdin)) {
        uint8_t cards[7];
        status = ht_parse_cards(line, cards, &count);
        if (!status) status = ht_rank(&ranks, cards, count, &rank);
        if (status) printf("refused: %s\n", ht_message(status));
        else printf("%d\n", rank);
    }
    return 0;
}
"""
JS_DRIVER = r"""
import { readFileSync } from "node:fs";
import { Ranks } from "./handtables_ranks.mjs";

const attempt = (work) => { try { return work(); } catch (e) { return `refused: ${e.message}`; } };
console.log(attempt(() => {
  const ranks = new Ranks(readFileSync(process.argv[2]));
  const lines = readFileSync(0, "utf8").split("\n").slice(0, -1);
  return lines.map((line) => attempt(() => ranks.rank(line))).join("\n");
}));
"""


@pytest.fixture(scope="module")
def engine(cli, tmp_path_factory):
    cli("export", "engine", "-o", folder := tmp_path_factory.mktemp("game") / "engine")
    return folder


@pytest.fixture(scope="module", params=["c", "js"])
def reader(request, engine, tmp_path_factory):
    work = tmp_path_factory.mktemp(request.param)
    command = compiled_reader(request.param, engine, work, C_DRIVER, JS_DRIVER)

    def ask(lines, data=engine / "ranks.bin"):
        text = "".join(f"{line}\n" for line in lines)
        return subprocess.check_output([*command, data], input=text, text=True).splitlines()

    return ask


def test_a_reader_ranks_as_python_does(reader, rows):
    random, decks = Random(1), (CARDS, CARDS[::2], CARDS[:12], CARDS[-12:])
    hands = [" ".join(random.sample(decks[n % 4], 5 + n % 3)) for n in range(100_000)]
    hands += [example for (example,) in rows("SELECT example FROM poker_classes")]
    assert list(map(int, reader(hands))) == poker.rank(hands).tolist()


def test_a_reader_refuses_a_bad_hand_and_a_bad_file(reader, engine, tmp_path):
    assert reader(["10s,JS qs\tKsAs"]) == ["1"]
    hands = [
        "",
        "As Ks Qs Js",
        "As As Qs Js Ts",
        "As Ks Qs Js Jo",
        "As Ks Qs Js T",
        " ".join(CARDS[:8]),
    ]
    assert all("five to seven different cards" in line for line in reader(hands))
    data = (engine / "ranks.bin").read_bytes()
    for changed, cause in (
        (data[:-1], "damaged"),
        (data[:-1] + bytes([data[-1] ^ 1]), "damaged"),
        (data[:8] + b"\2" + data[9:], "another format version"),
        ((engine / "shanten.bin").read_bytes()[:999], "not a ranks.bin"),
    ):
        (tmp_path / "changed").write_bytes(changed)
        assert cause in reader([], tmp_path / "changed")[0]


@pytest.mark.parametrize(
    ("language", "file", "command"),
    [
        ("c", "example.c", "cc -std=c99 -O2 -Wall -Wextra -Werror example.c && ./a.out"),
        ("c", "example.cc", "c++ -std=c++11 -Wall -Wextra -Werror example.cc && ./a.out"),
        ("js", "example.mjs", "node example.mjs"),
    ],
)
def test_the_examples_in_the_docs_find_the_steel_wheel(engine, language, file, command):
    (engine.parent / file).write_text(code_blocks("exports.md", language)[2])
    assert subprocess.check_output(command, shell=True, cwd=engine.parent, text=True) == "10\n"
