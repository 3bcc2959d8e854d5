"""Finds a solution in the fewest moves.

The search follows the water, choosing a piece and its turn for each cell that it enters. It
deepens one move at a time, and is cut short by what the rest would cost if no choice ever got in
the way of another.
"""

import functools
import heapq
import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from game.puzzles.actions import MovePiece, TurnPiece
from game.puzzles.board import Cell, Destination, Mount, Pipe, PuzzleBoard, Side

MOST_STEPS = 200_000
QUARTERS_BY_EFFORT = (0, 1, -1, 2)

Plan = tuple[TurnPiece | MovePiece, ...]
Entry = tuple[Cell, Side]  # Water about to enter a cell, and from which side.


class TooHard(Exception):
    """The search ran out of steps before it had an answer."""


@dataclass(frozen=True)
class _Fitting:
    """A way to fill a cell: the piece that is now at `origin`, turned."""

    origin: Cell
    quarters: int
    piece: Pipe
    # The moves that it takes, shared among the channels, as the water may use them all.
    moves_a_channel: float


def solve(board: PuzzleBoard, most_steps: int = MOST_STEPS) -> Plan | None:
    """A shortest plan, or None if there is none. Raises `TooHard` after `most_steps`."""
    search = _Search(board, most_steps)
    limit = search.least_moves.get(board.spring(), math.inf)
    while limit < math.inf:
        if (plan := search.within(math.ceil(limit))) is not None:
            return plan
        limit = search.next_limit
    return None


class _Search:
    def __init__(self, board: PuzzleBoard, most_steps: int) -> None:
        self._board = board
        self._steps_left = most_steps
        self._fittings = _fittings(board)
        self._goal = next(
            (cell, held.opening) for cell, held in board.contents() if isinstance(held, Destination)
        )
        self._ways = self._ways_through()
        self._laid: dict[Cell, _Fitting] = {}
        self._used: set[Cell] = set()
        self._limit = 0
        self.least_moves = self._least_moves()
        self.next_limit = math.inf  # The cheapest of what the last limit cut off.

    def within(self, limit: int) -> Plan | None:
        self._limit, self.next_limit = limit, math.inf
        return self._follow(self._board.spring(), 0)

    def _follow(self, entry: Entry, moves: float) -> Plan | None:
        self._steps_left -= 1
        if self._steps_left < 0:
            raise TooHard
        if self._is_over_the_limit(moves + self.least_moves.get(entry, math.inf)):
            return None
        if entry == self._goal:
            whole = _plan(self._board, self._laid)
            return None if self._is_over_the_limit(len(whole)) else whole
        cell = entry[0]
        for fitting, onward in self._ways[entry]:
            if self._laid.get(cell) is fitting:
                return self._follow(onward, moves + fitting.moves_a_channel)
            if cell not in self._laid and fitting.origin not in self._used:
                self._laid[cell] = fitting
                self._used.add(fitting.origin)
                plan = self._follow(onward, moves + fitting.moves_a_channel)
                self._used.remove(self._laid.pop(cell).origin)
                if plan is not None:
                    return plan
        return None

    def _is_over_the_limit(self, moves: float) -> bool:
        if moves > self._limit:
            self.next_limit = min(self.next_limit, moves)
        return moves > self._limit

    def _ways_through(self) -> dict[Entry, list[tuple[_Fitting, Entry]]]:
        ways = defaultdict(list)
        for cell, fittings in self._fittings.items():
            for fitting in fittings:
                for inlet, outlet in _passages(fitting.piece):
                    ways[cell, inlet].append((fitting, (cell.beside(outlet), outlet.opposite)))
        return ways

    def _least_moves(self) -> dict[Entry, float]:
        """Dijkstra's search, back from the destination."""
        upstream = defaultdict(list)
        for entry, ways in self._ways.items():
            for fitting, onward in ways:
                upstream[onward].append((fitting.moves_a_channel, entry))
        least: dict[Entry, float] = {}
        queue = [(0.0, self._goal)]
        while queue:
            moves, entry = heapq.heappop(queue)
            if entry not in least:
                least[entry] = moves
                for more, earlier in upstream[entry]:
                    heapq.heappush(queue, (moves + more, earlier))
        return least


def _fittings(board: PuzzleBoard) -> dict[Cell, list[_Fitting]]:
    pipes = board.pipes()
    fittings = {cell: list(_turnings(cell, piece, 0)) for cell, piece in pipes.items()}
    movable = [cell for cell, piece in pipes.items() if piece.mount is Mount.MOVABLE]
    if empty := board.empty_cells():
        for cell in empty + movable:
            for origin in movable:
                if origin != cell:
                    fittings.setdefault(cell, []).extend(_turnings(origin, pipes[origin], 1))
    return fittings


def _turnings(origin: Cell, piece: Pipe, other_moves: int) -> Iterator[_Fitting]:
    for turned, quarters in _distinct_turns(piece).items():
        moves = abs(quarters) + other_moves
        yield _Fitting(origin, quarters, turned, moves / len(piece.channels))


@functools.cache
def _distinct_turns(piece: Pipe) -> dict[Pipe, int]:
    turns: dict[Pipe, int] = {}
    for quarters in (0,) if piece.mount is Mount.FIXED else QUARTERS_BY_EFFORT:
        turns.setdefault(piece.turned(quarters), quarters)
    return turns


@functools.cache
def _passages(piece: Pipe) -> list[tuple[Side, Side]]:
    return [(inlet, outlet) for inlet in Side if (outlet := piece.outlet(inlet)) is not None]


def _plan(board: PuzzleBoard, laid: dict[Cell, _Fitting]) -> Plan:
    targets = {fitting.origin: cell for cell, fitting in laid.items() if fitting.origin != cell}
    turns = [
        TurnPiece(cell, clockwise=fitting.quarters > 0)
        for cell, fitting in laid.items()
        for _ in range(abs(fitting.quarters))
    ]
    return (*_carried(targets, board.empty_cells()), *turns)


def _carried(targets: dict[Cell, Cell], empty: list[Cell]) -> Iterator[MovePiece]:
    """The fewest moves that bring pieces to their targets, clearing the way where they must."""
    while targets:
        cell = next((origin for origin, target in targets.items() if target in empty), None)
        if cell is not None:
            to = targets.pop(cell)
        else:
            # Put a piece aside: one that is not needed, or else one of a ring that must swap.
            cell, to = min(targets.values(), key=targets.__contains__), empty[0]
            if cell in targets:
                targets[to] = targets.pop(cell)
        empty[empty.index(to)] = cell
        yield MovePiece(cell, to)
