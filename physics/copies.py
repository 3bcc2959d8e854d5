"""Many copies of some structures of level prisms, each changed in its own way, and their contacts.

The bodies of all the copies are numbered in one run, each copy's followed by its own table.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from physics.level_boxes import LevelBox, side_gaps
from physics.level_prisms import LevelPrisms
from physics.vectors import Array, Indexes, Mask

# Whether bodies touch is left in doubt so near to their touching distance, as a share of it.
_NEARLY = 0.1


class Pairs(NamedTuple):
    """Pairs of bodies, each within one copy, in the order of the copies."""

    lower: Indexes  # The one whose bottom is no higher.
    upper: Indexes

    def where(self, chosen: Mask) -> "Pairs":
        return Pairs(self.lower[chosen], self.upper[chosen])


class LevelJoints(NamedTuple):
    """The pairs in which a loose body surely lies on a face of the other."""

    pairs: Pairs
    middles: Array  # The x and y of a point about in the middle of each.
    heights_mm: Array
    # The sides of both faces: x and y of the outward normal, and the distance along it from 0, 0.
    sides: Array
    frictions: Array


class Copies:
    """`boxes`, `masses_g` and `friction_scales` have a row for each body, and may be changed."""

    def __init__(self, originals: Sequence[LevelPrisms], original_of: Sequence[int]) -> None:
        """The originals must agree in their numbers of bodies and of cuts."""
        self.count, self.size = len(original_of), len(originals[0].boxes)
        self._originals = LevelPrisms(*map(np.concatenate, zip(*originals, strict=True)))
        self._sources = (np.array(original_of)[:, None] * self.size + np.arange(self.size)).ravel()
        self.boxes = self._originals.boxes[self._sources]
        self.masses_g = self._originals.masses_g[self._sources]
        self.friction_scales = np.ones_like(self.masses_g)
        self.is_loose: Mask = self.masses_g > 0
        self.is_cut: Mask = self._originals.is_cut[self._sources]
        self.doubt_mm = self._originals.doubt_mm[self._sources]

    def without_tables(self, rows: Array) -> Array:
        """A view of an array with a row for each body, by copy and then by body."""
        return rows.reshape(self.count, self.size, *rows.shape[1:])[:, :-1]

    def any_of(self, bodies: Indexes | Mask) -> Mask:
        """For each copy, whether any of these bodies is one of its own."""
        found = np.zeros(self.count, bool)
        found[np.arange(self.count * self.size)[bodies] // self.size] = True
        return found

    def centres_of_mass(self) -> Array:
        box, (along, across, rise) = (
            LevelBox(*self.boxes.T),
            self._originals.centres[self._sources].T,
        )
        x, y = (
            box.x + along * box.cos - across * box.sin,
            box.y + along * box.sin + across * box.cos,
        )
        return np.array([x, y, (box.bottom + box.top) / 2 + rise])

    def level_with_each_other(self, within_mm: float) -> Pairs:
        """The pairs with a loose body whose heights come that close. No error changes those."""
        bottoms, tops = self.boxes.T[-2:].reshape(2, self.count, self.size).copy()
        reaches = bottoms[:, :, None] <= (tops + within_mm)[:, None]
        are_near = reaches & reaches.swapaxes(1, 2) & ~np.tri(self.size, dtype=bool)
        one, place = np.divmod(np.flatnonzero(are_near), self.size)
        other = one - one % self.size + place
        is_rising = bottoms.ravel()[one] <= bottoms.ravel()[other]
        pairs = Pairs(np.where(is_rising, one, other), np.where(is_rising, other, one))
        return pairs.where(self.is_loose[one] | self.is_loose[other])

    def contacts(self) -> tuple[LevelJoints, Pairs]:
        """The level joints, and all the other pairs that touch or may touch."""
        most_mm = (1 + _NEARLY) * self._originals.most_touch_mm[self._sources]
        least_mm = (1 - _NEARLY) * self._originals.least_touch_mm[self._sources]
        pairs = self.level_with_each_other(most_mm.max())
        beside_mm, above_mm = gaps_mm(self.boxes[pairs.lower], self.boxes[pairs.upper])
        touch_mm = most_mm[pairs.upper]
        may_touch = np.maximum(beside_mm, above_mm) <= touch_mm
        is_joint = (np.abs(above_mm) < least_mm[pairs.upper]) & (beside_mm < -touch_mm)
        is_joint &= self.is_loose[pairs.upper]
        joints = self._joints(pairs.where(is_joint))
        if self.is_cut.any():  # Boxes may overlap where the bodies in them do not.
            lower, upper = joints.pairs
            centres = self.centres_of_mass()[:2].T
            rooms_mm = [_room_mm(joints.sides, at) for at in (joints.middles, centres[upper])]
            is_sure = np.maximum(*rooms_mm) > most_mm[upper]
            is_sure |= ~(self.is_cut[lower] | self.is_cut[upper])
            is_joint[is_joint] = is_sure
            joints = LevelJoints(joints.pairs.where(is_sure), *(a[is_sure] for a in joints[1:]))
        return joints, pairs.where(may_touch & ~is_joint)

    def _joints(self, pairs: Pairs) -> LevelJoints:
        lower, upper = pairs
        is_on_table = lower % self.size == self.size - 1
        faces = np.concatenate(
            [self._sides(upper), self._sides(np.where(is_on_table, upper, lower))], 1
        )
        frictions = self._originals.frictions[self._sources[lower], upper % self.size]
        frictions *= np.sqrt(self.friction_scales[lower] * self.friction_scales[upper])
        beneath, above = LevelBox(*self.boxes[lower].T), LevelBox(*self.boxes[upper].T)
        return LevelJoints(
            pairs, _middles(above, beneath), np.asarray(beneath.top), faces, frictions
        )

    def _sides(self, bodies: Indexes) -> Array:
        x, y, cos, sin, half_length, half_width, _, _ = self.boxes[bodies].T[..., None]
        cuts = self._originals.cuts[self._sources[bodies]]
        sides = np.empty((len(bodies), 4 + cuts.shape[1], 3))
        sides[:, :4, :2], sides[:, 4:] = ((1, 0), (-1, 0), (0, 1), (0, -1)), cuts
        sides[:, :2, 2], sides[:, 2:4, 2] = half_length, half_width
        along, across = sides[..., 0], sides[..., 1]
        east, north = along * cos - across * sin, along * sin + across * cos
        return np.stack([east, north, sides[..., 2] + east * x + north * y], axis=-1)


def misplaced(boxes: Array, errors: Array) -> Array:
    """Boxes that are each shifted along x and y, and turned by so many degrees."""
    x, y, cos, sin, *others = boxes.T
    shift_x, shift_y, turn_deg = errors.T
    turn_cos, turn_sin = np.cos(np.radians(turn_deg)), np.sin(np.radians(turn_deg))
    heading = (turn_cos * cos - turn_sin * sin, turn_sin * cos + turn_cos * sin)
    return np.array([x + shift_x, y + shift_y, *heading, *others]).T


def gaps_mm(lower_boxes: Array, upper_boxes: Array) -> tuple[Array, Array]:
    """The gap of each pair of boxes as seen from above, and in height. An overlap is negative."""
    lower, upper = LevelBox(*lower_boxes.T), LevelBox(*upper_boxes.T)
    beside_mm = np.max([gap_mm for gap_mm, _, _ in side_gaps(lower, upper)], axis=0)
    return beside_mm, np.maximum(upper.bottom - lower.top, lower.bottom - upper.top)


def _room_mm(sides: Array, points: Array) -> Array:
    """How far each point lies inside its sides."""
    room_mm: Array = (sides[..., 2] - (sides[..., :2] @ points[..., None])[..., 0]).min(axis=1)
    return room_mm


def _middles(box: LevelBox, other: LevelBox) -> Array:
    """The middle of what each of a box's own axes has in common with the other's shadow on it."""
    middles = np.column_stack([box.x, box.y])
    for x, y, half in ((box.cos, box.sin, box.half_length), (-box.sin, box.cos, box.half_width)):
        apart = (other.x - box.x) * x + (other.y - box.y) * y
        reach = abs(other.cos * x + other.sin * y) * other.half_length
        reach += abs(other.cos * y - other.sin * x) * other.half_width
        shift = (np.maximum(-half, apart - reach) + np.minimum(half, apart + reach)) / 2
        middles += np.column_stack([shift * x, shift * y])
    return middles
