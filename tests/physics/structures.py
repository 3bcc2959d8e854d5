"""Structures from the literature, for the tests and the benchmark."""

import itertools
import math

from physics import Body, Box, ConvexHull, mass_of, turn_about


def solid(shape, at, quat=(0, 0, 0, 1), **options):
    return Body(shape, at, quat, mass_of(shape, 700), **options)


def prism(outline, depth_mm, y_mm=0.0, **options):
    """An outline in x and z, drawn out along y."""
    points = [(x, side * depth_mm / 2, z) for x, z in outline for side in (-1, 1)]
    return solid(ConvexHull(points), (0, y_mm, 0), **options)


def arch(thickness, count=36, radius_mm=500.0, depth_mm=None, y_mm=0.0, stagger=False, **options):
    """A semicircle of voussoirs. The thickness is a share of the middle radius."""
    steps = [0, *(k + 0.5 for k in range(count)), count] if stagger else range(count + 1)
    inner, outer = (radius_mm * (1 + side * thickness / 2) for side in (-1, 1))
    return [
        prism(
            [(r * math.cos(at), r * math.sin(at)) for at in pair for r in (inner, outer)],
            depth_mm or radius_mm,
            y_mm,
            **options,
        )
        for pair in itertools.pairwise(math.pi * step / count for step in steps)
    ]


def vault(rings, count, thickness=0.2):
    """Arches side by side, with their joints staggered."""
    return [
        stone
        for ring in range(rings)
        for stone in arch(thickness, count, 500, 100, 100 * ring, stagger=ring % 2 == 1)
    ]


def wall(courses, length):
    """Running bond, with a half brick at each end of every other course."""
    bodies = []
    for course in range(courses):
        ends = [0, *(k + 0.5 for k in range(length)), length] if course % 2 else range(length + 1)
        bodies += [
            solid(Box((75 * (end - start), 25, 15)), (37.5 * (start + end), 0, 7.5 + 15 * course))
            for start, end in itertools.pairwise(ends)
        ]
    return bodies


def leaning(size_mm, lean_deg, right_x_mm, y_mm=0.0, **options):
    """A board on the table that leans towards +x, as far as `right_x_mm`."""
    board = solid(Box(size_mm), (0, 0, 0), turn_about((0, 1, 0), lean_deg), **options)
    return board.posed((right_x_mm - board.bounds[1][0], y_mm, -board.bounds[0][2]), board.quat)


def leaning_row(count, lean_deg=20):
    """Books that lean on each other, and the first on a fixed bookend."""
    pitch_mm = 15 / math.cos(math.radians(lean_deg))
    books = [leaning((15, 50, 75), lean_deg, -pitch_mm * place) for place in range(count)]
    return [solid(Box((20, 100, 100)), (10, 0, 50), fixed=True), *books]
