"""A rigid piece at one pose. Millimetres and grams, z up, the table at z = 0."""

import enum
import math
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from physics.hulls import Hull
from physics.level_boxes import LevelBox
from physics.loads import PointLoad
from physics.shapes import Box, Cylinder, Dome, Solid, Sphere, radius_about_centroid_mm
from physics.tolerances import BRICK_TOUCH_MM, LEVEL, touch_scale
from physics.vectors import (
    NO_TURN,
    ORIGIN,
    Array,
    Quat,
    Rows,
    Vector,
    as_vector,
    compose,
    rotate,
    rotation_rows,
    turn_about,
)

# Stands for the table wherever a body's index is expected.
TABLE = -1

G_MM3_PER_KG_M3 = 1e-6
# An inertia tensor whose other entries are under this share of its trace is diagonal.
_DIAGONAL = 1e-9
# A thin plate's greatest moment is the sum of the others, and may be typed to three digits.
_TYPED_ROUNDING = 0.01


class Substance(enum.Enum):
    WOOD = "wood"
    PLASTIC = "plastic"


def mass_of(shape: Solid, density_kg_m3: float) -> float:
    """The mass in grams of a shape of even density."""
    return shape.volume_mm3 * density_kg_m3 * G_MM3_PER_KG_M3


def inertia_tensor(entries: Sequence[float]) -> Array:
    """The matrix of three moments, xx, yy and zz, and of xy, xz and yz if those follow."""
    xx, yy, zz, xy, xz, yz = (*entries, 0.0, 0.0, 0.0)[:6]
    return np.array(((xx, xy, xz), (xy, yy, yz), (xz, yz, zz)), float)


def inertia_entries(tensor: Array) -> tuple[float, ...]:
    """The reverse of `inertia_tensor`. Entries that are only rounding noise are left out."""
    (xx, xy, xz), (_, yy, yz), (_, _, zz) = tensor.tolist()
    is_diagonal = max(abs(xy), abs(xz), abs(yz)) < _DIAGONAL * (xx + yy + zz)
    return (xx, yy, zz) if is_diagonal else (xx, yy, zz, xy, xz, yz)


def check_inertia(entries: Sequence[float]) -> None:
    """Raises `ValueError` if no real body has this inertia."""
    if len(entries) not in (3, 6) or not all(map(math.isfinite, entries)):
        raise ValueError("an inertia is three moments, or six entries: xx, yy, zz, xy, xz, yz")
    least, middle, most = np.linalg.eigvalsh(inertia_tensor(entries))
    if least <= 0:
        raise ValueError("no body has this inertia: each principal moment is more than zero")
    if most > (least + middle) * (1 + _TYPED_ROUNDING):
        cause = f"the principal moment {most:.6g} is more than the other two together"
        raise ValueError(f"no body has this inertia: {cause}")


@dataclass(frozen=True)
class Body:
    """An immutable value. Its geometry is worked out when first asked for, and never pickled."""

    shape: Solid
    at: Vector  # Where the shape's origin lies.
    quat: Quat = NO_TURN
    mass_g: float = 1.0
    material: Substance = Substance.WOOD
    fixed: bool = False
    friction: float | None = None  # On a body like itself. None for its material's.
    velocity_mm_s: Vector = ORIGIN  # With which it starts.
    # Bodies of the same group are one rigid body, which is fixed if any of them is.
    group: str | None = None
    surface: str | None = None  # Its name in `MaterialFriction.pairs`.
    spin_deg_s: Vector = ORIGIN  # With which it starts, about the table's x, y and z.
    # Its centre of mass, from `at` along its own axes. None for its shape's centroid.
    own_centre_mm: Vector | None = None
    # About that centre and its own axes, as `inertia_tensor` takes it. None for an even density's.
    inertia_g_mm2: tuple[float, ...] | None = None
    restitution: float | None = None  # On a body like itself. None for the settings'.
    loads: tuple[PointLoad, ...] = ()
    moves_mm: Vector = ORIGIN  # How far a fixed body travels, slowly, once all is let go.
    friction_scale: float = 1.0  # On a body like itself, whatever its friction would else be.

    def __post_init__(self) -> None:
        # Equal bodies share cached results, so they must have equal bits: no -0.0, no integers.
        x, y, z = self.at
        object.__setattr__(self, "at", (float(x) + 0.0, float(y) + 0.0, float(z) + 0.0))
        object.__setattr__(self, "quat", tuple([float(part) + 0.0 for part in self.quat]))
        if self.inertia_g_mm2 is not None:
            object.__setattr__(self, "inertia_g_mm2", tuple(self.inertia_g_mm2))
            check_inertia(self.inertia_g_mm2)
        if self.restitution is not None and not 0 <= self.restitution <= 1:
            raise ValueError("a restitution is from 0 to 1")

    def __reduce__(self) -> tuple[Any, ...]:
        return Body, tuple(getattr(self, field.name) for field in fields(self))

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.at, self.shape))

    def posed(self, at: Vector, quat: Quat) -> "Body":
        """The same piece at rest elsewhere."""
        return replace(
            self, at=at, quat=quat, velocity_mm_s=ORIGIN, spin_deg_s=ORIGIN, moves_mm=ORIGIN
        )

    def advanced(self, motion: Array, pivot: Vector) -> "Body":
        """The same piece after a shift, and a turn in radians about a pivot: six numbers."""
        angle = float(np.linalg.norm(motion[3:]))
        turn = turn_about(as_vector(motion[3:] / angle), math.degrees(angle)) if angle else NO_TURN
        at = pivot + motion[:3] + rotate(turn, as_vector(np.subtract(self.at, pivot)))
        return self.posed(as_vector(at), compose(turn, self.quat))

    def at_rest(self) -> "Body":
        """The same piece in the same place, with no velocity and no spin."""
        return self.posed(self.at, self.quat) if self.is_thrown else self

    @property
    def is_thrown(self) -> bool:
        """Whether it starts with a velocity or a spin."""
        return any(self.velocity_mm_s) or any(self.spin_deg_s)

    def is_joined_to(self, other: "Body") -> bool:
        """Whether the two are parts of one group."""
        return self.group is not None and self.group == other.group

    @cached_property
    def rows(self) -> Rows:
        """The rotation matrix, as plain tuples."""
        return rotation_rows(self.quat)

    @property
    def rotation(self) -> Array:
        """The matrix whose columns are the shape's own axes."""
        return np.array(self.rows)

    @cached_property
    def hull(self) -> Hull:
        """The posed corners, faces, normals and edges."""
        return self.shape.hull.posed(self.rotation, np.array(self.at))

    @property
    def corners(self) -> Array:
        return self.hull.corners

    @property
    def local_centre_mm(self) -> Vector:
        """Its centre of mass in its shape's axes."""
        return self.shape.centroid_mm if self.own_centre_mm is None else self.own_centre_mm

    @property
    def gyration_mm2(self) -> Array:
        """Its inertia tensor about its centre of mass, in its shape's axes, for a mass of 1."""
        if self.inertia_g_mm2 is None:
            return self.shape.inertia_mm2
        return inertia_tensor(self.inertia_g_mm2) / self.mass_g

    @cached_property
    def centre_of_mass(self) -> Vector:
        if (centroid := self.local_centre_mm) == ORIGIN:
            return self.at
        (x, y, z), (dx, dy, dz) = self.at, rotate(self.quat, centroid)
        return (x + dx, y + dy, z + dz)

    def point_of(self, load: PointLoad) -> Vector:
        """Where one of its loads acts."""
        if load.offset_mm is None:
            return self.centre_of_mass
        return as_vector(np.add(self.at, rotate(self.quat, load.offset_mm)))

    @cached_property
    def touch_scale(self) -> float:
        """The touching distance that suits its size, as a multiple of a brick's."""
        return touch_scale(self.shape)

    @property
    def fine_touch_mm(self) -> float:
        """That distance, but at most a brick's: for geometry that does not know the settings."""
        return BRICK_TOUCH_MM * min(1.0, self.touch_scale)

    @property
    def radius_mm(self) -> float:
        """From the centre of mass to the furthest corner."""
        shape = self.shape
        if self.own_centre_mm is not None:
            return float(np.linalg.norm(shape.hull.corners - self.own_centre_mm, axis=1).max())
        return shape.reach_mm if shape.centroid_mm == ORIGIN else radius_about_centroid_mm(shape)

    def furthest(self, direction: Array) -> Array:
        """A point of the true surface that lies furthest along a unit direction."""
        rotation = self.rotation
        point: Array = rotation @ self.shape.furthest(direction @ rotation) + self.at
        return point

    @property
    def tilt_deg(self) -> float:
        """The angle from lying on its nearest face. A dome has only its flat side to lie on."""
        upward = self.rows[2]
        if isinstance(self.shape, Box):
            cosine = max(map(abs, upward))
        elif isinstance(self.shape, Dome):
            cosine = upward[2]
        elif isinstance(self.shape, Cylinder):
            cosine = max(abs(upward[2]), math.hypot(*upward[:2]))
        elif isinstance(self.shape, Sphere):
            cosine = 1.0
        else:
            cosine = float(-self.hull.normals[:, 2].min())
        return math.degrees(math.acos(max(-1.0, min(1.0, cosine))))

    @property
    def is_flat(self) -> bool:
        """Whether it lies exactly level."""
        if isinstance(self.shape, Box) and self.level_box:
            return True
        lift_mm = math.radians(self.tilt_deg) * 2 * self.radius_mm
        return lift_mm < LEVEL * BRICK_TOUCH_MM * self.touch_scale

    @cached_property
    def bounds(self) -> tuple[Vector, Vector]:
        """The least and the greatest x, y and z."""
        if isinstance(self.shape, Cylinder | Sphere):
            most = np.array([self.furthest(axis) @ axis for axis in np.eye(3)])
            return as_vector(2 * np.array(self.at) - most), as_vector(most)
        if not isinstance(self.shape, Box):
            return as_vector(self.corners.min(axis=0)), as_vector(self.corners.max(axis=0))
        length, width, height = self.shape.size_mm
        dx, dy, dz = [
            (abs(a) * length + abs(b) * width + abs(c) * height) / 2 for a, b, c in self.rows
        ]
        x, y, z = self.at
        return (x - dx, y - dy, z - dz), (x + dx, y + dy, z + dz)

    @cached_property
    def level_box(self) -> LevelBox | None:
        """The body as a rectangle with a height, if it is a box that lies exactly level."""
        if not isinstance(self.shape, Box):
            return None
        size = self.shape.size_mm
        east, north, upward = self.rows
        for up, along, across in ((2, 0, 1), (1, 2, 0), (0, 1, 2)):
            lift = abs(upward[along]) * size[along] + abs(upward[across]) * size[across]
            if lift == 0 or lift < LEVEL * self.fine_touch_mm:
                x, y, z = self.at
                # A hair of tilt shortens the heading, which far from the origin would be a shift.
                length = math.hypot(east[along], north[along])
                heading, half_height = (east[along] / length, north[along] / length), size[up] / 2
                halves = (size[along] / 2, size[across] / 2)
                return LevelBox(x, y, *heading, *halves, z - half_height, z + half_height)
        return None


def distance_moved(before: Body, after: Body) -> float:
    """How far the corner that went furthest has gone, in millimetres."""
    return float(np.linalg.norm(after.corners - before.corners, axis=1).max())
