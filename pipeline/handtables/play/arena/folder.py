"""A match's folder: a log for each game, which appears whole or not at all."""

import gzip
import json
import zlib
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice
from pathlib import Path

from handtables.advice.model_text import checksum_of
from handtables.errors import InputError, TablesError
from handtables.mahjong.models import model_in
from handtables.play.arena.match import Match
from handtables.play.arena.results import Result, result_of
from handtables.play.policies import is_built_in, player_named
from handtables.store.folder import MATCH_MANIFEST, Folder
from handtables.store.locking import Progress, exclusive
from handtables.store.versioned import ManifestFormat
from handtables.support import atomic
from handtables.support.jit import cores
from handtables.support.streams import processes

FORMAT = ManifestFormat(versions=(1,))


def _log(number: int, out: Folder) -> Path:
    return out.path / f"{number:06}.jsonl.gz"


def _claim(match: Match, games: int, out: Folder) -> None:
    """The games that are there can be read with any model. New ones need the same."""
    manifest, terms = out.path / MATCH_MANIFEST, {"players": [*match.players], "seed": match.seed}
    built_in = (player_named(name, match.opponents) for name in match.players if is_built_in(name))
    models = dict.fromkeys(player.model for player in built_in if player.uses_a_model)
    is_over = all(_log(number, out).exists() for number in range(games))
    if models and not is_over:
        terms["measured play"] = ", ".join(checksum_of(model_in(file)) for file in models)
    stored = FORMAT.read(manifest, lambda problem: TablesError(f"{problem}. Name another folder."))
    if not stored and any(out.path.glob("[!.]*")):
        raise InputError(f"{out.path} holds something else. Name another folder with -o.")
    for name, value in terms.items() if stored else ():
        if stored.get(name) != value:
            raise InputError(
                f"{out.path} holds a match with the {name} {stored.get(name)}, not {value}. "
                "Name another folder with -o."
            )
    if not stored:
        FORMAT.write(manifest, out.workshop, **terms)


def _stored(log: Path) -> Result:
    try:
        return result_of(list(map(json.loads, gzip.decompress(log.read_bytes()).splitlines())))
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError, LookupError, TypeError):
        raise InputError(f"{log} is damaged. Remove it, and that game is played again.") from None


def _result(match: Match, number: int, out: Folder) -> tuple[int, Result]:
    if (log := _log(number, out)).exists():
        return number, _stored(log)
    events = match.play(number)
    text = "".join(json.dumps(event, separators=(",", ":")) + "\n" for event in events)
    with atomic.replacing(log, out.workshop) as draft:
        draft.write_bytes(gzip.compress(text.encode(), 6, mtime=0))
    return number, result_of(events)


def results(
    match: Match, games: int, path: Path, progress: Progress
) -> Iterator[tuple[int, Result]]:
    """Of the first so many games, as they come. Those that the folder lacks are played."""
    out, numbers = Folder(path.expanduser().absolute()), iter(range(games))
    with processes(cores()) as pool, exclusive(out, progress, "-o"):
        _claim(match, games, out)
        begun: set[Future[tuple[int, Result]]] = set()
        while True:
            more = islice(numbers, cores() - len(begun))
            begun |= {pool.submit(_result, match, number, out) for number in more}
            if not begun:
                return
            done, begun = wait(begun, return_when=FIRST_COMPLETED)
            yield from (game.result() for game in done)
