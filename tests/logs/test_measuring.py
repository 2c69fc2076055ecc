"""`logs measure`, against counts made from the tables, and its file."""

import numpy as np
import polars as pl
import pytest

import handtables
from generators.log_writers import mjai_text
from handtables import InputError, logs, mahjong, play
from handtables.advice import model_text
from handtables.advice.model import Model
from handtables.advice.opponents import measures, smoothing, wait_weights, waits
from handtables.advice.opponents.danger import view_of
from handtables.advice.opponents.waits_kernel import find_slopes
from handtables.game.moves import DISCARD, type_of
from handtables.logs import measuring
from handtables.logs.choices import choices
from handtables.logs.folder import LogsFolder
from handtables.mahjong.models import model_in
from handtables.store.folder import folder_path
from handtables.store.measured import SHIPPED
from handtables.tiles.encoding import NAMES
from tests.logs.games import SEEDS, game
from tests.logs.test_upgrading import make_format_1
from tests.mahjong.test_danger import HAND, games


def measured(file, players):
    return model_in(file).measured[players]


POSITION = mahjong.position(HAND, across="1z 9m 2p_ 4s*")


@pytest.fixture(scope="module")
def folder(cli, tmp_path_factory):
    """Two games of each kind in `games`, and their measures in `mine.txt`."""
    path = tmp_path_factory.mktemp("measuring")
    (path / "log.jsonl").write_text("".join(map(mjai_text, games(4, 2) + games(3, 2))))
    cli("logs", "import", path / "log.jsonl", "-o", path / "games")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(measuring, "FEWEST_GAMES", 2)
        patch.setattr(measuring, "FEWEST_WINS", 1)
        cli("logs", "measure", path / "games", "-o", path / "mine.txt", "--comment", "a\nb")
        make_format_1(path / "games")
        cli("logs", "measure", path / "games", "-o", path / "old.txt", "--comment", "a\nb")
    return path


@pytest.mark.parametrize("players", [4, 3])
def test_the_samples_are_those_of_the_tables(folder, players):
    found, frames = measured(folder / "mine.txt", players), logs.read(games(players, 2))
    samples = {measure: grid.samples for measure, grid in found.grids.items()}
    free = frames["positions"].filter(riichi=False, in_riichi=False)
    by_melds = np.bincount(free["hand"].str.count_matches("[", literal=True), minlength=5)
    assert samples[measures.READY].sum((1, 2, 3)).tolist() == by_melds.tolist()
    by_way, wins = samples[measures.POINTS].sum((0, 1, 2, 4)), frames["wins"]
    assert by_way.sum() == len(wins)
    assert by_way[measures.ON_SELF_DRAW] == (wins["seat"] == wins["from_seat"]).sum()
    assert samples[measures.POINTS][4:].sum() == wins["yaku"].str.contains("riichi").sum()
    assert samples[measures.CHANGES].sum() == 2 * len(frames["round_seats"])
    ready = np.average(found[measures.READY], weights=samples[measures.READY])
    can_win = free.select((pl.col("wait_points") > 0) & ~pl.col("furiten")).sum().item() / len(free)
    assert ready == pytest.approx(can_win, abs=0.02)


def test_the_stored_games_give_the_positions_of_their_logs(tmp_path, cli):
    """Of those with kans, norths and both in one turn."""
    played = [game(*key) for key in SEEDS[3:7]]
    (tmp_path / "log.jsonl").write_text("".join(map(mjai_text, played)))
    cli("logs", "import", tmp_path / "log.jsonl", "-o", tmp_path / "games")
    [stored] = measuring.games_in(LogsFolder.locate(tmp_path / "games"), lambda _: None)
    made = (choice for each in stored for choice in choices(each, range(4), folder_path(None)))
    positions = [choice.position for choice in made if type_of(choice.move) == DISCARD]
    wanted = [each.position for each in logs.decisions(played) if each.action["type"] == "dahai"]
    assert len(positions) > 1500
    assert positions == wanted


def test_a_folder_of_format_1_gives_the_same_file(folder):
    assert (folder / "old.txt").read_text() == (folder / "mine.txt").read_text()


def test_danger_and_advice_use_the_file(folder, cli):
    mine = folder / "mine.txt"
    for ask in (mahjong.danger, mahjong.advise):
        assert not ask(POSITION, opponents=mine).equals(ask(POSITION))
        assert ask(POSITION, opponents=SHIPPED).equals(ask(POSITION))
    assert "that file" in cli("danger", HAND, "--opponents", mine).stdout


def test_too_few_games_are_refused_and_the_folder_is_never_the_output(folder, cli):
    said = cli("logs", "measure", folder / "games", "-o", folder / "few.txt", status=1).stderr
    assert "2 finished games with every hand shown, and it takes 50" in said
    assert not (folder / "few.txt").exists()
    target = folder / "games/parts/000001/wins.parquet"
    assert "too few" not in cli("logs", "measure", folder / "games", "-o", target, status=1).stderr


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda own: own[: len(own) // 2], "is damaged"),
        (lambda own: own.replace("/1", "/2", 1), "is damaged"),
        (lambda own: own.replace("format: 2", "format: 3"), "format version 3"),
        (lambda _: "hand,win\n", "no file of measured play"),
        (lambda _: model_text.written(Model({3: measured(None, 3)}), []), "no games of 4 players"),
    ],
)
def test_a_bad_file_is_named(tmp_path, change, cause):
    (tmp_path / "bad.txt").write_text(change(SHIPPED.read_text()))
    with pytest.raises(InputError, match=f"bad.txt.* {cause}"):
        mahjong.danger(POSITION, tmp_path / "bad.txt")
    with pytest.raises(InputError, match="No such file"):
        play.Match(["ukeire"] * 4, opponents=tmp_path / "none.txt")


def test_a_file_as_an_editor_saves_it_gives_the_same(tmp_path):
    saved = "\ufeff# mine\n\n" + SHIPPED.read_text().replace("\n", " \r\n")
    (tmp_path / "saved.txt").write_bytes(saved.encode())
    assert mahjong.danger(POSITION, tmp_path / "saved.txt").equals(mahjong.danger(POSITION))


@pytest.mark.parametrize("players", [4, 3])
def test_the_shipped_file_has_its_games_and_is_the_tables(players):
    assert measured(None, players).games >= 1000
    rows = handtables.scan("mahjong_measured_ready").filter(players=players).collect()
    assert rows["chance"].to_list() == measured(None, players)[measures.READY].ravel().tolist()


def test_smoothing_keeps_a_full_cell_and_fills_a_thin_one_from_the_rest():
    true = np.outer([0.3, 0.15], [1, 1.5, 2, 2.5, 3])
    samples = np.full(true.shape, 100_000)
    samples[1, 3] = 1
    totals = np.where(samples > 1, true * samples, 1)
    assert smoothing.smoothed(measures.TENPAI, totals, samples, samples).values == pytest.approx(
        true, abs=0.06
    )


def test_fitting_finds_the_weights_that_made_the_waits():
    random, names = np.random.default_rng(1), [sign.name for sign in waits.SIGNS]
    true, rows = np.ones(len(names)), 2000
    true[[names.index("two-sided"), names.index("two-sided across the last")]] = 4, 3
    samples, masses = np.zeros(rows, wait_weights.SAMPLE), np.zeros(waits.MASSES)
    rivers = (mahjong.position("11223344556677z", right=f"{tile}*") for tile in NAMES[:27])
    samples["seat"] = np.concatenate([view_of(each)["seats"][:, 1] for each in rivers])[
        random.integers(27, size=rows)
    ]
    samples["unseen"], shown = 4, np.zeros(len(names), np.int64)
    for number in range(rows):
        room = np.zeros((1, 34)), np.zeros((len(names), 1, 34))
        find_slopes(samples[number : number + 1], true, masses, *room, shown)
        samples["winning"][number] = random.choice(waits.WINNING, p=masses[: waits.WAIT_COUNT])
    found = wait_weights.wait_weights(samples, np.ones(len(names))).values
    wanted, fitted = (
        wait_weights.chances_and_slopes(samples, own, shown)[0] for own in (true, found)
    )
    assert np.abs(fitted - wanted).mean() < 0.1 * wanted.mean()
    # With one discard, these two signs always come together.
    both = [names.index(f"two-sided across {which}") for which in ("the last", "a discard")]
    assert found[both].prod() == pytest.approx(3, rel=0.25)


def test_a_match_keeps_to_its_measured_play_and_a_bot_reads_it_first(folder, cli):
    words = "arena", "handtables:quick", "ukeire", "ukeire", "-o", folder / "match", "--games"
    cli(*words, 1)
    for count in (1, 2):
        said = cli(*words, count, "--opponents", folder / "mine.txt", status=1).stderr
        assert "mine.txt as it is now" in said
    refused = cli("bot", 0, "--opponents", folder / "none.txt", input="{}\n", status=1)
    assert (refused.stdout, "No such file" in refused.stderr) == ("", True)


def test_the_spread_of_wins_is_counted_from_their_points(folder):
    tally = measuring.Tally(4, folder_path(None))
    for part in measuring.games_in(LogsFolder.locate(folder / "games"), print):
        tally.add([each for each in part if each.players == 4])
    logarithms = np.log(logs.read(games(4, 2))["wins"]["points"].to_numpy())
    sums = tally.tallies[0]["log_points"].reshape(-1, 2).sum(0)
    assert sums == pytest.approx([logarithms.sum(), np.square(logarithms).sum()])
