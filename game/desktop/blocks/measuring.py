"""Weights and forces in newtons, as arrows that are all drawn to one scale."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from physics import Body, ContactForce, PhysicsSettings, Vector
from physics.level_boxes import convex_order
from physics.vectors import Array, across, as_vector, cross, opposite, unit

_G_MM_S2_PER_NEWTON = 1e6
_NO_ARM_MM = 0.005


class ForceArrow(NamedTuple):
    """A force that starts where it acts."""

    point: Vector
    force_n: Vector
    source: int | None  # The index of the piece that pushes, or the table's. None for a weight.

    @property
    def size_n(self) -> float:
        return math.hypot(*self.force_n)


@dataclass(frozen=True)
class Weight:
    mass_g: float
    centre_mm: Vector
    weight_n: float


def newtons(mass_g: float, settings: PhysicsSettings) -> float:
    return mass_g * settings.gravity_mm_s2 / _G_MM_S2_PER_NEWTON


def weight_of(bodies: Sequence[Body], settings: PhysicsSettings) -> Weight:
    """Of all of them together."""
    masses_g = [body.mass_g for body in bodies]
    centre = np.average([body.centre_of_mass for body in bodies], axis=0, weights=masses_g)
    return Weight(sum(masses_g), as_vector(centre), newtons(sum(masses_g), settings))


def contact_arrows(
    forces: Sequence[ContactForce], settings: PhysicsSettings, chosen: Collection[int] = ()
) -> list[ForceArrow]:
    """The pushes on the chosen bodies from outside. With none chosen, each pair's upward one."""
    arrows = []
    for contact in forces:
        if chosen and (contact.first in chosen) == (contact.second in chosen):
            continue
        force_n = as_vector(np.array(contact.force_g) * newtons(1, settings))
        is_on_second = contact.second in chosen if chosen else force_n[2] >= 0
        if is_on_second:
            arrows.append(ForceArrow(contact.point, force_n, contact.first))
        else:
            arrows.append(ForceArrow(contact.point, opposite(force_n), contact.second))
    return arrows


def levers(arrows: Sequence[ForceArrow], pivot: Vector, sight: Array) -> list[tuple[float, float]]:
    """Each force's arm about the pivot in mm, and its moment in N·mm.

    The moment is positive if it turns clockwise for one who looks along `sight`.
    """
    points, forces_n = np.array([arrow[:2] for arrow in arrows]).transpose(1, 0, 2)
    moments = np.cross(points - pivot, forces_n)
    sizes, sizes_n = np.linalg.norm([moments, forces_n], axis=2)
    sizes[sizes < _NO_ARM_MM * sizes_n] = 0
    signed = np.copysign(sizes, moments @ sight)
    return list(zip((sizes / sizes_n).tolist(), signed.tolist(), strict=True))


def tipping_point(feet: Array, centre: Array, gravity: Vector) -> Vector | None:
    """The point of the feet's outline nearest to a plumb line, unless that passes inside it."""
    down = unit(np.array(gravity))
    plan = (feet - centre) @ np.array([across(down), cross(down, across(down))]).T
    corners = convex_order(plan.tolist()) or [0]
    following = np.roll(corners, -1)
    starts, sides = plan[corners], plan[following] - plan[corners]
    shares = (-(starts * sides).sum(axis=1) / (sides**2).sum(axis=1).clip(1e-12)).clip(0, 1)
    misses = starts + sides * shares[:, None]
    side = np.linalg.norm(misses, axis=1).argmin()
    if (plan @ misses[side]).min() <= 0:
        return None
    start, end = feet[corners[side]], feet[following[side]]
    return as_vector(start + (end - start) * shares[side])


def longest_arrow_mm(bodies: Sequence[Body]) -> float:
    """Long enough to be read beside the whole structure, and beside its pieces."""
    loose = [body for body in bodies if not body.fixed] or bodies
    span_mm = float(np.linalg.norm(np.ptp([body.centre_of_mass for body in loose], axis=0)))
    return max(1.7 * float(np.mean([body.radius_mm for body in loose])), 0.2 * span_mm)


def round_below(amount: float) -> float:
    """The largest of 1, 2 or 5 times a power of ten that is no larger."""
    power = 10.0 ** math.floor(math.log10(amount))
    return power * max(step for step in (1, 2, 5) if step == 1 or step * power <= amount)


def amount_text(amount: float, digits: int = 3) -> str:
    """Never with an exponent."""
    amount = float(f"{amount:.{digits}g}")
    decimals = max(0, digits - 1 - math.floor(math.log10(abs(amount) or 1)))
    return f"{amount:,.{decimals}f}"


def mass_text(mass_g: float) -> str:
    return f"{amount_text(mass_g)} g" if mass_g < 1000 else f"{amount_text(mass_g / 1000)} kg"


def newtons_text(size_n: float) -> str:
    return f"{amount_text(size_n)} N"
