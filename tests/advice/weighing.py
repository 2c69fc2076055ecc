"""Looking into a decision."""

from functools import cache
from random import Random

from handtables import play
from handtables.advice.model import Model
from handtables.advice.weighing import scales
from handtables.game.table import legal_of
from handtables.logs.decoding import games_of
from handtables.logs.fitting import samples_of
from handtables.logs.given import logs_of
from handtables.logs.ledger import settle
from handtables.mahjong import lookups
from handtables.mahjong.models import model_in
from handtables.store.folder import folder_path


def model_with(**parameters):
    shipped = model_in(None)
    return Model(shipped.measured, {**shipped.parameters, **parameters}, shipped.network)


def arguments(position, effort="normal", model=None):
    tables = lookups.both(folder_path(None), position.players)
    return position, legal_of(position, tables), model or model_in(None), effort, tables


def begun(position, effort="normal", model=None):
    """With the first group of options foreseen."""
    weigher = scales()
    weigher.begin(*arguments(position, effort, model))
    weigher.foresee(0)
    return weigher


def settled(logs):
    games = [game for log in logs_of(logs) for game in games_of(log)]
    settle(games, folder_path(None))
    return games


@cache
def self_play(count):
    """So many games of the advice, on walls that it was not fitted on."""
    return settled(map(play.Match(["handtables:quick"] * 4, seed=3600).play, range(count)))


@cache
def samples(count, share=1.0):
    games, random = self_play(count), Random(1)
    return [each for game in games for each in samples_of(game, share, random, folder_path(None))]
