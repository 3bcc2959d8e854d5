"""The gravities that a structure is known to bear, so that shaking seldom needs a new proof.

Equilibrium is convex: what stands under some gravities stands under all between them. Unless loads
are applied, only a gravity's direction matters. So the directions that have been proved are kept as
one convex outline, of their slopes along x and y.
"""

import math
from collections.abc import Callable

from physics.load_paths import covers
from physics.outlines import Point, convex_order
from physics.vectors import Vector

# A tilt or a bump has no more gravities than this. Any more come from shaking, and others follow.
_STEADY_GRAVITIES = 3
# A slope that shaking has just reached is tried so many times as steep, and at least this steep.
_BOLDNESS, _LEAST_BOLD_SLOPE = 2.0, 0.05
# Once a slope has been too steep, this share of it is tried at once, and then half of what is left.
_NEAR_A_LIMIT = 0.85
# A bolder slope that gains less than this share is not worth its proof.
_LEAST_GAIN = 0.1
_ROUNDING = 1e-10


class BorneGravities:
    def __init__(self, is_loaded: bool) -> None:
        self._is_loaded = is_loaded
        self._proved: set[Vector] = set()
        self._outline: list[Point] = []
        self._weight = 1.0  # The downward part of the outline's gravities, if that matters.
        self._too_steep: list[Point] = []  # Only a guide to how bold to be, so it is never cleared.

    def __contains__(self, gravity: Vector) -> bool:
        if gravity in self._proved:
            return True
        slope = self._slope(gravity) if self._outline else None
        return slope is not None and covers(self._outline, *slope, _ROUNDING)

    def forget(self) -> None:
        """Call it when the structure changes."""
        self._proved, self._outline = set(), []

    def add(self, gravity: Vector) -> None:
        self._proved.add(gravity)
        if not self._outline:
            self._weight = -gravity[2]
        if slope := self._slope(gravity):
            slopes = [*self._outline, slope]
            self._outline = [slopes[index] for index in convex_order(slopes, _ROUNDING)]

    def note_giving_way(self, gravity: Vector) -> None:
        if slope := self._slope(gravity):
            self._too_steep.append(slope)

    def reach_past(self, gravity: Vector, stands: Callable[[Vector], bool]) -> None:
        """Tries to prove other gravities, which spare the proofs of those on the way to them.

        They are the level one, to which shaking returns, and one that is steeper than this.
        """
        slope = self._slope(gravity)
        if slope is None or len(self._proved) + len(self._too_steep) <= _STEADY_GRAVITIES:
            return
        if (level := (0.0, 0.0, gravity[2])) not in self and stands(level):
            self.add(level)
        if gravity not in self and (times := self._boldness(*slope)) > 1 + _LEAST_GAIN:
            bolder = (times * gravity[0], times * gravity[1], gravity[2])
            (self.add if stands(bolder) else self.note_giving_way)(bolder)

    def _boldness(self, x: float, y: float) -> float:
        """How many times as steep as this slope the next one to try is."""
        limits = self._too_steep
        gentlest = min((math.hypot(*limit) for limit in limits), default=0.0)
        bold_slope = max(_LEAST_BOLD_SLOPE, _NEAR_A_LIMIT * gentlest)
        times = max(_BOLDNESS, bold_slope / (math.hypot(x, y) + _ROUNDING))
        # It stays short of each limit, which is taken to run square to the slope that passed it.
        for limit_x, limit_y in limits:
            if (towards := x * limit_x + y * limit_y) > 0:
                to_limit = (limit_x**2 + limit_y**2) / towards
                times = min(times, max(_NEAR_A_LIMIT * to_limit, (1 + to_limit) / 2))
        return times

    def _slope(self, gravity: Vector) -> Point | None:
        """None if the gravity's direction does not tell what it does."""
        x, y, z = gravity
        if z >= 0 or (self._is_loaded and -z != self._weight):
            return None
        return (x / -z, y / -z)
