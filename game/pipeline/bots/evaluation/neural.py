"""The expert's evaluation: the linear one, plus a correction by a small neural network.

The network is a perceptron with three hidden ReLU layers, which `scripts/train_pipeline.py` trains
by self-play. Inputs are clipped to the range that training saw, so under far-off house rules the
linear part, which follows the configuration, still carries the judgement.
"""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.pipeline.bots.evaluation.inputs import DOLLARS, MOST_TURNS, Array, Inputs, inputs_of
from game.pipeline.bots.evaluation.linear import linear_evaluator
from game.pipeline.bots.model.position import Position, turns_left
from game.pipeline.bots.model.view import TableView

NETWORK_FILE = Path(__file__).with_name("expert.npz")
# By turns left: what an output of 1 adds, in `DOLLARS`. Nothing is uncertain after the last turn.
OUTPUT_SCALES = np.array([0, 2, 2.5] + [3] * (MOST_TURNS - 2), np.float32)


class Layers(NamedTuple):
    """Each colour passes through the first layer with the same weights, and the results are
    summed, so the order of the colours cannot matter (sum pooling).
    """

    colour_to_first: Array
    common_to_first: Array
    first_bias: Array
    first_to_second: Array
    common_to_second: Array
    second_bias: Array
    second_to_third: Array
    third_bias: Array
    third_to_output: Array


class Activations(NamedTuple):
    first: Array
    second: Array
    third: Array
    output: Array


def activations(layers: Layers, inputs: Inputs) -> Activations:
    """The forward pass, with every layer's values, which training needs."""
    by_colour, common = inputs
    first = by_colour.reshape(-1, by_colour.shape[-1]) @ layers.colour_to_first
    first = first.reshape(*by_colour.shape[:-1], -1)
    first += (common @ layers.common_to_first + layers.first_bias)[:, None]
    np.maximum(first, 0, out=first)
    teal, orange, silver = first.swapaxes(0, 1)
    second = (teal + orange + silver) @ layers.first_to_second + common @ layers.common_to_second
    second = np.maximum(second + layers.second_bias, 0)
    third = np.maximum(second @ layers.second_to_third + layers.third_bias, 0)
    return Activations(first, second, third, third @ layers.third_to_output)


class NeuralEvaluator(NamedTuple):
    layers: Layers
    # Of each input, its lowest and highest value, its mean and its spread.
    colour_ranges: Array
    common_ranges: Array

    def standardised(self, inputs: Inputs) -> Inputs:
        def scaled(values: Array, lowest: Array, highest: Array, mean: Array, size: Array) -> Array:
            values = np.maximum(values, lowest, order="C")
            np.minimum(values, highest, out=values)
            values -= mean
            values /= size
            return values

        by_colour, common = inputs
        return Inputs(scaled(by_colour, *self.colour_ranges), scaled(common, *self.common_ranges))

    def scaled_worths(self, inputs: Inputs, turns: int | NDArray[np.int_]) -> Array:
        """The final scores to expect, in `DOLLARS`, with so many turns left."""
        output = activations(self.layers, self.standardised(inputs)).output
        worths: Array = linear_worths(inputs.common, turns) + output * OUTPUT_SCALES[turns]
        return worths

    def evaluate(self, view: TableView, positions: Sequence[Position]) -> list[float]:
        turns = min(MOST_TURNS, turns_left(view, positions[0]))
        worths = self.scaled_worths(inputs_of(view, positions), turns)
        # To the cent, so that rounding does not tell equal positions apart.
        return list((worths.astype(float) * DOLLARS * view.terms.unit).round(2).tolist())

    def save(self, path: Path) -> None:
        np.savez(path, *self.layers, self.colour_ranges, self.common_ranges)


def linear_worths(common: Array, turns: int | NDArray[np.int_]) -> Array:
    weights = _linear_weights()[turns]
    sums: Array = (common[:, : weights.shape[-1]] * weights).sum(axis=1)
    return sums


@functools.cache
def _linear_weights() -> Array:
    """By turns left. The score so far comes first, and counts in full."""
    rows = [[1, *linear_evaluator().at(turns)] for turns in range(MOST_TURNS + 1)]
    return np.array(rows, np.float32)


@functools.cache
def neural_evaluator(path: Path = NETWORK_FILE) -> NeuralEvaluator:
    with np.load(path) as stored:
        *layers, colour_ranges, common_ranges = stored.values()
    return NeuralEvaluator(Layers(*layers), colour_ranges, common_ranges)
