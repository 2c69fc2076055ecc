"""Solitaire mahjong by plain recursion, with no symmetry; and a separate solver's figures."""

from functools import cache

from handtables.tiles.rules import TURNS, tiles_in_play, unseen_at_start
from tests.tiles.peers import changed, peer_shanten

# By players and hand, at turns 0, 6, 12 and 16. They are good to 2e-6.
CHANCES = {
    (4, "234578m689p357s1z"): (0.318477, 0.121288, 0.008, 0.0),
    (4, "234578m1689p357s"): (0.318815, 0.121525, 0.008048, 0.0),
    (4, "234578m168p357s1z"): (0.318437, 0.121105, 0.007773, 0.0),
    (4, "58m12355p567789s"): (0.580144, 0.392643, 0.152423, 0.013931),
    (4, "28m12355p567789s"): (0.558988, 0.371865, 0.142422, 0.013931),
    (4, "19m19p19s1234567z"): (0.999458, 0.994333, 0.930997, 0.598307),
    (4, "147m258p369s1234z"): (0.096273, 0.008699, 0.0, 0.0),
    (4, "123456789m1111p"): (0.668232, 0.497171, 0.239972, 0.042497),
    (4, "1122m3344p55s777z"): (0.378649, 0.260303, 0.131621, 0.029624),
    (4, "1122345577889m"): (0.462714, 0.282036, 0.096853, 0.008817),
    (4, "1p"): (0.380545, 0.27936, 0.154881, 0.055546),
    (4, "7z"): (0.380545, 0.27936, 0.154881, 0.055546),
    (4, "55m14s"): (0.564575, 0.380056, 0.144314, 0.011109),
    (4, "23m4p6z"): (0.466612, 0.286865, 0.090582, 0.006348),
    (4, "5m38p236s7z"): (0.375428, 0.173368, 0.018595, 0.0),
    (4, "388m69p67z"): (0.336692, 0.144965, 0.012635, 0.0),
    (4, "3589m2p14s266z"): (0.216472, 0.070022, 0.004141, 0.0),
    (4, "4m3457779p34z"): (0.500497, 0.279355, 0.054153, 0.0),
    (3, "236p3s"): (0.625581, 0.428525, 0.161285, 0.011685),
    (3, "9m8s12z"): (0.530986, 0.306787, 0.062442, 0.0),
    (3, "11m668p77z"): (0.508294, 0.284708, 0.080761, 0.006491),
    (3, "29p139s34z"): (0.434424, 0.196628, 0.01752, 0.0),
    (3, "1245p245567z"): (0.339075, 0.123135, 0.006655, 0.0),
    (3, "1m23489p2s147z"): (0.422341, 0.181769, 0.012859, 0.0),
    (3, "199m2445p28s2345z"): (0.241565, 0.062636, 0.000559, 0.0),
    (3, "19m24889p379s134z"): (0.254179, 0.062112, 0.000225, 0.0),
}
# By players and tiles, over all deals, at turns 0, 6 and 12.
MEANS = {
    (4, 13): (0.229671, 0.075972, 0.005283),
    (4, 10): (0.287052, 0.111852, 0.011186),
    (4, 7): (0.362333, 0.171877, 0.027438),
    (4, 4): (0.439593, 0.256154, 0.071743),
    (4, 1): (0.380545, 0.27936, 0.154881),
    (3, 13): (0.376055, 0.152213, 0.01404),
    (3, 10): (0.444968, 0.206612, 0.026491),
    (3, 7): (0.525541, 0.289108, 0.057245),
    (3, 4): (0.591693, 0.382385, 0.124313),
}


@cache
def is_complete(counts, players):
    return peer_shanten(counts, players) == -1


@cache
def after_draw(counts, turn, players):
    if is_complete(counts, players):
        return 1
    held = (tile for tile, count in enumerate(counts) if count)
    return max(chance(changed(counts, tile, -1), turn, players) for tile in held)


@cache
def chance(counts, turn, players):
    if turn == TURNS:
        return 0
    later = chance(counts, turn + 1, players)
    gains = (
        (4 - counts[tile]) * (after_draw(changed(counts, tile, 1), turn + 1, players) - later)
        for tile in tiles_in_play(players)
        if counts[tile] < 4
    )
    return later + sum(gains) / (unseen_at_start(players) - turn)
