"""The units of a pybullet world, in which every structure is the size of the game's bricks."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from physics.body import Body
from physics.scale import Scale
from physics.settings import GRAVITY_MM_S2
from physics.vectors import Array

# A fall is looked at this often. pybullet takes several steps in each tick.
TICK_S = 0.01
# The share of its speed that a damped body loses in a second.
DAMPING = 0.95

# pybullet's fixed tolerances suit things a few units long, so its unit is a brick's centimetre.
BRICK_MM_A_UNIT = 10.0
GRAVITY = GRAVITY_MM_S2 / BRICK_MM_A_UNIT


class Units(NamedTuple):
    mm: float  # In one unit of length.
    g: float  # In one unit of mass.
    origin_mm: Array  # Where the world's origin lies: on the table, amid the structure.

    def to_world(self, point_mm: Sequence[float]) -> list[float]:
        point: list[float] = ((point_mm - self.origin_mm) / self.mm).tolist()
        return point

    def to_mm(self, point: Sequence[float]) -> Array:
        return np.multiply(point, self.mm) + self.origin_mm


def units_for(bodies: Sequence[Body], scale: Scale) -> Units:
    """Units in which the median loose body weighs 1."""
    masses_g = sorted(body.mass_g for body in bodies if not body.fixed)
    middle_mm = np.array([body.centre_of_mass[:2] for body in bodies]).mean(axis=0)
    return Units(
        BRICK_MM_A_UNIT * scale.length, masses_g[len(masses_g) // 2], np.append(middle_mm, 0.0)
    )
