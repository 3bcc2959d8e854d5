"""The law of `springs` as a complementarity between cones, for an interior-point method.

Each spring has four forces and four movements, which are the rows of two arrays:

    push    friction (two rows)    limit of the friction
    gap     slip (two rows)        bound on the slip

Each array lies in a cone: its first row is positive, and its last is at least as long as the two
between. The law holds where the `product` of the two is zero. A spring then pushes only if it has
no gap, and slips only against its full friction.
"""

import numpy as np

from physics.springs import SHEAR
from physics.vectors import Array

NORMAL, SIDEWAYS, BOUND = 0, slice(1, 3), 3
AXES = slice(0, 3)  # The rows along a spring's three axes, which are all that `Springs` knows.
_FRICTION_CONE = slice(1, 4)
_COMPLIANCE = 1 / np.array([[1], [SHEAR], [SHEAR]])  # Along those axes.
_TINY = 1e-9  # Keeps the way to the edge finite for a spring that does not change.


class LinearLaw:
    """How each spring's forces and movements change together, to first order.

    The product is linearised as it stands: the direction of Alizadeh, Haeberly and Overton.
    """

    def __init__(self, forces: Array, movements: Array, friction: Array, following: float) -> None:
        """Each limit of friction catches up with its push, and follows this share of its change."""
        self._forces, self._movements = forces, movements
        push, grip, limit = forces[NORMAL], forces[SIDEWAYS], forces[BOUND]
        gap, slip, bound = movements[NORMAL], movements[SIDEWAYS], movements[BOUND]
        self._lag, self._limit_by_push = friction * push - limit, following * friction
        self._softness = 1 / (push + gap)
        # With the bound eliminated, the friction's matrix is a multiple of the identity less one of
        # rank one. The formula of Sherman and Morrison inverts that.
        self._diagonal = bound + limit / SHEAR
        row = (slip + grip / SHEAR) / limit
        pivot = self._diagonal - _dot(row, grip)
        self._row = row / pivot
        self._grip_by_limit = self._inverted(grip * (bound / limit) - slip)
        # How fast each of the four forces drops as a spring stretches along each axis.
        self._drops = drops = np.zeros((4, 3, len(push)))
        drops[NORMAL, NORMAL] = push * self._softness
        drops[BOUND, NORMAL] = self._limit_by_push * drops[NORMAL, NORMAL]
        drops[SIDEWAYS, NORMAL] = self._grip_by_limit * drops[BOUND, NORMAL]
        every_way = limit / self._diagonal
        drops[SIDEWAYS, SIDEWAYS] = grip[:, None] * (every_way * self._row - grip / (limit * pivot))
        drops[1, 1] += every_way
        drops[2, 2] += every_way

    @property
    def jacobians(self) -> Array:
        """As `Springs.jacobians`."""
        return self._drops[AXES].transpose(2, 0, 1)

    def force_change(self, wanted: Array) -> Array:
        """The change of forces that changes the product as `wanted`, at the same stretch."""
        change = np.empty_like(wanted)
        change[NORMAL] = wanted[NORMAL] * self._softness
        change[BOUND] = self._limit_by_push * change[NORMAL] + self._lag
        along = self._forces[SIDEWAYS] * (wanted[BOUND] / self._forces[BOUND])
        change[SIDEWAYS] = self._inverted(wanted[SIDEWAYS] - along)
        change[SIDEWAYS] += self._grip_by_limit * change[BOUND]
        return change

    def force_drop(self, stretch: Array) -> Array:
        """What a stretch takes off that change."""
        drop: Array = np.einsum("ijn,jn->in", self._drops, stretch)
        return drop

    def movement_change(self, wanted: Array, stretch: Array, force_change: Array) -> Array:
        """The change of movements that goes with a stretch and a change of forces."""
        forces, change = self._forces, np.empty_like(wanted)
        change[AXES] = gaps_and_slips(stretch, force_change)
        known = _dot(self._movements[_FRICTION_CONE], force_change[_FRICTION_CONE])
        known += _dot(forces[SIDEWAYS], change[SIDEWAYS])
        change[BOUND] = (wanted[BOUND] - known) / forces[BOUND]
        return change

    def _inverted(self, sideways: Array) -> Array:
        along = self._forces[SIDEWAYS] * _dot(self._row, sideways)
        return np.asarray((sideways + along) / self._diagonal)


def gaps_and_slips(stretch: Array, forces: Array) -> Array:
    """The part of a stretch that is not elastic."""
    moved: Array = stretch + _COMPLIANCE * forces[AXES]
    return moved


def product(forces: Array, movements: Array) -> Array:
    """The Jordan product of the cones."""
    result = np.empty_like(forces)
    result[NORMAL] = forces[NORMAL] * movements[NORMAL]
    result[SIDEWAYS] = forces[BOUND] * movements[SIDEWAYS] + movements[BOUND] * forces[SIDEWAYS]
    result[BOUND] = _dot(forces[_FRICTION_CONE], movements[_FRICTION_CONE])
    return result


def share_to_the_edge(inside: Array, change: Array) -> Array:
    """For each spring, the multiple of a change that would take it to the edge of its cone."""

    def lorentz(one: Array, other: Array) -> Array:
        return np.asarray(one[BOUND] * other[BOUND] - _dot(one[SIDEWAYS], other[SIDEWAYS]))

    # The inverse of that multiple is the greater root of a quadratic.
    room = lorentz(inside, inside)
    linear, constant = lorentz(inside, change) / room, lorentz(change, change) / room
    sideways = np.sqrt(np.maximum(linear * linear - constant, 0.0)) - linear
    inverse: Array = np.maximum(sideways, -change[NORMAL] / inside[NORMAL])
    return 1 / np.maximum(inverse, _TINY)


def within_friction(forces: Array, friction: Array) -> Array:
    """The forces, with each limit of friction caught up with its push."""
    forces = forces.copy()
    limit = forces[BOUND] = friction * forces[NORMAL]
    forces[SIDEWAYS] *= limit / np.maximum(_length(forces[SIDEWAYS]), limit)
    return forces


def stray_work(stretch: Array, forces: Array) -> float:
    """The work against the law: of pushes across gaps, of overlaps, and of friction not in full."""
    moved = gaps_and_slips(stretch, forces)
    gap, slip = moved[NORMAL], moved[SIDEWAYS]
    across = (forces[NORMAL] + np.maximum(-gap, 0.0)) @ np.abs(gap)
    return float(across + forces[BOUND] @ _length(slip) + np.vdot(forces[SIDEWAYS], slip))


def _dot(one: Array, other: Array) -> Array:
    """Of each column."""
    dots: Array = np.einsum("in,in->n", one, other)
    return dots


def _length(sideways: Array) -> Array:
    return np.sqrt(_dot(sideways, sideways))
