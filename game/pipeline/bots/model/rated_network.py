"""What a network can refine, and a heuristic worth for each of its pipelines.

A pipeline's profit is what one run of it earns. Its potential is the part of the next grade's extra
profit that it has grown towards. The constants are tuned by play, and the evaluators' weights were
fitted with them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from game.pipeline.actions import RunMachine, RunTile
from game.pipeline.bots.model.barrels import BARRELS, KIND
from game.pipeline.bots.model.layout import PORT_BITS, Layout, PackedPipeline, cell_of, shapes
from game.pipeline.bots.model.tile_search import TileScorer, TileSearch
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


class WorkingPipeline(NamedTuple):
    """A pipeline that can refine something."""

    colour: int
    reach: tuple[int, ...]  # The grade that it makes of each grade below high.
    line: PackedPipeline


class Rating(NamedTuple):
    reach: tuple[int, ...]
    profit: float
    potential: float


@cached_in_view
def ratings(view: TableView, bonus: int) -> list[list[Rating]]:
    """Rates pipelines by colour and length, up to the length beyond which nothing improves.

    `bonus` is Engineering's, here and below.
    """
    perks = Perks(0, 0, pipeline_bonus=bonus)
    values = [value_of(view.config, perks, length) for length in range(view.longest_pipeline + 1)]
    found = []
    for colour, steps in enumerate(view.costs):
        reaches = [tuple(reach(steps, value, grade) for grade in range(HIGH)) for value in values]
        grades = [each[CRUDE] for each in reaches]
        profits = [_run_profit(view, KIND[colour][grade]) for grade in GRADES]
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


def _run_profit(view: TableView, kind: int) -> float:
    """The margin less the handling, which takes at most half of it."""
    margin = view.margins[kind]
    return max(margin / 2, margin - HANDLING_UNITS * view.unit)


@cached_in_view
def _final_scores(view: TableView) -> dict[tuple[int, bool], int]:
    """What one pipeline scores at the end, by the kind that it makes and its attachment."""
    return {
        (kind, attached): view.score(pipelines=(barrel,), attached=(barrel,) * attached)
        for kind, barrel in enumerate(BARRELS)
        for attached in (False, True)
        if barrel.grade != CRUDE
    }


@cached_in_view
def tile_scorer(view: TableView, bonus: int, attached_bonus: float) -> TileScorer:
    """Values a pipeline in dollars a run: profit, potential and a share of its final score."""
    rated = ratings(view, bonus)
    state, rounds = view.state, view.rounds_per_year
    turns_left = sum(rounds[state.year - 1 :]) - state.round
    growth, runs = min(1.0, turns_left / TURNS_TO_GROW), 1 + RUNS_PER_TURN * turns_left
    scores = _final_scores(view)

    def worth(colour: int, length: int, open_ends: int, attached: bool) -> float:
        reaches, profit, potential = rated[colour][length]
        grade = reaches[CRUDE]
        earning = (profit + potential * OPENNESS[open_ends] * growth) * (
            1 + attached_bonus * attached
        )
        return earning + (scores[KIND[colour][grade], attached] / runs if grade >= LOW else 0)

    return TileScorer([worth(*shape) for shape in shapes(view.longest_pipeline)])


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


@cached_in_view
def _capacity(view: TableView, pipelines: tuple[tuple[int, tuple[int, ...]], ...]) -> Capacity:
    return Capacity(pipelines)


class PipelineGroup:
    """Pipelines that run together."""

    __slots__ = ("capacity", "pipelines")

    def __init__(self, view: TableView, pipelines: Sequence[WorkingPipeline] = ()) -> None:
        self.pipelines = pipelines
        self.capacity = _capacity(view, tuple([(each.colour, each.reach) for each in pipelines]))


class RatedNetwork:
    """A layout under one level of Engineering, with its working pipelines and its runs."""

    def __init__(self, view: TableView, layout: Layout, bonus: int) -> None:
        self.layout = layout
        self.potential = self.unattached_profit = self.attached_profit = 0.0
        # For each colour, the profit plus the potential of its best pipeline.
        self.prospects = prospects = [0.0] * len(COLOURS)
        self.growing: list[tuple[float, PackedPipeline]] = []  # With their potential.
        best = [CRUDE] * len(COLOURS)
        pipelines, attached = [], []
        rated, shape_of = ratings(view, bonus), shapes(layout.longest)
        for head, code in layout.codes.items():
            colour, length, open_ends, is_attached = shape_of[code]
            reaches, profit, potential = rated[colour][length]
            potential *= OPENNESS[open_ends]
            if potential:
                self.potential += potential
                self.growing.append((potential, layout.lines[head]))
            if profit + potential > prospects[colour]:
                prospects[colour] = profit + potential
            if reaches != _NO_REACH:
                best[colour] = max(best[colour], reaches[CRUDE])
                pipelines.append(WorkingPipeline(colour, reaches, layout.lines[head]))
                if is_attached:
                    attached.append(pipelines[-1])
                    self.attached_profit += profit
                else:
                    self.unattached_profit += profit
        self.all, self.attached = PipelineGroup(view, pipelines), PipelineGroup(view, attached)
        self.best = tuple(best)  # The grade that each colour reaches in one run.
        self.top = _top_grades(view, self.all.capacity)
        self.tile_runs = self._tile_runs(view) if len(attached) < len(pipelines) else []

    def can_make(self, asks: Deal) -> bool:
        return all(barrel.grade <= self.top[barrel.colour.number] for barrel in asks)

    def _tile_runs(self, view: TableView) -> list[tuple[RunTile, PipelineGroup]]:
        """The tiles worth running: none whose pipelines all pass through another as well."""
        layout = self.layout
        blocked: set[int] = set()
        if layout.machines and view.config.variants.machines_block == "tile":
            lines = (line for line in layout.lines.values() if layout.is_attached(line))
            blocked = {
                layout.tile_at[segment >> PORT_BITS] for line in lines for segment in line.segments
            }
        through: dict[int, int] = {}  # For each tile, a bit for each pipeline through it.
        for number, pipeline in enumerate(self.all.pipelines):
            if not layout.is_attached(pipeline.line):
                for segment in pipeline.line.segments:
                    tile = layout.tile_at[segment >> PORT_BITS]
                    through[tile] = through.get(tile, 0) | 1 << number
        tiles = {mask: tile for tile, mask in through.items() if tile not in blocked}
        return [
            (
                RunTile(tile),
                PipelineGroup(view, [p for n, p in enumerate(self.all.pipelines) if mask >> n & 1]),
            )
            for mask, tile in tiles.items()
            if not any(mask != other and mask & other == mask for other in tiles)
        ]


@cached_in_view
def worker_groups(
    view: TableView, network: RatedNetwork, runs_machines: bool
) -> Sequence[tuple[RunTile | RunMachine, PipelineGroup]]:
    """Each run that the worker can begin, with its pipelines."""
    attached = network.attached.pipelines
    machine_runs = [
        (
            RunMachine(index),
            PipelineGroup(view, [p for p in attached if cell in _end_cells(p.line)]),
        )
        for index, cell in enumerate(network.layout.machines if runs_machines else ())
    ]
    return (*network.tile_runs, *machine_runs)


@cached_in_view
def _top_grades(view: TableView, capacity: Capacity) -> tuple[int, ...]:
    """The grade that each colour reaches in any number of runs."""
    top = [CRUDE] * len(COLOURS)
    for _ in range(HIGH):
        for colour, reaches in capacity.pipelines:
            if top[colour] < HIGH:
                top[colour] = reaches[top[colour]]
    return tuple(top)


_NO_REACH = tuple(range(HIGH))


def _end_cells(line: PackedPipeline) -> tuple[int, int]:
    return cell_of(line.head), cell_of(line.tail)


rated_network = cached_in_view(RatedNetwork)
