"""Strips a structure of the bodies whose balance needs no program.

A body with a single contact stands exactly when its weight, with all that it carries, bears down
inside that contact. To the body beneath it is then only a load.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from physics.body import TABLE, Body
from physics.contacts import Contact
from physics.grips import ARM_MM, friction_at
from physics.settings import PhysicsSettings
from physics.vectors import Array, Vector

_EDGE_MM = 5e-4


@dataclass(slots=True)
class _Load:
    mass_g: float
    x: float
    y: float

    def add(self, other: "_Load") -> None:
        self.mass_g += other.mass_g
        share = other.mass_g / self.mass_g
        self.x += share * (other.x - self.x)
        self.y += share * (other.y - self.y)


@dataclass(frozen=True)
class Core:
    """What is left: bodies that share their load among several contacts."""

    free: list[int]
    contacts: list[Contact]
    loads: Array


def strip(
    bodies: Sequence[Body], contacts: Sequence[Contact], settings: PhysicsSettings
) -> Core | None:
    """None if a body on a single contact, or on none, falls."""
    touching: dict[int, dict[int, Contact]] = {
        index: {} for index, body in enumerate(bodies) if not body.fixed
    }
    for contact in contacts:
        for one, other in (contact[:2], contact[1::-1]):
            if one in touching:
                touching[one][other] = contact
    loads = {i: _Load(bodies[i].mass_g, *bodies[i].centre_of_mass[:2]) for i in touching}
    waiting = list(touching)
    while waiting:
        index = waiting.pop()
        if index not in touching or len(touching[index]) > 1 or bodies[index].holding_force:
            continue
        if not touching[index]:
            return None
        beneath, contact = touching.pop(index).popitem()
        if not _bears(contact, index, loads[index], friction_at(contact, bodies, settings)):
            return None
        if beneath in touching:
            del touching[beneath][index]
            loads[beneath].add(loads[index])
            waiting.append(beneath)
    return _core(bodies, contacts, {index: loads[index] for index in touching})


def _core(bodies: Sequence[Body], contacts: Sequence[Contact], loads: dict[int, _Load]) -> Core:
    wrenches = np.zeros((len(bodies), 6))
    for index, load in loads.items():
        x, y, _ = bodies[index].centre_of_mass
        turning = load.mass_g / ARM_MM
        wrenches[index, 2:5] = -load.mass_g, turning * (y - load.y), turning * (load.x - x)
    present = {TABLE, *loads, *(index for index, body in enumerate(bodies) if body.fixed)}
    kept = [contact for contact in contacts if present.issuperset(contact[:2])]
    return Core(list(loads), kept, wrenches)


def _bears(contact: Contact, carried: int, load: _Load, friction: float) -> bool:
    x, y, z = contact.normal
    upward = z if carried == contact.second else -z
    if upward <= 0 or x * x + y * y > (friction * z) ** 2 + _EDGE_MM**4:
        return False
    return _covers(contact.points, load.x, load.y)


def _covers(outline: Sequence[Vector], x: float, y: float) -> bool:
    """Whether a point lies in a convex outline seen from above, whichever way round that runs."""
    left = right = False
    last_x, last_y, _ = outline[-1]
    for next_x, next_y, _ in outline:
        along_x, along_y = next_x - last_x, next_y - last_y
        side = along_x * (y - last_y) - along_y * (x - last_x)
        if side * side > _EDGE_MM**2 * (along_x * along_x + along_y * along_y + _EDGE_MM**2):
            left, right = left or side > 0, right or side < 0
        last_x, last_y = next_x, next_y
    if left or right:
        return left != right
    xs, ys, _ = zip(*outline, strict=True)  # The outline is a line or a point.
    return all(
        min(seen) - _EDGE_MM <= at <= max(seen) + _EDGE_MM for at, seen in ((x, xs), (y, ys))
    )
