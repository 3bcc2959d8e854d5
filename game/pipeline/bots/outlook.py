"""What a plant will score: what it scores now, plus a weighted sum of signs of what is to come.

The weights depend on the turns left. `scripts/tune_pipeline.py` fits them by self-play.
"""

import functools
from collections.abc import Mapping, Sequence
from operator import mul
from pathlib import Path

import numpy as np

from game.core.files.load import read_document
from game.pipeline.bots.plant import Plant, turns_left
from game.pipeline.bots.signs import SIGNS, read
from game.pipeline.bots.survey import Survey

WEIGHTS_FILE = Path(__file__).with_name("weights.yaml")


class Weights:
    """Given at some numbers of turns left, and interpolated between them."""

    def __init__(self, knots: Sequence[int], by_sign: Mapping[str, Sequence[float]]) -> None:
        self.knots = knots
        self.by_sign = by_sign
        self._by_turn = [
            [float(np.interp(left, [0, *knots], [0, *by_sign[sign]])) for sign in SIGNS]
            for left in range(knots[-1] + 1)
        ]

    def at(self, turns: int) -> list[float]:
        return self._by_turn[min(turns, self.knots[-1])]


@functools.cache
def tuned_weights() -> Weights:
    data = read_document(WEIGHTS_FILE).data
    return Weights(data["turns_left"], data["weights"])


def outlook(survey: Survey, plant: Plant, weights: Weights) -> float:
    """Of a plant at the start of a turn, or after its last."""
    score, signs = read(survey, plant)
    return score + sum(map(mul, signs, weights.at(turns_left(survey, plant))))
