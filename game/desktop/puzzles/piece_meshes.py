"""The things on a puzzle's board, built on Pipeline's pipes. A cell's side is 1, and y is north."""

import functools
import math

import numpy as np

from game.desktop.pipes.palette import BRASS, NAVY, PLAYER_PLUM, SHOP_BLUE, TILE
from game.desktop.pipes.paths import PIPE_RADIUS, TILE_HEIGHT, arch_shares, segment_path
from game.desktop.render import meshes
from game.desktop.render.meshes import Array, Mesh
from game.puzzles.board import Cell, Content, Destination, Form, Mount, Pipe, Side, Source, Terrain

STEEL = "#c3ccd8"
FLANGE = "#93a1b3"
WATER = "#0f9bdc"
TURNTABLE = "#435468"
BOLTED = "#7a352e"
PALLET = "#e0b04e"
ARROW = "#cf500a"
ROCKS = ("#8b877c", "#9d988b", "#76736b")
ENAMEL = "#efe7d6"

# A puzzle has few pipes, and shows them thicker than a network does.
RADIUS = 1.25 * PIPE_RADIUS
AXIS_HEIGHT = TILE_HEIGHT + 0.03 + RADIUS
BASIN_RADIUS, BASIN_FLOOR, BASIN_RIM = 0.27, TILE_HEIGHT + 0.04, 0.41
SIDES = 14
ARROW_OUTLINE = (
    (1, 0), (0.05, 0.8), (0.05, 0.3), (-0.85, 0.3), (-0.85, -0.3), (0.05, -0.3), (0.05, -0.8),
)  # fmt: skip

_ARCH = 2.1 * RADIUS
_CORNERS = ((-1, -1), (1, -1), (1, 1), (-1, 1))


@functools.cache
def axis(inlet: Side, outlet: Side, is_crossing: bool) -> Array:
    """The middle of a channel, about its cell's centre. North to south arches over a crossing."""
    path = segment_path(inlet, outlet, 14) * (1, -1)
    lift = np.zeros(len(path))
    if is_crossing and Side.NORTH in (inlet, outlet):
        lift = _ARCH * arch_shares(path)
    return np.column_stack([path, AXIS_HEIGHT + lift])


def port(side: Side, reach: float = 0.5) -> Array:
    """A point on the way from a cell's centre to one of its sides."""
    column, row = Cell(0, 0).beside(side)
    return np.array([column * reach, -row * reach, AXIS_HEIGHT])


@functools.cache
def piece_mesh(piece: Pipe) -> Mesh:
    """All of a piece that turns or is carried."""
    parts = [_pallet()] if piece.mount is Mount.MOVABLE else []
    for channel in piece.channels:
        path = axis(*channel, piece.form is Form.CROSSING)
        parts += [meshes.tube(path, RADIUS, SIDES).coloured(STEEL), *map(_flange, channel)]
        if piece.one_way:
            parts.append(_arrow(path))
    return meshes.merged(parts)


def ground_mesh(content: Content, cell: Cell) -> Mesh | None:
    """All of a cell that never moves."""
    match content:
        case Source(opening):
            return meshes.merged([_plate(SHOP_BLUE), _tank(), _stub(opening, WATER)])
        case Destination(opening):
            return meshes.merged([_plate(PLAYER_PLUM), _basin(), _stub(opening, STEEL)])
        case Terrain.BLOCKED:
            return _rocks().turned(cell.column * 131 + cell.row * 77)
        case Pipe(mount=Mount.FIXED):
            return _bolted_plate()
        case Pipe(mount=Mount.TURNS):
            return _plate(TILE) if content.form is Form.CROSSING else _turntable()
    return None


@functools.cache
def _plate(colour: str) -> Mesh:
    return meshes.slab(0.96, 0.96, TILE_HEIGHT, 0.08, 0.03).coloured(colour)


@functools.cache
def _turntable() -> Mesh:
    rim = meshes.lathe([(0.44, 0), (0.43, 0.025), (0.41, 0.03)], 32).coloured("#6c7f96")
    disc = meshes.lathe([(0.41, 0.03), (0, 0.031)], 32).coloured(TURNTABLE)
    rivet = meshes.lathe([(0.028, 0), (0.018, 0.015), (0, 0.02)], 8).coloured("#7d8da0")
    parts = [rim, disc, *(rivet.moved(x * 0.39, y * 0.39) for x, y in _CORNERS)]
    return meshes.merged([_plate(TILE), meshes.merged(parts).moved(z=TILE_HEIGHT)])


@functools.cache
def _bolted_plate() -> Mesh:
    nut = meshes.lathe([(0.105, 0), (0.105, 0.06), (0.085, 0.08), (0, 0.081)], 6).coloured(STEEL)
    stud = meshes.lathe([(0.045, 0.08), (0.04, 0.11), (0, 0.112)], 10).coloured("#56657a")
    bolt = meshes.merged([nut, stud])
    bolts = [bolt.moved(x * 0.33, y * 0.33, TILE_HEIGHT) for x, y in _CORNERS]
    return meshes.merged([_plate(BOLTED), *bolts])


@functools.cache
def _pallet() -> Mesh:
    """With an arrowhead in each corner: it goes anywhere."""
    height = TILE_HEIGHT + 0.03
    head = meshes.polygon([(0.38, 0.38, 0), (0.19, 0.38, 0), (0.38, 0.19, 0)], (0, 0, 1))
    head = head.coloured(NAVY).moved(z=height + 0.006)
    board = meshes.slab(0.92, 0.92, height, 0.12, 0.04).coloured(PALLET)
    return meshes.merged([board, *(head.turned(90 * corner) for corner in range(4))])


@functools.cache
def _flange(side: Side) -> Mesh:
    return meshes.tube([port(side, 0.43), port(side, 0.496)], RADIUS * 1.28, SIDES).coloured(FLANGE)


def _stub(side: Side, colour: str) -> Mesh:
    pipe = meshes.tube([port(side, BASIN_RADIUS - 0.02), port(side, 0.49)], RADIUS, SIDES)
    return meshes.merged([pipe.coloured(colour), _flange(side)])


def _arrow(path: Array) -> Mesh:
    middle = len(path) // 2
    east, north, _ = path[middle + 1] - path[middle - 1]
    disc = meshes.lathe([(0.2, -0.12), (0.2, 0), (0.185, 0.015), (0, 0.016)], 24).coloured(ARROW)
    outline = np.pad(np.array(ARROW_OUTLINE) * 0.16, ((0, 0), (0, 1)), constant_values=0.024)
    sign = meshes.polygon(outline, (0, 0, 1)).turned(math.degrees(math.atan2(north, east)))
    return meshes.merged([disc, sign]).moved(*path[middle]).moved(z=RADIUS + 0.03)


@functools.cache
def _tank() -> Mesh:
    """A full tank, with a drop on its lid."""
    hoop = [(0.3, 0), (0.32, 0.01), (0.32, 0.05), (0.3, 0.06)]
    hoops = [meshes.lathe(hoop).coloured(ENAMEL).moved(z=z) for z in (TILE_HEIGHT, 0.38)]
    drum = meshes.lathe([(0.3, TILE_HEIGHT), (0.3, 0.45), (0.26, 0.49), (0, 0.5)]).coloured(WATER)
    angles = np.radians(np.linspace(150, 390, 16))
    drop = [(0, 0.2, 0), *((0.13 * math.cos(a), 0.13 * math.sin(a) - 0.05, 0) for a in angles)]
    return meshes.merged([drum, *hoops, meshes.polygon(drop, (0, 0, 1)).moved(z=0.51)])


@functools.cache
def _basin() -> Mesh:
    """An open tank, with a flag on its rim."""
    outer = BASIN_RADIUS + 0.05
    wall = [(outer, TILE_HEIGHT), (outer, BASIN_RIM), (outer - 0.025, BASIN_RIM + 0.02)]
    wall += [(BASIN_RADIUS, BASIN_RIM), (BASIN_RADIUS, BASIN_FLOOR)]
    floor = meshes.lathe([(BASIN_RADIUS, BASIN_FLOOR), (0, BASIN_FLOOR + 0.001)])
    pole = meshes.tube([(0, 0, BASIN_FLOOR), (0, 0, 0.95)], 0.018, 8).coloured(BRASS)
    cloth = meshes.polygon([(0, 0, 0.94), (0, -0.12, 0.72), (0.34, -0.06, 0.83)], (0, -0.88, 0.48))
    parts = [meshes.lathe(wall).coloured(ENAMEL), floor.coloured("#39485a"), pole]
    return meshes.merged([*parts, cloth.coloured("#ee5a4d")])


@functools.cache
def _rocks() -> Mesh:
    boulders = ((0.09, 0.08, 0.32), (-0.22, -0.15, 0.2), (0.16, -0.27, 0.14), (-0.25, 0.22, 0.12))
    return meshes.merged(
        [
            _boulder(seed).scaled(size).moved(x, y).coloured(ROCKS[seed % len(ROCKS)])
            for seed, (x, y, size) in enumerate(boulders)
        ]
    )


def _boulder(seed: int) -> Mesh:
    """A rough dome of flat facets."""
    generator = np.random.default_rng(seed)
    angles = np.linspace(0, math.tau, 7, endpoint=False)
    rings = [
        np.column_stack([radius * np.cos(angles + z), radius * np.sin(angles + z), 0 * angles + z])
        for radius, z in ((0.9, -0.1), (1, 0.45), (0.6, 1))
    ]
    points = np.concatenate([*rings, [(0, 0, 1.15)]]) + generator.uniform(-0.1, 0.1, (22, 3))
    here = np.arange(14)
    beside = here - here % 7 + (here + 1) % 7
    walls = np.column_stack([here, beside, here + 7, beside, beside + 7, here + 7]).reshape(-1, 3)
    cap = np.column_stack([here[7:] + 7, beside[7:] + 7, np.full(7, len(points) - 1)])
    corners = points[np.concatenate([walls, cap])]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    return Mesh.of(corners, np.repeat(normals, 3, axis=0), np.arange(3 * len(corners)))
