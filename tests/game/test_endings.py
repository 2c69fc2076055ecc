"""What ends a round or a game, against riichienv and the rule books."""

from collections import Counter
from itertools import product
from random import Random

import numpy as np
import pytest

from handtables import logs, mahjong
from handtables.game import aborts, endings, mjai, moves, sticks
from handtables.game.endings import RoundNumber
from handtables.game.state import STARTING_SCORES, tiles_in
from handtables.game.table import Table
from handtables.mahjong import lookups
from handtables.tiles.hand import mpsz
from handtables.tiles.rules import ORPHANS
from handtables.tiles.scoring.rule_sets import RULE_SETS, rules_named
from tests.game.staged import WALLS, played
from tests.play.referee import REFEREES

CONTESTS = ("m_league", "wrc", "ema", "ema2025")


def dealt(event, players, rules, folder):
    start = mjai.start_of(event, players)
    table = Table(start, players, rules, lookups.both(folder, players))
    table.play(mjai.move_of(moves.INDICATOR, event))
    return start, table


def rounds_of(game, rules, folder):
    """Each round's start, last table, results, and the abort that `game/` foresees."""
    for count, event in enumerate(game.events, 1):
        name = event["type"]
        if name == "start_kyoku":
            (start, table), results, abort = dealt(event, len(game.scores), rules, folder), [], None
        elif name in ("hora", "ryukyoku"):
            results.append(event)
        elif name == "end_kyoku":
            yield start, table.record, results, abort
        elif name in mjai.MOVES:
            table.play(mjai.move_of(mjai.MOVES[name], event))
            assert abort in (None, aborts.NINE_TERMINALS) or name == "dora"
            if name == "dahai":
                abort = aborts.abort_after(table.record, game.claims.get(count, 0))
            elif name == "tsumo":
                held = table.record["seats"]["held"][event["actor"]]
                terminals = np.count_nonzero(held.take(ORPHANS))
                may_abort = aborts.may_abort(table.record, event["actor"], terminals)
                assert may_abort == (count in game.may_abort)
                abort = aborts.NINE_TERMINALS if may_abort else None


def gains_of_wins(players, wins, on_table):
    """The referee tells what is paid for each hand, and `game/` who gets the sticks."""
    winners = [win["actor"] for win in wins]
    gains = np.zeros(players, int)
    for win in wins:
        paid = np.minimum(win["deltas"], 0)
        gains += paid
        gains[win["actor"]] -= paid.sum()
    gains[sticks.nearest_winner(players, wins[0]["target"], winners)] += 1000 * on_table
    return gains


def check_game(game, last_wind, rules, folder):
    """Returns the rare cases that it held."""
    players, cases, expected, is_over = len(game.scores), ["game"], None, False
    for start, table, results, abort in rounds_of(game, rules, folder):
        assert not is_over
        assert expected in (None, (start.number, start.scores, start.sticks))
        seats, (wind, dealer, _) = table["seats"][:players], start.number
        winners = [event["actor"] for event in results if event["type"] == "hora"]
        ending = mjai.ENDINGS.get(results[0].get("reason"))
        is_claimed = bool(winners) or abort == aborts.TRIPLE_RON
        riichi_turns, turns = seats["riichi_turn"].tolist(), seats["turns"].tolist()
        paid = sticks.sticks_paid(riichi_turns, turns, int(table["last"]), is_claimed)
        on_table, ready, gains = start.sticks + sum(paid), None, [0] * players
        if winners:
            assert abort in (None, aborts.NINE_TERMINALS)
            cases += [f"{len(winners)} winners of sticks"] * (on_table > 0)
            gains, on_table = gains_of_wins(players, results, on_table), 0
        elif abort:
            assert abort == ending
            cases.append(abort)
        else:
            assert table["wall"] == 0
            hands = (mpsz(tiles_in(held)) for held in seats["held"])
            ready = [s for s, hand in enumerate(hands) if mahjong.shanten(hand, players) == 0]
            gains = [endings.paid_at_draw(players, len(ready), s in ready) for s in range(players)]
            gains = results[0]["deltas"] if ending == "nagashi_mangan" else gains
            cases.append(f"{len(ready)} ready")
        scores = (np.array(start.scores) + gains - 1000 * np.array(paid)).tolist()
        stays = endings.deals_again(dealer, winners, ready)
        number = endings.next_round(players, start.number, stays, bool(winners))
        expected = number, scores, on_table
        if winners or not abort:
            is_over = endings.ends_game(rules, players, last_wind, wind, dealer, scores, stays)
        is_last = endings.hands_left(players, last_wind, wind, dealer) == 1
        is_bust, leads = min(scores) < 0, endings.rank_of(scores, players, dealer) == 1
        is_extra, is_short = wind > last_wind, max(scores) < endings.TARGETS[players]
        happened = {
            "round": True,
            "riichi that costs no stick": sum(paid) < np.count_nonzero(riichi_turns),
            "bust": is_bust and not is_last,
            "zero plays on": min(scores) == 0 and not is_over,
            "extra round": is_extra,
            "last extra hand": is_extra and is_over and is_short and not is_bust,
            "dealer stops": is_over and stays and not is_bust,
            "dealer goes on": is_last and stays and not (is_over or leads or is_short),
            "abort in the last hand": is_last and not winners and abort and not is_short,
        }
        cases += [case for case in happened if happened[case]]
        assert not is_over or endings.may_end(players, last_wind, start.number, scores)
    assert is_over
    assert sticks.final_scores(scores, on_table) == game.scores
    assert endings.ranks_of(game.scores) == game.ranks
    cases += ["sticks left"] * (on_table > 0) + ["tie"] * (len(set(game.scores)) < players)
    return cases + ["tie for sticks"] * (on_table > 0 and scores.count(max(scores)) > 1)


def late_start(players, last_wind, random):
    """In one of the last hands, with scores that are near a tie, the target or zero."""
    even = STARTING_SCORES[players]
    spreads = [0, 0, 0, 0], [5000, -5000, 0, 0], [6000, 6000, -12_000, 0], [even, -even, 0, 0]
    spread = random.sample(random.choice(spreads)[:players], players)
    return {
        "round_wind": last_wind + (random.random() < 0.4),
        "oya": random.choice([players - 1, players - 1, random.randrange(players)]),
        "scores": [even + gain for gain in spread],
        "honba": random.randrange(3),
        "kyotaku": random.randrange(3),
    }


def check_games(players, whole, late, folder):
    cases, random = Counter(), Random(players)
    for last_wind, name in product((0, 1), REFEREES):
        starts = [{}] * whole + [late_start(players, last_wind, random) for _ in range(late)]
        # A win or an exhaustive draw would end this game, but an abort does not.
        scores = [20_000] * (players - 1) + [45_000]
        last_hand = {"round_wind": last_wind, "oya": players - 1, "scores": scores, "kyotaku": 1}
        starts += [last_hand | {"wall": wall} for wall in WALLS]
        tied = [40_000, 40_000] + [10_000] * (players - 2)
        starts.append(last_hand | {"wall": "three winds", "scores": tied})
        # The second seat deals in and busts. Of three, the nearer winner has the higher number.
        bust = {"oya": 1, "scores": [33_000, 1000, 33_000, 33_000][:players], "kyotaku": 1}
        starts.append(bust | {"wall": "a riichi tile that two win on"})
        for start in starts:
            game = played(players, last_wind, name, random.getrandbits(32), **start)
            cases.update(check_game(game, last_wind, RULE_SETS[name], folder))
    return cases


RARE = {
    *("bust", "zero plays on", "extra round", "last extra hand", "dealer stops", "dealer goes on"),
    *("tie", "sticks left", "riichi that costs no stick", "2 winners of sticks", "1 ready"),
    *("2 ready", "abort in the last hand", "nine_terminals", "four_kans", "tie for sticks"),
}
OF_FOUR = {"four_winds", "four_riichi", "triple_ron", "3 winners of sticks", "3 ready"}


@pytest.mark.parametrize("players", [4, 3])
@pytest.mark.parametrize(
    ("whole", "late"), [(1, 12), pytest.param(12, 100, marks=pytest.mark.slow)]
)
def test_every_round_and_game_ends_as_on_the_referee(tables, players, whole, late):
    cases = check_games(players, whole, late, str(tables))
    assert cases.keys() >= RARE | (OF_FOUR if players == 4 else set())


@pytest.mark.parametrize("name", CONTESTS)
@pytest.mark.parametrize(
    "wall",
    ["nine terminals", "four winds", "four riichi", "four kans", "a riichi tile that all win on"],
)
def test_a_contest_has_no_aborts(tables, name, wall):
    game = played(4, 0, "tenhou", 1, wall, oya=3)
    *_, at_tenhou = next(rounds_of(game, RULE_SETS["tenhou"], str(tables)))
    *_, in_contest = next(rounds_of(game._replace(may_abort=()), RULE_SETS[name], str(tables)))
    assert at_tenhou and not in_contest


@pytest.mark.parametrize(
    ("switch", "wind", "dealer", "scores", "stays", "ends_at_tenhou"),
    [
        ("ends_below_zero", 0, 1, [-100, 50_100, 25_000, 25_000], False, True),
        ("extra_rounds", 1, 3, [29_900, 20_100, 25_000, 25_000], False, False),
        ("dealer_stops", 1, 3, [20_000, 20_000, 20_000, 40_000], True, True),
    ],
)
def test_a_contest_is_played_to_its_last_hand_and_no_further(
    switch, wind, dealer, scores, stays, ends_at_tenhou
):
    def ends(rules):
        return endings.ends_game(rules_named(rules), 4, 1, wind, dealer, scores, stays)

    assert ends("tenhou") == ends("mahjong_soul") == ends_at_tenhou
    assert {ends(rules) for rules in (*CONTESTS, f"{switch}=no")} == {not ends_at_tenhou}


@pytest.mark.parametrize(("move", "paid"), [(moves.DISCARD, 0), (moves.NORTH, 1)])
def test_only_a_win_on_the_riichi_tile_itself_spares_the_stick(move, paid):
    last = moves.move(move, 1)
    assert sticks.sticks_paid([2, 5, 0], [5, 5, 4], last, is_claimed=True) == [1, paid, 0]


def test_a_tie_goes_to_the_earlier_seat():
    assert endings.ranks_of([20_000, 30_000, 20_000, 30_000]) == [3, 1, 4, 2]
    assert sticks.final_scores([18_000, 40_000, 40_000], 2) == [18_000, 42_000, 40_000]
    tied = [35_000, 15_000, 15_000, 35_000]
    assert not endings.ends_game(RULE_SETS["tenhou"], 4, 1, 1, 3, tied, True)


EVEN, AHEAD, BUST = [25_000] * 4, [30_000, 20_000, 25_000, 25_000], [51_000, -1000, 25_000, 25_000]


@pytest.mark.parametrize(
    ("hands", "after_east", "final", "last_wind"),
    [
        (2, EVEN, BUST, 1),
        (4, EVEN, BUST, 1),
        (4, EVEN, AHEAD, 0),
        (4, EVEN, None, None),
        (6, EVEN, None, 1),
        (6, EVEN, AHEAD, 0),
        (6, AHEAD, AHEAD, 1),
        (6, EVEN, EVEN, 1),
        (6, EVEN, BUST, 1),
        (8, EVEN, AHEAD, 1),
    ],
)
def test_the_play_tells_the_length(hands, after_east, final, last_wind):
    rounds = [(RoundNumber(*divmod(n, 4)), after_east if n >= 4 else EVEN) for n in range(hands)]
    assert endings.last_wind_played(4, rounds, final) == last_wind


@pytest.mark.parametrize(
    ("wall", "abort"),
    [
        ("nine terminals", "nine_terminals"),
        ("four winds", "four_winds"),
        ("four riichi", "four_riichi"),
        ("four kans", "four_kans"),
        ("a riichi tile that all win on", "triple_ron"),
    ],
)
def test_a_log_that_gives_no_reason_has_its_abort_named(wall, abort):
    events = [event | {"reason": None} for event in played(4, 0, "tenhou", 1, wall, oya=3).events]
    assert logs.read(events)["rounds"]["ending"][0] == abort
