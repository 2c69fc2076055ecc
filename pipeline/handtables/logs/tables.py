"""The tables of game logs. Their rows are in the order of play."""

from dataclasses import replace

from handtables.store.schema import Column, Table, Type

BOOLEAN, TEXT, INT8, INT16, INT32 = Type.BOOLEAN, Type.TEXT, Type.INT8, Type.INT16, Type.INT32


def _maybe(name: str, kind: Type, description: str) -> Column:
    return Column(name, kind, description, nullable=True)


GAME = Column("game", TEXT, "A hash of the deals and the play, the same in every format.")
ROUND = Column("round", INT16, "The game's rounds, from 0.")
SEAT = Column("seat", INT8, "0 to 3, fixed for the game.")
SEAT_WIND = Column("seat_wind", TEXT, "E for the dealer, S, W or N.")
ROUND_WIND = Column("round_wind", TEXT, "E, S, W or N.")
OUTCOME = _maybe(
    "outcome",
    TEXT,
    "The seat's in this round: win, deal_in, bystander (to a ron), paid (for a self-draw or "
    "nagashi), tenpai, noten, nagashi_mangan or abort.",
)

GAMES = Table(
    "games",
    "A row for each game.",
    key=("game",),
    columns=(
        GAME,
        Column("source", TEXT, "Its file, and after a slash its name in an archive or collection."),
        Column("players", INT8, "3 or 4."),
        Column("format", TEXT, "mjai, tenhou_xml or tenhou_json."),
        _maybe("log_id", TEXT, "Tenhou's id, which starts with the date and hour."),
        _maybe("room", TEXT, "Tenhou's: general, upper, special or phoenix."),
        Column("rules", TEXT, "As the scorer takes them."),
        Column("finished", BOOLEAN, "False for a log that stops early."),
        Column("rounds", INT16, "Rounds dealt."),
        Column("moves", INT32, "The dealt tiles and the moves that `game` is a hash of."),
        _maybe("length", TEXT, "east or south: the last wind. Null where the log does not tell."),
        _maybe("view", INT8, "The seat, where the log shows only one hand."),
    ),
)

SEATS = Table(
    "seats",
    "A row for each seat of a game.",
    key=("game", "seat"),
    columns=(
        GAME,
        SEAT,
        _maybe("name", TEXT, "The player's. Names may repeat."),
        _maybe("final_score", INT32, "With the sticks that were left. Null if unfinished."),
        _maybe("rank", INT8, "From 1. Of equal scores the lower seat ranks first."),
        _maybe("rating", Type.DOUBLE, "Tenhou's rate."),
    ),
)

ROUNDS = Table(
    "rounds",
    "A row for each round of a game.",
    key=("game", "round"),
    columns=(
        GAME,
        ROUND,
        Column(
            "ending",
            TEXT,
            "ron, tsumo, exhaustive, nagashi_mangan, nine_terminals, four_winds, four_riichi, "
            "four_kans, triple_ron, abort (of another kind), unknown (the log does not tell) or "
            "unfinished.",
        ),
        ROUND_WIND,
        Column("dealer", INT8, "The seat that deals."),
        Column("counters", INT16, "Honba."),
        Column("sticks", INT16, "Riichi sticks on the table at the start."),
        Column("indicators", TEXT, "All the dora indicators that were turned, in order."),
        Column("number", INT8, "Of its wind, from 1: South 4 has 4."),
        _maybe("all_last", BOOLEAN, "Whether it is the last hand, or in an extension after it."),
    ),
)

ROUND_SEATS = Table(
    "round_seats",
    "A row for each seat in a round.",
    key=("game", "round", "seat"),
    columns=(
        GAME,
        ROUND,
        SEAT,
        OUTCOME,
        _maybe("delta", INT32, "The log's own: with counters and sticks won, not the stick paid."),
        _maybe("score", INT32, "At the start of the round."),
        SEAT_WIND,
        _maybe("deal", TEXT, "The 13 dealt tiles. Null if hidden."),
        _maybe("deal_shanten", INT8, "Their shanten."),
        _maybe("riichi_turn", INT8, "The turn on which it declared riichi."),
        Column("calls", INT8, "Its chi, pon and open kans."),
        Column("norths", INT8, "Norths that it extracted."),
        _maybe("rank", INT8, "At the start of the round. Of equal scores the lower seat is first."),
    ),
)

WINS = Table(
    "wins",
    "A row for each winner of a round. What the log does not tell comes from the scorer.",
    key=("game", "round", "seat"),
    columns=(
        GAME,
        ROUND,
        SEAT,
        Column("from_seat", INT8, "Who dealt in; the winner's own seat for a self-draw."),
        _maybe("han", INT16, "13 for each yakuman."),
        _maybe("fu", INT16, "0 for a yakuman."),
        _maybe("points", INT32, "What was paid, without counters or sticks."),
        _maybe("yaku", TEXT, "Names from mahjong_yaku, such as `riichi pinfu dora:2`."),
        _maybe("agrees", BOOLEAN, "Whether the scorer gives these points. Null if hidden."),
        _maybe("hand", TEXT, "With its melds and the winning tile. Null if hidden."),
        _maybe("win", TEXT, "The winning tile."),
        Column("ura_indicators", TEXT, "Those that count, which takes riichi."),
    ),
)

POSITIONS = Table(
    "positions",
    "A row for each discard. Whatever depends on a hidden hand is null.",
    key=("game", "round", "step"),
    columns=(
        GAME,
        ROUND,
        Column("step", INT16, "The round's discards, from 0."),
        SEAT,
        Column("turn", INT8, "The seat's discards, from 1."),
        _maybe("hand", TEXT, "Before the discard, with red fives, and melds in their order."),
        Column("discard", TEXT, "The tile; a red five is 0m, 0p or 0s."),
        _maybe("tsumogiri", BOOLEAN, "Whether it is the tile just drawn."),
        Column("riichi", BOOLEAN, "Whether it declares riichi."),
        Column("seen", TEXT, "Face-up tiles that are not in `hand`, `river` or `indicators`."),
        Column("river", TEXT, "The seat's earlier discards in order, the called ones too."),
        Column("indicators", TEXT, "The dora indicators that the player has seen, in order."),
        _maybe("shanten", INT8, "After the discard."),
        _maybe("ukeire", INT16, "After the discard, less all that the player could see."),
        _maybe("best_ukeire", INT16, "The most of any discard with `best_shanten`."),
        _maybe("furiten", BOOLEAN, "After the discard: by the river, or a tile passed in riichi."),
        Column("dealt_in", BOOLEAN, "Whether it was won on."),
        _maybe("waits", TEXT, "After the discard. Empty unless ready."),
        _maybe("best_discard", TEXT, "The one with `best_ukeire`; after a call, never the swap."),
        _maybe("best_shanten", INT8, "The least after any discard."),
        _maybe("drawn", TEXT, "The tile just drawn. Null after a chi or pon."),
        Column("wall", INT8, "Draws left."),
        Column("in_riichi", BOOLEAN, "Whether the seat declared riichi earlier."),
        Column("riichi_seats", TEXT, "The other seats in riichi, as digits: '', '2', '13'."),
        OUTCOME,
        SEAT_WIND,
        ROUND_WIND,
        _maybe("after", TEXT, "The hand after the discard."),
        _maybe("wait_shape", TEXT, "Such as two-sided, closed or pair. Null unless ready."),
        _maybe(
            "wait_points",
            INT32,
            "The least that a ron pays without riichi; 0 if a wait has no yaku. Null unless ready.",
        ),
    ),
)

CALLS = Table(
    "calls",
    "A row for each way in which a chi, pon, kan or north was open to a seat. A hidden hand has "
    "only those that it took. After a kan or a north, a row can come again at the same step.",
    key=("game", "round", "step", "seat", "kind", "consumed"),
    columns=(
        GAME,
        ROUND,
        Column("step", INT16, "Of the offered discard; in the seat's own turn, of its next one."),
        SEAT,
        Column("kind", TEXT, "chi, pon, kan or north."),
        Column("tile", TEXT, "The offered or added tile, or one of a closed kan."),
        Column("from_seat", INT8, "Who offered it; the seat itself in its own turn."),
        Column("consumed", TEXT, "The tiles from the hand: four for a closed kan, one if added."),
        Column("taken", BOOLEAN, "Whether the seat did so."),
        Column(
            "overruled",
            BOOLEAN,
            "Whether another's win or higher call, an abort or the log's end hides its choice.",
        ),
    ),
)

THREATS = Table(
    "threats",
    "A row for each discard and each opponent who is in riichi or has melds. Whatever depends on "
    "a hidden hand is null.",
    key=("game", "round", "step", "opponent"),
    columns=(
        GAME,
        ROUND,
        Column("step", INT16, "Of the discard, as in `positions`."),
        Column("seat", INT8, "Who discards."),
        Column("opponent", INT8, "The opponent's seat."),
        Column("riichi", BOOLEAN, "Whether the opponent is in riichi."),
        Column("melds", INT8, "The opponent's, with closed kans."),
        _maybe("ready", BOOLEAN, "Whether the opponent is ready, with a yaku or without."),
        _maybe("waits", TEXT, "The opponent's. Empty unless ready."),
        _maybe(
            "safety",
            TEXT,
            "The discard's class: `in river`, `passed`, `suji`, `behind a wall`, `half suji`, "
            "`honour, 0 seen` to `honour, 3 seen`, or `none`.",
        ),
        Column("live_suji", INT8, "The two-sided waits that would not be furiten, of 18 or 12."),
        Column("dealt_in", BOOLEAN, "Whether this opponent won on it."),
    ),
)

TABLES = {
    table.name: table
    for table in (GAMES, SEATS, ROUNDS, ROUND_SEATS, WINS, POSITIONS, CALLS, THREATS)
}
# A part of format 1 has these tables, each up to this column.
FIRST_TABLES = {
    table.name: replace(table, columns=table.columns[: table.column_names.index(last) + 1])
    for table, last in (
        (GAMES, "moves"),
        (SEATS, "rating"),
        (ROUNDS, "indicators"),
        (ROUND_SEATS, "norths"),
        (WINS, "ura_indicators"),
        (POSITIONS, "outcome"),
    )
}
FORMAT_1_LACKS = (
    "the tables and columns of format 2. Import the same logs into it again, which upgrades it."
)
