"""The linear evaluation: a position's score so far, plus a weighted sum of its features.

The weights depend on the turns left, as in a chess engine's tapered evaluation.
"""

import functools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Protocol

import numpy as np

from game.core.files.load import read_document
from game.pipeline.bots.evaluation.features import FEATURES, features_of
from game.pipeline.bots.model.position import Position, turns_left
from game.pipeline.bots.model.view import TableView

WEIGHTS_FILE = Path(__file__).with_name("weights.yaml")


class Evaluator(Protocol):
    def evaluate(self, view: TableView, positions: Sequence[Position]) -> list[float]:
        """The final score to expect of each position. All have equally many turns left."""


class LinearEvaluator:
    """Its weights are given at some numbers of turns left, and interpolated linearly between."""

    def __init__(self, knots: Sequence[int], by_feature: Mapping[str, Sequence[float]]) -> None:
        self.knots = knots
        self._by_turn = [
            [float(np.interp(left, [0, *knots], [0, *by_feature[feature]])) for feature in FEATURES]
            for left in range(knots[-1] + 1)
        ]

    def at(self, turns: int) -> list[float]:
        return self._by_turn[min(turns, self.knots[-1])]

    def evaluate(self, view: TableView, positions: Sequence[Position]) -> list[float]:
        features, weights = features_of(view, positions), self.at(turns_left(view, positions[0]))
        # Summed in order, so that equal positions get equal worths wherever they are in a batch.
        to_come = (features[:, 1:] * weights).cumsum(axis=1)[:, -1]
        return list((features[:, 0] + to_come).tolist())


@functools.cache
def linear_evaluator() -> LinearEvaluator:
    """The evaluator of the easy, medium and hard bots."""
    data = read_document(WEIGHTS_FILE).data
    return LinearEvaluator(data["turns_left"], data["weights"])
