"""How far the table can tilt before something moves.

The sideways gravities that a structure bears form a convex set round zero, and the margin is the
distance to its nearest edge. The program finds the set's furthest point in any direction. Those
points span a polygon inside the set, whose nearest side is pushed outwards until it will not move.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from physics.body import Body
from physics.contacts import find_contacts
from physics.program import Program
from physics.settings import PhysicsSettings
from physics.statics import whole_program
from physics.vectors import Array

# The tangent of 89.9 degrees. What bears this much is taken to bear any tilt.
_STEEPEST = 573.0
_PRECISION = 0.005
_NO_SLOPE = 1e-6
_FIRST_HEADINGS_DEG = (0, 90, 180, 270)


@dataclass(frozen=True, slots=True)
class Margin:
    tilt_deg: float
    # Where the table dips, anticlockwise from +x. None if the direction does not matter: the
    # structure falls on a level table (0 degrees) or nothing in it can ever move (90 degrees).
    towards_deg: float | None
    first_to_move: tuple[int, ...]


@dataclass(frozen=True)
class _Probe:
    heading: float
    furthest: Array
    reach: float
    movers: set[int]


def tilt_margin(bodies: Sequence[Body], settings: PhysicsSettings) -> Margin:
    """The least tilt, in any direction, that moves something."""
    program = whole_program(bodies, find_contacts(bodies, settings), settings)
    if not program.free:
        return Margin(90.0, None, ())
    if not program.balances(program.weights()):
        return Margin(0.0, None, tuple(sorted(program.movers())))
    program.allow_extra_loads([program.weights((1, 0, 0)), program.weights((0, 1, 0))], _STEEPEST)
    probes = [_probe(program, math.radians(heading)) for heading in _FIRST_HEADINGS_DEG]
    while True:
        weakest = min(probes, key=lambda probe: probe.reach)
        distance, heading = _nearest_side(probes)
        if weakest.reach <= max(distance, 0.0) * (1 + _PRECISION) + _NO_SLOPE:
            break
        probes = sorted([*probes, _probe(program, heading)], key=lambda probe: probe.heading)
    if not weakest.movers:
        return Margin(90.0, None, ())
    tilt_deg = math.degrees(math.atan(max(weakest.reach, 0.0)))
    return Margin(tilt_deg, math.degrees(weakest.heading), tuple(sorted(weakest.movers)))


def _probe(program: Program, heading: float) -> _Probe:
    direction = np.array([math.cos(heading), math.sin(heading)])
    furthest = program.push(direction)
    return _Probe(heading, furthest, float(furthest @ direction), program.movers())


def _nearest_side(probes: Sequence[_Probe]) -> tuple[float, float]:
    """The polygon's least reach in any direction that is still untried, and that direction."""
    sides = [(math.inf, 0.0)]
    for one, other in zip(probes, [*probes[1:], probes[0]], strict=True):
        dx, dy = (other.furthest - one.furthest).tolist()
        heading = math.atan2(-dx, dy) % math.tau
        turned, span = (heading - one.heading) % math.tau, (other.heading - one.heading) % math.tau
        # A side that faces the way of either probe is a side of the set itself.
        if math.hypot(dx, dy) > _NO_SLOPE and _NO_SLOPE < turned < span - _NO_SLOPE:
            x, y = one.furthest.tolist()
            sides.append((x * math.cos(heading) + y * math.sin(heading), heading))
    return min(sides)
