"""The recipes are run from docs/recipes.md itself."""

import shlex
import sys

import pandas as pd
import polars as pl
import pytest

from generators.log_writers import tenhou_xml
from handtables import logs, play
from tests.logs.games import NAMES, SEEDS, game
from tests.routes import answers, cases, code_blocks

SPELLINGS = ["9m1m1m 406P 987s 1z1z2z2z", "19m456p789s11z [2222p]", "1z", "0p5p0s5s", "1z (2222p)"]

both_games = pytest.mark.parametrize("players", [4, 3])


def hands_and_answers(players):
    texts, expected = cases(5000, players)
    spelled = answers(SPELLINGS, players)["shanten"].to_list()
    return [*texts, *SPELLINGS, None], [*expected, *spelled, None]


@pytest.fixture(scope="module")
def recipes():
    names = {}
    for block in code_blocks("recipes.md", "python"):
        exec(block, names)
    return names


@both_games
def test_polars_joins_give_the_shanten_of_sql(recipes, players):
    texts, expected = hands_and_answers(players)
    hands = pl.LazyFrame({"hand": texts, "text": "kept"})
    found = recipes["polars_shanten"](hands, players).collect()
    assert found.rows() == [(t, "kept", s) for t, s in zip(texts, expected, strict=True)]


@both_games
def test_pandas_joins_give_the_shanten_of_sql(recipes, players):
    texts, expected = hands_and_answers(players)
    hands = pd.DataFrame({"hand": texts}, index=range(len(texts), 0, -1))
    found = recipes["pandas_shanten"](hands, players)
    assert pl.from_pandas(found).rows() == list(zip(texts, expected, strict=True))


@pytest.fixture(scope="module")
def spark(recipes, tmp_path_factory):
    from pyspark.sql import SparkSession

    scratch = tmp_path_factory.mktemp("spark")
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.local.dir": str(scratch),
        "spark.sql.warehouse.dir": str(scratch / "warehouse"),
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        patch.delenv("SPARK_REMOTE", raising=False)
        with SparkSession.builder.master("local[2]").config(map=settings).getOrCreate() as session:
            for block in code_blocks("recipes.md", "python interop"):
                exec(block, recipes)
            yield session


@pytest.mark.interop
@both_games
def test_spark_gives_the_shanten_of_sql_by_broadcast_joins(recipes, spark, players, tmp_path):
    texts, expected = hands_and_answers(players)
    pl.DataFrame({"id": range(len(texts)), "hand": texts}).write_parquet(tmp_path / "log.parquet")
    found = recipes["spark_shanten"](spark.read.parquet(str(tmp_path / "log.parquet")), players)
    plan = found._jdf.queryExecution().executedPlan().toString()
    assert plan.count("BroadcastHashJoin") == 7
    assert "Python" not in plan
    assert "hashpartitioning" not in plan
    assert [row.shanten for row in sorted(found.collect())] == expected


@pytest.mark.interop
def test_sparks_parquet_comes_back_from_annotate_with_its_times_and_the_new_columns(
    cli, spark, tmp_path
):
    log = spark.sql("SELECT '23m11z' AS hand, TIMESTAMP '9999-12-31 00:00:00' AS until")
    log.coalesce(1).write.parquet(str(tmp_path / "log"))
    [part] = (tmp_path / "log").glob("*.parquet")
    cli("annotate", "mahjong", part, "-o", tmp_path / "out.parquet")
    found = spark.read.parquet(str(tmp_path / "out.parquet"))
    assert found.dtypes[:2] == log.dtypes
    assert tuple(found.selectExpr("string(until)", "ukeire").first()) == ("9999-12-31 00:00:00", 8)


@pytest.mark.interop
@pytest.mark.parametrize("name", ["positions", "wins"])
def test_spark_reads_logs_as_one_machine_does(recipes, spark, tmp_path, name):
    for key in SEEDS:
        (tmp_path / f"{key}.xml").write_text(tenhou_xml(game(*key), NAMES))
    found = recipes["spark_logs"](spark, list(map(str, tmp_path.iterdir())), name)
    assert found.rdd.getNumPartitions() > 1
    key, wanted = found.columns[:3], logs.read(tmp_path)[name]
    assert pl.from_arrow(found.toArrow()).sort(key).equals(wanted.sort(key))


@pytest.mark.interop
def test_spark_plays_the_games_of_the_arena(recipes, spark, cli, tmp_path):
    players = ["ukeire"] * 4
    recipes["spark_match"](spark, players, 4, 7, tmp_path / "spark")
    cli("arena", *players, "--games", 4, "--seed", 7, "-o", tmp_path / "arena")
    spread, alone = (logs.read(tmp_path / name)["seats"] for name in ("spark", "arena"))
    assert len(spread) == 16
    assert spread.equals(alone)


def test_the_complete_bot_plays_a_game(tmp_path):
    for name in ("my_bot.py", "my_command.py"):
        (tmp_path / name).write_text(*code_blocks("bots.md", f"python {name}"))
    command = shlex.join([sys.executable, str(tmp_path / "my_command.py")])
    events = play.Match([command, "ukeire", "ukeire"]).play(0)
    assert {"type": "reach", "actor": 0} in events
