"""Sets pieces whose sizes have changed back on each other, as they would lie.

They come to the position of least potential energy in which nothing overlaps. On level joints each
piece stays where the hand put it, unless a neighbour pushes it aside. On sloping ones it does not
slide. This is sequential quadratic programming, on the joints and the solver that settling uses.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from game.blocks.limits import overlaps_past_touching
from game.lab.structures.closing import LEVEL_COSINE, least_motions, moved_by, slips
from game.lab.structures.joints import Joint, find_joints, rigid_owners
from physics import TABLE, Body, PhysicsSettings, Proof, distance_moved, near_pairs, settle, stands
from physics.graphs import reached_from
from physics.level_paths import is_level
from physics.statics import balance_of
from physics.vectors import Array

# How far its own weight could move a body in one round, as a share of its radius: down, by turning,
# and aside. They only keep a round's motion finite, since each round starts afresh. A piece that is
# hemmed in by its neighbours tips only as they give way, so they give more in each round.
_DOWN, _TURNING, _NOT_TURNING = 10.0, 1.0, 1e-9
_ASIDE = (0.005, 0.01, 0.02, 0.05, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1)
# The same for a slip on a sloping joint, under the weight of the whole structure.
_SLIPPING = 1e-4
# A round is linear in the turns, and sees only small gaps, so it turns nothing by more radians.
_MOST_TURN = 0.03
# In the greatest change of a side: the gaps that may have to close, and how far tipping may take a
# corner. It may also bed in by so many touching distances. What goes further is toppling.
_WIDEST_GAP, _MOST_TIPPING, _MOST_BEDDING = 4, 15, 100


def rested(bodies: Sequence[Body], settings: PhysicsSettings, change_mm: float) -> list[Body]:
    """The bodies lowered, and tipped on to their supports, once sides have changed by so much.

    If they would topple, they are only lowered, so that their fall is still to come.
    """
    within_mm = _WIDEST_GAP * change_mm
    lowered = _round([b.at_rest() for b in bodies], settings, within_mm, _NOT_TURNING, _ASIDE[0])
    most_mm = _MOST_TIPPING * change_mm + _MOST_BEDDING * settings.typical_touch_mm(bodies)
    if _tips_freely(lowered, settings, most_mm):
        return lowered

    def topples(moved: Sequence[Body]) -> bool:
        return max(map(distance_moved, lowered, moved)) > most_mm

    moved = lowered
    for aside in _ASIDE:
        if stands(moved, settings) and not any(overlaps_past_touching(moved, settings)):
            return moved
        if topples(moved := _round(moved, settings, within_mm, _TURNING, aside)):
            return lowered
    # What is left is a matter of friction between neighbours, which a short fall plays out.
    moved = list(settle(moved, settings).bodies)
    return lowered if topples(moved) else moved


def _tips_freely(bodies: Sequence[Body], settings: PhysicsSettings, reach_mm: float) -> bool:
    """Whether a load misses a level box's only joint, with nothing in reach to catch any body.

    Tipping over that edge only takes the load further out, so there is no rest to look for.
    """
    if not all(body.level_box and body.group is None for body in bodies):
        return False
    balance = balance_of(bodies, settings)
    if balance.floating or not all(part.is_single for part in balance.parts):
        return False
    if balance.prove() is not Proof.FALLS:
        return False
    near = near_pairs(bodies, reach_mm)
    near += [(TABLE, index) for index, body in enumerate(bodies) if body.bounds[0][2] < reach_mm]
    lying = {contact[:2] for contact in balance.contacts if is_level(contact)}
    return all(pair in lying for pair in near if not balance.free.isdisjoint(pair))


def _round(
    bodies: Sequence[Body],
    settings: PhysicsSettings,
    within_mm: float,
    turning: float,
    aside: float,
) -> list[Body]:
    from scipy import sparse

    if not (joints := list(map(_levelled, find_joints(bodies, settings, within_mm)))):
        return list(bodies)
    owners, radii_mm = rigid_owners(bodies), np.array([body.radius_mm for body in bodies])
    loose_g = [0.0 if body.fixed else body.mass_g for body in bodies]
    shares = np.bincount(owners, loose_g, len(bodies)) / sum(loose_g)
    reaches_mm = np.outer(radii_mm, (aside, aside, _DOWN, turning, turning, _NOT_TURNING))
    sloping = (j for j in joints if j.is_bearing and abs(j.normal[2]) < LEVEL_COSINE)
    leaning = {joint.upper for joint in sloping}
    reaches_mm[list(leaning), :2] = radii_mm[list(leaning), None]
    stiffness = sparse.diags((np.where(shares, shares, 1)[:, None] / reaches_mm).ravel())
    if gripping := [j for j in joints if leaning.intersection(j.pair)]:
        sliding = slips(bodies, gripping)
        stiffness = stiffness + sliding.T @ sliding / (_SLIPPING * np.median(radii_mm))
    weights = _weights(bodies, joints, owners) / sum(loose_g)
    motions = least_motions(bodies, joints, weights.ravel(), stiffness, settings.in_plane_xz)
    motions /= max(1, (np.linalg.norm(motions[:, 3:], axis=1) / radii_mm).max() / _MOST_TURN)
    return [moved_by(body, bodies[i], motions[i]) for body, i in zip(bodies, owners, strict=True)]


def _levelled(joint: Joint) -> Joint:
    """Friction lets a joint that is nearly level push straight up, so that no post is tipped."""
    if abs(joint.normal[2]) < LEVEL_COSINE:
        return joint
    return replace(joint, normal=np.array((0.0, 0.0, np.sign(joint.normal[2]))))


def _weights(bodies: Sequence[Body], joints: Sequence[Joint], owners: Sequence[int]) -> Array:
    """How fast the potential energy grows with each rigid body's motion, in grams."""
    weights_g, carried = np.zeros((len(bodies), 6)), _carried(bodies, joints, owners)
    for body, index in zip(bodies, owners, strict=True):
        if index in carried and not body.fixed:
            owner = bodies[index]
            x, y, _ = np.subtract(body.centre_of_mass, owner.centre_of_mass) / owner.radius_mm
            weights_g[index] += body.mass_g * np.array((0, 0, 1, y, -x, 0))
    return weights_g


def _carried(bodies: Sequence[Body], joints: Sequence[Joint], owners: Sequence[int]) -> set[int]:
    """The bodies from which a chain of joints leads down to the ground. Others stay in the air."""
    above: dict[int, list[int]] = {}
    for joint in joints:
        if joint.is_bearing:
            is_ground = joint.lower == TABLE or bodies[joint.lower].fixed
            above.setdefault(TABLE if is_ground else owners[joint.lower], []).append(
                owners[joint.upper]
            )
    return reached_from([TABLE], above)
