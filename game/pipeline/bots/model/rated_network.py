"""What a network can refine, and a heuristic worth for each of its pipelines.

A pipeline's profit is what one run of it earns. Its potential is the part of the next grade's extra
profit that it has grown towards. The constants are tuned by play, and the evaluators' weights were
fitted with them.
"""

import functools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from game.pipeline.actions import RunMachine, RunTile
from game.pipeline.bots.model.barrels import BARRELS, KIND
from game.pipeline.bots.model.caches import cached, cached_for_search
from game.pipeline.bots.model.layout import PORT_BITS, Layout, PackedPipeline, cell_of, shapes
from game.pipeline.bots.model.terms import Terms
from game.pipeline.bots.model.tile_search import TileScorer, TileSearch, bits
from game.pipeline.bots.model.view import TableView, cached_in_view
from game.pipeline.oil import COLOURS, CRUDE, GRADES, HIGH, LOW, Deal
from game.pipeline.perks import Perks
from game.pipeline.values import reach, value_of

# Every barrel must be bought, stored and sold, so few good barrels beat many poor ones.
HANDLING_UNITS = 8
# The share of its potential that counts with 0, 1 or 2 open ends: only those can be built on.
OPENNESS = (0.0, 0.75, 0.9)
# Above 1, so that two stubs are worth less than the pipeline that they would make together.
CONVEXITY = 1.7
# An attached pipeline runs without using the action. Its profit counts this much extra when tiles
# are laid, and more when a machine is sited, since attaching is all that a machine is for.
ATTACHED_BONUS, SITING_BONUS = 0.6, 1.5
# A pipeline runs in about this share of the turns that are left.
RUNS_PER_TURN = 0.6
# With fewer turns than this left, a pipeline is less and less likely to grow.
TURNS_TO_GROW = 8


@dataclass(eq=False, slots=True)
class WorkingPipeline:
    """A pipeline that can refine something."""

    colour: int
    reach: tuple[int, ...]  # The grade that it makes of each grade below high.
    line: PackedPipeline


class Rating(NamedTuple):
    reach: tuple[int, ...]
    profit: float
    potential: float


@cached
def ratings(terms: Terms, bonus: int) -> list[list[Rating]]:
    """Rates pipelines by colour and length, up to the length beyond which nothing improves.

    `bonus` is Engineering's, here and below.
    """
    perks = Perks(0, 0, pipeline_bonus=bonus)
    values = [value_of(terms.config, perks, length) for length in range(terms.longest_pipeline + 1)]
    found = []
    for colour, steps in enumerate(terms.costs):
        reaches = [tuple(reach(steps, value, grade) for grade in range(HIGH)) for value in values]
        grades = [each[CRUDE] for each in reaches]
        profits = [_run_profit(terms, KIND[colour][grade]) for grade in GRADES]
        row = []
        for length, grade in enumerate(grades):
            potential = 0.0
            if grade < HIGH:
                start, count = grades.index(grade), grades.count(grade)
                progress = ((length - start) / count) ** (CONVEXITY if grade == CRUDE else 1)
                potential = progress * max(0.0, profits[grades[start + count]] - profits[grade])
            row.append(Rating(reaches[length], profits[grade], potential))
        found.append(row)
    return found


def _run_profit(terms: Terms, kind: int) -> float:
    """The margin less the handling, which takes at most half of it."""
    margin = terms.margins[kind]
    return max(margin / 2, margin - HANDLING_UNITS * terms.unit)


@cached
def _final_scores(terms: Terms) -> dict[tuple[int, bool], int]:
    """What one pipeline scores at the end, by the kind that it makes and its attachment."""
    return {
        (kind, attached): terms.score(pipelines=(barrel,), attached=(barrel,) * attached)
        for kind, barrel in enumerate(BARRELS)
        for attached in (False, True)
        if barrel.grade != CRUDE
    }


def tile_scorer(view: TableView, bonus: int, attached_bonus: float) -> TileScorer:
    """Values a pipeline in dollars a run: profit, potential and a share of its final score."""
    turns_left = view.terms.turns_from_year[view.state.year - 1] - view.state.round
    return _tile_scorer(view.terms, turns_left, bonus, attached_bonus)


@functools.lru_cache(maxsize=16)  # The players of one round share them.
def _tile_scorer(terms: Terms, turns_left: int, bonus: int, attached_bonus: float) -> TileScorer:
    rated = ratings(terms, bonus)
    growth, runs = min(1.0, turns_left / TURNS_TO_GROW), 1 + RUNS_PER_TURN * turns_left
    scores = _final_scores(terms)

    def worth(colour: int, length: int, open_ends: int, attached: bool) -> float:
        reaches, profit, potential = rated[colour][length]
        grade = reaches[CRUDE]
        earning = (profit + potential * OPENNESS[open_ends] * growth) * (
            1 + attached_bonus * attached
        )
        return earning + (scores[KIND[colour][grade], attached] / runs if grade >= LOW else 0)

    return TileScorer([worth(*shape) for shape in shapes(terms.longest_pipeline)])


@cached_in_view
def tile_search(view: TableView, bonus: int) -> TileSearch:
    tiles = [shown.tile for shown in view.tiles]
    return TileSearch(tiles, tile_scorer(view, bonus, ATTACHED_BONUS))


@dataclass(eq=False, slots=True)  # Compared by identity, which makes it a cheap key.
class Capacity:
    """What a group of pipelines can refine, wherever they lie.

    Most tiles leave it unchanged, so what is computed from it holds for many layouts.
    """

    pipelines: tuple[tuple[int, tuple[int, ...]], ...]  # Each one's colour and reach.


_capacity = cached(Capacity)
NO_CAPACITY = Capacity(())


class PipelineGroup:
    """Pipelines that run together."""

    __slots__ = ("capacity", "pipelines")

    def __init__(self, pipelines: Iterable[WorkingPipeline]) -> None:
        self.pipelines = list(pipelines)
        self.capacity = _capacity(tuple([(each.colour, each.reach) for each in self.pipelines]))


@dataclass(slots=True)
class ShapeRating:
    colour: int
    is_attached: bool
    is_joined: bool  # It has several segments.
    reach: tuple[int, ...] | None  # None if it refines nothing.
    profit: float
    potential: float  # As much of it as its open ends leave.


@cached
def _shape_ratings(terms: Terms, bonus: int) -> list[ShapeRating]:
    """By the shapes' codes."""
    rated, found = ratings(terms, bonus), []
    for colour, length, open_ends, is_attached in shapes(terms.longest_pipeline):
        reaches, profit, potential = rated[colour][length]
        works, potential = reaches != _NO_REACH, potential * OPENNESS[open_ends]
        found.append(
            ShapeRating(
                colour, is_attached, length > 1, reaches if works else None, profit, potential
            )
        )
    return found


class RatedNetwork:
    """A layout under one level of Engineering, with its working pipelines and its runs."""

    def __init__(self, terms: Terms, layout: Layout, bonus: int) -> None:
        self.layout = layout
        # Of each of the layout's lines, in their order.
        self.shapes = list(map(_shape_ratings(terms, bonus).__getitem__, layout.codes.values()))
        self.potential = self.unattached_profit = self.attached_profit = 0.0
        # For each colour, the profit plus the potential of its best pipeline.
        self.prospects = prospects = [0.0] * len(COLOURS)
        pipelines, attached, unattached = [], [], []
        for line, shape in zip(layout.lines.values(), self.shapes, strict=True):
            self.potential += shape.potential
            if shape.profit + shape.potential > prospects[shape.colour]:
                prospects[shape.colour] = shape.profit + shape.potential
            if shape.reach:
                pipelines.append(pipeline := WorkingPipeline(shape.colour, shape.reach, line))
                if shape.is_attached:
                    attached.append(pipeline)
                    self.attached_profit += shape.profit
                else:
                    unattached.append(pipeline)
                    self.unattached_profit += shape.profit
        self.all = PipelineGroup(pipelines)
        self.attached = PipelineGroup(attached) if unattached else self.all
        self.best, self.top = _grades_reached(self.all.capacity)
        self.tile_runs = self._tile_runs(terms, unattached) if unattached else []

    def growing(self) -> list[PackedPipeline]:
        """The pipelines that have potential."""
        lines = zip(self.layout.lines.values(), self.shapes, strict=True)
        return [line for line, shape in lines if shape.potential]

    def can_make(self, asks: Deal) -> bool:
        return all(barrel.grade <= self.top[barrel.colour.number] for barrel in asks)

    def _tile_runs(
        self, terms: Terms, unattached: list[WorkingPipeline]
    ) -> list[tuple[RunTile, PipelineGroup]]:
        """The tiles worth running: none whose pipelines all pass through another as well."""
        layout, tile_at = self.layout, self.layout.tile_at
        through: dict[int, int] = {}  # For each tile, a bit for each pipeline through it.
        for number, pipeline in enumerate(unattached):
            for segment in pipeline.line.segments:
                tile = tile_at[segment >> PORT_BITS]
                through[tile] = through.get(tile, 0) | 1 << number
        if layout.machines and terms.config.variants.machines_block == "tile":
            for line, shape in zip(layout.lines.values(), self.shapes, strict=True):
                if shape.is_attached:
                    for segment in line.segments:
                        through.pop(tile_at[segment >> PORT_BITS], None)
        tiles = {mask: tile for tile, mask in through.items()}
        return [
            (_run_tile(tiles[mask]), PipelineGroup([unattached[number] for number in numbers]))
            for mask, numbers in _widest(tuple(tiles))
        ]


@cached
def _widest(masks: tuple[int, ...]) -> list[tuple[int, list[int]]]:
    """The masks that no other contains, each with its bits."""
    return [
        (mask, bits(mask))
        for mask in masks
        if not any(mask != other and mask & other == mask for other in masks)
    ]


def worker_groups(
    network: RatedNetwork, runs_machines: bool
) -> Sequence[tuple[RunTile | RunMachine, PipelineGroup]]:
    """Each run that the worker can begin, with its pipelines."""
    if runs_machines:
        return (*network.tile_runs, *_machine_runs(network))
    return network.tile_runs


@cached_for_search
def _machine_runs(network: RatedNetwork) -> list[tuple[RunMachine, PipelineGroup]]:
    attached = network.attached.pipelines
    return [
        (RunMachine(index), PipelineGroup(p for p in attached if cell in _end_cells(p.line)))
        for index, cell in enumerate(network.layout.machines)
    ]


@cached
def _grades_reached(capacity: Capacity) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The grade that each colour reaches in one run, and in any number of runs."""
    best, top = [CRUDE] * len(COLOURS), [CRUDE] * len(COLOURS)
    for colour, reaches in capacity.pipelines:
        best[colour] = max(best[colour], reaches[CRUDE])
    for _ in range(HIGH):
        for colour, reaches in capacity.pipelines:
            if top[colour] < HIGH:
                top[colour] = reaches[top[colour]]
    return tuple(best), tuple(top)


_run_tile = cached(RunTile)  # Quicker than making one.
_NO_REACH = tuple(range(HIGH))


def _end_cells(line: PackedPipeline) -> tuple[int, int]:
    return cell_of(line.head), cell_of(line.tail)


rated_network = cached_for_search(RatedNetwork)
