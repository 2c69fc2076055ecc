"""The export of every deal's best hold, through its real readers."""

import subprocess
from itertools import compress
from math import comb
from random import Random

import numpy as np
import pytest

from handtables import poker
from handtables.cards.video.shipped import SHIPPED
from tests.cards import oracle
from tests.exports.test_engine import compiled_reader
from tests.routes import code_blocks

# Both drivers read a deal a line: text, or `#` and five ids.
C_DRIVER = r"""
#include <stdio.h>
#include <stdlib.h>
#include "handtables_holds.h"

int main(int argc, char **argv) {
    static uint8_t bytes[2 * HT_HOLDS_FILE_SIZE];
    char line[400];
    ht_holds holds;
    size_t size = fread(bytes, 1, sizeof bytes, fopen(argv[argc - 1], "rb"));
    int status = ht_open_holds(&holds, bytes, size);
    if (status) return printf("refused: %s\n", ht_message(status)) < 0;
    while (fgets(line, sizeof line, stdin)) {
        uint8_t deal[5];
        char *at = line + 1;
        status = *line == '#' ? (int)HT_OK : ht_parse_deal(line, deal);
        for (int card = 0; *line == '#' && card < 5; card++)
            deal[card] = (uint8_t)strtol(at, &at, 10);
        if (!status) status = ht_best_hold(&holds, deal);
        if (status >= HT_ERROR) printf("refused: %s\n", ht_message(status));
        else printf("%d\n", status);
    }
    return 0;
}
"""
JS_DRIVER = r"""
import { readFileSync } from "node:fs";
import { Holds } from "./handtables_holds.mjs";

const attempt = (work) => { try { return work(); } catch (e) { return `refused: ${e.message}`; } };
console.log(attempt(() => {
  const holds = new Holds(readFileSync(process.argv[2]));
  return readFileSync(0, "utf8").split("\n").slice(0, -1).map((line) => attempt(() => {
    const deal = line[0] === "#" ? line.slice(1).split(" ").map(Number) : line;
    return holds.best(deal).reduce((mask, keep, place) => mask | (keep << place), 0);
  })).join("\n");
}));
"""
JACKS = "jacks_or_better_9_6"


@pytest.fixture(scope="module")
def exported(cli, tmp_path_factory):
    def export(name):
        folder = tmp_path_factory.mktemp("game") / "engine"
        cli("export", "engine", "-o", folder, "--paytable", name)
        return folder

    return export


@pytest.fixture(scope="module")
def engine(exported):
    return exported(JACKS)


@pytest.fixture(scope="module", params=["c", "js"])
def reader(request, engine, tmp_path_factory):
    work = tmp_path_factory.mktemp(request.param)
    command = compiled_reader(request.param, engine, work, C_DRIVER, JS_DRIVER)

    def ask(lines, data=engine / "holds.bin"):
        text = "".join(f"{line}\n" for line in lines)
        return subprocess.check_output([*command, data], input=text, text=True).splitlines()

    return ask


def test_the_documented_layout_finds_the_holds_of_a_players_deals(engine):
    holds = np.fromfile(engine / "holds.bin", np.uint8, offset=20)
    assert len(holds) == comb(52, 5)
    assert "| 20 | `holds` |" in (engine / "HOLDS.md").read_text()
    for deal, kept in (("9s Js Qs Ks As", 0b11110), ("2c 2d 7h 9s Jc", 0b00011)):
        ids = map(oracle.CARDS.index, deal.split())
        assert holds[sum(comb(card, place) for place, card in enumerate(ids, 1))] == kept


def test_an_export_with_no_pay_table_drops_the_holds_and_has_the_same_shanten(cli, exported):
    folder = exported(JACKS)
    shanten = (folder / "shanten.bin").read_bytes()
    cli("export", "engine", "-o", folder)
    assert not list(folder.glob("*holds*"))
    assert (folder / "shanten.bin").read_bytes() == shanten
    done = cli("export", "csv", "-o", folder, "--paytable", JACKS, status=1)
    assert "is for the engine export" in done.stderr


@pytest.mark.interop
@pytest.mark.parametrize("name", [JACKS, "double_joker_9_5", "deuces_and_joker"])
def test_a_reader_keeps_the_cards_that_python_keeps(reader, exported, name):
    deck, random = SHIPPED[name][0].name, Random(name)
    deals = [oracle.rich_hand(random, deck, 5) for _ in range(5000)]
    deals += [random.sample(oracle.DECK_CARDS[deck], 5) for _ in range(20_000)]
    texts = [*map(" ".join, deals)]
    masks = map(int, reader(texts, exported(name) / "holds.bin"))
    kept = [
        " ".join(compress(deal, [mask >> place & 1 for place in range(5)]))
        for deal, mask in zip(deals, masks, strict=True)
    ]
    assert poker.best_holds(texts, name, kept)["loss"].to_list() == [0] * len(deals)


@pytest.mark.interop
def test_a_reader_takes_text_or_ids_and_refuses_bad_deals(reader):
    assert reader(["9S, as,10s\tKSqs ", "#31 51 35 47 43"]) == ["30", "30"]
    texts = ["", "As Ks Qs Js", "As Ks Qs Js Ts 9s", "As Ks Qs Js 1s", "As Ks Qs Js 10", "A"]
    assert all("not five cards" in line for line in reader(texts))
    deals = ["As As Qs Js Ts", "As Ks Qs Js Jo", "#0 1 2 3 52", "#0 1 2 3 -1"]
    assert all("five different cards" in line for line in reader(deals))


@pytest.mark.interop
@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda data: data[:8] + b"\2" + data[9:], "holds.bin has another format version"),
        (lambda data: data[:-1], "holds.bin is damaged"),
        (lambda data: data[:16], "holds.bin is damaged"),
        (lambda data: data[:-1] + bytes([data[-1] ^ 1]), "holds.bin is damaged"),
        (lambda data: b"HTENGINE" + data[8:], "not a holds.bin"),
    ],
)
def test_a_reader_refuses_a_file_that_it_would_misread(reader, engine, tmp_path, change, cause):
    (tmp_path / "changed").write_bytes(change((engine / "holds.bin").read_bytes()))
    assert cause in reader([], tmp_path / "changed")[0]


@pytest.mark.interop
@pytest.mark.parametrize(
    ("language", "file", "command"),
    [
        ("c", "example.c", "cc -std=c99 -Wall -Wextra -Werror example.c && ./a.out"),
        ("c", "example.cc", "c++ -std=c++11 -Wall -Wextra -Werror example.cc && ./a.out"),
        ("js", "example.mjs", "node example.mjs"),
    ],
)
def test_the_examples_in_the_docs_break_a_flush_for_the_royal(engine, language, file, command):
    (engine.parent / file).write_text(code_blocks("exports.md", language)[1])
    output = subprocess.check_output(command, shell=True, cwd=engine.parent, text=True)
    assert output == {"c": "15\n", "js": "[ true, true, true, true, false ]\n"}[language]
