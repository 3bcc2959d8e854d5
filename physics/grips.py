"""The corners of the contacts as arrays, and the pushes that each can give within friction."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from physics.body import TABLE, Body
from physics.contacts import Contact
from physics.settings import PhysicsSettings
from physics.vectors import Array, Indexes, cross

# Moments are divided by this length, which makes them about as large as forces.
ARM_MM = 40.0

# A verdict of "falls" holds for this share of the friction. The rest ends the search for pushes.
FRICTION_PROVED = 0.99
_ROUNDING = 1e-9
_TINY_SPEED = 1e-6
_THIRDS = (0.0, math.tau / 3, 2 * math.tau / 3)


def friction_at(contact: Contact, bodies: Sequence[Body], settings: PhysicsSettings) -> float:
    if contact.first == TABLE:
        return settings.friction.on_table(bodies[contact.second])
    first, second = bodies[contact.first], bodies[contact.second]
    is_side = abs(contact.normal[2]) < math.sin(math.radians(settings.level_deg))
    if is_side and max(first.tilt_deg, second.tilt_deg) < settings.level_deg:
        # Nothing presses level neighbours together, but the program could wedge them anyway.
        return 0.0
    return settings.friction.between(first, second)


@dataclass(frozen=True, eq=False)
class Grips:
    """One row for each corner of each contact. The two columns are the contact's two bodies."""

    contact: Indexes
    bodies: Indexes
    arms: Array  # From each body's centre of mass, in units of `ARM_MM`.
    points: Array
    normals: Array
    friction: Array

    @classmethod
    def of(
        cls, bodies: Sequence[Body], contacts: Sequence[Contact], settings: PhysicsSettings
    ) -> "Grips":
        sizes = [len(contact.points) for contact in contacts]
        owner = np.repeat(np.arange(len(contacts)), sizes)
        points = np.array([point for each in contacts for point in each.points]).reshape(-1, 3)
        pairs = np.array([contact[:2] for contact in contacts], np.intp).reshape(-1, 2)[owner]
        normals = np.array([contact.normal for contact in contacts]).reshape(-1, 3)[owner]
        friction = np.array([friction_at(each, bodies, settings) for each in contacts])[owner]
        # The table's index is -1, so it finds the extra last row.
        centres = np.array([*(body.centre_of_mass for body in bodies), (0.0, 0.0, 0.0)])
        arms = (points[:, None] - centres[pairs]) / ARM_MM
        return cls(owner, pairs, arms, points, normals, friction)

    def wrenches(self, grips: Indexes, pushes: Array) -> Array:
        """The force and moment on each of the two bodies, for a push on the second."""
        forces = np.stack([-pushes, pushes], axis=1)
        return np.concatenate([forces, cross(self.arms[grips], forces)], axis=2)

    def pushes_along(self, direction: Array) -> tuple[Indexes, Array]:
        """The grips that can push along a line without slipping, and those pushes."""
        cosines = self.normals @ direction
        grips = np.flatnonzero(cosines**2 * (1 + self.friction**2) > 1 - _ROUNDING)
        return grips, np.outer(np.sign(cosines[grips]), direction)

    def pushes_all_round(self, grips: Indexes) -> tuple[Indexes, Array]:
        """The fewest pushes at the limit of friction that give each grip some hold every way."""
        grips = grips[self.friction[grips] > 0]
        normals = self.normals[grips]
        across = cross(normals, np.eye(3)[np.abs(normals).argmin(axis=1)])
        across *= self.friction[grips, None] / np.linalg.norm(across, axis=1, keepdims=True)
        along = cross(normals, across)
        pushes = [normals + math.cos(turn) * across + math.sin(turn) * along for turn in _THIRDS]
        return np.tile(grips, len(_THIRDS)), np.concatenate(pushes)

    def pushes_against(self, motion: Array, grips: Indexes) -> tuple[Indexes, Array]:
        """Those of the grips that could resist a motion, and the push with which each does best.

        `motion` has a row for each body and one for the table: a velocity, then a spin.
        """
        twists = motion[self.bodies[grips]]
        velocities = twists[..., :3] + cross(twists[..., 3:], self.arms[grips])
        relative = velocities[:, 1] - velocities[:, 0]
        normals, friction = self.normals[grips], self.friction[grips]
        parting = (relative * normals).sum(axis=1)
        slip = relative - normals * parting[:, None]
        slip_speed = np.sqrt((slip * slip).sum(axis=1))
        resists = FRICTION_PROVED * friction * slip_speed - parting > _TINY_SPEED
        drag = np.where(slip_speed > _ROUNDING, friction / np.maximum(slip_speed, _ROUNDING), 0.0)
        return grips[resists], (normals - slip * drag[:, None])[resists]
