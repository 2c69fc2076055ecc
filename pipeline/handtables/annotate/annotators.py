"""The columns that each game adds to a batch of rows."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

import polars as pl

from handtables.cards.text import parsing
from handtables.cards.text.notations import card_column
from handtables.errors import InputError
from handtables.store.folder import Location
from handtables.tiles import hand
from handtables.tiles.rules import MAX_TURNS
from handtables.tiles.scoring.rule_sets import rules_named
from handtables.tiles.scoring.situation import ARGUMENTS, TILE_LISTS, WINNING_EXAMPLE
from handtables.tiles.text.layouts import MAJIANG
from handtables.tiles.text.notations import mpsz_column

if TYPE_CHECKING:
    from handtables.poker.paytables import Paytable

# A win chance takes milliseconds, and progress is shown between batches.
WIN_BATCH_ROWS = 256
NO_WINDS: Mapping[str, str] = {}

# The text of the other columns that a game reads, by their part: seen, river, turn, held.
Others = Mapping[str, pl.Series]

_PART = r"\s*(?:[0-9]{1,12}[mpsz]|[mpsz][0-9]{1,12}|[東南西北白發発中]{2,12})\s*"
_MELD = r"\s*[\[(][^,]*[\])]\s*"


class Annotator(Protocol):
    @property
    def usual_names(self) -> tuple[str, ...]: ...

    @property
    def example(self) -> str: ...

    @property
    def in_parts(self) -> str:
        """A pattern for one hand whose separators do not part columns."""

    @property
    def batch_rows(self) -> int | None: ...

    @property
    def optional_columns(self) -> tuple[str, ...]:
        """Those that it reads if the file has them."""

    @property
    def default_winds(self) -> Mapping[str, str]:
        """Those that it falls back on where the file has only numbers for them, or nothing."""

    def check(self, hands: pl.Series) -> pl.Series:
        """Why each hand is bad, or null."""

    def answer(self, hands: pl.Series, others: Others) -> pl.DataFrame:
        """The new columns, with `error` last."""


def _with_causes(answers: pl.DataFrame, causes: pl.Series) -> pl.DataFrame:
    return answers.with_columns(pl.col("error").fill_null(causes))


def _for_rules(mpsz: pl.Series, notation: str, rules: str) -> pl.Series:
    """Tenhou's ids are of red fives only where the rules have any."""
    is_plain = notation == "ids136" and not rules_named(rules).red_fives
    return mpsz.str.replace_all("0", "5") if is_plain else mpsz


def _turns(texts: pl.Series, may_be_late: bool) -> tuple[pl.Series, pl.Series]:
    """Each row's turn, or else the cause. Calls can make a turn late, which is then the last."""
    number = pl.first().cast(pl.Float64, strict=False)
    if may_be_late:
        number = pl.when(number % 1 == 0).then(number.clip(upper_bound=MAX_TURNS))
    is_turn = number.is_in([float(turn) for turn in range(MAX_TURNS + 1)]).fill_null(False)
    cause = pl.format(
        f"comes with the turn '{{}}'; a turn is 0 to {MAX_TURNS}", pl.first().fill_null("")
    )
    found = texts.to_frame().select(
        turn=pl.when(is_turn).then(number), cause=pl.when(~is_turn).then(cause)
    )
    return found["turn"], found["cause"]


@dataclass(frozen=True)
class Mahjong:
    notation: str = "auto"
    players: int = 4
    win_at_turn: int | None = None
    tables: Location = None
    # Whether a column gives each row its own turn.
    has_turns: bool = False
    # With a number of upgrades, the expected score is added too.
    upgrades: int | None = None
    rules: str = "tenhou"
    # Whether the chances are the tablebase's, in place of the search's.
    tablebase: bool = False
    usual_names = ("hand", "tehai", "手牌", "hands", "tiles", "mpsz")
    example = hand.EXAMPLE
    in_parts = f"{MAJIANG}|(?i)^{_PART}(?:[,\t]{_PART})*$|^[^,\t]*(?:[,\t]{_MELD})+$"

    def __post_init__(self) -> None:
        turn = self.win_at_turn or 0
        if turn < 0 or (turn > MAX_TURNS and self.upgrades is None):
            raise InputError(f"--win-at-turn is {self.win_at_turn}; it must be 0 to {MAX_TURNS}")

    @property
    def optional_columns(self) -> tuple[str, ...]:
        return () if self.upgrades is None else ("indicators", "seat", "round")

    @property
    def default_winds(self) -> Mapping[str, str]:
        return {} if self.upgrades is None else {"seat": "S", "round": "E"}

    @property
    def batch_rows(self) -> int | None:
        if self.tablebase and self.upgrades is None:
            return None
        return WIN_BATCH_ROWS if self.has_turns or self.win_at_turn is not None else None

    def check(self, hands: pl.Series) -> pl.Series:
        return Mahjong(self.notation, self.players, None, self.tables).answer(hands, {})["error"]

    def answer(self, hands: pl.Series, others: Others) -> pl.DataFrame:
        from handtables import mahjong

        mpsz, causes = mpsz_column(hands, self.notation)
        visible: dict[str, Any] = {}
        for part, words in (("seen", "a list of seen tiles"), ("river", "a river")):
            if part in others:
                tiles, faults = mpsz_column(others[part], self.notation)
                visible[part] = tiles.str.replace_all(" ", "", literal=True)
                causes = causes.fill_null(f"has {words} that " + faults)
        turn: pl.Series | int | None = self.win_at_turn and min(self.win_at_turn, MAX_TURNS)
        if self.has_turns:
            turn, faults = _turns(others["turn"], self.upgrades is not None)
            causes = causes.fill_null(faults)
        stakes: dict[str, Any] = {
            part: others[part] for part in self.optional_columns if part in others
        }
        if "indicators" in stakes:
            shown, faults = mpsz_column(stakes["indicators"], self.notation)
            stakes["indicators"] = _for_rules(shown, self.notation, self.rules)
            causes = causes.fill_null("has a list of indicators that " + faults)
        causes = causes.set(hands.is_null(), None)
        mpsz = mpsz.set(causes.is_not_null(), None)
        options = {"tables": self.tables, "keep_red": True, **visible}
        answers = mahjong.analyze(mpsz, self.players, **options)
        if turn is not None:
            if self.tablebase:
                best = mahjong.tablebase_best(mpsz, turn, self.players, self.tables, keep_red=True)
                is_good = answers["error"].is_null()
                chances = best.select(pl.when(is_good).then(pl.all()).name.prefix("tablebase_"))
            else:
                chances = mahjong.best_chances(mpsz, turn, self.players, **options)
            answers = answers.drop("error").hstack(chances).with_columns(answers["error"])
        if turn is not None and self.upgrades is not None:
            stakes |= {"upgrades": self.upgrades, "players": self.players, "rules": self.rules}
            given = _for_rules(mpsz, self.notation, self.rules)
            visible = {
                k: _for_rules(tiles, self.notation, self.rules) for k, tiles in visible.items()
            }
            scores = mahjong.best_scores(given, turn, tables=self.tables, **stakes, **visible)
            answers = _with_causes(answers.drop("error").hstack(scores), answers["error"])
        return _with_causes(answers, causes)


@dataclass(frozen=True)
class Scoring:
    notation: str = "auto"
    players: int = 4
    rules: str = "tenhou"
    usual_names = Mahjong.usual_names
    example = WINNING_EXAMPLE
    in_parts = Mahjong.in_parts
    batch_rows = None
    optional_columns = ARGUMENTS[2:]
    default_winds = NO_WINDS

    def check(self, hands: pl.Series) -> pl.Series:
        mpsz, causes = mpsz_column(hands, self.notation)
        found = [text and hand.tiles_cause(text, self.players) for text in mpsz]
        return causes.fill_null(pl.Series(found, dtype=pl.String))

    def answer(self, hands: pl.Series, others: Others) -> pl.DataFrame:
        from handtables import mahjong

        columns, causes = {"hand": hands, **others}, pl.Series([None] * len(hands), dtype=pl.String)
        for name in (name for name in TILE_LISTS if name in columns):
            tiles, faults = mpsz_column(columns[name], self.notation)
            columns[name] = _for_rules(tiles, self.notation, self.rules)
            causes = causes.fill_null(
                faults if name == "hand" else f"has a {name} cell that " + faults
            )
        causes = causes.set(hands.is_null(), None)
        columns["hand"] = columns["hand"].set(causes.is_not_null(), None)
        return _with_causes(mahjong.scores(columns, self.players, self.rules), causes)


@dataclass(frozen=True)
class Poker:
    notation: str = "auto"
    deck: str = "standard"
    tables: Location = None
    # With one, each deal's best hold is added.
    paytable: "Paytable | None" = None
    usual_names = ("hand", "cards", "hands")
    example = parsing.EXAMPLE
    in_parts = "^$"
    batch_rows = None
    optional_columns = ()
    default_winds = NO_WINDS

    def check(self, hands: pl.Series) -> pl.Series:
        return Poker(self.notation, self.deck, self.tables).answer(hands, {})["error"]

    def answer(self, hands: pl.Series, others: Others) -> pl.DataFrame:
        from handtables import poker

        cards, causes = card_column(hands, self.notation)
        answers = poker.analyze(cards, self.deck, self.tables)
        if self.paytable is None:
            return _with_causes(answers, causes)
        held = None
        if "held" in others:
            given = others["held"].str.replace(poker.draw.NO_CARDS, "").replace("", None)
            held, faults = card_column(given, self.notation)
            causes = causes.fill_null("comes with a hold that " + faults).set(hands.is_null(), None)
        best = poker.best_holds(cards.set(causes.is_not_null(), None), self.paytable, held)
        return _with_causes(answers.drop("error").hstack(best), causes)
