"""A block that tips off a ledge: it turns on the edge, slips, and flies.

Its equations of motion are integrated here with nothing of `physics`, and set beside a played fall.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from physics import Body, Box, PhysicsSettings, settle
from physics.settings import GRAVITY_MM_S2

from .structures import solid

_LEDGE_MM, _STEP_S, _RATE_HZ = 1000.0, 2e-5, 100
_USUAL = PhysicsSettings()


class Flight(NamedTuple):
    outward_mm_s: float
    spin_rad_s: float


def flight_in_theory(block: Box, past_mm: float) -> Flight:
    """Of a level block whose centre begins this far past the edge."""
    length_mm, _, height_mm = block.size_mm
    g, friction, above_mm = GRAVITY_MM_S2, _USUAL.friction.wood, height_mm / 2
    gyration_mm2 = (length_mm**2 + height_mm**2) / 12
    turn_rad = spin = slip = 0.0
    while True:
        along, into = g * math.sin(turn_rad), g * math.cos(turn_rad)
        turning = (past_mm * into + above_mm * along) / (gyration_mm2 + past_mm**2 + above_mm**2)
        push = into - past_mm * turning - above_mm * spin**2
        if slip or along + past_mm * spin**2 - above_mm * turning > friction * push:
            arm = (past_mm + friction * above_mm) / gyration_mm2
            push = (into - 2 * slip * spin - above_mm * spin**2) / (1 + past_mm * arm)
            turning = push * arm
            slip += _STEP_S * (along - friction * push + past_mm * spin**2 - above_mm * turning)
        if push <= 0:
            along_mm_s, down_mm_s = slip + above_mm * spin, past_mm * spin
            return Flight(along_mm_s * math.cos(turn_rad) - down_mm_s * math.sin(turn_rad), spin)
        spin += _STEP_S * turning
        turn_rad += _STEP_S * spin
        past_mm += _STEP_S * slip


def flight_as_played(block: Box, past_mm: float, others: Sequence[Body] = ()) -> Flight:
    """The same from a fall, off a shelf so thin that the block swings clear beneath it."""
    length_mm, _, height_mm = block.size_mm
    ledge = replace(solid(Box((200, 200, 10)), (-100, 0, _LEDGE_MM - 5)), fixed=True)
    bodies = [solid(block, (past_mm, 0, _LEDGE_MM + height_mm / 2)), ledge, *others]
    fall = settle(
        bodies, _USUAL, rate_hz=_RATE_HZ, until=lambda peaks: peaks.drop_mm[0] > length_mm
    )
    before, after = (frame.poses[0] for frame in fall.frames[-3:-1])
    cosine = sum(one * other for one, other in zip(before.quat, after.quat, strict=True))
    return Flight((after.at[0] - before.at[0]) * _RATE_HZ, 2 * math.acos(abs(cosine)) * _RATE_HZ)
