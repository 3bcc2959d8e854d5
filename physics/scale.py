"""How large and how slow a structure is, beside one of the game's bricks on Earth.

Every step, threshold and time limit of a fall is stated for bricks and multiplied by these, so a
structure and its enlarged copy do the same in scaled time.
"""

import bisect
import itertools
import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from physics.body import Body
from physics.settings import GRAVITY_MM_S2, PhysicsSettings
from physics.tolerances import BRICK_RADIUS_MM

# Bodies whose sizes differ by up to this factor are simulated well at one scale.
ALIKE = 3
# Beside the larger bodies' scale, a speck makes a fall's no more than so many times finer.
_MOST_SMALLER = 100
# What falls lands and skids within so many times its height.
_REACH = 2


class Scale(NamedTuple):
    """Lengths and times as multiples of a brick's. Times follow Froude scaling."""

    length: float  # Of the smaller bodies, which need the finest steps and thresholds.
    time: float
    slowest_time: float  # Of the larger ones, which must be given the longest.
    gravity_mm_s2: float


BRICK_SCALE = Scale(1.0, 1.0, 1.0, GRAVITY_MM_S2)


def scale_of(
    bodies: Sequence[Body], settings: PhysicsSettings, moving: Collection[int] = ()
) -> Scale:
    """The scale of the median loose body, leaving out those far larger than one that is `moving`.

    If none is named, any may move.
    """
    loose = [body for body in bodies if not body.fixed]
    radii_mm = sorted([body.radius_mm for body in loose] or [BRICK_RADIUS_MM])
    most_mm = ALIKE * _smallest_mm([bodies[index] for index in moving] or loose)
    large = _median_size([each for each in radii_mm if each >= radii_mm[-1] / ALIKE])
    small = _median_size([each for each in radii_mm if each <= most_mm])
    length, slowness = max(small, large / _MOST_SMALLER), GRAVITY_MM_S2 / settings.gravity_mm_s2
    time, slowest_time = math.sqrt(length * slowness), math.sqrt(large * slowness)
    return Scale(length, time, slowest_time, settings.gravity_mm_s2)


def within_reach(bodies: Sequence[Body], moving: Collection[int]) -> list[int]:
    """The loose bodies that these may strike as they fall. One that is thrown may strike any."""
    if not moving:
        return []
    least, most = np.array([body.bounds for body in bodies]).swapaxes(0, 1)
    rows, is_thrown = list(moving), any(bodies[index].is_thrown for index in moving)
    reach_mm = math.inf if is_thrown else _REACH * most[rows, 2].max()
    gaps_mm = np.maximum(least - most[rows].max(axis=0), least[rows].min(axis=0) - most).max(axis=1)
    return [i for i, body in enumerate(bodies) if gaps_mm[i] <= reach_mm and not body.fixed]


def _smallest_mm(bodies: Sequence[Body]) -> float:
    """A group counts as its largest part, and a tump as a brick, as in its touching distance."""
    sizes_mm: dict[str | int, float] = {}
    for index, body in enumerate(bodies):
        whole = index if body.group is None else body.group
        size_mm = max(body.radius_mm, body.touch_scale * BRICK_RADIUS_MM)
        sizes_mm[whole] = max(size_mm, sizes_mm.get(whole, 0.0))
    return min(sizes_mm.values(), default=BRICK_RADIUS_MM)


def _median_size(radii_mm: Sequence[float]) -> float:
    """Over a brick's radius, with each of the sorted radii weighted by itself."""
    row_mm = list(itertools.accumulate(radii_mm))
    return radii_mm[bisect.bisect_left(row_mm, row_mm[-1] / 2)] / BRICK_RADIUS_MM
