"""Endless levels: a winding route is laid, hidden among other pieces, and scrambled."""

from dataclasses import replace

from game.core.chance import Chance
from game.puzzles.board import (
    Cell,
    Channel,
    Content,
    Destination,
    Mount,
    Pipe,
    PuzzleBoard,
    Side,
    Source,
    Terrain,
    pipe,
)
from game.puzzles.config import WHOLE_PERCENT, Generated, Mix
from game.puzzles.solver import TooHard, solve

# A board that takes the solver longer is dropped, which keeps setting up quick.
MOST_SOLVER_STEPS = 10_000
WALKS_A_ROUTE = 12

N, E, S, W = Side

Route = dict[Cell, list[Channel]]


def generate(settings: Generated, number: int, chance: Chance) -> tuple[PuzzleBoard, int]:
    """The `number`th generated level, from 0, and the fewest moves that solve it."""
    growth = number // settings.levels_a_size
    columns, rows = (
        min(first + growth, largest)
        for first, largest in zip(settings.first_size, settings.largest_size, strict=True)
    )
    boards: list[tuple[PuzzleBoard, int]] = []
    while len(boards) < settings.hardest_of:
        board = _RouteBuilder(settings, columns, rows, chance).build()
        try:
            if plan := solve(board, MOST_SOLVER_STEPS):
                boards.append((board, len(plan)))
        except TooHard:
            continue
    return max(boards, key=lambda found: found[1])


class _RouteBuilder:
    def __init__(self, settings: Generated, columns: int, rows: int, chance: Chance) -> None:
        self._percent: Mix = settings.percent
        self._movable = settings.movable
        self._blank = PuzzleBoard(((Terrain.EMPTY,) * columns,) * rows)
        self._source = Cell(0, chance.below(rows))
        self._chance = chance

    def build(self) -> PuzzleBoard:
        route = max((self._walk() for _ in range(WALKS_A_ROUTE)), key=self._length_and_reach)
        end, channels = route.popitem()
        contents: dict[Cell, Content] = {self._source: Source(E), end: Destination(channels[0][0])}
        pieces = {cell: self._piece(channels) for cell, channels in route.items()}
        contents |= pieces
        spare = [cell for cell, _ in self._blank.contents() if cell not in contents]
        contents |= {cell: self._decoy() for cell in spare}
        count = min(self._movable, len(spare), len(pieces))
        gaps = self._chance.sample(list(pieces), count)
        for gap, cell in zip(gaps, self._chance.sample(spare, count), strict=True):
            contents[cell] = self._scrambled(replace(pieces[gap], mount=Mount.MOVABLE))
            contents[gap] = Terrain.EMPTY
        columns, rows = range(len(self._blank.rows[0])), range(len(self._blank.rows))
        return PuzzleBoard(
            tuple(tuple(contents[Cell(column, row)] for column in columns) for row in rows)
        )

    def _walk(self) -> Route:
        """A random walk, cut back to the last cell that it entered for the first time."""
        route: Route = {}
        kept: Route = {}
        cell, inlet = self._source.beside(E), W
        while outlets := self._outlets(route, cell, inlet):
            outlet = self._chance.pick(outlets)
            is_new = cell not in route
            route[cell] = [*route.get(cell, []), (inlet, outlet)]
            if is_new:
                kept = dict(route)
            cell, inlet = cell.beside(outlet), outlet.opposite
        return kept

    def _outlets(self, route: Route, cell: Cell, inlet: Side) -> list[Side]:
        taken = {inlet, *(side for channel in route.get(cell, []) for side in channel)}
        onward = {side: cell.beside(side) for side in Side if side not in taken}
        return [
            side
            for side, neighbour in onward.items()
            if self._blank.has(neighbour)
            and neighbour != self._source
            and (neighbour not in route or self._may_share(route[neighbour][0]))
        ]

    def _may_share(self, channel: Channel) -> bool:
        is_straight = channel[0].opposite is channel[1]
        return bool(self._percent.crossings if is_straight else self._percent.double_elbows)

    def _length_and_reach(self, route: Route) -> int:
        end = next(reversed(route))
        reach = end.column + abs(end.row - self._source.row)
        return len(route) + len(self._blank.rows) * reach

    def _piece(self, channels: list[Channel]) -> Pipe:
        one_way = len(channels) == 1 and self._happens(self._percent.arrows)
        if self._happens(self._percent.fixed):
            return pipe(*channels, one_way=one_way, mount=Mount.FIXED)
        return self._scrambled(pipe(*channels, one_way=one_way))

    def _decoy(self) -> Content:
        if self._happens(self._percent.blocked):
            return Terrain.BLOCKED
        if self._happens(self._percent.empty):
            return Terrain.EMPTY
        if self._happens(self._percent.crossings):
            return pipe((N, S), (E, W))
        if self._happens(self._percent.double_elbows):
            return self._scrambled(pipe((N, E), (S, W)))
        inlet, outlet = self._chance.sample(list(Side), 2)
        return self._piece([(inlet, outlet)])

    def _scrambled(self, piece: Pipe) -> Pipe:
        return piece.turned(self._chance.below(len(Side)))

    def _happens(self, percent: int) -> bool:
        return self._chance.below(WHOLE_PERCENT) < percent
