"""Seeded structures of mixed shapes that lean, lodge and bridge, each piece exactly touching."""

import math
import random
from collections.abc import Callable
from dataclasses import replace

from physics import (
    Body,
    Box,
    ConvexHull,
    Cylinder,
    Solid,
    Sphere,
    compose,
    overlaps,
    rotate,
    turn_about,
    yaw_quat,
)

from .structures import arch, groove, leaning, on_table, prism, shifted, slid, solid, wedge

_DOWN, _EAST, _WEST = (0.0, 0.0, -1.0), (1.0, 0.0, 0.0), (-1.0, 0.0, 0.0)
_ALONG_Y = turn_about(_EAST, 90)


def leaning_structure(seed: int) -> tuple[str, list[Body], float]:
    """Its kind, its bodies turned to any heading, and the friction of all its contacts."""
    chance = random.Random(seed)
    kind = list(KINDS)[seed % len(KINDS)]
    while any(overlaps(bodies := KINDS[kind](chance), 0.01)):
        pass
    turn = yaw_quat(chance.uniform(0, 360))
    turned = [replace(b, at=rotate(turn, b.at), quat=compose(turn, b.quat)) for b in bodies]
    return kind, turned, round(chance.uniform(0.15, 0.9), 2)


def _pole(chance: random.Random) -> Solid:
    """A board, a rod or a tapering post."""
    thick, wide, long = chance.uniform(8, 20), chance.uniform(25, 50), chance.uniform(70, 130)
    ends = ((-long / 2, 1.0), (long / 2, chance.uniform(0.5, 1)))
    corners = [
        (x * thick, y * wide, z, s) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z, s in ends
    ]
    tapering = ConvexHull(tuple((x * share, y * share, z) for x, y, z, share in corners))
    shapes: list[Solid] = [Box((thick, wide, long)), tapering, Cylinder(thick / 2, long)]
    return chance.choice(shapes)


def _block(chance: random.Random, x_mm: float, may_be_fixed: bool = True) -> Body:
    size = (chance.uniform(20, 60), 80, chance.uniform(25, 140))
    is_fixed = may_be_fixed and chance.random() < 0.5
    return on_table(solid(Box(size), (x_mm + size[0] / 2, 0, 0), fixed=is_fixed))


def _ladders(chance: random.Random) -> list[Body]:
    bodies = [_block(chance, 0)]
    lean_deg = chance.uniform(10, 55)
    for _ in range(chance.randint(1, 3)):
        bodies.append(slid(leaning(_pole(chance), lean_deg, -400), _EAST, bodies))
        lean_deg += chance.uniform(0, 10)
    return bodies


def _a_frame(chance: random.Random) -> list[Body]:
    left = leaning(_pole(chance), chance.uniform(10, 40))
    right = leaning(_pole(chance), -chance.uniform(10, 40), 400)
    return [left, slid(right, _WEST, [left])]


def _lodged(chance: random.Random) -> list[Body]:
    half_angle_deg, size = chance.uniform(8, 40), chance.uniform(14, 22)
    bodies = groove(half_angle_deg, fixed=chance.random() < 0.4)
    above = (0, chance.uniform(-10, 10), 300)
    piece = chance.choice(
        [
            solid(Sphere(size), above),
            solid(Cylinder(size, 60), above, _ALONG_Y),
            solid(Box((2 * size, 40, size)), above),
            wedge(half_angle_deg),
        ]
    )
    bodies.append(slid(piece, _DOWN, bodies))
    if chance.random() < 0.5:
        load = solid(
            Box((18, 30, chance.uniform(20, 90))), (chance.uniform(-12, 12), above[1], 400)
        )
        bodies.append(slid(load, _DOWN, bodies))
    return bodies


def _arch(chance: random.Random) -> list[Body]:
    return arch(chance.uniform(0.06, 0.3), chance.randint(3, 7), radius_mm=100, depth_mm=50)


def _on_a_slope(chance: random.Random) -> list[Body]:
    """Boxes, drums and wedges, each flush on the last, and now and then a ball."""
    slope_deg, height_mm = chance.uniform(0, 25), 5.0
    bodies = [solid(Box((200, 200, 10)), (0, 0, 0), fixed=True)]
    for _ in range(chance.randint(1, 4)):
        wide, high = chance.uniform(30, 60), chance.uniform(10, 35)
        tapering = prism(
            [
                (-wide / 2, -high / 2),
                (wide / 2, -high / 2),
                (-wide / 4, high / 2),
                (wide / 3, high / 2),
            ],
            wide,
        )
        shapes: list[Solid] = [Box((wide, 40, high)), Cylinder(wide / 2, high), tapering.shape]
        shape = Sphere(high / 2) if chance.random() < 0.04 else chance.choice(shapes)
        at = (chance.uniform(-8, 8), chance.uniform(-8, 8), height_mm + high / 2)
        bodies.append(solid(shape, at, yaw_quat(chance.uniform(0, 360))))
        height_mm += high
    turn = turn_about((0, 1, 0), slope_deg)
    tilted = [replace(b, at=rotate(turn, b.at), quat=compose(turn, b.quat)) for b in bodies]
    return [shifted(body, (0, 0, 60)) for body in tilted]


def _bridge(chance: random.Random) -> list[Body]:
    """A board from the table over a block or a roller, and a load on it."""
    size = chance.uniform(8, 25)
    roller = solid(Cylinder(size, 70), (0, 0, size), _ALONG_Y)
    bodies = [chance.choice([roller, solid(Box((30, 70, 2 * size)), (0, 0, size))])]
    lean_deg = 90 - math.degrees(math.asin(2 * size / chance.uniform(90, 150)))
    board = leaning(Box((8, 50, 160)), lean_deg, -100)
    bodies.append(slid(board, _EAST, bodies))
    load = solid(Box((chance.uniform(10, 40), 40, 30)), (0, 0, 0), board.quat)
    x, y, z = bodies[1].at
    return [*bodies, slid(shifted(load, (x + chance.uniform(-50, 60), y, z + 200)), _DOWN, bodies)]


def _squeezed(chance: random.Random) -> list[Body]:
    """A piece in the air against a wall. A board leans on it, or a second wall only touches it."""
    wall = solid(Box((20, 100, 200)), (10, 0, 100), fixed=True)
    board = leaning(Box((chance.uniform(10, 30), 60, 130)), chance.uniform(15, 45), -400)
    height_mm, size = board.corners[board.corners[:, 0].argmax(), 2], chance.uniform(10, 30)
    shapes: list[Solid] = [Box((size, 30, 30)), Cylinder(size / 2, 30), Sphere(size / 2)]
    shape = chance.choice(shapes)
    piece = solid(shape, (-size / 2, 0, height_mm), turn_about(_EAST, chance.uniform(0, 90)))
    other = board if chance.random() < 0.7 else shifted(wall, (-400, 0, 0))
    return [wall, piece, slid(other, _EAST, [piece, wall])]


KINDS: dict[str, Callable[[random.Random], list[Body]]] = {
    "ladders": _ladders,
    "A-frame": _a_frame,
    "lodged": _lodged,
    "arch": _arch,
    "on a slope": _on_a_slope,
    "bridge": _bridge,
    "squeezed": _squeezed,
}
