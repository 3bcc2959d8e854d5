"""Tilting and bumping the table. Seen from the table, both only turn gravity for a while."""

import math
from dataclasses import dataclass

from physics.settings import GRAVITY_MM_S2
from physics.vectors import DOWN, Vector

# A knock brings the table up to its speed in this time, and it then glides on.
KNOCK_S = 0.01
# A tilted table is set level again after this time, so that what slides comes to rest.
TILT_S = 1.5


@dataclass(frozen=True, slots=True)
class Shove:
    """Headings are anticlockwise from +x: where the table dips, and where it is knocked to."""

    tilt_deg: float = 0.0
    tilt_towards_deg: float = 0.0
    bump_mm_s: float = 0.0
    bump_towards_deg: float = 0.0

    @property
    def duration_s(self) -> float:
        if self.tilt_deg:
            return TILT_S
        return KNOCK_S if self.bump_mm_s else 0.0

    def gravity_at(self, time_s: float) -> Vector:
        """In units of g, in the table's frame."""
        if time_s >= self.duration_s:
            return DOWN
        tilt = math.radians(self.tilt_deg)
        jolt = self.bump_mm_s / KNOCK_S / GRAVITY_MM_S2 if time_s < KNOCK_S else 0.0
        dip, knock = math.radians(self.tilt_towards_deg), math.radians(self.bump_towards_deg)
        return (
            math.sin(tilt) * math.cos(dip) - jolt * math.cos(knock),
            math.sin(tilt) * math.sin(dip) - jolt * math.sin(knock),
            -math.cos(tilt),
        )

    def gravities(self) -> list[Vector]:
        """Each gravity that a structure must bear if nothing is to move."""
        return list(dict.fromkeys([DOWN, self.gravity_at(0.0), self.gravity_at(KNOCK_S)]))


NO_SHOVE = Shove()
