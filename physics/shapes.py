"""The two convex shapes, and their corners, faces and edges before they are posed."""

import functools
import itertools
import math
from dataclasses import dataclass

import numpy as np

from physics.vectors import Array, Indexes, Vector, cross

DOME_SIDES = 12
_DOME_RINGS_DEG = (0, 30, 60)
_DOME_CENTRE_OF_MASS = 3 / 8  # Of the radius, above the flat side.
_BOX_FACES = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))
_PARALLEL_COSINE = 1 - 1e-9


@dataclass(frozen=True, slots=True)
class Box:
    """Its origin is its centre."""

    size_mm: Vector

    @property
    def volume_mm3(self) -> float:
        return math.prod(self.size_mm)

    @property
    def centre_of_mass_mm(self) -> float:
        """How far the centre of mass lies above the origin."""
        return 0.0

    @property
    def reach_mm(self) -> float:
        """The greatest distance from the origin to a corner."""
        return math.hypot(*self.size_mm) / 2

    @property
    def thickness_mm(self) -> float:
        return min(self.size_mm)

    @property
    def gyration_mm2(self) -> Vector:
        """The moments of inertia about the centre of mass, for a mass of 1."""
        x, y, z = (side**2 / 12 for side in self.size_mm)
        return (y + z, z + x, x + y)


@dataclass(frozen=True, slots=True)
class Dome:
    """A faceted hemisphere. Its origin is the centre of its flat side, which faces down."""

    radius_mm: float

    @property
    def volume_mm3(self) -> float:
        return 2 / 3 * math.pi * self.radius_mm**3

    @property
    def centre_of_mass_mm(self) -> float:
        return _DOME_CENTRE_OF_MASS * self.radius_mm

    @property
    def reach_mm(self) -> float:
        return self.radius_mm

    @property
    def thickness_mm(self) -> float:
        return self.radius_mm

    @property
    def gyration_mm2(self) -> Vector:
        spinning = 2 / 5 * self.radius_mm**2
        rocking = spinning - self.centre_of_mass_mm**2
        return (rocking, rocking, spinning)


Shape = Box | Dome


@dataclass(frozen=True, eq=False)
class Hull:
    """A convex solid: the points p with `normals @ p <= offsets`."""

    corners: Array
    faces: tuple[tuple[int, ...], ...]  # Indexes of corners, anticlockwise seen from outside.
    normals: Array
    offsets: Array
    edges: Indexes  # Pairs of corners.
    edge_directions: Array  # One for each set of parallel edges.

    def posed(self, rotation: Array, origin: Array) -> "Hull":
        normals = self.normals @ rotation.T
        corners = self.corners @ rotation.T + origin
        offsets = self.offsets + normals @ origin
        directions = self.edge_directions @ rotation.T
        return Hull(corners, self.faces, normals, offsets, self.edges, directions)


@functools.lru_cache(maxsize=256)
def hull_of(shape: Shape) -> Hull:
    if isinstance(shape, Box):
        signs = np.array(list(itertools.product((-0.5, 0.5), repeat=3)))
        return _hull(signs * shape.size_mm, _BOX_FACES)
    return _hull(_dome_corners() * shape.radius_mm, _dome_faces())


def _dome_corners() -> Array:
    headings = [math.tau * side / DOME_SIDES for side in range(DOME_SIDES)]
    rings = [
        (math.cos(rise) * math.cos(heading), math.cos(rise) * math.sin(heading), math.sin(rise))
        for rise in map(math.radians, _DOME_RINGS_DEG)
        for heading in headings
    ]
    return np.array([*rings, (0.0, 0.0, 1.0)])


def _dome_faces() -> tuple[tuple[int, ...], ...]:
    apex = len(_DOME_RINGS_DEG) * DOME_SIDES
    faces = [tuple(reversed(range(DOME_SIDES)))]
    for ring in range(0, apex, DOME_SIDES):
        for side in range(DOME_SIDES):
            left, right = ring + side, ring + (side + 1) % DOME_SIDES
            is_cap = ring + DOME_SIDES == apex
            above = (apex,) if is_cap else (right + DOME_SIDES, left + DOME_SIDES)
            faces.append((left, right, *above))
    return tuple(faces)


def _hull(corners: Array, faces: tuple[tuple[int, ...], ...]) -> Hull:
    first, second, third = (corners[[face[place] for face in faces]] for place in range(3))
    normals = _unit(cross(second - first, third - second))
    sides = (zip(face, (*face[1:], face[0]), strict=True) for face in faces)
    edges = np.array([edge for edge in itertools.chain(*sides) if edge[0] < edge[1]])
    directions = _unit(corners[edges[:, 1]] - corners[edges[:, 0]])
    repeats = np.triu(np.abs(directions @ directions.T) > _PARALLEL_COSINE, 1).any(axis=0)
    offsets = (normals * first).sum(axis=1)
    return Hull(corners, faces, normals, offsets, edges, directions[~repeats])


def _unit(vectors: Array) -> Array:
    lengths: Array = np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors / lengths
