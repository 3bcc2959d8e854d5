"""A pipe network packed into integers, so that laying a tile touches only the pipelines it joins.

A cell is one integer. A port of a cell is `port_at(cell, port)`, and names two things: a segment,
by its lower port, and a pipeline's end, by the port of the cell beyond that would meet it.
"""

import functools
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from game.pipeline.network import Network, Segment, SegmentKey
from game.pipeline.oil import COLOURS
from game.pipeline.tiles import EAST, OPPOSITE, PORTS, STEPS, Cell, Tile, halves

# Wider than any network, counted from its first tile.
_SPAN = 1024
OFFSETS = tuple(step_x * _SPAN + step_y for step_x, step_y in STEPS)  # To each port's neighbour.
# The innermost loops shift by this themselves, where a call of `cell_of` would show in the time.
PORT_BITS = 2
_PORT_MASK = (1 << PORT_BITS) - 1


def port_at(cell: int, port: int) -> int:
    return (cell << PORT_BITS) + port


def cell_of(packed_port: int) -> int:
    return packed_port >> PORT_BITS


def port_of(packed_port: int) -> int:
    return packed_port & _PORT_MASK


_TO_FACING = tuple(port_at(OFFSETS[port], OPPOSITE[port]) - port for port in PORTS)


@dataclass(slots=True, unsafe_hash=True)  # Never changed, but a frozen one is slow to make.
class PackedPipeline:
    colour: int
    segments: tuple[int, ...]  # From head to tail.
    head: int
    tail: int


class Shape(NamedTuple):
    """All that a pipeline's worth depends on."""

    colour: int
    length: int
    open_ends: int
    is_attached: bool


# A shape's code is a number whose digits are its colour, its attached ends, its open ends and its
# length. So a worth is one look-up in a list, and joining two pipelines adds their codes.
_END_COUNTS = range(3)
ATTACHED = len(COLOURS)
OPEN_END = ATTACHED * len(_END_COUNTS)
SEGMENT = OPEN_END * len(_END_COUNTS)


@functools.lru_cache(maxsize=16)
def shapes(longest: int) -> list[Shape]:
    """The shape of each code, up to some length."""
    digits = itertools.product(range(longest + 1), _END_COUNTS, _END_COUNTS, range(len(COLOURS)))
    return [
        Shape(colour, length, ends, bool(attached)) for length, ends, attached, colour in digits
    ]


def facing(end: int) -> int:
    """The end that would meet this one."""
    return end + _TO_FACING[end & _PORT_MASK]


def right_of(cell: int, turns: int) -> int:
    """The cell of a tile's right half, from that of its left."""
    return cell + OFFSETS[(EAST + turns) % len(PORTS)]


def unpacked(origin: Cell, cell: int) -> Cell:
    x, y = divmod(cell + _SPAN // 2, _SPAN)
    return x + origin[0], y - _SPAN // 2 + origin[1]


def spot_of(origin: Cell, segment: int) -> SegmentKey:
    """The rules' name for a segment. They know a pipeline by that of its lowest one."""
    return SegmentKey(*unpacked(origin, cell_of(segment)), port_of(segment))


@functools.lru_cache(maxsize=1024)
def pipes_of(tile: Tile, turns: int) -> tuple[PackedPipeline, ...]:
    """The three pipes of a tile whose left half is on cell 0."""
    inner = (EAST + turns) % len(PORTS)
    long, sides = [], []
    cells, joins = (0, OFFSETS[inner]), (inner, OPPOSITE[inner])
    for cell, half, join in zip(cells, halves(tile, turns), joins, strict=True):
        out, colour = half[join]
        long.append((port_at(cell, min(join, out)), facing(port_at(cell, out))))
        first, second = (port_at(cell, port) for port in PORTS if port not in (join, out))
        _, side_colour = half[port_of(first)]
        sides.append(PackedPipeline(side_colour.number, (first,), facing(first), facing(second)))
    (left, head), (right, tail) = long
    return PackedPipeline(colour.number, (left, right), head, tail), *sides


@functools.lru_cache(maxsize=4096)
def _laid_pipes(tile: Tile, cell: int, turns: int) -> list[tuple[PackedPipeline, int, int]]:
    """A tile's pipes where it is laid, each with the ends that would meet its head and tail."""
    shift, found = port_at(cell, 0), []
    for pipe in pipes_of(tile, turns):
        path = tuple([segment + shift for segment in reversed(pipe.segments)])
        head, tail = pipe.tail + shift, pipe.head + shift
        found.append((PackedPipeline(pipe.colour, path, head, tail), facing(head), facing(tail)))
    return found


@dataclass(eq=False, slots=True)
class Layout:
    """Never changed once made, and compared by identity, which makes it a cheap key."""

    origin: Cell  # The square that is cell 0.
    longest: int  # A longer pipeline is no better, and has the code of one this long.
    tile_at: dict[int, int]  # The index of the tile on each cell.
    machines: tuple[int, ...]  # Their cells.
    lines: dict[int, PackedPipeline]  # By their heads.
    codes: dict[int, int]  # Of their shapes: by their heads, and in the same order.
    heads: dict[int, int]  # For each end, the head of its pipeline.

    @classmethod
    def of(cls, network: Network, longest: int) -> "Layout":
        origin = network.tiles[0].place.cells[0] if network.tiles else (0, 0)
        layout = cls(origin, longest, {}, (), {}, {}, {})
        layout.tile_at = {layout.packed(cell): index for cell, index in network.tile_at.items()}
        layout.machines = tuple(map(layout.packed, network.machines))
        for _, colour, path, _, _ in network.pipelines:
            segments = tuple(layout.packed_spot(segment.spot) for segment in path)
            head, tail = layout._end(path[0], path[0].entry), layout._end(path[-1], path[-1].exit)
            layout._add(PackedPipeline(colour.number, segments, head, tail))
        return layout

    def packed(self, cell: Cell) -> int:
        return (cell[0] - self.origin[0]) * _SPAN + cell[1] - self.origin[1]

    def packed_spot(self, spot: SegmentKey) -> int:
        return port_at(self.packed((spot.x, spot.y)), spot.port)

    def with_tile(self, tile: Tile, cell: int, turns: int) -> "Layout":
        grown = self._copy(self.tile_at.copy(), self.machines)
        grown.tile_at[cell] = grown.tile_at[right_of(cell, turns)] = len(self.tile_at) // 2
        for pipe, meets_head, meets_tail in _laid_pipes(tile, cell, turns):
            before = meets_head in grown.heads and grown._take_beyond(meets_head, pipe.colour)
            after = meets_tail in grown.heads and grown._take_beyond(meets_tail, pipe.colour)
            if before or after:
                first, head = before or ((), pipe.head)
                last, tail = after or ((), pipe.tail)
                path = first[::-1] + pipe.segments + last
                grown._add(PackedPipeline(pipe.colour, path, head, tail))
            else:
                grown._add(pipe)
        return grown

    def with_machine(self, cell: int) -> "Layout":
        cut = self._copy(self.tile_at, (*self.machines, cell))
        under = {port_at(cell, port) for port in PORTS}
        for line in self.lines.values():
            if not under.isdisjoint(line.segments):
                cut._remove(line)
                for piece in _pieces(line, cell):
                    cut._add(piece)
            elif line.head in under or line.tail in under:
                cut._note_shape(line)
        return cut

    def _copy(self, tile_at: dict[int, int], machines: tuple[int, ...]) -> "Layout":
        lines, codes, heads = self.lines.copy(), self.codes.copy(), self.heads.copy()
        return Layout(self.origin, self.longest, tile_at, machines, lines, codes, heads)

    def _end(self, segment: Segment, port: int) -> int:
        return facing(port_at(self.packed((segment.x, segment.y)), port))

    def _add(self, line: PackedPipeline) -> None:
        self.lines[line.head] = line
        self.heads[line.head] = self.heads[line.tail] = line.head
        self._note_shape(line)

    def _remove(self, line: PackedPipeline) -> None:
        head = line.head
        del self.lines[head], self.codes[head], self.heads[head], self.heads[line.tail]

    def _note_shape(self, line: PackedPipeline) -> None:
        first, last, length = line.head >> PORT_BITS, line.tail >> PORT_BITS, len(line.segments)
        self.codes[line.head] = (
            line.colour
            + (first in self.machines or last in self.machines) * ATTACHED
            + ((first not in self.tile_at) + (last not in self.tile_at)) * OPEN_END
            + (length if length < self.longest else self.longest) * SEGMENT
        )

    def _take_beyond(self, end: int, colour: int) -> tuple[tuple[int, ...], int] | None:
        """Removes the pipeline whose `end` a new pipe meets, if it has the pipe's colour.

        Gives its segments from there outwards, and its other end.
        """
        other = self.lines[self.heads[end]]
        if other.colour != colour:
            self._note_shape(other)  # That end is now closed.
            return None
        self._remove(other)
        if other.head == end:
            return other.segments, other.tail
        return other.segments[::-1], other.head


def _pieces(line: PackedPipeline, cell: int) -> Iterator[PackedPipeline]:
    """What a machine on `cell` leaves of a pipeline."""
    segments = line.segments
    if facing(line.tail) == line.head:  # A loop: make it begin and end under the machine.
        start = [cell_of(segment) for segment in segments].index(cell)
        segments = (*segments[start:], *segments[: start + 1])
    runs = [
        (gone, tuple(run))
        for gone, run in itertools.groupby(segments, lambda s: cell_of(s) == cell)
    ]
    for index, (gone, run) in enumerate(runs):
        if not gone:
            head = _end_towards(cell, run[0]) if index else line.head
            tail = _end_towards(cell, run[-1]) if index < len(runs) - 1 else line.tail
            yield PackedPipeline(line.colour, run, head, tail)


def _end_towards(cell: int, segment: int) -> int:
    return port_at(cell, OFFSETS.index(cell_of(segment) - cell))
