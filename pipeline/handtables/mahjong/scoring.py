"""Hands and their facts, one or in columns, through the scorer."""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from handtables.errors import HandError, InputError, require_text
from handtables.support.columns import Texts
from handtables.support.jit import in_parallel
from handtables.tiles.encoding import HIDDEN, NAMES
from handtables.tiles.hand import Hand, read_hand, read_tiles, spelling_cause, tiles_cause
from handtables.tiles.rules import KINDS, MAX_HAND_TEXT
from handtables.tiles.scoring import faults, rows_kernel
from handtables.tiles.scoring.kernel import Value
from handtables.tiles.scoring.report import Score, report
from handtables.tiles.scoring.rows_kernel import BONUS, CULPRIT, FAULT, POINTS, VALUE, Column, Words
from handtables.tiles.scoring.rule_sets import RULES, Rules, rules_named
from handtables.tiles.scoring.situation import ARGUMENTS, FACTS, FLAGS, TILE_LISTS
from handtables.tiles.scoring.yaku import BONUSES, YAKU, yaku_text

CHUNK = 1 << 14
# The place in the kernel's answer, and the type, of each column of numbers.
NUMBERS = {
    **{name: (VALUE + Value._fields.index(name), np.int16) for name in ("han", "fu", "yakuman")},
    "points": (POINTS, np.int32),
}
SCHEMA = pa.schema(
    [(name, pa.from_numpy_dtype(kind)) for name, (_, kind) in NUMBERS.items()]
    + [("yaku", pa.large_string()), ("error", pa.large_string())]
)


def _run(texts: list[Column], facts: NDArray[np.int16], rule_sets: list[Rules]) -> Words:
    out = np.zeros((len(facts), rows_kernel.WIDTH), np.int64)
    counts = np.zeros((rows_kernel.ROOM, KINDS), np.uint8)
    rows_kernel.score_rows(
        tuple(texts), facts, np.array(rule_sets, np.dtype(RULES, align=True)), counts, out
    )
    return out


@lru_cache(1 << 16)
def _made_text(made: int) -> str:
    return yaku_text({yaku.name: made >> place & 1 for place, yaku in enumerate(YAKU)})


@cache
def _bonus_text(packed: int) -> str:
    """What follows the yaku. Each bonus has a byte."""
    han = dict(zip((b.name for b in BONUSES), packed.to_bytes(len(BONUSES), "little"), strict=True))
    return f" {yaku_text(han)}".rstrip()


def _worded(numbers: pa.Array, text: Callable[[int], str]) -> pa.Array:
    coded = pc.dictionary_encode(numbers)
    texts = list(map(text, coded.dictionary.to_numpy().tolist()))
    return pa.array(texts, pa.large_string()).take(coded.indices)


def yaku_texts(made: Words, bonuses: Words, is_missing: NDArray[np.bool_]) -> pa.Array:
    """From each row's mask of yaku and han of each bonus. Equal rows are worded once."""
    packed = bonuses.astype(np.uint8, order="C").view("<u4").ravel()
    names = _worded(pa.array(made, mask=is_missing), _made_text)
    nothing = pa.scalar("", pa.large_string())
    return pc.binary_join_element_wise(names, _worded(pa.array(packed), _bonus_text), nothing)


@cache
def _cause(fault: int, culprit: int) -> str:
    """Of any fault but a misspelling. The culprit is a tile or a number."""
    return faults.CAUSES[fault].format(tile=NAMES[min(culprit, HIDDEN)], number=culprit)


def _misspelling(texts: list[str], players: int) -> str:
    if cause := tiles_cause(texts[0], players):
        return cause
    for words, text in zip(
        ("a winning tile", "indicators", "ura indicators"), texts[1:], strict=True
    ):
        if cause := spelling_cause(text, MAX_HAND_TEXT):
            return f"comes with {words} '{text[:40]}', which {cause}"
    return "comes with a winning tile or indicators that hold brackets, or five of a tile"


def score_one(given: Mapping[str, Any]) -> Score:
    for name in TILE_LISTS:
        require_text(name, given[name])
    texts, rules = [given[name] for name in TILE_LISTS], rules_named(given["rules"])
    facts = {name: read(name, given[name]) for name, (read, _) in FACTS.items()}
    row = np.array([[*facts.values(), 0]], np.int16)
    [out] = _run([Column(*Texts.buffers_of(text)) for text in texts], row, [rules]).tolist()
    if out[FAULT] == faults.MISSPELLED:
        raise HandError(texts[0], _misspelling(texts, facts["players"]))
    if out[FAULT]:
        raise HandError(texts[0], _cause(out[FAULT], out[CULPRIT]))
    value = dict(zip(Value._fields, out[VALUE:], strict=True))
    hand = read_hand(texts[0], facts["players"])
    if not hand.must_discard:
        hand = Hand(tuple(sorted(hand.tiles + read_tiles(texts[1]))), hand.melds)
    return report(hand, facts, rules, value, out[BONUS:VALUE])


def _arrow(name: str, column: Any) -> pa.Array:
    try:
        if isinstance(column, pl.Series):
            column = column.to_arrow(compat_level=pl.CompatLevel.oldest())
        elif isinstance(column, str) or not isinstance(column, pa.Array | pa.ChunkedArray):
            column = pa.array(None if isinstance(column, str) else column, from_pandas=True)
    except (pa.ArrowException, TypeError, OverflowError, UnicodeError) as error:
        raise InputError(f"{name} must be a column of one type: {error}") from None
    column = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
    return column.dictionary_decode() if pa.types.is_dictionary(column.type) else column


def columns_of(frame: Any) -> dict[str, pa.Array]:
    """The columns that are named like an argument, in any letter case."""
    frame = frame.collect() if isinstance(frame, pl.LazyFrame) else frame
    names = frame if isinstance(frame, Mapping) else getattr(frame, "column_names", None)
    names = getattr(frame, "columns", None) if names is None else names
    if names is None:
        raise InputError(f"scores takes a table or a dict of columns, not a {type(frame).__name__}")
    columns: dict[str, pa.Array] = {}
    for name in names:
        if (plain := str(name).strip().lower()) in ARGUMENTS:
            if plain in columns:
                raise InputError(f"two columns are called {plain}; keep one")
            columns[plain] = _arrow(plain, frame[name])
    for name in ("hand", "win"):
        if name not in columns:
            raise InputError(f"there is no column {name}; scores needs hand and win")
    if len(set(map(len, columns.values()))) > 1:
        raise InputError("the columns must be equally long")
    return columns


def _texts(name: str, column: pa.Array | None, rows: int) -> Texts:
    if column is None or column.null_count == rows:
        return Texts.of(pa.nulls(rows))
    if column.type not in (pa.string(), pa.large_string(), pa.string_view()):
        raise InputError(f"{name} must hold mpsz strings, not {column.type}")
    return Texts.of(column)


def _numbered(
    column: pa.Array, read: Callable[[object], int], default: int, causes: dict[int, str]
) -> NDArray[np.int16]:
    """Each distinct value is read once. One that cannot be adds its rows to `causes`."""
    if pa.types.is_nested(column.type) or pa.types.is_null(column.type):
        column = pa.array([value and str(value) for value in column.to_pylist()], pa.string())
    encoded = pc.dictionary_encode(column, "encode")
    places, numbers, refusals = encoded.indices.to_numpy(), [], {}
    for place, value in enumerate(encoded.dictionary.to_pylist()):
        try:
            numbers.append(default if value in (None, "") or value != value else read(value))
        except InputError as error:
            numbers.append(default)
            refusals[place] = f"cannot be scored: {error}"
    for row in np.flatnonzero(np.isin(places, list(refusals))).tolist() if refusals else ():
        causes.setdefault(row, refusals[places[row]])
    return np.take(np.array(numbers, np.int16), np.asarray(places, np.intp))


def _errors(
    out: Words, texts: list[Texts], first: int, players: NDArray[Any], causes: dict[int, str]
) -> pa.Array:
    """`causes` are those that are already known, by row. A missing hand has none."""
    is_missing = texts[0].array[first : first + len(out)].is_null().to_numpy(zero_copy_only=False)
    for row in np.flatnonzero((out[:, FAULT] == faults.MISSPELLED) & ~is_missing).tolist():
        causes.setdefault(row, _misspelling([t[first + row] or "" for t in texts], players[row]))
    # Few kinds of fault occur, so each is worded once.
    codes, places = np.unique(
        out[:, CULPRIT] * len(faults.CAUSES) + out[:, FAULT], return_inverse=True
    )
    pairs = (divmod(code, len(faults.CAUSES)) for code in codes.tolist())
    words = [_cause(fault, culprit) or None for culprit, fault in pairs]
    places[list(causes)] = len(words) + np.arange(len(causes))
    return pa.array([*words, *causes.values()], pa.large_string()).take(
        pa.array(places, mask=is_missing)
    )


def score_columns(columns: Mapping[str, pa.Array], players: int, rules: str | Rules) -> pa.Table:
    """`players` and `rules` serve where a column does not give them."""
    rows, usual = len(columns["hand"]), rules_named(rules)
    texts = [_texts(name, columns.get(name), rows) for name in TILE_LISTS]
    defaults = [
        read(name, players if name == "players" else default)
        for name, (read, default) in FACTS.items()
    ]
    pieces: dict[int, pa.Table] = {}

    def score(part: slice) -> None:
        rule_sets, causes = {usual: 0}, dict[int, str]()
        readers: dict[str, Callable[[Any], int]] = {
            **{name: partial(read, name) for name, (read, _) in FACTS.items()},
            "rules": lambda value: rule_sets.setdefault(rules_named(value), len(rule_sets)),
        }
        facts = np.tile(np.array([*defaults, 0], np.int16), (part.stop - part.start, 1))
        for at, (name, read) in enumerate(readers.items()):
            if name in FLAGS and name in columns and pa.types.is_boolean(columns[name].type):
                facts[:, at] = columns[name][part].fill_null(False).to_numpy(zero_copy_only=False)
            elif name in columns:
                facts[:, at] = _numbered(columns[name][part], read, facts[0, at], causes)
        given = [Column(text.data, text.offsets[part.start :]) for text in texts]
        out = _run(given, facts, list(rule_sets))
        is_bad = out[:, FAULT] != 0
        is_bad[list(causes)] = True
        pieces[part.start] = pa.Table.from_arrays(
            [
                *(pa.array(out[:, at].astype(kind), mask=is_bad) for at, kind in NUMBERS.values()),
                yaku_texts(out[:, rows_kernel.YAKU_MASK], out[:, BONUS:VALUE], is_bad),
                _errors(out, texts, part.start, facts[:, rows_kernel.PLAYERS], causes),
            ],
            schema=SCHEMA,
        )

    in_parallel(score, rows, CHUNK)
    return pa.concat_tables([SCHEMA.empty_table(), *(pieces[start] for start in sorted(pieces))])
