"""Tilting, bumping and shaking the table. Seen from the table, each only turns gravity for a while.

Gravities are in units of the gravity of the settings. Headings are anticlockwise from +x.
"""

import math
from dataclasses import dataclass

from physics.scale import BRICK_SCALE, Scale
from physics.settings import GRAVITY_MM_S2
from physics.vectors import DOWN, Vector

# These two times are for pieces of a brick's size, and grow with the `Scale`.
# A knock brings the table up to its speed in this time, and it then glides on.
KNOCK_S = 0.01
# A tilted table is set level again after this time, so that what slides comes to rest.
TILT_S = 1.5


@dataclass(frozen=True, slots=True)
class TableMotion:
    """A tilt and a bump. The headings are where the table dips, and where it is knocked to."""

    tilt_deg: float = 0.0
    tilt_towards_deg: float = 0.0
    bump_mm_s: float = 0.0
    bump_towards_deg: float = 0.0

    @property
    def finest_s(self) -> float:
        """The longest step that follows the motion."""
        return math.inf

    def duration_s(self, scale: Scale = BRICK_SCALE) -> float:
        if self.tilt_deg:
            return TILT_S * scale.time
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
    """The table's level acceleration along a heading, in units of 9.81 m/s².

    The samples are `step_s` apart, from time zero, and are joined by straight lines. After the
    last the table glides on. A tilt that goes `along_with` it lasts as long as the shaking.
    """

    acceleration_g: tuple[float, ...]
    step_s: float
    towards_deg: float = 0.0
    along_with: TableMotion = STILL_TABLE

    @property
    def finest_s(self) -> float:
        return self.step_s

    def duration_s(self, scale: Scale = BRICK_SCALE) -> float:
        return max(self.step_s * (len(self.acceleration_g) - 1), self.along_with.duration_s(scale))

    def gravity_at(self, time_s: float, scale: Scale = BRICK_SCALE) -> Vector:
        if time_s >= self.duration_s(scale):
            return DOWN
        sample, share = divmod(time_s / self.step_s, 1)
        pair = self.acceleration_g[int(sample) : int(sample) + 2]
        acceleration_g = pair[0] + share * (pair[1] - pair[0]) if len(pair) == 2 else 0.0
        steady = self.along_with.gravity_at(min(time_s, KNOCK_S * scale.time), scale)
        return self._felt(steady, acceleration_g, scale)

    def gravities(self, scale: Scale = BRICK_SCALE) -> list[Vector]:
        extremes_g = (min(self.acceleration_g, default=0), max(self.acceleration_g, default=0))
        steady = self.along_with.gravities(scale)
        tilted = self.along_with.gravity_at(KNOCK_S * scale.time, scale)
        shaken = [self._felt(tilted, extreme_g, scale) for extreme_g in extremes_g]
        return list(dict.fromkeys(steady + shaken))

    def _felt(self, steady: Vector, acceleration_g: float, scale: Scale) -> Vector:
        x, y, z = steady
        jolt = acceleration_g * GRAVITY_MM_S2 / scale.gravity_mm_s2
        heading = math.radians(self.towards_deg)
        return (x - jolt * math.cos(heading), y - jolt * math.sin(heading), z)


AnyMotion = TableMotion | Shaking
