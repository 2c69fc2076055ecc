"""One list of tiles from any of the forms that bots use, to any other."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from handtables.errors import HandError, InputError
from handtables.support.names import unknown
from handtables.support.numbers import whole_number
from handtables.tiles.encoding import (
    BY_MJAI_NAME,
    BY_TENHOU_ID,
    FIVES,
    HIDDEN,
    MJAI_NAMES,
    NAMES,
    kind_of,
)
from handtables.tiles.hand import Tiles, counts, kinds_of, read_tiles, set_cause, spelling_cause
from handtables.tiles.rules import COPIES, KINDS, MAX_SEEN_TEXT

FORMS = ("mpsz", "mjai", "ids136", "ids34", "counts")
MOST_TILES = COPIES * KINDS


def _form(name: object) -> str:
    if (form := str(name).strip().lower()) not in FORMS:
        raise unknown("form of tiles", name, FORMS)
    return form


def _items(tiles: Any) -> list[Any]:
    if isinstance(tiles, str):
        tiles = re.findall(r"[^\s,]+", tiles[: 10 * MAX_SEEN_TEXT])
    items = tiles.tolist() if hasattr(tiles, "tolist") else tiles
    if isinstance(items, Mapping | bytes) or not hasattr(items, "__len__"):
        return [items]
    if len(items) > MOST_TILES:
        raise InputError(f"tiles has {len(items):,} items, and a set has {MOST_TILES} tiles")
    return list(items)


def _guess(tiles: Any) -> str:
    items = _items(tiles)
    if not all(isinstance(item, str) for item in items):
        raise InputError("tiles holds numbers, so say source='ids136', 'ids34' or 'counts'")
    is_mjai = not isinstance(tiles, str) or all(item in BY_MJAI_NAME for item in items)
    return "mjai" if is_mjai else "mpsz"


def _read(tiles: Any, form: str) -> Tiles:
    if form == "mpsz":
        text = tiles if isinstance(tiles, str) else "".join(map(str, _items(tiles)))
        if cause := spelling_cause(text, MAX_SEEN_TEXT):
            raise HandError(text, cause)
        return read_tiles(text)
    items = _items(tiles)
    if form == "mjai":
        for name in (item for item in items if BY_MJAI_NAME.get(str(item), HIDDEN) == HIDDEN):
            raise InputError(f"{name!r:.40} is no mjai name of a tile, such as 1m, 5pr, E or C")
        return tuple(BY_MJAI_NAME[name] for name in items)
    highest = {"ids136": MOST_TILES - 1, "ids34": KINDS - 1, "counts": COPIES}[form]
    numbers = [whole_number(f"tiles[{at}]", item, 0, highest) for at, item in enumerate(items)]
    if form == "counts":
        if len(numbers) != KINDS:
            raise InputError(f"tiles has {len(numbers)} counts, not {KINDS}")
        return tuple(kind for kind, count in enumerate(numbers) for _ in range(count))
    if form == "ids136" and len(set(numbers)) < len(numbers):
        raise InputError(f"tiles has an id twice; each of the {MOST_TILES} is one tile")
    return tuple(map(BY_TENHOU_ID.__getitem__, numbers) if form == "ids136" else numbers)


def _ids(tiles: Tiles) -> list[int]:
    """Each copy gets the lowest id that is free. A fourth plain five means a set without reds."""
    ids, used = [], Counter[int]()
    for tile in tiles:
        own = [number for number, named in BY_TENHOU_ID.items() if named == tile]
        own += [COPIES * tile] * (tile in FIVES)
        if used[tile] == len(own):
            raise InputError(f"Tenhou's ids have only {len(own)} of {NAMES[tile]}")
        ids.append(own[used[tile]])
        used[tile] += 1
    return ids


def _text(tiles: Tiles) -> str:
    """In their order, with one letter for each run of a suit."""
    return re.sub(r"([mpsz])(?=[0-9]\1)", "", "".join(NAMES[tile] for tile in tiles))


def convert(tiles: Any, to: str, source: str | None) -> Any:
    to, found = _form(to), _read(tiles, _guess(tiles) if source is None else _form(source))
    if cause := set_cause(counts(kinds_of(found)), 4):
        raise HandError(_text(found), cause)
    if to == "mpsz":
        return _text(found)
    if to == "mjai":
        return [MJAI_NAMES[tile] for tile in found]
    if to == "ids136":
        return _ids(found)
    return counts(kinds_of(found)) if to == "counts" else list(map(kind_of, found))
