"""The model's parameters, their fit, and the model file."""

import json

import numpy as np
import pytest

import handtables
from generators.log_writers import mjai_text
from handtables import InputError, mahjong, play
from handtables.advice import model_text, outcomes, parameters
from handtables.advice.model import Model
from handtables.advice.opponents.measures import OF_FORMAT_1, Measured
from handtables.advice.ready_hands import ReadyHands
from handtables.advice.weighing import scales
from handtables.logs import measuring
from handtables.mahjong.models import model_in
from handtables.store.measured import SHIPPED
from tests.advice.weighing import arguments, model_with, samples
from tests.mahjong.test_danger import HAND, games
from tests.play.scripts import draw, start

POSITION = mahjong.position(HAND, across="1z 9m 2p_ 4s*")


def test_each_parameter_is_a_row_with_its_meaning_and_source():
    rows = handtables.scan("mahjong_measured_parameters").collect()
    assert rows.columns[:4] == ["name", "value", "meaning", "source"]
    assert dict(rows["name", "value"].rows()) == model_in(None).parameters
    assert model_in(None).parameters.keys() == parameters.BY_NAME.keys()
    weights = handtables.scan("mahjong_measured_estimate").collect()
    assert len(weights) == sum(layer.size for layer in model_in(None).network.values())


def answers(model, effort):
    rare = map(arguments, map(mahjong.position, ("3456m4567p3456s89m", "222m444p666888s3z5s")))
    for position, legal, tables in [
        *((*each[:2], each[4]) for each in rare),
        *((each.position, each.legal, each.lookups) for each in samples(2)[::3]),
    ]:
        scales().weigh(position, legal, model, effort, tables)
        yield scales().decision["rows"]["outlook"][: scales().decision["row_count"]].tobytes()
    yield list(ReadyHands(model, 4).values(False, "riichi", 8))


@pytest.mark.parametrize("name", [p.name for p in parameters.PARAMETERS if p.lowest < p.highest])
def test_each_parameter_changes_some_answer(name):
    declared, value = parameters.BY_NAME[name], model_in(None).parameters[name]
    other = declared.lowest if value > declared.lowest else declared.highest
    effort = name.removesuffix("_hands") if name.endswith("_hands") else "normal"
    margin = {"search_margin": 9} if name.endswith("_hands") else {}
    pairs = zip(
        answers(model_with(**margin), effort),
        answers(model_with(**{name: other}, **margin), effort),
        strict=True,
    )
    assert any(one != another for one, another in pairs)


@pytest.mark.slow
def test_the_fit_finds_the_parameters_that_made_the_outcomes():
    true, random, made = {"swapping": 1.3, "offered_to_riichi": 0.5}, np.random.default_rng(1), []
    model = model_in(None).varied(true)
    for sample in samples(2):
        chances = np.nan_to_num(outcomes.chances_of(0, sample, [model])[0]).clip(0)
        # Twelve evenly spaced draws, so that the outcomes have next to no luck in them.
        places = np.searchsorted(chances.cumsum(), (np.arange(12) + random.random()) / 12)
        made += [sample._replace(outcome=[*outcomes.EVENTS, None][place]) for place in places]
    values = {}
    for _generation in range(3):
        values, errors = outcomes.fit(made, model_in(None).varied(values), [*true])
    for name, value in true.items():
        start = model_in(None).parameters[name]
        assert abs(values[name] - value) < 3 * errors[name] < abs(start - value)


@pytest.mark.parametrize("count", [12, pytest.param(100, marks=pytest.mark.slow)])
def test_on_new_games_its_chances_come_true(count):
    played = [each for each in samples(count, 0.3) if each.outcome]
    rows = np.array([first_row(each) for each in played])
    for name, lane in outcomes.EVENTS.items():
        rate = np.mean([each.outcome == name for each in played])
        assert rows[:, lane].mean() == pytest.approx(rate, abs=0.007 + 0.13 / count**0.5), name


def first_row(sample):
    scales().weigh(sample.position, sample.legal, model_in(None), "quick", sample.lookups)
    return scales().decision["rows"]["outlook"][0].copy()


@pytest.fixture(scope="module")
def fitted(cli, tmp_path_factory):
    """Two games of four players in `games`, and their fit in `one.txt` and `again.txt`."""
    path = tmp_path_factory.mktemp("fitting")
    (path / "log.jsonl").write_text("".join(map(mjai_text, games(4, 2))))
    cli("logs", "import", path / "log.jsonl", "-o", path / "games")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(measuring, "FEWEST_GAMES", 2)
        patch.setattr(measuring, "FEWEST_WINS", 1)
        for name in ("one.txt", "again.txt"):
            words = "--decisions", 200, "--start", "none", "--set", "wary=0.2125"
            cli("logs", "fit", path / "games", *words, "-o", path / name)
    return path


def test_a_fit_repeats_and_takes_nothing_from_the_shipped_model(fitted):
    text = (fitted / "one.txt").read_text()
    assert text == (fitted / "again.txt").read_text()
    model, shipped = model_text.read(text, "one.txt"), model_in(None)
    assert model.parameters.keys() == shipped.parameters.keys()
    assert model.parameters["wary"] == 0.2125
    for name in ("swapping", "unbroken"):
        assert parameters.STARTS[name] != model.parameters[name] != shipped.parameters[name]
    assert not np.allclose(model.network["layer_2"], shipped.network["layer_2"], atol=0.1)
    assert model_text.written(model, ()).split()[-1] == text.split()[-1]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("wary=2", "from 0 to 0.24"),
        ("wray=0", "no parameter"),
        ("wary", "must be a number"),
        ("most_upgrades=2.5", "a whole number"),
    ],
)
def test_a_bad_parameter_is_named(change, cause, fitted, cli):
    words = "logs", "fit", fitted / "games", "-o", fitted / "bad.txt", "--set", change
    assert cause in cli(*words, status=1).stderr


def test_a_player_plays_by_its_own_file(fitted):
    def played(player, **more):
        return play.Match([player, "ukeire", "ukeire", "ukeire"], **more).play(0)[1:]

    own = played(f"handtables:quick@{fitted / 'one.txt'}")
    assert own == played("handtables:quick", opponents=fitted / "one.txt")
    assert own != played("handtables:quick") == played(f"handtables:quick@{SHIPPED}")
    with pytest.raises(InputError, match="a model is named as handtables@FILE"):
        play.Match([f"thumb@{SHIPPED}"] * 4)


def test_a_file_that_cannot_play_the_game_is_refused_before_a_move(fitted, cli, tmp_path):
    (cut := tmp_path / "cut.txt").write_text(SHIPPED.read_text()[:-2000])
    events = [{"type": "start_game"}, start("123456p123s4455z", players=3), draw(0, "9s")]
    lines = "".join(f"{json.dumps(event)}\n" for event in events)
    for file, cause, answered in ((cut, "is damaged", 0), (fitted / "one.txt", "no games of 3", 1)):
        for words in (("--opponents", file), ("--policy", f"handtables@{file}")):
            done = cli("bot", 0, *words, input=lines, status=1)
            assert cause in done.stderr and len(done.stdout.splitlines()) == answered
        words = "arena", f"handtables@{file}", "thumb", "thumb", "-o", tmp_path / "match"
        assert cause in cli(*words, status=1).stderr
    assert not (tmp_path / "match").exists()


@pytest.mark.parametrize(
    "words", ["advise 234m567p3478s11s9s1z --opponents", "logs import -o games", "logs verify"]
)
def test_a_name_that_starts_with_a_tilde_is_a_name(words, cli, tmp_path):
    said = cli(*words.split(), "~draft.txt", status=1, cwd=tmp_path).stderr
    assert said.startswith("error: ") and "~draft.txt" in said


def test_a_file_of_format_1_gets_the_shipped_parameters_and_estimate(tmp_path):
    old = {
        players: Measured(each.games, {measure: each.grids[measure] for measure in OF_FORMAT_1})
        for players, each in model_in(None).measured.items()
    }
    (file := tmp_path / "old.txt").write_text(model_text.written(Model(old), ()))
    assert file.read_text().startswith("handtables measured play, format: 1\n")
    far = mahjong.position("3478m2589p346s126z")
    assert mahjong.advise(far, opponents=file).equals(mahjong.advise(far))


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (lambda shipped: model_with(wary=3), "the parameter wary is '3'"),
        (
            lambda shipped: Model(shipped.measured, {}, {"layer_1": shipped.network["layer_1"]}),
            "layer_2",
        ),
        (
            lambda shipped: Model(
                shipped.measured, {}, {n: w * np.nan for n, w in shipped.network.items()}
            ),
            "layer_1",
        ),
    ],
)
def test_a_file_with_a_right_checksum_and_a_wrong_model_is_named(model, cause, tmp_path):
    (file := tmp_path / "bad.txt").write_text(model_text.written(model(model_in(None)), ()))
    with pytest.raises(InputError, match=f"bad.txt is damaged, at .*{cause}"):
        mahjong.advise(POSITION, opponents=file)
