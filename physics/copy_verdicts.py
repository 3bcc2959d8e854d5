"""Proves of many copies at once that they stand or that they fall, as `load_paths` does of one.

All joints are level and every push is along gravity, so the problem is plane once it is projected
that way on z = 0. A load is then three numbers: its size times its x, times its y, and itself.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from physics.body import TABLE
from physics.copies import Copies, LevelJoints, Pairs
from physics.load_paths import lever_share
from physics.load_sharing import can_be_shared
from physics.vectors import Array, Indexes, Mask

# Within this share of the limit of friction, the statics of a single copy decides.
_NEARLY_SLIDING = 0.02
# Sharing loads anew costs the cube of the number of joints that a structure has to spare.
_MOST_SPARE_JOINTS = 24


class Verdicts(NamedTuple):
    """Which copies are proved to stand, and which to fall. The others must be judged one by one."""

    stand: Mask
    fall: Mask


def verdicts_of(copies: Copies, gravities: Array) -> Verdicts:
    """Each copy must stand on a level table, and then under its own gravity."""
    joints, others = copies.contacts()
    slopes = gravities[:, :2] / gravities[:, 2:]
    stand, fall = np.ones(copies.count, bool), np.zeros(copies.count, bool)
    all_paths = []
    for each in (0 * slopes, slopes) if slopes.any() else (slopes,):
        all_paths.append(paths := _Paths(copies, joints, each))
        fall |= paths.slide(others) | paths.tip(others)
    for paths in all_paths:
        stand &= paths.bear(among=stand & ~fall)
    return Verdicts(stand, fall)


class _Paths:
    """The loads on the joints, if each body hands its own to one, or to two by the lever rule."""

    def __init__(self, copies: Copies, joints: LevelJoints, slopes: Array) -> None:
        """`slopes` has how far each copy's gravity goes along x and y as it goes up by 1."""
        self._copies, self._pairs = copies, joints.pairs
        upper = joints.pairs.upper
        slopes = slopes.repeat(copies.size, axis=0)
        steepness = np.hypot(*slopes[upper].T)
        self._grips = steepness <= (1 - _NEARLY_SLIDING) * joints.frictions
        self._slips = steepness > (1 + _NEARLY_SLIDING) * joints.frictions
        self._supports = np.bincount(upper, minlength=len(slopes))
        self._is_supported = ~copies.any_of(copies.is_loose & (self._supports == 0))
        x, y, z = copies.centres_of_mass()
        weights = copies.masses_g * [x - z * slopes[:, 0], y - z * slopes[:, 1], np.ones_like(x)]
        shifts = joints.heights_mm[:, None] * slopes[upper]
        self._loads = self._handed_down(weights.T.copy(), joints.middles - shifts)
        # A side's product with a load is the load's size times how far it passes outside that side.
        self._sides = joints.sides * (1, 1, -1)
        self._sides[..., 2] += (joints.sides[..., :2] @ shifts[..., None])[..., 0]
        self._outside = (self._sides @ self._loads[..., None])[..., 0].max(axis=1)
        self._doubt = copies.doubt_mm[upper] * self._loads[:, 2]

    def bear(self, among: Mask) -> Mask:
        """Which of these copies can pass every load well inside a joint that grips."""
        copies, upper = self._copies, self._pairs.upper
        may_bear = among & self._is_supported & ~copies.any_of(upper[~self._grips])
        bear = may_bear & ~copies.any_of(upper[self._outside > -self._doubt])
        # The others may need their loads shared otherwise, as where a counterweight holds a brick.
        spare = (self._supports - copies.is_loose).reshape(copies.count, -1).sum(axis=1)
        may_share = may_bear & ~bear & (spare > 0) & (spare <= _MOST_SPARE_JOINTS)
        for group, ends, own in self._joined_alike(may_share):
            doubts_mm = copies.doubt_mm[upper[own[:, 0]]]
            bear[group] = can_be_shared(ends, self._sides[own], self._loads[own], doubts_mm)
        return bear

    def slide(self, others: Pairs) -> Mask:
        """Which copies have bodies that nothing holds but joints that slip, if even those."""
        return self._have_unheld(self._slips, others)

    def tip(self, others: Pairs) -> Mask:
        """Which copies have a load that misses the only contact between it and the ground."""
        copies, upper = self._copies, self._pairs.upper
        misses = np.flatnonzero((self._outside > self._doubt) & (self._supports[upper] == 1))
        is_missed = np.zeros(len(upper), bool)
        # One for each copy: the lowest, which has the fewest ways round it.
        misses = misses[copies.boxes[upper[misses], -1].argsort(kind="stable")]
        is_missed[misses[np.unique(upper[misses] // copies.size, return_index=True)[1]]] = True
        return self._is_supported & self._have_unheld(is_missed, others)

    def _joined_alike(self, chosen: Mask) -> Iterator[tuple[list[int], Indexes, Indexes]]:
        """Groups of the chosen copies: their numbers, their joints' ends, and each one's joints."""
        copies, (lower, upper) = self._copies, self._pairs
        starts = np.searchsorted(upper // copies.size, np.arange(copies.count + 1)).tolist()
        beneath = np.where(copies.is_loose[lower], lower % copies.size, TABLE)
        ends = np.column_stack([beneath, upper % copies.size])
        alike: dict[bytes, list[int]] = {}
        for copy in np.flatnonzero(chosen).tolist():
            alike.setdefault(ends[starts[copy] : starts[copy + 1]].tobytes(), []).append(copy)
        for group in alike.values():
            shared = ends[starts[group[0]] : starts[group[0] + 1]]
            yield group, shared, np.add.outer([starts[copy] for copy in group], range(len(shared)))

    def _have_unheld(self, fails: Mask, others: Pairs) -> Mask:
        """Which copies have bodies that only failing joints beneath them tie to the ground."""
        copies, (lower, upper) = self._copies, self._pairs
        if not fails.any() and self._is_supported.all():
            return np.zeros(copies.count, bool)
        holders = np.concatenate([lower[~fails], upper, others.lower, others.upper])
        held = np.concatenate([upper[~fails], lower, others.upper, others.lower])
        is_held = ~copies.is_loose
        while len(reached := held[is_held[holders] & ~is_held[held]]):
            is_held[reached] = True
        return copies.any_of(~is_held)

    def _handed_down(self, loads: Array, middles: Array) -> Array:
        """The load on each joint. `loads` has the bodies' weights, and is added to."""
        copies, lower = self._copies, self._pairs.lower
        firsts, seconds = self._outermost(middles, loads)
        handed = np.zeros((len(lower), 3))
        bottoms_mm = copies.boxes[:, -2].reshape(copies.count, copies.size)
        highest_first = (-bottoms_mm).argsort(axis=1, kind="stable").T
        for bodies in highest_first + np.arange(copies.count) * copies.size:
            bodies = bodies[self._supports[bodies] > 0]
            load, first, second = loads[bodies], firsts[bodies], seconds[bodies]
            part = np.zeros_like(load)
            if (first != second).any():
                at, span = load[:, :2] / load[:, 2:], middles[second] - middles[first]
                share = lever_share(*(at - middles[first]).T, *span.T)
                part[:, 2] = share * load[:, 2]
                part[:, :2] = part[:, 2:] * (at + (1 - share)[:, None] * span)
                handed[second] = part
                loads[lower[second]] += part
            handed[first] = load - part
            loads[lower[first]] += load - part
        return handed

    def _outermost(self, middles: Array, weights: Array) -> tuple[Indexes, Indexes]:
        """For each body, two of its joints that are far apart, or the only one twice."""
        upper = self._pairs.upper

        def furthest_from(points: Array) -> Indexes:
            distances, most = np.hypot(*(middles - points).T), np.zeros(len(weights))
            np.maximum.at(most, upper, distances)
            joints, found = np.flatnonzero(distances == most[upper]), np.zeros(len(weights), int)
            found[upper[joints]] = joints
            return found

        firsts = furthest_from(weights[upper, :2] / weights[upper, 2:])
        return firsts, furthest_from(middles[firsts[upper]])
