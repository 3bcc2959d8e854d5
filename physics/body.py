"""A rigid piece at one pose. Millimetres and grams, z up, the table at z = 0."""

import enum
import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from physics.shapes import Box, Hull, Shape, hull_of
from physics.slabs import Slab
from physics.vectors import NO_TURN, Array, Quat, Rows, Vector, rotation_rows

# Stands for the table wherever a body's index is expected.
TABLE = -1

# A body whose tilt lifts no corner further than this counts as exactly level.
_FLAT_MM = 0.01
_G_MM3_PER_KG_M3 = 1e-6


class Material(enum.Enum):
    WOOD = "wood"
    PLASTIC = "plastic"


def mass_of(shape: Shape, density_kg_m3: float) -> float:
    """In grams."""
    return shape.volume_mm3 * density_kg_m3 * _G_MM3_PER_KG_M3


@dataclass(frozen=True)
class Body:
    """An immutable value. Its geometry is worked out when first asked for, and never pickled.

    `at` is where the shape's origin lies: a box's centre, or the centre of a dome's flat side.
    `prop` is empty, or the six numbers of a small helping force that `settle` gave a body whose
    rest it could not prove. Store it with the pose, and the body will stay at rest.
    """

    shape: Shape
    at: Vector
    quat: Quat = NO_TURN
    mass_g: float = 1.0
    material: Material = Material.WOOD
    fixed: bool = False
    prop: tuple[float, ...] = ()

    def __post_init__(self) -> None:
        # Equal bodies share cached results, so they must have equal bits: no -0.0, no integers.
        x, y, z = self.at
        object.__setattr__(self, "at", (float(x) + 0.0, float(y) + 0.0, float(z) + 0.0))
        object.__setattr__(self, "quat", tuple([float(part) + 0.0 for part in self.quat]))

    def __reduce__(self) -> tuple[Any, ...]:
        pose = (self.shape, self.at, self.quat)
        return Body, (*pose, self.mass_g, self.material, self.fixed, self.prop)

    def __hash__(self) -> int:
        return hash(self.at)

    def posed(self, at: Vector, quat: Quat) -> "Body":
        """The same piece elsewhere. A prop belongs to a pose, so it is left behind."""
        return replace(self, at=at, quat=quat, prop=())

    @cached_property
    def rows(self) -> Rows:
        return rotation_rows(self.quat)

    @property
    def rotation(self) -> Array:
        """The matrix whose columns are the shape's own axes."""
        return np.array(self.rows)

    @cached_property
    def hull(self) -> Hull:
        """The posed corners, faces, normals and edges."""
        return hull_of(self.shape).posed(self.rotation, np.array(self.at))

    @property
    def corners(self) -> Array:
        return self.hull.corners

    @property
    def centre_of_mass(self) -> Vector:
        lift = self.shape.centre_of_mass_mm
        if not lift:
            return self.at
        x, y, z = (place + lift * row[2] for place, row in zip(self.at, self.rows, strict=True))
        return (x, y, z)

    @property
    def tilt_deg(self) -> float:
        """A box's angle from lying on its nearest face; a dome's from flat side down."""
        upward = self.rows[2]
        cosine = max(map(abs, upward)) if isinstance(self.shape, Box) else upward[2]
        return math.degrees(math.acos(max(-1.0, min(1.0, cosine))))

    @property
    def is_flat(self) -> bool:
        """Whether it lies exactly level: a box on any face, or a dome on its flat side."""
        if isinstance(self.shape, Box):
            return self.slab is not None
        return math.radians(self.tilt_deg) * 2 * self.shape.radius_mm < _FLAT_MM

    @cached_property
    def bounds(self) -> tuple[Vector, Vector]:
        """The least and the greatest x, y and z."""
        if not isinstance(self.shape, Box):
            least, most = self.corners.min(axis=0).tolist(), self.corners.max(axis=0).tolist()
            return tuple(least), tuple(most)
        length, width, height = self.shape.size_mm
        dx, dy, dz = [
            (abs(a) * length + abs(b) * width + abs(c) * height) / 2 for a, b, c in self.rows
        ]
        x, y, z = self.at
        return (x - dx, y - dy, z - dz), (x + dx, y + dy, z + dz)

    @cached_property
    def slab(self) -> Slab | None:
        """The body as a rectangle with a height, if it is a box that lies exactly level."""
        if not isinstance(self.shape, Box):
            return None
        size = self.shape.size_mm
        east, north, upward = self.rows
        for up, along, across in ((2, 0, 1), (1, 2, 0), (0, 1, 2)):
            lift = abs(upward[along]) * size[along] + abs(upward[across]) * size[across]
            if lift < _FLAT_MM * min(1.0, *size):
                x, y, z = self.at
                heading, half_height = (east[along], north[along]), size[up] / 2
                halves = (size[along] / 2, size[across] / 2)
                return Slab(x, y, *heading, *halves, z - half_height, z + half_height)
        return None


def distance_moved(before: Body, after: Body) -> float:
    """How far the corner that went furthest has gone, in millimetres."""
    return float(np.linalg.norm(after.corners - before.corners, axis=1).max())
