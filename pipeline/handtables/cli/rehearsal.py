"""Running each command once on a tiny input, so that no first answer waits for a compiler."""

import compileall
import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from tempfile import gettempdir

from handtables.errors import HandtablesError
from handtables.store.folder import ENVIRONMENT_VARIABLE, Folder
from handtables.support import atomic
from handtables.support.sources import PACKAGE
from handtables.support.streams import processes
from handtables.tiles.rules import KINDS

WON, PAYS = "234m567p34588s678s", "jacks_or_better_9_6"
Trial = str | Callable[[], object]


def _key_of_the_tablebase() -> None:
    """Its commands would stop earlier, since it is not built."""
    import numpy as np

    from handtables.mahjong.tablebase.lookups import discards_and_keys

    discards_and_keys(np.eye(1, KINDS, dtype=np.uint8), 4)


def _index_of_a_street() -> None:
    from handtables import poker

    poker.hand_index("AsKs")


def _quick_policies() -> None:
    """On a hand that is not ready, where they look at its discards."""
    from handtables.play import Seat

    for policy in ("ukeire", "thumb"):
        seat = Seat(0, policy=policy)
        seat.see([_EVENTS[0], _EVENTS[1], {"type": "dahai", "actor": 0, "pai": "3m"}])
        seat.see([{"type": type, "actor": n, "pai": "W"} for n in (1, 2, 3) for type in _TURN])
        seat.see({"type": "tsumo", "actor": 0, "pai": "9p"})
        seat.decide()


# Each group has a process. Its commands share parts of their kernels, which are compiled once.
GROUPS: list[list[Trial]] = [
    [
        "logs import game.jsonl -o games",
        "logs review game.jsonl --effort quick -o review.html",
    ],
    [
        f"score {WON} --win 3s --tsumo",
        f"discard {WON} --dora 1z",
        "win 258m12355p567789s",
        "annotate score wins.csv",
        "annotate mahjong wins.csv",
        "annotate mahjong wins.csv --win-at-turn 6 --expected-score",
        _quick_policies,
        f"advise {WON}",
        f"danger {WON}",
    ],
    [
        _key_of_the_tablebase,
        _index_of_a_street,
        "poker AsKsQsJs9s",
        "equity AcKh KdQs --board Td7s8d",
        "equity AK QQ+ --board Td7s8d",
        "equity AsAdKsKd QhJhTc9c --game omaha",
        "hits AK --board Td7s8d",
        f"annotate poker deals.csv --paytable {PAYS}",
        f"bankroll {PAYS} --cashback 1% --chart risk.png",
    ],
]
_HAND = "2m 3m 4m 5p 6p 7p 3s 4s 5s 8s 8s 6s 7s"
_DEAL = [_HAND.split(), *[["?"] * 13] * 3]
_TURN = ("tsumo", "dahai")
_EVENTS = [
    {"type": "start_kyoku", "oya": 0, "dora_marker": "E", "tehais": _DEAL},
    {"type": "tsumo", "actor": 0, "pai": "N"},
    {"type": "dahai", "actor": 0, "pai": "N"},
    {"type": "tsumo", "actor": 1, "pai": "?"},
    {"type": "dahai", "actor": 1, "pai": "5s"},
    {"type": "hora", "actor": 0, "target": 1},
]
FILES = {
    "game.jsonl": "".join(json.dumps(event) + "\n" for event in _EVENTS),
    "wins.csv": f"hand,win\n{WON},3s\n",
    "deals.csv": "hand\nAs Ks Qs Js 9s\n",
}
BUILT = "built"


def _marker() -> Path:
    """Among the compiled kernels, so that it goes when they do."""
    return Path(os.environ.get("NUMBA_CACHE_DIR") or PACKAGE / "__pycache__") / "rehearsed"


def _stamp(maker: str) -> str:
    return f"{maker} {version('numba')} {sys.implementation.cache_tag}"


def is_rehearsed(maker: str) -> bool:
    return atomic.holds_text(_marker(), _stamp(maker))


def _rehearse(commands: list[Trial], folder: Folder, scratch: Path) -> None:
    """In a process of its own, while the tables are still being built."""
    from handtables.cli import app

    os.environ[ENVIRONMENT_VARIABLE] = str(folder.path)
    os.chdir(scratch)
    sys.stdout = sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115
    os.dup2(sys.stderr.fileno(), 2)
    while commands:
        is_last_try, waiting = Path(BUILT).exists(), []
        for command in commands:
            try:
                command() if callable(command) else app(command.split(), standalone_mode=False)
            except Exception as error:
                if is_last_try:
                    raise HandtablesError(f"{command}: {error}") from None
                waiting.append(command)
        commands = waiting
        time.sleep(bool(waiting))


@contextmanager
def rehearsing(folder: Folder, maker: str, note: Callable[[str], None]) -> Iterator[None]:
    """Compile beside the block, which builds the tables. `maker` is a digest of the sources."""
    with atomic.drafts(Path(gettempdir())) as scratch, processes(len(GROUPS), fresh=True) as pool:
        for name, text in FILES.items():
            (scratch / name).write_text(text)
        groups = [pool.submit(_rehearse, group, folder, scratch) for group in GROUPS]
        try:
            yield
        finally:
            (scratch / BUILT).touch()
        note("Compiling the commands for this machine. It happens once, and can take a minute.")
        compileall.compile_dir(PACKAGE, quiet=2)
        faults = list(filter(None, (group.exception() for group in wait(groups).done)))
    for fault in faults:
        note(f"note: a command will be compiled on its first run, since its trial failed: {fault}")
    if not faults:
        with suppress(OSError):
            _marker().parent.mkdir(exist_ok=True)
            _marker().write_text(_stamp(maker))
