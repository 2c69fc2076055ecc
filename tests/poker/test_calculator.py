"""Omaha in full, the next card, side pots, the cards that play, and files of all-ins."""

import json
from fractions import Fraction
from itertools import combinations
from random import Random

import duckdb
import pokerkit
import polars as pl
import pytest

from handtables import InputError, poker
from tests.cards.oracle import CARDS

PEERS = {
    "holdem": [pokerkit.StandardHighHand],
    "short_deck": [pokerkit.ShortDeckHoldemHand],
    "omaha": [pokerkit.OmahaHoldemHand],
    "omaha_hi_lo": [pokerkit.OmahaHoldemHand, pokerkit.OmahaEightOrBetterLowHand],
}
GAMES = [("holdem", 2), ("short_deck", 2), ("omaha", 5), ("omaha_hi_lo", 4), ("omaha_hi_lo", 6)]


def dealt(seed, game, size, players, shown, live):
    """Mostly low cards, so that lows and ties are common. All but a few of the rest are dead."""
    random, every = Random(seed), CARDS[16:] if game == "short_deck" else CARDS
    deck = sorted(
        every, key=lambda card: random.random() + 0.7 * (card[0] in "9TJQK"), reverse=True
    )
    *hands, board, rest = ([deck.pop() for _ in range(n)] for n in [*[size] * players, shown, live])
    return [*map("".join, hands)], "".join(board), rest, "".join(deck)


def plain_shares(game, hands, board, stacks, pot):
    """Each pot in turn, and each half of it."""
    made = [[peer.from_game_or_none(hand, board) for hand in hands] for peer in PEERS[game]]
    won, left = [Fraction(0)] * len(hands), list(stacks)
    while players := [at for at, own in enumerate(left) if own]:
        step = min(left[at] for at in players)
        halves = [side for side in made if any(side[at] for at in players)]
        for side in halves:
            best = max(side[at] for at in players if side[at])
            winners = [at for at in players if side[at] == best]
            for at in winners:
                won[at] += Fraction(step * len(players) + pot, len(halves) * len(winners))
        left, pot = [max(own - step, 0) for own in left], 0
    return won


@pytest.mark.parametrize(("game", "size"), GAMES)
@pytest.mark.parametrize(("shown", "live"), [(0, 7), (3, 6), (4, 9)])
def test_equity_and_side_pots_are_a_plain_payout_of_each_board(game, size, shown, live):
    hands, board, rest, dead = dealt(size + shown, game, size, 3, shown, live)
    boards = [board + "".join(more) for more in combinations(rest, 5 - shown)]
    stacks = Random(shown).sample([30, 55, 55, 200], 3)
    found = poker.equity(hands, board, dead, game=game, stacks=stacks, pot=7)
    shares = [plain_shares(game, hands, own, [1] * 3, 0) for own in boards]
    chips = [plain_shares(game, hands, own, stacks, 7) for own in boards]
    for at, row in enumerate(found.rows(named=True)):
        own = [each[at] / 3 for each in shares]
        assert (row["wins"], row["losses"]) == (own.count(1), own.count(0))
        assert row["equity"] == float(sum(own) / len(own))
        assert row["chips"] == pytest.approx(sum(each[at] for each in chips) / len(own))
        assert row["unmatched"] == max(stacks[at] - max(stacks[:at] + stacks[at + 1 :]), 0)


def test_a_random_hand_is_counted_where_it_can_be_and_else_sampled():
    [hero], board, rest, dead = dealt(1, "omaha_hi_lo", 4, 1, 4, 7)
    exact = poker.equity([hero, "random"], board, dead, game="omaha_hi_lo")
    each = [
        poker.equity([hero, "".join(own)], board, dead, game="omaha_hi_lo")
        for own in combinations(rest, 4)
    ]
    assert exact["samples", "error"].row(0) == (0, 0)
    assert exact["equity"][0] == pytest.approx(pl.concat(each)["equity"][::2].mean())
    both = poker.equity(["random"] * 2, game="omaha", samples=20_000)
    assert both["samples"][0] == 20_000
    assert 0 < abs(both["equity"][0] - 0.5) < 4 * both["error"][0] < 0.015


@pytest.mark.parametrize(
    ("players", "board", "game"),
    [
        (["AcKh", "KdQs", "9d6d"], "Td7s8d", "holdem"),
        (["AsAd2s3d", "QhJhTc9c"], "8h7h2c", "omaha_hi_lo"),
        (["QQ+,AK,AQs:0.5", "15%"], "Td7d8d", "holdem"),
        (["random", "AsKs", "99-66"], "Td7s8d2c", "holdem"),
    ],
)
def test_each_next_card_has_the_equity_of_that_board(players, board, game):
    found = poker.next_cards(players, board, game=game)
    is_known = found["lead"][0] is not None

    def equity(cards):
        own = (
            poker.equity(players, cards, game=game)
            if is_known
            else poker.range_equity(players, cards)
        )
        return pytest.approx(own["equity"].to_list(), abs=1e-9)

    for (card,), rows in found.group_by("card"):
        assert rows["equity"].to_list() == equity(board + card)
    means = found.group_by("player").agg(pl.col("equity").dot("chance")).sort("player")
    assert means["equity"].to_list() == equity(board)


def test_wide_ranges_are_sampled_on_each_card():
    found = poker.next_cards(["random"] * 4, "Td7s8d", samples=50_000)
    assert found["samples"].min() > 1500
    assert ((found["equity"] - 0.25).abs() < 5 * found["error"]).all()


def test_the_command_names_the_outs_and_draws_them(cli, tmp_path):
    words = "equity", "AcKh", "KdQs", "--board", "Td7s8d2c", "--next"
    assert "3 outs: Qh Qd Qc\n" in cli(*words, "--chart", tmp_path / "c.svg").stdout
    assert len(json.loads(cli(*words, "--format", "json").stdout)) == 2 * 44
    assert "it has 3 or 4" in cli(*words[:3], "--next", status=1).stderr


@pytest.mark.parametrize(("game", "size"), GAMES)
def test_the_best_five_are_as_good_as_pokerkits(game, size):
    for seed in range(25):
        [hand], board, _, _ = dealt(seed, game, size, 1, 5, 0)
        for peer, low in zip(PEERS[game], (False, True), strict=False):
            five = poker.best_five(hand + board, game, low=low).split()
            assert (peer("".join(five)) if five else None) == peer.from_game_or_none(hand, board)
            assert size == 2 or sum(card in hand for card in five) == 2 * bool(five)


def test_the_cards_that_play_come_as_they_count(cli):
    assert poker.best_five("Kd Ah 2c 3d 4s 5s Kc") == "5s 4s 3d 2c Ah"
    assert poker.best_five("Kd Ah 2c 3d 4s 7s 7c", "ace_to_five") == "7s 4s 3d 2c Ah"
    assert "best five: 7s 7c 4s 4d Ah" in cli("poker", "Kd Ah 2c 4s 4d 7s 7c").stdout
    assert "category: straight" in cli("poker", "Ah 6s 7s 8d 9c Ks", "--game", "short_deck").stdout
    said = cli("poker", "AsKs2d3d", "--board", "Qs Js 8s 4c 5h", "--game", "omaha_hi_lo").stdout
    assert "best five: As Ks Qs Js 8s" in said and "best low: 8s 5h 4c 2d As" in said


@pytest.mark.parametrize(
    ("how", "cause"),
    [
        ({"stacks": [1]}, "a stack above 0 for each"),
        ({"pot": 5}, "give those too"),
        ({"game": "omaha", "hands": ["AsAdKsKd", "QhJhTc9c2c"]}, "4 and 5 cards"),
        ({"game": "omaha", "hands": ["AsAdKsKd2c2d", *["random"] * 7]}, "too few"),
    ],
)
def test_what_cannot_be_dealt_is_refused(how, cause):
    with pytest.raises(InputError, match=cause):
        poker.equity(**{"hands": ["AsKs", "QdQc"]} | how)


ALL_INS = [
    ("AsKs", "QdQc", None, None, None, None),
    (None, "7h 6h", "Ad Ac", None, None, None),
    ("AsKs", "QdQc", "7h6h", None, None, None),
    ("AcKh", "KdQs", None, "Td7s8d", "2c", None),
    (None,) * 6,
]


@pytest.mark.parametrize("suffix", ["csv", "parquet", "jsonl"])
def test_a_file_and_sql_get_each_players_equity(cli, connection, tmp_path, suffix):
    names = ["Player 1", "Player 2", "Player 3", "flop", "turn", "river"]
    frame = pl.DataFrame(ALL_INS, dict.fromkeys(names, pl.String), orient="row").with_row_index()
    getattr(frame, f"write_{suffix.replace('jsonl', 'ndjson')}")(tmp_path / f"in.{suffix}")
    cli("annotate", "equity", tmp_path / f"in.{suffix}", "-o", tmp_path / "out.parquet")
    found = pl.read_parquet(tmp_path / "out.parquet").select("^equity_.*$").rows()
    assert found[-1] == (None,) * 3
    for row, shares in zip(ALL_INS[:-1], found, strict=False):
        board = "".join(filter(None, row[3:]))
        wanted = iter(poker.equity(filter(None, row[:3]), board)["equity"])
        assert list(shares) == pytest.approx([hand and next(wanted) for hand in row[:3]])
        assert connection.execute("SELECT equity(?, ?)", [row[:3], board]).fetchone() == (
            [*shares],
        )


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Hero Cards,Villain Cards,Opponent 2 Cards", "AcKh,KdQs,7s7d"),
        ("hero,p2,p3", "AcKh,KdQs,7s7d"),
        ("Player 1 Hand,Player 2 Hand,Player 3 Hand", "AcKh,KdQs,7s7d"),
        ("hand-3,hand-1,hand-2", "7s7d,AcKh,KdQs"),
        ("hero,villain,hero_hand,villain_hand,hand_3", "Ann,Bob,AcKh,KdQs,7s7d"),
    ],
)
def test_the_players_of_a_file_are_found(cli, header, row):
    said = cli("annotate", "equity", input=f"{header}\n{row}\n").stdout
    found = pl.read_csv(said.encode()).select("^equity_.*$").row(0)
    assert found == pytest.approx(list(poker.equity(["AcKh", "KdQs", "7s7d"])["equity"]))


@pytest.mark.parametrize(
    ("name", "cell"),
    [("flop1", "Td"), ("me", "7s7d"), ("dead_cards", "2c"), ("game", "short_deck")],
)
def test_no_column_that_would_change_an_equity_is_passed_over(cli, name, cell):
    text = f"hand_1,hand_2,{name}\nAcKh,KdQs,{cell}\n"
    assert f"'{name}' " in cli("annotate", "equity", input=text, status=1).stderr
    assert f"'{name}' " in cli("annotate", "equity", "--column", "hand_1,hand_2", input=text).stderr


def test_an_omaha_hand_is_split_as_it_is_typed(cli):
    assert "high_card" in cli("poker", "As Ks 2d 3d 9s", "Qs Js 8h", "--game", "omaha").stdout
    said = cli("poker", "AsKs2d3d9sQsJs8h", "--game", "omaha").stdout
    assert "board: 9s Qs Js 8h" in said
    said = cli("poker", "AsKs2d3d", "--game", "omaha", "--board", "QsJs", status=1).stderr
    assert "the board: 'QsJs' has 2 cards" in said


def test_a_bad_all_in_is_named(cli, sql):
    text = "me,you,b\nAsKs,QdQc,\nAsKs,AsQc,\nAsKs,,\nAsKs,QdQc,2c3c\n"
    words = "annotate", "equity", "--column", "me", "--column", "you", "--board-column", "b"
    said = cli(*words, input=text, status=1).stderr
    assert "row 3" in said and "As is in both hand 1 and hand 2" in said
    assert "a bad hand in 3 of 4" in cli(*words, "--on-error", "keep", input=text).stderr
    assert "a column for each player" in cli(*words[:4], input=text, status=1).stderr
    assert sql("SELECT equity(NULL, '')") is None
    with pytest.raises(duckdb.Error, match="As is in both"):
        sql("SELECT equity(['AsKs', 'AsQc'], '')")
