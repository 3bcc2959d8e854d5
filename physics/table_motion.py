"""Tilting, bumping and shaking the table. Seen from the table, each only turns gravity for a while.

Gravities are in units of the gravity of the settings. Headings are anticlockwise from +x.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from physics.scale import BRICK_SCALE, Scale
from physics.settings import GRAVITY_MM_S2
from physics.vectors import DOWN, ORIGIN, Array, Vector

# These two times are for pieces of a brick's size, and grow with the `Scale`.
# A knock brings the table up to its speed in this time, and it then glides on.
KNOCK_S = 0.01
# A tilted table is set level again after this time, so that what slides comes to rest.
TILT_S = 1.5
# Samples that spread less than this share of their width in some direction are flat.
_FLAT = 1e-6


@dataclass(frozen=True, slots=True)
class TableMotion:
    """A tilt and a bump. The headings are where the table dips, and where it is knocked to."""

    tilt_deg: float = 0.0
    tilt_towards_deg: float = 0.0
    bump_mm_s: float = 0.0
    bump_towards_deg: float = 0.0

    @property
    def disturbs(self) -> bool:
        return bool(self.tilt_deg or self.bump_mm_s)

    @property
    def shakes(self) -> bool:
        """Whether it is so brief that what gives way may still not fall."""
        return self.bumps

    @property
    def bumps(self) -> bool:
        return bool(self.bump_mm_s)

    @property
    def finest_s(self) -> float:
        """The longest step that follows the motion."""
        return math.inf

    def duration_s(self, scale: Scale = BRICK_SCALE) -> float:
        if self.tilt_deg:
            return TILT_S * scale.slowest_time
        return KNOCK_S * scale.time if self.bump_mm_s else 0.0

    def gravity_at(self, time_s: float, scale: Scale = BRICK_SCALE) -> Vector:
        if time_s >= self.duration_s(scale):
            return DOWN
        tilt, knock_s = math.radians(self.tilt_deg), KNOCK_S * scale.time
        jolt = self.bump_mm_s / knock_s / scale.gravity_mm_s2 if time_s < knock_s else 0.0
        dip, knock = math.radians(self.tilt_towards_deg), math.radians(self.bump_towards_deg)
        return (
            math.sin(tilt) * math.cos(dip) - jolt * math.cos(knock),
            math.sin(tilt) * math.sin(dip) - jolt * math.sin(knock),
            -math.cos(tilt),
        )

    def gravities(self, scale: Scale = BRICK_SCALE) -> list[Vector]:
        """Each gravity that a structure must bear if nothing is to move."""
        times_s = (0.0, KNOCK_S * scale.time)
        return list(dict.fromkeys([DOWN, *(self.gravity_at(at_s, scale) for at_s in times_s)]))


STILL_TABLE = TableMotion()


@dataclass(frozen=True, slots=True)
class Shaking:
    """The table's acceleration along a heading, across it and upwards, in units of 9.81 m/s².

    The samples are `step_s` apart, from time zero, and are joined by straight lines. After the
    last the table glides on. A tilt that goes `along_with` it lasts as long as the shaking.
    """

    acceleration_g: tuple[float, ...]
    step_s: float
    towards_deg: float = 0.0
    along_with: TableMotion = STILL_TABLE
    # Each of these is empty, or as long as `acceleration_g`.
    across_g: tuple[float, ...] = ()  # A quarter turn anticlockwise from the heading.
    upward_g: tuple[float, ...] = ()

    @property
    def components_g(self) -> tuple[tuple[float, ...], ...]:
        return self.acceleration_g, self.across_g, self.upward_g

    @property
    def disturbs(self) -> bool:
        return self.shakes or self.along_with.disturbs

    @property
    def shakes(self) -> bool:
        return any(map(any, self.components_g)) or self.bumps

    @property
    def bumps(self) -> bool:
        return self.along_with.bumps

    @property
    def finest_s(self) -> float:
        return self.step_s

    def duration_s(self, scale: Scale = BRICK_SCALE) -> float:
        return max(self.step_s * (len(self.acceleration_g) - 1), self.along_with.duration_s(scale))

    def gravity_at(self, time_s: float, scale: Scale = BRICK_SCALE) -> Vector:
        if time_s >= self.duration_s(scale):
            return DOWN
        sample, share = divmod(time_s / self.step_s, 1)
        pairs = (samples[int(sample) : int(sample) + 2] for samples in self.components_g)
        ground_g = [p[0] + share * (p[1] - p[0]) if len(p) == 2 else 0.0 for p in pairs]
        steady = self.along_with.gravity_at(min(time_s, KNOCK_S * scale.time), scale)
        return self._felt(steady, ground_g, scale)

    def gravities(self, scale: Scale = BRICK_SCALE) -> list[Vector]:
        """Gravities whose convex hull holds all that are felt. What bears them never moves."""
        if self.across_g or self.upward_g:
            still = (0.0,) * len(self.acceleration_g)
            extremes_g = _hull_corners(np.array([each or still for each in self.components_g]).T)
        else:
            extremes_g = [[pick(self.acceleration_g, default=0), 0, 0] for pick in (min, max)]
        steady = self.along_with.gravities(scale)
        tilted = self.along_with.gravity_at(KNOCK_S * scale.time, scale)
        shaken = [self._felt(tilted, extreme_g, scale) for extreme_g in extremes_g]
        return list(dict.fromkeys(steady + shaken))

    def gravities_during(self, start_s: float, end_s: float, scale: Scale) -> list[Vector]:
        """As `gravities`, but quickly and less tightly, for a stretch that comes after any bump."""
        span = slice(int(start_s / self.step_s), int(end_s / self.step_s) + 2)
        glide = (0.0,) * (span.stop > len(self.acceleration_g))
        stretches = (samples[span] + glide or (0.0,) for samples in self.components_g)
        corners_g = itertools.product(*({min(each), max(each)} for each in stretches))
        tilted = self.along_with.gravity_at(KNOCK_S * scale.time, scale)
        return [self._felt(tilted, corner_g, scale) for corner_g in corners_g]

    def speed_gains(self, interval_s: float, until_s: float, scale: Scale) -> Array:
        """The integral of the gravity over time, in g·s: a row at zero and after each interval."""
        duration_s, knock_s = self.duration_s(scale), KNOCK_S * scale.time
        ends_s = interval_s * np.arange(math.ceil(until_s / interval_s) + 1)
        samples_s = self.step_s * np.arange(len(self.acceleration_g))
        # The gravity is linear between these times, so the midpoint rule is exact.
        knots_s = np.unique(np.concatenate([ends_s, samples_s, [knock_s, duration_s]]))
        middles_s = (knots_s[1:] + knots_s[:-1]) / 2
        ground_g = [
            np.interp(middles_s, samples_s, samples, right=0.0) if samples else 0 * middles_s
            for samples in self.components_g
        ]
        gravities = np.transpose(self._felt(ORIGIN, ground_g, scale))
        gravities += np.select(
            [middles_s[:, None] < end_s for end_s in (knock_s, duration_s)],
            [self.along_with.gravity_at(at_s, scale) for at_s in (0.0, knock_s)],
            DOWN,
        )
        gains = np.vstack([ORIGIN, (gravities * np.diff(knots_s)[:, None]).cumsum(axis=0)])
        return gains[knots_s.searchsorted(ends_s)]

    def _felt(self, steady: Vector, ground_g: Sequence[Any], scale: Scale) -> Vector:
        """Each of the ground's components may be an array of samples."""
        x, y, z = steady
        along, across, up = (each * GRAVITY_MM_S2 / scale.gravity_mm_s2 for each in ground_g)
        heading = math.radians(self.towards_deg)
        cos, sin = math.cos(heading), math.sin(heading)
        return (x - along * cos + across * sin, y - along * sin - across * cos, z - up)


def _hull_corners(points: Array) -> list[list[float]]:
    """The corners of the points' convex hull, furthest first. The hull may be flat, or a line."""
    from scipy.spatial import ConvexHull  # Slow to import.

    spreads, axes = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)[1:]
    places = points @ axes[spreads >= _FLAT * spreads[0]].T
    if places.shape[1] > 1 and spreads[0]:
        corners = points[ConvexHull(places).vertices]
    else:
        corners = points[[places[:, 0].argmin(), places[:, 0].argmax()]]
    return sorted(corners.tolist(), key=lambda corner: -math.hypot(*corner))


AnyMotion = TableMotion | Shaking
