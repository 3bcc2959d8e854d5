"""Takes off the spin that a tumbling body gains from its own wobble.

pybullet steps the gyroscopic torque of an articulated body by Euler's method. That adds to its
angular momentum at right angles, so the momentum grows in every step, and ever faster.
"""

import math

import numpy as np

from physics.bullet_bodies import BulletBodies
from physics.bullet_units import TICK_S
from physics.rigid_bodies import RigidBody
from physics.vectors import cross, inverse, rotate

# A body that turns by fewer radians in a tick gains under 1% in a fall.
_SLOW_TURN = 0.3


def take_off_gained_spin(made: BulletBodies, live: list[RigidBody], steps: int, ticks: int) -> None:
    """Call it after so many ticks, of so many steps each."""
    for rigid in live:
        if len(rigid.pieces) == 1 and rigid.pieces[0] not in made.round_coned:
            continue
        velocity, spin = made.call("getBaseVelocity", body_id := made.id_of(rigid))
        if math.hypot(*spin) * TICK_S > _SLOW_TURN:
            _, quat = made.call("getBasePositionAndOrientation", body_id)
            own_spin = np.array(rotate(inverse(quat), spin))
            momentum = rigid.gyration_mm2 * own_spin
            torque = math.hypot(*cross(own_spin, momentum)) / math.hypot(*momentum)
            kept = math.hypot(1, torque * TICK_S / steps) ** (-steps * ticks)
            made.call("resetBaseVelocity", body_id, velocity, [kept * part for part in spin])
