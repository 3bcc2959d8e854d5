"""Finds which tiles to take and where to lay them, and where a machine does most good."""

import functools
import itertools
import operator
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from game.pipeline.bots.model.layout import (
    ATTACHED,
    OFFSETS,
    OPEN_END,
    PORT_BITS,
    SEGMENT,
    Layout,
    PackedPipeline,
    cell_of,
    facing,
    pipes_of,
    port_at,
)
from game.pipeline.oil import COLOURS
from game.pipeline.tiles import EAST, NORTH, PORTS, SOUTH, WEST, Tile

_MACHINE, _NOTHING = -2, -1  # What a port can meet, besides the pipelines, which count from 0.

# A first cell, with the second east of it (0 turns) or south (1 turn): `2 * cell + turns`.
Place = int
Rim = tuple[int, ...]  # The outer ports of a place.

# The six outer ports of a place at cell 0, in an order that a quarter turn keeps.
_RIMS = tuple(
    tuple(
        port_at(cell, (port + turns) % len(PORTS))
        for cell, ports in (
            (0, (NORTH, WEST, SOUTH)),
            (OFFSETS[EAST + turns], (NORTH, EAST, SOUTH)),
        )
        for port in ports
    )
    for turns in (0, 1)
)
# A pipe joins two of those ports. It has two segments if they are on different cells.
_PAIRS = tuple(itertools.combinations(range(len(_RIMS[0])), 2))
_FROM, _TO = (np.array(side) for side in zip(*_PAIRS, strict=True))
_PIPE_SEGMENTS = np.array([1 + (cell_of(_RIMS[0][a]) != cell_of(_RIMS[0][b])) for a, b in _PAIRS])
_COLOUR_NUMBERS = np.arange(len(COLOURS))[:, None]
_PIPE_CODES = (_COLOUR_NUMBERS + _PIPE_SEGMENTS * SEGMENT)[..., None]  # With no ends counted.


class TileScorer:
    """Scores layouts from the worth of each of `shapes`."""

    def __init__(self, worths: list[float]) -> None:
        self._worths = worths
        self._longest = len(worths) // SEGMENT - 1
        # A long pipe can join two of the longest pipelines.
        self._table = np.array(worths + worths[-SEGMENT:] * (self._longest + 2))
        self._brought, self._lost = self._meetings()
        self._cut_gains_of: dict[tuple[PackedPipeline, int, bool], list[tuple[int, float]]] = {}

    def _meetings(self) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """What happens when a new pipe of each colour meets the end of each kind of pipeline.

        The first table has what is added to the pipe's code. The second has the worth that the
        pipeline gives up: all of it if it is joined, and otherwise that of an open end. The last
        two columns are for a machine and for nothing.
        """
        codes, worths = np.arange(len(self._worths)), self._table[: len(self._worths)]
        joins = codes % len(COLOURS) == _COLOUR_NUMBERS
        brought = np.where(joins, codes - _COLOUR_NUMBERS - OPEN_END, 0)
        lost = np.where(joins, worths, worths - np.roll(worths, OPEN_END))
        others = np.tile((ATTACHED, OPEN_END), (len(COLOURS), 1))
        return np.hstack([brought, others]), np.hstack([lost, np.zeros_like(others)])

    def score(self, layout: Layout) -> float:
        return sum(map(self._worths.__getitem__, layout.codes.values()))

    def pipe_gains(self, rims: Sequence[tuple[Layout, Collection[Rim]]]) -> NDArray[np.float64]:
        """What each pipe would gain at the places of some layouts, with a column for each place.

        Its rows go by colour, then by pair of ports. It is an estimate, which takes the three
        pipes of a tile to meet different pipelines.
        """
        found: list[int] = []
        line_codes: list[int] = []
        for layout, of_layout in rims:
            numbers = _ends_of_machines(layout.machines).copy()
            for number, line in enumerate(layout.lines.values(), len(line_codes)):
                numbers[line.head] = numbers[line.tail] = number
            found += map(numbers.get, itertools.chain(*of_layout), itertools.repeat(_NOTHING))
            line_codes += layout.codes.values()
        met = np.fromiter(found, np.intp, len(found)).reshape(-1, len(_RIMS[0])).T.copy()
        # `take` is several times quicker than indexing by an array.
        kinds = np.array([*line_codes, _MACHINE, _NOTHING]).take(met)
        brought, lost = self._brought.take(kinds, 1), self._lost.take(kinds, 1)
        codes = brought.take(_FROM, 1) + brought.take(_TO, 1) + _PIPE_CODES
        gains: NDArray[np.float64] = self._table.take(codes)
        # A pipe that meets one pipeline twice closes a loop, which can never grow.
        first = met.take(_FROM, 0)
        gains *= (first != met.take(_TO, 0)) | (first < 0)
        gains -= lost.take(_FROM, 1)
        gains -= lost.take(_TO, 1)
        return gains.reshape(-1, gains.shape[-1])

    def machine_cells(self, layout: Layout) -> list[int]:
        """The open halves, those where a machine gains most first."""
        gains = {cell: 0.0 for cell in layout.tile_at if cell not in layout.machines}
        for head, line in layout.lines.items():
            key = line, layout.codes[head], cell_of(head) not in layout.tile_at
            if key not in self._cut_gains_of:
                self._cut_gains_of[key] = list(self._cut_gains(*key))
            for cell, gain in self._cut_gains_of[key]:
                if cell in gains:
                    gains[cell] += gain
        return sorted(gains, key=gains.__getitem__, reverse=True)

    def _cut_gains(
        self, line: PackedPipeline, code: int, is_head_open: bool
    ) -> Iterator[tuple[int, float]]:
        """What a machine would do to a pipeline's worth, on each cell of it and at each end."""
        now, open_ends = self._worths[code], code % SEGMENT // OPEN_END
        cells = [cell_of(segment) for segment in line.segments]
        for cell in dict.fromkeys(cells):
            before = self._attached(line.colour, cells.index(cell), is_head_open)
            after = self._attached(line.colour, cells[::-1].index(cell), open_ends - is_head_open)
            yield cell, before + after - now
        for cell in dict.fromkeys((cell_of(line.head), cell_of(line.tail))):
            if cell not in cells:
                yield cell, self._attached(line.colour, len(cells), open_ends) - now

    def _attached(self, colour: int, length: int, open_ends: int) -> float:
        """The worth of an attached pipeline."""
        length = min(length, self._longest)
        return self._worths[colour + ATTACHED + open_ends * OPEN_END + length * SEGMENT]


@functools.lru_cache(maxsize=256)
def _ends_of_machines(machines: tuple[int, ...]) -> dict[int, int]:
    return {facing(port_at(cell, port)): _MACHINE for cell in machines for port in PORTS}


@functools.lru_cache(maxsize=4096)
def _places_over(cell: int) -> list[tuple[int, Place, Rim]]:
    """The four places that cover a cell, each after its other cell."""
    found = []
    for turns, step in enumerate((OFFSETS[EAST], OFFSETS[SOUTH])):
        for first, other in ((cell, cell + step), (cell - step, cell - step)):
            rim = tuple(port_at(first, 0) + port for port in _RIMS[turns])
            found.append((other, 2 * first + turns, rim))
    return found


def free_places(layout: Layout) -> dict[Place, Rim]:
    """Each pair of free cells at the end of a pipeline."""
    taken = layout.tile_at
    if not taken:
        return {0: _RIMS[0]}
    cells = {cell: None for end in layout.heads if (cell := end >> PORT_BITS) not in taken}
    return {
        place: rim
        for cell in cells
        for other, place, rim in _places_over(cell)
        if other not in taken
    }


@functools.lru_cache(maxsize=256)
def _pipe_numbers(tile: Tile) -> tuple[tuple[int, ...], ...]:
    """A tile's three pipes as rows of `pipe_gains`: as it is, and after a half turn."""
    found = []
    for turns, cell in ((0, 0), (2, OFFSETS[EAST])):
        numbers = []
        for pipe in pipes_of(tile, turns):
            first, second = sorted(
                _RIMS[0].index(facing(end + port_at(cell, 0))) for end in (pipe.head, pipe.tail)
            )
            numbers.append(pipe.colour * len(_PAIRS) + _PAIRS.index((first, second)))
        found.append(tuple(numbers))
    return tuple(found)


@dataclass(slots=True)
class Laying:
    tile: int  # Its index among the tiles searched.
    cell: int
    turns: int


@dataclass(slots=True)
class Growth:
    """A layout with some more tiles laid."""

    score: float
    layout: Layout
    used: int  # A bit for each tile.
    layings: tuple[Laying, ...] = ()


# A way to lay a tile, at its best place: the estimated gain, the way and the place.
# Way 2n is tile n as it is, and way 2n + 1 is that tile after a half turn.
_Try = tuple[float, int, Place]


def bits(mask: int) -> list[int]:
    """The indexes of the bits that are set."""
    indexes = []
    while mask:
        indexes.append((mask & -mask).bit_length() - 1)
        mask &= mask - 1
    return indexes


class TileSearch:
    """A beam search over the order and places of tiles, with each tile known by a bit."""

    def __init__(self, tiles: Sequence[Tile], scorer: TileScorer) -> None:
        self._tiles = tiles
        self._scorer = scorer
        self._pipes = np.array([_pipe_numbers(tile) for tile in tiles], np.intp).reshape(-1, 3).T
        self._every_tile = (1 << len(tiles)) - 1
        self._ways_of: dict[int, tuple[list[int], NDArray[np.intp]]] = {}
        self._rated: dict[tuple[Layout, int], list[_Try]] = {}
        self._grown: dict[tuple[Layout, int], tuple[float, Layout, Laying]] = {}

    def levels(self, layout: Layout, groups: Sequence[int], width: int) -> Iterator[list[Growth]]:
        """The best growths by one tile, by two, and so on. Each stays within one of `groups`."""
        beam = [Growth(self._scorer.score(layout), layout, 0)]
        while True:
            # The gains are estimates, so up to twice as many are laid and scored as are kept.
            most = 2 * width
            tries = [
                (growth.score + gain, growth, way, place)
                for growth, rated in zip(beam, self._tries(beam, groups), strict=True)
                for gain, way, place in rated
            ]
            # Only these sums are sorted, so that gains which differ by rounding can still tie.
            tries.sort(key=operator.itemgetter(0), reverse=True)
            grown: dict[tuple[int, int], Growth] = {}
            for _, growth, way, place in tries[:most]:
                longer = self._lay(growth, way, place)
                # Equal tiles at an equal score are nearly always one layout, laid in another order.
                grown.setdefault((longer.used, round(longer.score * 100)), longer)
                if len(grown) > width:
                    break
            beam = sorted(grown.values(), key=lambda growth: -growth.score)[:width]
            if not beam:
                return
            yield beam

    def _tries(self, beam: list[Growth], groups: Sequence[int]) -> Sequence[Iterable[_Try]]:
        """For each growth, the ways to lay one more tile."""
        wanted = []
        for growth in beam:
            allowed, used = 0, growth.used
            for group in groups:
                if group & used == used:
                    allowed |= group & ~used
            wanted.append((growth.layout, allowed))
        layout, allowed = wanted[0]
        if beam[0].used or not allowed:
            return self._rate(wanted)
        # A layout that has yet to grow is searched for every display, so all are rated at once.
        (rated,) = self._rate([(layout, self._every_tile)])
        return [(each for each in rated if allowed >> each[1] // 2 & 1)]

    def _rate(self, wanted: list[tuple[Layout, int]]) -> list[list[_Try]]:
        """For each layout and mask of tiles. They are rated together, in a few large arrays."""
        new = {key: free_places(key[0]) for key in wanted if key[1] and key not in self._rated}
        if rims := [(layout, places.values()) for (layout, _), places in new.items() if places]:
            pipe_gains, stop = self._scorer.pipe_gains(rims), 0
            for (layout, tiles), places in new.items():
                start, stop = stop, stop + len(places)
                if places:
                    rated = self._best_places(pipe_gains[:, start:stop], list(places), tiles)
                    self._rated[layout, tiles] = rated
        return [self._rated.get(key, []) for key in wanted]

    def _best_places(
        self, pipe_gains: NDArray[np.float64], places: list[Place], tiles: int
    ) -> list[_Try]:
        ways, pipes = self._ways(tiles)
        gains = np.add.reduce(pipe_gains.take(pipes, 0))
        best = gains.argmax(axis=1).tolist()
        best_gains = map(gains.item, itertools.count(), best)
        return list(zip(best_gains, ways, map(places.__getitem__, best), strict=True))

    def _ways(self, tiles: int) -> tuple[list[int], NDArray[np.intp]]:
        """The ways to lay some tiles, and the three pipes of each as rows of `pipe_gains`."""
        if tiles not in self._ways_of:
            ways = [2 * tile + turned for tile in bits(tiles) for turned in (0, 1)]
            self._ways_of[tiles] = ways, self._pipes.take(ways, 1)
        return self._ways_of[tiles]

    def _lay(self, growth: Growth, way: int, place: Place) -> Growth:
        key = growth.layout, way
        if key not in self._grown:
            (tile, is_half_turned), (cell, turns) = divmod(way, 2), divmod(place, 2)
            if is_half_turned:
                cell, turns = cell + OFFSETS[EAST + turns], turns + 2
            layout = growth.layout.with_tile(self._tiles[tile], cell, turns)
            self._grown[key] = self._scorer.score(layout), layout, Laying(tile, cell, turns)
        score, layout, laying = self._grown[key]
        return Growth(score, layout, growth.used | 1 << laying.tile, (*growth.layings, laying))
