"""Structures from the literature, for the benchmarks and the tests of the physics."""

import itertools
import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from physics import (
    NO_TURN,
    Body,
    Box,
    ConvexHull,
    Quat,
    Solid,
    Vector,
    mass_of,
    separation,
    turn_about,
)

_WOOD_KG_M3 = 700


def solid(shape: Solid, at: Vector, quat: Quat = NO_TURN, **options: Any) -> Body:
    return Body(shape, at, quat, mass_of(shape, _WOOD_KG_M3), **options)


def prism(
    outline: Iterable[tuple[float, float]], depth_mm: float, y_mm: float = 0.0, **options: Any
) -> Body:
    """An outline in x and z, drawn out along y."""
    points = tuple((x, side * depth_mm / 2, z) for x, z in outline for side in (-1, 1))
    return solid(ConvexHull(points), (0, y_mm, 0), **options)


def shifted(body: Body, shift_mm: Iterable[float]) -> Body:
    x, y, z = (at + by for at, by in zip(body.at, shift_mm, strict=True))
    return replace(body, at=(x, y, z))


def on_table(body: Body) -> Body:
    return shifted(body, (0, 0, -body.bounds[0][2]))


def slid(body: Body, direction: Vector, others: Iterable[Body]) -> Body:
    """The body moved along a unit direction until it touches one of the others, or the table."""
    others = list(others)
    for _ in range(30):
        gaps = [(body.bounds[0][2], (0.0, 0.0, -1.0)), *(separation(body, each) for each in others)]
        closing = [(gap, float(np.dot(axis, direction))) for gap, axis in gaps]
        free_mm = min((gap / rate for gap, rate in closing if rate > 1e-9), default=0.0)
        if free_mm < 1e-7:
            break
        body = shifted(body, np.multiply(direction, free_mm))
    return body


def arch(
    thickness: float,
    count: int = 36,
    radius_mm: float = 500.0,
    depth_mm: float | None = None,
    y_mm: float = 0.0,
    is_staggered: bool = False,
) -> list[Body]:
    """A semicircle of voussoirs. The thickness is a share of the middle radius."""
    steps = [0, *(k + 0.5 for k in range(count)), count] if is_staggered else range(count + 1)
    radii_mm = [radius_mm * (1 + side * thickness / 2) for side in (-1, 1)]
    return [
        prism(
            [(r * math.cos(at), r * math.sin(at)) for at in pair for r in radii_mm],
            depth_mm or radius_mm,
            y_mm,
        )
        for pair in itertools.pairwise(math.pi * step / count for step in steps)
    ]


def vault(rings: int, count: int) -> list[Body]:
    """Arches side by side, with their joints staggered."""
    return [
        stone
        for ring in range(rings)
        for stone in arch(0.2, count, 500, 100, 100 * ring, is_staggered=ring % 2 == 1)
    ]


def wall(courses: int, length: int) -> list[Body]:
    """Running bond, with a half brick at each end of every other course."""
    bodies = []
    for course in range(courses):
        ends = [0, *(k + 0.5 for k in range(length)), length] if course % 2 else range(length + 1)
        bodies += [
            solid(Box((75 * (end - start), 25, 15)), (37.5 * (start + end), 0, 7.5 + 15 * course))
            for start, end in itertools.pairwise(ends)
        ]
    return bodies


def leaning(shape: Solid, lean_deg: float, right_mm: float = 0.0, **options: Any) -> Body:
    """A piece on the table that leans towards +x, as far as `right_mm`."""
    piece = on_table(solid(shape, (0, 0, 0), turn_about((0, 1, 0), lean_deg), **options))
    return shifted(piece, (right_mm - piece.bounds[1][0], 0, 0))


def leaning_row(count: int, lean_deg: float = 20) -> list[Body]:
    """Books that lean on each other, and the first on a fixed bookend."""
    pitch_mm = 15 / math.cos(math.radians(lean_deg))
    books = [leaning(Box((15, 50, 75)), lean_deg, -pitch_mm * place) for place in range(count)]
    return [solid(Box((20, 100, 100)), (10, 0, 50), fixed=True), *books]


def groove(half_angle_deg: float, **options: Any) -> list[Body]:
    """Two blocks with a V between them, 20 mm wide at the table and 80 mm high, along y."""
    top_mm = 10 + 80 * math.tan(math.radians(half_angle_deg))
    outline = [(10, 0), (top_mm, 80), (top_mm + 30, 80), (top_mm + 30, 0)]
    return [prism([(side * x, z) for x, z in outline], 120, **options) for side in (-1, 1)]


def wedge(half_angle_deg: float, **options: Any) -> Body:
    """It fits a `groove`, 30 mm above the table."""
    slope = math.tan(math.radians(half_angle_deg))
    outline = [(side * (10 + z * slope), z) for side in (-1, 1) for z in (30, 60)]
    return prism(outline, 60, **options)


def dominoes(count: int, height_mm: float) -> list[Body]:
    """A row along x, half a height apart, whose first is tilted past its balance."""
    shape = Box((0.15 * height_mm, 0.5 * height_mm, height_mm))
    first = leaning(shape, 12, -0.25 * height_mm)
    return [first, *(solid(shape, (0.5 * height_mm * k, 0, height_mm / 2)) for k in range(count))]
