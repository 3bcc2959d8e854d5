"""Limit analysis of rigid blocks, as a second-order cone program that Clarabel solves.

The unknowns are the bodies' small motions. They minimise the potential energy of the loads, while
each corner of each contact opens by at least its friction times its slip. The multipliers of those
conditions are contact forces that balance the loads, within Coulomb's cone. So one solution gives
both a mechanism and a state of equilibrium: the two theorems of limit analysis.

Clarabel keeps no state between solutions, so it cannot disturb a solver of the user's own.
"""

import enum
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from physics.body import TABLE, Body
from physics.forces import ContactForce
from physics.joints import Joint, leaders_of
from physics.loads import weight_n
from physics.settings import PhysicsSettings
from physics.vectors import Array, Indexes, across, as_vector, cross

# Of the six freedoms, those in the plane xz: along x, along z and about y.
_IN_PLANE = [0, 2, 4]
# A contact that pushes less than this share of the mean weight has only the solver's noise.
_LEAST_PUSH = 1e-4


class Outcome(enum.Enum):
    SOLVED = enum.auto()
    LOCKED = enum.auto()  # No motion meets the conditions, so the forces can grow without limit.
    UNDECIDED = enum.auto()


class Solution(NamedTuple):
    outcome: Outcome
    motion: Array  # For each piece: the shift of its centre of mass, then its turn in radians.
    forces_g: Array  # For each corner: what its first piece exerts on its second.
    factor: float  # The multiple of the applied loads that those forces balance.


class Corners(NamedTuple):
    """The corners of all joints, with a row for each."""

    pieces: Indexes
    points: Array
    normals: Array
    friction: Array


def corners_of(joints: Sequence[Joint]) -> Corners:
    counts = [len(joint.points) for joint in joints]
    return Corners(
        np.repeat(np.array([j.contact[:2] for j in joints], int).reshape(-1, 2), counts, axis=0),
        np.array([point for joint in joints for point in joint.points]).reshape(-1, 3),
        np.repeat(np.array([joint.normal for joint in joints]).reshape(-1, 3), counts, axis=0),
        np.repeat([joint.friction for joint in joints], counts),
    )


class ConeProgram:
    """Some bodies on their joints. It scales forces by the mean weight, and turns by the radius."""

    def __init__(
        self, bodies: Sequence[Body], joints: Sequence[Joint], settings: PhysicsSettings
    ) -> None:
        self.joints, self.corners = joints, corners_of(joints)
        self._is_in_plane = settings.in_plane_xz
        leaders = np.array(leaders_of(bodies))
        self._loose = np.flatnonzero(leaders != TABLE)
        # Each piece's rigid body, and lastly the table's. All that is fixed comes after the loose.
        firsts = np.unique(leaders[self._loose])
        self._rigid = np.where(leaders == TABLE, len(firsts), firsts.searchsorted(leaders))
        loose, owners = [bodies[piece] for piece in self._loose.tolist()], self._rigid[self._loose]
        masses_g = np.array([body.mass_g for body in loose])
        centres = np.array([body.centre_of_mass for body in loose])
        totals_g = np.bincount(owners, masses_g)
        self._unit_g = float(totals_g.mean())
        self._masses = totals_g / self._unit_g
        self._centres = np.zeros((len(firsts) + 1, 3))
        np.add.at(self._centres, owners, centres * (masses_g / totals_g[owners])[:, None])
        self._arms = centres - self._centres[owners]
        self._radii_mm = np.append(np.zeros(len(firsts)), np.inf)
        reach_mm = np.linalg.norm(self._arms, axis=1) + [body.radius_mm for body in loose]
        np.maximum.at(self._radii_mm, owners, reach_mm)
        self._free = np.array(_IN_PLANE if self._is_in_plane else range(6))
        self._weights = np.outer(self._masses, (0, 0, -1, 0, 0, 0))[:, self._free].ravel()
        self._applied = self._applied_loads(loose, owners) / weight_n(self._unit_g, settings)
        normals = self.corners.normals
        sideways = across(normals)
        gripping = self.corners.friction[:, None]
        # A cone's three rows: the opening, and the two slips times the friction.
        self._axes = np.stack(
            [normals, gripping * sideways, gripping * cross(normals, sideways)], axis=1
        )

    def collapse(self) -> Solution:
        """The greatest multiple of the applied loads that any forces can balance."""
        size = float(np.abs(self._applied).sum() / self._masses.sum())
        if not size:
            return self._solution(Outcome.LOCKED)
        still = np.zeros_like(self.corners.points)
        found = self._solve(self._weights, still, doing_unit_work=self._applied / size)
        return found._replace(factor=found.factor / size)

    def following(self, imposed: Array, damping: float = 0.0, compliance: float = 0.0) -> Solution:
        """The motion of least energy, if each corner's two sides are first `imposed` apart.

        With `damping`, a body resists a unit of motion with that share of its weight. With
        `compliance`, a corner closes by that much under the weight of all the bodies.
        """
        loads = self._weights + self._applied
        return self._solve(loads, imposed, None, damping, compliance / self._masses.sum())

    def contact_forces(self, found: Solution) -> tuple[ContactForce, ...]:
        """One force for each joint that pushes, at its centre of pressure."""
        forces = []
        for joint, rows in zip(self.joints, rows_of(self.joints), strict=True):
            forces_g = found.forces_g[rows]
            pushes_g = forces_g @ joint.normal
            if pushes_g.sum() > _LEAST_PUSH * self._unit_g:
                point = pushes_g @ self.corners.points[rows] / pushes_g.sum()
                if self._is_in_plane:
                    point[1] = np.mean(joint.contact.points, axis=0)[1]
                total_g = as_vector(forces_g.sum(axis=0))
                forces.append(ContactForce(*joint.contact[:2], as_vector(point), total_g))
        return tuple(forces)

    def _applied_loads(self, loose: Iterable[Body], owners: Indexes) -> Array:
        rows = np.zeros((len(self._masses), 6))
        for body, owner in zip(loose, owners, strict=True):
            for load in body.loads:
                arm = (body.point_of(load) - self._centres[owner]) / self._radii_mm[owner]
                rows[owner] += (*load.force_n, *cross(arm, np.array(load.force_n)))
        return rows[:, self._free].ravel()

    def _levers(self) -> tuple[Array, Indexes, Indexes]:
        """How each cone's rows change with each freedom: a sparse matrix's values and places."""
        pairs = self._rigid[self.corners.pieces]
        arms = (self.corners.points[:, None] - self._centres[pairs]) / self._radii_mm[pairs, None]
        first, second = (
            np.concatenate([self._axes, cross(arms[:, None, side], self._axes)], axis=2)
            for side in (0, 1)
        )
        values = np.stack([-first, second], axis=2)[..., self._free]
        count = len(self._free)
        rows = np.arange(3 * len(pairs)).reshape(-1, 3, 1, 1)
        columns = count * pairs[:, None, :, None] + np.arange(count)
        rows, columns = np.broadcast_arrays(rows, columns)
        is_used = (columns < len(self._weights)) & (values != 0)
        return values[is_used], rows[is_used], columns[is_used]

    def _solve(
        self,
        loads: Array,
        imposed: Array,
        doing_unit_work: Array | None = None,
        damping: float = 0.0,
        compliance: float = 0.0,
    ) -> Solution:
        import clarabel
        from scipy import sparse

        values, rows, columns = self._levers()
        count, freedoms = len(imposed), len(loads)
        matrix = sparse.csc_matrix((-values, (rows, columns)), (3 * count, freedoms))
        limits = (self._axes @ imposed[:, :, None]).ravel()
        cones = [clarabel.SecondOrderConeT(3)] * count
        stiffness = damping * np.repeat(self._masses, len(self._free))
        if compliance:  # One more unknown for each corner: its push.
            closing = (np.full(count, -compliance), (3 * np.arange(count), np.arange(count)))
            matrix = sparse.hstack([matrix, sparse.csc_matrix(closing, (3 * count, count))], "csc")
            stiffness = np.append(stiffness, np.full(count, compliance))
            loads = np.append(loads, np.zeros(count))
        if doing_unit_work is not None:
            matrix = sparse.vstack([matrix, doing_unit_work[None]], "csc")
            limits, cones = np.append(limits, 1.0), [*cones, clarabel.ZeroConeT(1)]
        squares, options = sparse.diags(stiffness, format="csc"), solver_options()
        found = clarabel.DefaultSolver(squares, -loads, matrix, limits, cones, options).solve()
        status = str(found.status).removeprefix("Almost")
        if status != "Solved":
            is_locked = status == "PrimalInfeasible"
            return self._solution(Outcome.LOCKED if is_locked else Outcome.UNDECIDED)
        multipliers = np.array(found.z)
        forces_g = (multipliers[: 3 * count].reshape(-1, 1, 3) @ self._axes)[:, 0] * self._unit_g
        factor = 1.0 if doing_unit_work is None else -float(multipliers[-1])
        return Solution(Outcome.SOLVED, self._of_pieces(found.x[:freedoms]), forces_g, factor)

    def _of_pieces(self, unknowns: Sequence[float]) -> Array:
        rigid = np.zeros((len(self._masses), 6))
        rigid[:, self._free] = np.reshape(unknowns, (len(rigid), -1))
        rigid[:, 3:] /= self._radii_mm[:-1, None]
        rows = rigid[self._rigid[self._loose]]
        rows[:, :3] += cross(rows[:, 3:], self._arms)
        motion = np.zeros((len(self._rigid) - 1, 6))
        motion[self._loose] = rows
        return motion

    def _solution(self, outcome: Outcome) -> Solution:
        """One that has neither a motion nor forces."""
        motion = np.zeros((len(self._rigid) - 1, 6))
        return Solution(outcome, motion, np.zeros_like(self.corners.points), np.inf)


def solver_options() -> Any:
    """Clarabel's settings."""
    import clarabel

    options = clarabel.DefaultSettings()
    # Its other linear solver uses threads, and would not repeat to the last bit.
    options.verbose, options.direct_solve_method = False, "qdldl"
    return options


def rows_of(joints: Iterable[Joint]) -> Iterator[slice]:
    """Each joint's rows among the corners."""
    ends = itertools.accumulate((len(joint.points) for joint in joints), initial=0)
    return itertools.starmap(slice, itertools.pairwise(ends))


def parting(bodies: Sequence[Body], corners: Corners, motion: Array) -> Array:
    """How far a small motion takes each corner's second piece from its first."""
    centres = np.array([*(body.centre_of_mass for body in bodies), (0, 0, 0)])
    rows = np.vstack([motion, np.zeros(6)])[corners.pieces]
    shifts = rows[..., :3] + cross(rows[..., 3:], corners.points[:, None] - centres[corners.pieces])
    apart: Array = shifts[:, 1] - shifts[:, 0]
    return apart
