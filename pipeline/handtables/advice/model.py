"""The whole model, and the one record in which kernels take it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from handtables.advice import payoffs
from handtables.advice.estimate.network import SHAPES, Network
from handtables.advice.opponents.course import COURSE, course_of, ready_odds
from handtables.advice.opponents.measures import HANDS_LEFT, MEASURES, READY_BY_YAKU, Measured
from handtables.advice.parameters import VALUES
from handtables.game.state import Record

MODEL = np.dtype(
    [
        ("number", "i8"),  # records with the same one have the same payoffs
        ("parameters", VALUES),
        *((measure.name, "f8", measure.shape) for measure in MEASURES),
        *((name, "f8", shape) for name, shape in COURSE.items()),
        ("ready_odds", "f8", READY_BY_YAKU.shape),
        ("spreads", "f8", (payoffs.MEANS, payoffs.BASES)),
        ("mean_bases", "f8", payoffs.MEANS),
        ("rank_widths", "f8", len(HANDS_LEFT.levels)),
        ("dealer_edge", "f8"),
        *((name, "f4", rows * columns) for name, (rows, columns) in SHAPES.items()),
    ]
)

_numbers = count(1)


@dataclass(frozen=True, eq=False)
class Model:
    """`measured` goes by the number of players. A file may lack parameters, and the network."""

    measured: Mapping[int, Measured]
    parameters: Mapping[str, float] = field(default_factory=dict)
    network: Network = field(default_factory=dict)
    _records: dict[int, Record] = field(default_factory=dict, init=False, repr=False)

    def over(self, other: "Model") -> "Model":
        """With the other's measures, parameters and network where it has none."""
        parameters, measured = {**other.parameters, **self.parameters}, dict(self.measured)
        for players in measured.keys() & other.measured.keys():
            grids = {**other.measured[players].grids, **measured[players].grids}
            measured[players] = Measured(measured[players].games, grids)
        return Model(measured, parameters, self.network or other.network)

    def varied(self, parameters: Mapping[str, float]) -> "Model":
        """In parameters on which no payoff depends, so that it can use those of this model."""
        varied = Model(self.measured, {**self.parameters, **parameters}, self.network)
        for players in self.measured:
            varied.record(players)["number"] = self.record(players)["number"]
        return varied

    def record(self, players: int) -> Record:
        """An array of one."""
        if players not in self._records:
            self._records[players] = self._record(players)
        return self._records[players]

    def _record(self, players: int) -> Record:
        measured, spreads = self.measured[players], payoffs.spreads(self.parameters["win_spread"])
        fields = {
            "number": next(_numbers),
            "parameters": tuple(self.parameters[name] for name in VALUES.names or ()),
            **{measure.name: measured[measure] for measure in MEASURES},
            **course_of(measured),
            "ready_odds": ready_odds(measured),
            "spreads": spreads,
            "mean_bases": spreads @ payoffs.USUAL_BASES,
            "rank_widths": payoffs.rank_widths(measured, players),
            "dealer_edge": payoffs.dealer_edge(measured),
            **{name: weights.ravel() for name, weights in self.network.items()},
        }
        record = np.zeros(1, MODEL)
        for name, value in fields.items():
            record[name][0] = value
        return record
