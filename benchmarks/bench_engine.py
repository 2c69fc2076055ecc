"""The exported C reader, with its checks and all three forms, beside xiangting's Python loop."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from xiangting import PlayerCount, calculate_replacement_number

from benchmarks.peers import xiangting_loop
from benchmarks.timing import Ratio
from generators.hands import WALLS, deal
from handtables.exports import engine
from handtables.store.folder import Folder

# Reads shanten.bin and then the hands; prints the best time, and the sum of the answers.
PROGRAM = r"""
#include <stdio.h>
#include <time.h>
#include "handtables.h"

static uint8_t bytes[HT_FILE_SIZE], hands[HANDS][HT_KINDS];
static volatile int players = 4;

int main(void) {
    ht_tables tables;
    double best = 1e9;
    long sum = 0;
    if (ht_open(&tables, bytes, fread(bytes, 1, sizeof bytes, stdin))) return 1;
    if (fread(hands, HT_KINDS, HANDS, stdin) != HANDS) return 1;
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        struct timespec start, end;
        clock_gettime(CLOCK_MONOTONIC, &start);
        for (int hand = 0; hand < HANDS; hand++) sum += ht_shanten(&tables, hands[hand], players);
        clock_gettime(CLOCK_MONOTONIC, &end);
        double time = (double)(end.tv_sec - start.tv_sec) + (end.tv_nsec - start.tv_nsec) / 1e9;
        if (time < best) best = time;
    }
    printf("%.9f %ld\n", best, sum / REPEATS);
    return 0;
}
"""


def measure(count: int = 500_000) -> Iterator[Ratio]:
    if not shutil.which("cc"):
        print("The C reader is not measured: there is no cc.", file=sys.stderr)
        return
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        engine.export(Folder.locate(), work, (), False, lambda _: None)
        (work / "bench.c").write_text(PROGRAM)
        build = ["cc", "-O2", f"-DHANDS={count}", "-DREPEATS=3", "bench.c", "-o", "bench"]
        subprocess.run(build, cwd=work, check=True)
        for name, wall in WALLS.items():
            hands = deal(count, 14, wall)
            given = (work / "shanten.bin").read_bytes() + hands.tobytes()
            ours, total = subprocess.check_output([work / "bench"], input=given).split()
            lists = hands.tolist()
            if int(total) != sum(
                calculate_replacement_number(hand, PlayerCount.FOUR) - 1 for hand in lists
            ):
                raise RuntimeError(f"the C reader and xiangting disagree on {name} hands")
            peer = count * xiangting_loop(lists)
            yield Ratio(f"C reader, {count:,} {name} hands", float(ours), "xiangting", peer, 30)
