"""A stored log to its games: unpacking it, and telling its format by its content."""

import io
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from handtables.game.fields import BrokenError
from handtables.logs import archives, packing
from handtables.logs.events import Game, game_id
from handtables.logs.formats import mjai, tenhou_json, tenhou_xml
from handtables.logs.packing import CHUNK
from handtables.logs.sources import MOST_BYTES, SQLITE, Log, files_in, logs_in
from handtables.tiles.rules import DEALT

# Each of several logs, with its games; None for a file that is no log.
Read = list[tuple[str, list[Game] | None]]

TENHOU_ID = re.compile(r"\d{10}gm-[0-9a-f]{4}-\d{4,5}-x?[0-9a-f]{8,12}")
ROUNDS = re.compile(r'"log"\s*:\s*\[\s*[\[\]]')
EVENT = re.compile(r'"type"\s*:')
FIRST_EVENT = re.compile(r'"type": ?"start_(?:game|kyoku)"')
XML = re.compile(r"<(?:mjloggm|INIT)\b")
MOST_PIECES = 2_000_000
LIMIT = "the limit for one log; split it between its games"


def _unpacked(data: bytes) -> bytes:
    if not packing.is_packed(data):
        return data
    try:
        with packing.unpacking(io.BytesIO(data), data) as file:
            # Asking for the limit at once would reserve that much for every log.
            start = file.read(CHUNK)
            return start if len(start) < CHUNK else start + file.read(MOST_BYTES)
    except packing.ERRORS as error:
        raise BrokenError(f"it cannot be unpacked: {error}") from None


def _reader(text: str) -> Callable[[str], Iterator[Game]] | None:
    start = text[:1000].lstrip()[:1]
    if start == "<":
        return tenhou_xml.games if XML.search(text) else None
    if start in ("{", "[") and FIRST_EVENT.search(text, 0, 1000):
        return mjai.games
    if start in ("{", "[") and '"log"' in text and ROUNDS.search(text):
        return tenhou_json.games
    if start in ("{", "["):
        return mjai.games if EVENT.search(text) else None
    return tenhou_json.games if tenhou_json.LINK in text else None


def _games(log: Log) -> list[Game]:
    if log.fault:
        raise BrokenError(log.fault)
    data = _unpacked(log.data)
    if data.startswith((archives.ZIP, SQLITE)) or archives.is_tar(data):
        raise BrokenError("it is an archive or a collection inside another; unpack it first")
    if len(data) > MOST_BYTES:
        raise BrokenError(f"it is over {MOST_BYTES // 10**6} MB unpacked, {LIMIT}")
    if len(data) > MOST_PIECES and max(map(data.count, b"\n<")) > MOST_PIECES:
        raise BrokenError(f"it has over {MOST_PIECES:,} lines or tags, {LIMIT}")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        # A log may stop in the middle of a character.
        if error.reason != "unexpected end of data":
            raise BrokenError(f"byte {error.start:,} is not UTF-8; save it as UTF-8") from None
        text = data.decode("utf-8-sig", "ignore")
    if reader := _reader(text):
        return list(reader(text))
    if text.strip():
        raise BrokenError("it is not mjai, Tenhou XML or Tenhou JSON")
    return []


def _may_be_a_log(log: Log) -> bool:
    is_packed = packing.is_packed(log.data) or log.data.startswith(SQLITE)
    return not log.is_stray or is_packed or bool(_reader(log.data[:CHUNK].decode(errors="ignore")))


def games_of(log: Log) -> list[Game] | None:
    """A broken game has its `fault`. None for a stray file that is no log."""
    try:
        found = _games(log)
    except BrokenError as error:
        place = f"line {error.place}: " * bool(error.place)
        return [Game("", "", log.source, fault=place + error.cause)] if _may_be_a_log(log) else None
    for game in found:
        if game.rounds and not all(game.rounds[-1].deal) and len(game.rounds[-1].moves) == 1:
            game.rounds.pop()
    found = [game for game in found if game.rounds or game.fault]
    named = TENHOU_ID.findall(log.source)
    for game in found:
        game.source, game.log_id = log.source, game.log_id or (named[-1] if named else None)
        for own in game.rounds:
            if not game.fault and set(map(len, own.deal)) != {DEALT}:
                game.refuse(BrokenError("not every seat is dealt its tiles", own.place))
        if not game.fault:
            play = game.play()
            game.id, game.moves = game_id(play, game.players), len(play)
    return found


def read_all(logs: Sequence[Log]) -> Read:
    return [(log.source, games_of(log)) for log in logs]


def files_of_logs(path: Path, like: Path | None) -> Iterator[Path]:
    """The files at this path that are the file `like` under any name, and hold logs."""
    for file, is_named in files_in([path]).items() if like and like.is_file() else ():
        is_same = like and Path(file).exists() and like.samefile(file)
        if is_same and any(games_of(log) is not None for log in logs_in(file, is_named)):
            yield Path(file)
