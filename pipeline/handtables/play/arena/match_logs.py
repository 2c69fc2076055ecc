"""A match's folder: a log for each game, which is checked against the match when it is read."""

import gzip
import io
import json
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from handtables.errors import InputError
from handtables.game.mjai import Event, length_of
from handtables.play.arena import referee
from handtables.play.arena.folder import GamesFolder
from handtables.play.arena.match import Match, names_of
from handtables.play.arena.results import Result, result_of
from handtables.store.folder import MATCH_MANIFEST, MATCH_STDERR
from handtables.store.locking import Progress

# A log's gzip header names it with its folder's stamp, so that its events need not.
NAME_STARTS, NAME_FLAG, STAMPED = 10, 8, b"match-"


def _inner_name(stamp: str, number: int) -> str:
    return f"{STAMPED.decode()}{stamp}-{number:06}.jsonl"


def _played(match: Match, stderr: Path, stamp: str, number: int) -> bytes:
    events, packed = match.play(number, stderr), io.BytesIO()
    text = "".join(json.dumps(event, separators=(",", ":")) + "\n" for event in events)
    with gzip.GzipFile(_inner_name(stamp, number), "wb", 6, packed, mtime=0) as log:
        log.write(text.encode())
    return packed.getvalue()


def _belongs(match: Match, stamp: str, number: int, data: bytes, events: list[Event]) -> bool:
    game = referee.new_game(len(match.players), match.walls(number), match.length)
    game.reset()
    name = data[NAME_STARTS:].partition(b"\0")[0] if data[3] & NAME_FLAG else b""
    return (
        (not name.startswith(STAMPED) or name == _inner_name(stamp, number).encode())
        and (events[0]["names"], length_of(events[0])) == ([*match.seating(number)], match.length)
        and events[1]["tehais"] == game.mjai_log[1]["tehais"]
    )


def results(match: Match, games: int, path: Path, remark: Progress) -> Iterator[tuple[int, Result]]:
    """Of the first so many games, as they come. Those that the folder lacks are played."""
    terms = {"players": names_of(match.players), "seed": match.seed, "length": match.length}
    terms["orders"] = "all" if match.all_orders else "rotations"
    folder = GamesFolder(path, MATCH_MANIFEST, ".jsonl.gz", terms, match.opponents, remark)
    stderr = folder.path / MATCH_STDERR
    for number, data in folder.games(games, lambda stamp: partial(_played, match, stderr, stamp)):
        try:
            events = list(map(json.loads, gzip.decompress(data).splitlines()))
            is_sound = _belongs(match, folder.stamp, number, data, events)
            result = result_of(events) if is_sound else None
            fault = f"is not game {number} of this match"
        except (gzip.BadGzipFile, EOFError, zlib.error, ValueError, LookupError, TypeError):
            result, fault = None, "is damaged"
        if result is None:
            raise InputError(
                f"{folder.file(number)} {fault}. Remove it, and that game is played again."
            )
        yield number, result
