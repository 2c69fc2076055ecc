from math import comb
from xml.etree import ElementTree

import pytest
from matplotlib.image import imread

from handtables import charts, mahjong
from handtables.errors import InputError

HAND = "233446m4578p2245s"
CHARTS = {
    "win-probability": lambda: charts.win_probability([30, 16, 8]),
    "win-grid": charts.win_grid,
    "discards": lambda: charts.discards(HAND),
    "starting-shanten": charts.starting_shanten,
    "starting-hands": charts.starting_hands,
    "poker-categories": charts.poker_categories,
}


def lines(figure):
    return {line.get_label(): line.get_xydata() for line in figure.axes[0].lines}


@pytest.mark.parametrize("name", CHARTS)
def test_a_chart_has_a_title_and_labelled_axes_and_is_an_svg(name, tmp_path):
    figure = CHARTS[name]()
    assert all([figure.get_suptitle(), figure.axes[0].get_xlabel(), figure.axes[0].get_ylabel()])
    charts.save(figure, tmp_path / "牌 chart.SVG")
    assert ElementTree.parse(tmp_path / "牌 chart.SVG").getroot().tag.endswith("svg")


@pytest.mark.parametrize("name", CHARTS)
def test_the_command_draws_what_the_function_draws(cli, name, tmp_path):
    cli("plot", name, *[HAND] * (name == "discards"), "-o", tmp_path / "command.png")
    charts.save(CHARTS[name](), tmp_path / "function.png")
    assert imread(tmp_path / "command.png").shape[1] == 960
    assert (tmp_path / "command.png").read_bytes() == (tmp_path / "function.png").read_bytes()


def test_a_ready_hand_wins_geometrically_or_hypergeometrically():
    drawn = lines(charts.win_probability([8], draws=10))
    assert drawn["With replacement"][-1] == pytest.approx([10, 1 - (115 / 123) ** 10])
    assert drawn["Without replacement"][-1] == pytest.approx(
        [10, 1 - comb(115, 10) / comb(123, 10)]
    )


def test_a_cell_of_the_heat_map_is_the_win_probability_of_its_counts(sql):
    cells = charts.win_grid(2, 15, 30, replacement=True).axes[0].collections[0].get_array()
    assert cells.shape == (23, 48)
    assert cells[8 - 1, 16 - 1] == pytest.approx(sql("SELECT win_probability([30, 16, 8], 15)"))
    ready = charts.win_grid(0).axes[0].collections[0].get_array()
    assert ready[8 - 1, 10 - 1] == pytest.approx(1 - comb(115, 10) / comb(123, 10))


def test_every_discard_is_on_a_line_with_its_chances():
    chances = mahjong.win_chances(HAND)
    drawn = {t: xy for label, xy in lines(charts.discards(HAND)).items() for t in label.split()}
    assert drawn.keys() == set(chances["discard"])
    for tile, points in drawn.items():
        assert points == pytest.approx(chances.filter(discard=tile)["turn", "win"].to_numpy())


def test_a_hand_about_to_draw_has_one_line():
    assert len(lines(charts.discards("123m456p789s1122z"))) == 1


def test_the_bars_of_starting_shanten_add_up_and_peak_at_four():
    bars = {
        bar.get_center()[0]: bar.get_height() for bar in charts.starting_shanten().axes[0].patches
    }
    assert sum(bars.values()) == pytest.approx(1)
    assert max(bars, key=bars.get) == pytest.approx(4)


def test_the_rarest_standard_hand_is_a_royal_flush_on_a_log_scale():
    figure = charts.poker_categories()
    chance, place = min(lines(figure)["standard"].tolist())
    assert chance == pytest.approx(4 / comb(52, 5))
    assert figure.axes[0].get_yticklabels()[round(place)].get_text() == "royal flush"
    assert figure.axes[0].get_xscale() == "log"


@pytest.mark.parametrize(
    ("draw", "cause"),
    [
        (lambda: charts.win_probability([200]), "accepted"),
        (lambda: charts.win_grid(draws=19), "1 to 18"),
        (lambda: charts.win_grid(shanten=3), "0, 1, 2"),
        (lambda: charts.discards("11111m"), "11111m"),
        (lambda: charts.starting_shanten(tiles=12), "tiles is 12"),
        (lambda: charts.poker_categories(["joker"]), "one_joker"),
        (lambda: charts.poker_categories(cards=4), "cards is 4"),
        (lambda: charts.save(charts.starting_shanten(), "chart.gif"), ".png or .svg"),
    ],
)
def test_what_cannot_be_drawn_is_refused(draw, cause):
    with pytest.raises(InputError, match=cause):
        draw()


def test_a_pay_tables_name_is_not_mathematics(cli, tmp_path):
    name = "game $1_$5 \\$\x1b.csv"
    (tmp_path / name).write_text("Royal Flush,800\nJacks or Better,1")
    cli("bankroll", name, "--hands", 10, "--chart", "risk.svg", cwd=tmp_path)
    ElementTree.parse(tmp_path / "risk.svg")
    assert r"game $1_$5 \$\x1b.csv" in (tmp_path / "risk.svg").read_text()
