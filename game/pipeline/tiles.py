"""The pipe tiles, and the square grid that they lie on. x grows east and y south."""

import functools
import itertools
from typing import NamedTuple

from game.pipeline.oil import COLOUR_OF_LETTER, Colour

# A half has a port in the middle of each side. Adding one turns a port a quarter clockwise.
NORTH, EAST, SOUTH, WEST = PORTS = range(4)
PORT_LETTERS = "NESW"
STEPS = ((0, -1), (1, 0), (0, 1), (-1, 0))
OPPOSITE = (SOUTH, WEST, NORTH, EAST)
TURNS = range(4)

Cell = tuple[int, int]

# Such as `WS-TOS`: the long pipe leaves the left half to the west and the right half to the south.
# It is teal; the left half's side pipe is orange and the right half's silver.
Tile = str

# For each port, the port that its segment leads to, and the segment's colour.
Half = tuple[tuple[int, Colour], ...]


class TilePlace(NamedTuple):
    """The cell of a tile's left half, and the quarter turns clockwise about it."""

    x: int
    y: int
    turns: int

    @property
    def cells(self) -> tuple[Cell, Cell]:
        """Of the left half, then of the right."""
        step_x, step_y = STEPS[(EAST + self.turns) % len(PORTS)]
        return (self.x, self.y), (self.x + step_x, self.y + step_y)


class LaidTile(NamedTuple):
    tile: Tile
    place: TilePlace


def half_turned(tile: Tile) -> Tile:
    """The other name of the same tile."""
    left_exit, right_exit = (PORT_LETTERS[OPPOSITE[PORT_LETTERS.index(p)]] for p in tile[:2])
    long, left, right = tuple(tile[3:])
    return f"{right_exit}{left_exit}-{long}{right}{left}"


def _every_tile() -> tuple[Tile, ...]:
    colourings = ["".join(letters) for letters in itertools.product(COLOUR_OF_LETTER, repeat=3)]
    names = (f"{a}{b}-{colours}" for a, b, colours in itertools.product("NWS", "NES", colourings))
    return tuple(sorted({max(name, half_turned(name)) for name in names}))


TILES = _every_tile()


@functools.lru_cache(maxsize=2048)
def halves(tile: Tile, turns: int) -> tuple[Half, Half]:
    """The left and the right half as they lie after so many quarter turns."""
    long, left, right = (COLOUR_OF_LETTER[letter] for letter in tile[3:])
    left_exit, right_exit = (PORT_LETTERS.index(letter) for letter in tile[:2])
    return _half(EAST, left_exit, long, left, turns), _half(WEST, right_exit, long, right, turns)


def _half(inner: int, outer: int, long: Colour, side: Colour, turns: int) -> Half:
    first, second = (port for port in PORTS if port not in (inner, outer))
    leads = {inner: (outer, long), outer: (inner, long), first: (second, side)}
    leads[second] = (first, side)
    unturned = (leads[(port - turns) % len(PORTS)] for port in PORTS)
    return tuple(((port + turns) % len(PORTS), colour) for port, colour in unturned)


def neighbours(cell: Cell) -> tuple[Cell, Cell, Cell, Cell]:
    """In the order of the ports."""
    x, y = cell
    return (x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y)
