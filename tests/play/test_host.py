"""The bot at a host that speaks as gimite's server does."""

import socket

import pytest

from handtables import InputError, play
from tests.play.mjai_server import as_sent, serving
from tests.play.test_bot import NONE, answers, deal, game


def test_it_joins_a_room_and_plays_a_game_in_the_seat_that_it_is_given(cli):
    events = list(as_sent(game(4), 2))
    with serving(events, "my room") as (address, given):
        cli("bot", "--policy", "ukeire", "--name", "Ann", "--connect", f"{address}/my%20room")
    assert given[0] == {"type": "join", "name": "Ann", "room": "my room"}
    assert len(given) == len(events) + 1
    played = [each for each in events if each.get("actor") == 2 and each["type"] == "dahai"]
    assert [each for each in given if each["type"] == "dahai"] == played


@pytest.mark.parametrize("seat", [(), (0,)])
def test_the_id_of_each_game_is_its_seat(cli, seat):
    lines = [list(as_sent(game(4), number))[: 3 + 2 * number] for number in (2, 0)]
    given, _ = answers(cli, lines, *seat, "--policy", "ukeire")
    assert [(each["type"], each["actor"]) for each in given] == [("dahai", 2), ("dahai", 0)]


def test_with_no_seat_and_no_id_it_says_so():
    with pytest.raises(InputError, match="no start_game has told the seat"):
        play.Seat().see([{"type": "start_game"}, *deal("234m567p34588s67s", "8s")])


def test_an_abort_gives_the_reason_that_the_server_wants():
    seat = play.Seat(0)
    seat.see(deal("19m149p159s12345z", "5m"))
    assert {"type": "ryukyoku", "actor": 0, "reason": "kyushukyuhai"} in seat.legal


@pytest.mark.parametrize(
    ("told", "types"),
    [
        ({}, {"hora", "reach", "dahai"}),
        ({"possible_actions": None}, {"hora", "reach", "dahai"}),
        ({"possible_actions": []}, {"dahai"}),
        ({"possible_actions": [{"type": "reach", "actor": 0}]}, {"reach", "dahai"}),
    ],
)
def test_it_keeps_to_the_possible_actions_until_the_next_move(told, types):
    seat, (start, draw) = play.Seat(0), deal("234m567p34588s67s", "8s")
    seat.see([start, draw | told])
    assert {action["type"] for action in seat.legal} == types
    assert seat.decide() in seat.legal
    seat.see({"type": "dahai", "actor": 0, "pai": "2m"})
    seat.see([{"type": type, "actor": 1, "pai": "8s"} for type in ("tsumo", "dahai")])
    assert "pon" in {action["type"] for action in seat.legal}


def test_it_lets_a_win_go_and_keeps_a_tile_where_the_host_says_so(cli):
    start, draw = deal("234m567p34588s67s", "E")
    thrown = [{"type": type, "actor": 1, "pai": "8s"} for type in ("tsumo", "dahai")]
    before = [start, draw, {"type": "dahai", "actor": 0, "pai": "E"}, thrown[0]]
    lines = [[*before, thrown[1]], [*before, thrown[1] | {"possible_actions": []}]]
    lines.append([start, draw | {"cannot_dahai": ["E"], "possible_actions": []}])
    (won, passed, discarded), _ = answers(cli, lines, 0, "--policy", "ukeire")
    assert (won["type"], passed, discarded["type"]) == ("hora", NONE, "dahai")
    assert discarded["pai"] != "E"


def test_the_length_is_the_hosts_or_else_the_option():
    def length(event, **told):
        seat = play.Seat(0, **told)
        seat.see([{"type": "start_game"} | event, *deal("234m567p34588s67s", "E")])
        return seat.position.length

    assert [length({}), length({}, length="east")] == ["south", "east"]
    assert length({"gametype": "tonpu"}) == "east"
    assert length({"kyoku_first": 0}, length="east") == "south"


def test_the_servers_error_is_passed_on(cli):
    assert (
        "Invalid actor."
        in answers(cli, [{"type": "error", "message": "Invalid actor."}], status=1)[1]
    )
    with serving([], "lobby") as (address, _):
        said = cli("bot", "--connect", f"{address}/hall", status=1).stderr
    assert "No such room. Available room: lobby" in said


@pytest.mark.parametrize("count", [0, 30])
def test_a_lost_connection_is_an_error(cli, count):
    with serving(list(as_sent(game(4), 1))[:count]) as (address, _):
        said = cli("bot", "--policy", "ukeire", "--connect", address, status=1).stderr
    assert said.startswith(f"error: the connection to {address} was lost before the game's end")


def test_a_bad_address_and_a_closed_port_are_named(cli):
    for address in ("localhost:11600", "mjsonp://localhost/default", "mjsonp://localhost:x/a"):
        assert "mjsonp://HOST:PORT/ROOM" in cli("bot", "--connect", address, status=1).stderr
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"mjsonp://127.0.0.1:{unheard.getsockname()[1]}/default"
        assert f"cannot connect to {address}" in cli("bot", "--connect", address, status=1).stderr
