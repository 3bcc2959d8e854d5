"""A cluster's joints as springs: one at each corner and one in the middle, which start slack.

A spring pushes only as far as the bodies' small motions have closed it. Its friction opposes the
way that they have slid, up to Coulomb's limit. Forces are in mean weights, and stretches in the
depth to which such a weight closes one spring, so no real stiffness is needed.

The corners alone would resist a twist at the greatest leverage. So the middle spring takes such a
share of the stiffness that an evenly pressed joint resists as it would with its pressure spread.

A motion or a load has a row for each member: along x, y and z, then about them. Turns are
multiplied by the member's radius, and moments divided by it.
"""

from typing import NamedTuple

import numpy as np

from physics.joints import Cluster
from physics.linear import BlockSolver, Solve
from physics.vectors import Array, Indexes, across, cross

# The stiffness along a joint, as a share of that across it. It is low so that joints are
# pressed by how the bodies move, and hardly by how they are squashed.
SHEAR = 0.1

# Keeps a slack spring from dividing by zero.
_TINY = 1e-300
_LEAST_MM = 1e-9  # The same, for an outline with no width.
_LEAST_GRIP = 1e-5  # A joint with less friction than this is as good as open.
_CORNERS_OF_A_FACE = 4  # Of most joints.
# The middle spring keeps some stiffness, however the corners are crowded.
_MOST_AT_CORNERS = 0.9
_PUSHED = np.array([-1.0, 1.0])  # Which way a joint's first and second body are.


class Response(NamedTuple):
    """What the springs do at one stretch. The three columns are the push, then the friction."""

    forces: Array
    stiffness: Array  # How fast each push grows with its overlap.
    friction_limit: Array  # The most friction that each could give.
    stuck_friction: Array  # The friction that each would give if it could not slip.


class Springs:
    def __init__(
        self,
        cluster: Cluster,
        centres: Array,
        radii_mm: Array,
        masses_g: Array,
        can_twist: bool = True,
    ) -> None:
        """The arrays have a row for each member of the cluster."""
        self.centres, self.radii_mm = centres, radii_mm
        self.unit_g = float(masses_g.mean())
        self.masses = masses_g[:, None] / self.unit_g
        joints, count = cluster.joints, len(cluster.members)
        place = {member: at for at, member in enumerate(cluster.members)}
        pairs = np.array([(place.get(j.first, -1), place.get(j.second, -1)) for j in joints])
        sizes = np.array([len(joint.points) for joint in joints])
        self.points = np.array([p for joint in joints for p in joint.points]).reshape(-1, 3)
        stiffnesses = np.ones(len(self.points))
        if can_twist:
            self.points, stiffnesses, sizes = _with_middles(self.points, sizes)
        self.sizes: list[int] = sizes.tolist()  # How many springs each joint has.
        joint_of = np.arange(len(sizes)).repeat(sizes)
        self.count = len(joint_of)
        normals = np.array([joint.normal for joint in joints]).reshape(-1, 3)
        sideways = across(normals)
        axes = np.concatenate([normals, sideways, cross(normals, sideways)], axis=1)
        # A stiffer spring is a plain one on longer axes, which scale its stretch and its force.
        self._scales, self._firsts = np.sqrt(stiffnesses), sizes.cumsum() - sizes
        self.axes = axes.repeat(sizes, axis=0).reshape(-1, 3, 3) * self._scales[:, None, None]
        self.friction = np.array([joint.friction for joint in joints]).repeat(sizes)
        # A joint's springs are summed in sets, by one product. Most joints fit in one set, and a
        # set's spare slots have no levers.
        width = max(sorted(self.sizes)[3 * len(sizes) // 4], _CORNERS_OF_A_FACE + can_twist)
        sets, springs = (sizes + (width - 1)) // width, np.arange(self.count)
        self._slots = springs + (width * (sets.cumsum() - sets) - self._firsts).repeat(sizes)
        # What cannot move has no levers either, so the body that it holds may stand in for it.
        senses = _PUSHED * (pairs >= 0)
        pairs = np.where(senses, pairs, pairs[:, ::-1])
        pairs_of_sets = pairs.repeat(sets, axis=0)
        self._spring_in_slot = np.zeros(width * len(pairs_of_sets), np.intp)
        self._spring_in_slot[self._slots] = springs
        # How each slot's spring stretches along its three axes as its two bodies move.
        self._levers = np.zeros((len(self._spring_in_slot), 3, 12))
        self._levers[self._slots] = self._corner_levers(pairs[joint_of], senses[joint_of])
        self._by_sets = self._levers.reshape(-1, 3 * width, 12)
        self._solver = BlockSolver(pairs_of_sets, count)
        self._freedoms = self._solver.unknowns[:, :, None]

    def _corner_levers(self, pairs: Indexes, senses: Array) -> Array:
        arms = (self.points[:, None] - self.centres[pairs]) / self.radii_mm[pairs, None]
        axes = self.axes[:, :, None] * senses[:, None, :, None]
        return np.concatenate([axes, cross(arms[:, None], axes)], axis=3).reshape(-1, 3, 12)

    def stretch(self, motion: Array) -> Array:
        """For each spring: how far it opens, and slides in its two directions."""
        in_slots = self._by_sets @ motion.take(self._freedoms)
        stretch: Array = in_slots.reshape(-1, 3).take(self._slots, axis=0)
        return stretch

    def response(self, stretch: Array, smoothing: float) -> Response:
        """The springs' forces. One that is just slack pushes as hard as `smoothing`.

        The smoothed push times its distance from the exact one is `smoothing` squared, as on the
        central path of an interior-point method.
        """
        opening = stretch[:, 0]
        push = np.maximum(-opening, 0.0)
        if smoothing:
            root = np.sqrt(opening * opening + 4 * smoothing**2)
            push += 2 * smoothing**2 / (root + np.abs(opening))
            stiffness = push / root
        else:
            stiffness = np.sign(push)
        limit = self.friction * push
        stuck_friction = SHEAR * np.hypot(stretch[:, 1], stretch[:, 2])
        forces = stretch * (-SHEAR * limit / (np.maximum(stuck_friction, limit) + _TINY))[:, None]
        forces[:, 0] = push
        return Response(forces, stiffness, limit, stuck_friction)

    def friction_used(self, forces: Array) -> float:
        """The greatest share of its friction that any joint uses. At 1 all of it slips."""
        used = np.hypot(forces[:, 1], forces[:, 2]) * self._scales
        pushes = forces[:, 0] * self._scales
        used, limits = np.add.reduceat([used, self.friction * pushes], self._firsts, axis=1)
        return float((used / (limits + _LEAST_GRIP)).max())

    def jacobians_when_closed(self) -> Array:
        """As `jacobians`, if every spring were closed and none slipped."""
        jacobians = np.zeros((self.count, 3, 3))
        jacobians[:, 0, 0] = 1.0
        jacobians[:, 1, 1] = jacobians[:, 2, 2] = SHEAR * np.sign(self.friction)
        return jacobians

    def jacobians(self, stretch: Array, response: Response, expected: Array) -> Array:
        """For each spring, the 3 by 3 matrix of how fast its forces drop as it stretches.

        A slipping spring counts as stiff until the forces that the last step `expected` agree that
        it slips. This is the primal-dual Newton method of Chan, Golub and Mulet; the plain one
        overshoots wildly.
        """
        _, stiffness, limit, stuck_friction = response
        per_stretch = SHEAR / (np.maximum(stuck_friction, limit) + _TINY)
        shear = per_stretch * limit
        # Column by column, which is much quicker than broadcasting over such short rows.
        per_slip = np.where(stuck_friction > limit, -per_stretch, 0.0)
        slip_x, slip_y = stretch[:, 1] * per_slip, stretch[:, 2] * per_slip
        push, grip_x, grip_y = expected[:, 0], expected[:, 1], expected[:, 2]
        per_grip = shear / (np.maximum(self.friction * push, np.hypot(grip_x, grip_y)) + _TINY)
        grip_x, grip_y, by_push = grip_x * per_grip, grip_y * per_grip, self.friction * stiffness
        jacobians = np.zeros((self.count, 3, 3))
        jacobians[:, 0, 0] = stiffness
        jacobians[:, 1, 0], jacobians[:, 2, 0] = slip_x * by_push, slip_y * by_push
        jacobians[:, 1, 1], jacobians[:, 2, 2] = shear - grip_x * slip_x, shear - grip_y * slip_y
        jacobians[:, 1, 2] = jacobians[:, 2, 1] = (grip_x * slip_y + grip_y * slip_x) * -0.5
        return jacobians

    def on_bodies(self, forces: Array) -> Array:
        """The force and moment that the springs put on each member."""
        in_sets = forces.take(self._spring_in_slot, axis=0).reshape(len(self._by_sets), 1, -1)
        wrenches = (in_sets @ self._by_sets).ravel()
        sums = np.bincount(self._freedoms.ravel(), wrenches, 6 * len(self.masses))
        return np.asarray(sums, float).reshape(-1, 6)

    def on_joints(self, forces: Array) -> Array:
        """For each joint, the load on its second body: in grams, and about the origin."""
        forces_g = (self.unit_g * forces[:, None] @ self.axes)[:, 0]
        loads: Array = np.add.reduceat(
            np.concatenate([forces_g, cross(self.points, forces_g)], axis=1), self._firsts
        )
        return loads

    def linearised(self, jacobians: Array, damping: float) -> Solve:
        """The motion under any loads, were the springs linear and each body damped by its mass."""
        resisting = jacobians.take(self._spring_in_slot, axis=0) @ self._levers
        blocks = self._by_sets.transpose(0, 2, 1) @ resisting.reshape(self._by_sets.shape)
        return self._solver.factorised(blocks, damping * self.masses)


def _with_middles(corners: Array, sizes: Indexes) -> tuple[Array, Array, Indexes]:
    """Adds its middle to each outline of two corners or more. Gives points, stiffnesses and sizes.

    An evenly pressed area resists a twist at its points' mean distance from the middle: a quarter
    of a line's length, or two thirds of a disc's radius. The corners keep the share of the joint's
    stiffness that gives them that leverage. The mean is exact, over a fan of triangles.
    """
    ends, joint_of = sizes.cumsum(), np.arange(len(sizes)).repeat(sizes)
    starts = ends - sizes
    middles = np.add.reduceat(corners, starts) / sizes[:, None]
    following = np.arange(1, len(corners) + 1)
    following[ends - 1] = starts
    arms = corners - middles[joint_of]
    sides = arms[following] - arms
    vectors = np.array([arms, sides, cross(arms, sides)])
    radii, lengths, swept = np.sqrt((vectors * vectors).sum(axis=2))
    radii, lengths = radii + _LEAST_MM, lengths + _LEAST_MM
    # Each side runs from `near` to `far`, along a line that passes the middle at `heights`.
    near = (arms * sides).sum(axis=1) / lengths
    far, heights = near + lengths, swept / lengths + _LEAST_MM
    spans = np.arcsinh(far / heights) - np.arcsinh(near / heights)
    moments = heights * (far * radii[following] - near * radii + heights**2 * spans) / 6
    moment, area, radius = np.add.reduceat([moments, heights * lengths / 2, radii], starts, axis=1)
    shares = np.minimum(moment / area / (radius / sizes), _MOST_AT_CORNERS)
    shares = np.where(sizes > 2, shares, 1 / sizes)
    is_wide = sizes > 1
    order = np.concatenate([joint_of, is_wide.nonzero()[0]]).argsort(kind="stable")
    stiffnesses = np.concatenate([shares[joint_of], (sizes * (1 - shares))[is_wide]])
    return np.concatenate([corners, middles[is_wide]])[order], stiffnesses[order], sizes + is_wide
