"""The pybullet world of one fall.

It is always at a brick's scale, whatever the size of the structure and the strength of gravity.
"""

import itertools
import math
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from physics.ballast import BEARABLE_RATIO, inertial_masses
from physics.body import TABLE, Body
from physics.bullet import return_client
from physics.bullet_bodies import BulletBodies, links_of
from physics.joints import leaders_of
from physics.keyframes import PLACE
from physics.load_paths import Load, plus
from physics.rigid_bodies import RigidBody, rigid_body
from physics.scale import Scale
from physics.settings import GRAVITY_MM_S2, PhysicsSettings
from physics.step_size import StepSize
from physics.vectors import ORIGIN, Array, Vector, compose, inverse, normalised, rotate

TICK_S = 0.01

# pybullet's fixed tolerances suit things a few units long, so its unit is our centimetre.
_UNIT_MM = 10.0
_GRAVITY = GRAVITY_MM_S2 / _UNIT_MM
# Each step starts from this share of the last one's impulses. With all of them, a tall stack sways
# more and more until it falls. With less it sinks, so each step also mends a share of any overlap.
_WARM_START = 0.95
_OVERLAP_MENDED = 0.1
# Mending adds to a bounce, so little is done while anything travels this far in a tick.
_OVERLAP_MENDED_IN_A_BOUNCE, _BOUNCING_MM = 0.01, 0.6
# Slower meetings do not bounce, or nothing would come to rest. Gravity gives this in three steps.
_LEAST_BOUNCING_SPEED = 3.0
_FADE = 0.95  # The share of its speed that a damped body loses in a second.
# In a larger structure, a held body enters the world only once a live one comes near.
_FEW_BODIES = 80
_SIDEWAYS = 0.5  # The most that the normal of a contact at a side rises.


class _Watched(NamedTuple):
    """Held pieces, as long as the live ones stay the same."""

    pieces: Collection[int]
    leaders: list[int]
    poses: Array
    reach_mm: Array  # For each, and each live piece: how far apart they could touch at rest.


class World:
    """Pieces that are not `live` are held still. Use it in a `with` block."""

    def __init__(
        self, bodies: Sequence[Body], settings: PhysicsSettings, scale: Scale, is_shaken: bool
    ) -> None:
        self.live: set[int] = set()
        # For each piece: its centre of mass in millimetres, then its quaternion.
        self.poses = np.array([body.centre_of_mass + normalised(body.quat) for body in bodies])
        self._bodies, self._scale, self._is_in_plane = bodies, scale, settings.in_plane_xz
        self._unit_mm = _UNIT_MM * scale.length
        masses_g = sorted(body.mass_g for body in bodies if not body.fixed)
        self._unit_g = masses_g[len(masses_g) // 2]
        self._origin = np.append(self.poses[:, :2].mean(axis=0), 0.0)
        self._row_units = np.where(PLACE, self._unit_mm, 1.0)
        self._row_origin = np.append(self._origin, np.zeros(4))
        self._leaders = [i if at == TABLE else at for i, at in enumerate(leaders_of(bodies)[:-1])]
        self._pieces: dict[int, list[int]] = {}
        for index, leader in enumerate(self._leaders):
            self._pieces.setdefault(leader, []).append(index)
        self._rigid: dict[int, RigidBody] = {}
        self._moving: list[RigidBody] = []
        self._read: dict[int, Any] = {}
        self._lent: list[RigidBody] = []
        self._inertial_g: dict[int, float] = {}
        self._before: tuple[Array, list[Any]] = (self.poses, [])
        self._gravity, self._bounces = ORIGIN, settings.restitution > 0
        self._solver: dict[str, float] = {}
        self._watched: _Watched | None = None
        self._unfelt: set[int] = set()
        self._unclamped: set[int] = set()
        self._radii_mm = np.array([body.radius_mm for body in bodies])
        self._travel_mm = np.array([math.hypot(*b.velocity_mm_s) for b in bodies]) * self.tick_s
        thicknesses_mm = np.array([body.shape.thickness_mm for body in bodies])
        loose_count = len(set(leaders_of(bodies))) - 1
        self._step_size = StepSize(thicknesses_mm, is_shaken, loose_count, scale.length)
        self._made = BulletBodies(bodies, settings, self._unit_mm, self._unit_g)
        self._made.call(
            "setPhysicsEngineParameter",
            warmStartingFactor=_WARM_START,
            deterministicOverlappingPairs=1,
            restitutionVelocityThreshold=_LEAST_BOUNCING_SPEED,
        )
        self._note_live()
        self._absent = np.arange(len(bodies))
        self._bounds = np.array([body.bounds for body in bodies])
        if len(bodies) <= _FEW_BODIES:
            self._bring_in(range(len(bodies)))

    def __enter__(self) -> "World":
        return self

    def __exit__(self, *_: object) -> None:
        return_client(self._made.client)

    @property
    def tick_s(self) -> float:
        return TICK_S * self._scale.time

    @property
    def travel_mm(self) -> float:
        """The furthest that a piece went in the last tick."""
        return float(max(self._travel_mm.tolist()))

    def release(self, pieces: Collection[int]) -> None:
        self._bring_in(sorted(pieces))
        for rigid in self._rigid_bodies(set(pieces) - self.live):
            self._made.release(rigid)
            self._inertial_g[rigid.pieces[0]] = rigid.mass_g
            self.live.update(rigid.pieces)
        self._note_live()
        self._unfelt.update(pieces)

    def launch(self) -> None:
        """Gives the live bodies their starting velocities."""
        for rigid in self._moving:
            x, y, z = (part * self._scale.time / self._unit_mm for part in rigid.velocity_mm_s)
            velocity = (x, 0.0 if self._is_in_plane else y, z)
            self._made.call("resetBaseVelocity", self._id(rigid), velocity, ORIGIN)

    def hold(self, pieces: Collection[int]) -> None:
        for rigid in self._rigid_bodies(pieces):
            self._made.hold(rigid)
            self.live.difference_update(rigid.pieces)
            self._travel_mm[rigid.pieces] = 0.0
        self._note_live()

    def damp(self, pieces: Iterable[int], is_on: bool) -> None:
        """Lets their motion fade, as the small losses of real wood would make it."""
        fade = _FADE if is_on else 0.0
        for rigid in self._rigid_bodies(pieces):
            self._made.call(
                "changeDynamics", self._id(rigid), -1, linearDamping=fade, angularDamping=fade
            )

    def loosen(self, friction_share: float) -> None:
        """Shakes the live bodies out of a rest that only pybullet believes in.

        It keeps a contact until that has slid 2% of a body's size, even off an edge, and a body
        that has slid to a stop has no friction to spare.
        """
        for rigid in self._moving:
            self._made.filter(rigid, is_live=True)
            self._made.scale_friction(rigid, friction_share)
        self._unfelt.update(self.live)

    def unclamp(self, pieces: Iterable[int]) -> None:
        """Takes their friction away for as long as they overlap something at their sides.

        Pieces that overlap by a hair only touch, but pybullet would press them apart for ever.
        """
        self._unclamped = set(pieces)

    def rewind(self) -> None:
        """Puts the live bodies back as they were before the last tick."""
        (self.poses, states), self._read = self._before, {}
        for made, pose, velocities in states:
            self._made.call("resetBasePositionAndOrientation", made, *pose)
            self._made.call("resetBaseVelocity", made, *velocities)

    def touching(self) -> set[tuple[int, int]]:
        """The pairs of live pieces that are in contact or in one group."""
        leader_of = self._made.leader_of_id.get
        pairs = {point[1:3] for point in self._made.call("getContactPoints")}
        leaders = {(leader_of(one, TABLE), leader_of(other, TABLE)) for one, other in pairs}
        leaders.update((self._leaders[piece], piece) for piece in self.live)
        return {pair for pair in leaders if self.live.issuperset(pair)}

    def steps(self, least: int) -> int:
        """How many steps the next tick will take."""
        heights_mm, travel_mm = self.poses[:, 2].take(self._live), self._travel_mm.take(self._live)
        self._step_size.adapt(self._live.tolist(), heights_mm.tolist(), travel_mm.tolist())
        return max(least, self._step_size.steps)

    def tick(
        self,
        gravities: Sequence[Vector],
        watched: Collection[int],
        after_step: Callable[[], None] | None = None,
    ) -> dict[int, Load]:
        """Takes a step under each gravity. Gives the mean blows on the watched pieces."""
        made, bullet, client = self._made, self._made.bullet, self._made.client
        self._bring_in_neighbours()
        self._lend_inertia()
        if self._unclamped:
            self._free_the_clamped()
        if self._unfelt and not made.has_only_boxes:
            made.feel_for_contacts(self._rigid_bodies(self._unfelt))
        self._unfelt.clear()
        ids = self._within_reach(watched)
        self._before = (self.poses, self._states() if ids else [])
        is_bouncing = self._bounces and self.travel_mm > _BOUNCING_MM * self._scale.length
        solver = {
            "fixedTimeStep": TICK_S / len(gravities),
            "contactERP": _OVERLAP_MENDED_IN_A_BOUNCE if is_bouncing else _OVERLAP_MENDED,
            "solverResidualThreshold": self._step_size.residual,
            "numSolverIterations": self._step_size.iterations,
        }
        if solver != self._solver:
            self._solver = solver
            made.call("setPhysicsEngineParameter", **solver)
        points: list[Any] = []
        for gravity in gravities:
            if self._lent or gravity is not self._gravity:
                self._pull(gravity)
            bullet.stepSimulation(client)
            if self._is_in_plane:
                self._keep_in_plane()
            if ids:
                points += self._pushes_on(ids)
            if after_step:
                self._read_poses()
                after_step()
        self._read_poses()
        shifts = self.poses - self._before[0]
        self._travel_mm = np.sqrt((shifts * shifts).dot(PLACE))
        return self._blows(points, ids, len(gravities)) if points else {}

    def _free_the_clamped(self) -> None:
        self._made.call("performCollisionDetection")
        for rigid in self._rigid_bodies(self._unclamped & self.live):
            points = self._made.call("getContactPoints", self._id(rigid))
            is_clamped = any(point[8] < 0 and abs(point[7][2]) < _SIDEWAYS for point in points)
            self._made.scale_friction(rigid, 0.0 if is_clamped else 1.0)
            self._made.filter(rigid, is_live=True)  # A remembered contact keeps its friction.
            if not is_clamped:
                self._unclamped.difference_update(rigid.pieces)

    def _within_reach(self, watched: Collection[int]) -> set[int]:
        """The watched bodies that a live one could touch in the next tick."""
        if not watched:
            return set()
        if self._watched is None or self._watched.pieces is not watched:
            others, radii_mm = list(watched), self._radii_mm
            reach_mm = radii_mm[others, None] + radii_mm[self._live] + self._unit_mm / 5
            leaders = [self._leaders[piece] for piece in others]
            self._watched = _Watched(watched, leaders, self.poses[others, None], reach_mm)
        _, leaders, poses, reach_mm = self._watched
        apart = poses - self.poses.take(self._live, 0)
        reach_mm = reach_mm + 2 * self._travel_mm.take(self._live)
        rows, _ = ((apart * apart) @ PLACE < reach_mm * reach_mm).nonzero()
        ids = self._made.ids
        return {ids[leaders[row]] for row in set(rows.tolist()) if leaders[row] in ids}

    def _pushes_on(self, ids: set[int]) -> list[Any]:
        find, client = self._made.bullet.getContactPoints, self._made.client
        if len(ids) < len(self._moving):
            return [p for made in sorted(ids) for p in find(made, physicsClientId=client) if p[9]]
        return [p for p in find(physicsClientId=client) if p[9] and (p[1] in ids or p[2] in ids)]

    def _pull(self, gravity: Vector) -> None:
        x, y, z = gravity[0], 0.0 if self._is_in_plane else gravity[1], gravity[2]
        if gravity != self._gravity:
            self._gravity = gravity
            self._made.call("setGravity", x * _GRAVITY, y * _GRAVITY, z * _GRAVITY)
        for rigid in self._lent:
            lift = (rigid.mass_g - self._inertial_g[rigid.pieces[0]]) / self._unit_g * _GRAVITY
            at, _ = self._made.call("getBasePositionAndOrientation", self._id(rigid))
            force, frame = (x * lift, y * lift, z * lift), self._made.bullet.WORLD_FRAME
            self._made.call("applyExternalForce", self._id(rigid), -1, force, at, frame)

    def _keep_in_plane(self) -> None:
        """pybullet has no such constraint, so each step's motion out of the plane is taken back."""
        self._read = {}
        for rigid, (made, (at, quat), (velocity, spin)) in zip(
            self._moving, self._states(), strict=True
        ):
            _, y, _, w = compose(quat, inverse(rigid.quat))
            at = (at[0], (rigid.centre[1] - self._origin[1]) / self._unit_mm, at[2])
            quat = compose(normalised((0.0, y, 0.0, w)), rigid.quat)
            self._made.call("resetBasePositionAndOrientation", made, at, quat)
            self._made.call(
                "resetBaseVelocity", made, (velocity[0], 0, velocity[2]), (0, spin[1], 0)
            )

    def _lend_inertia(self) -> None:
        if not (self._is_uneven or self._lent):
            return
        wanted_g = masses_g = [rigid.mass_g for rigid in self._moving]
        if self._is_uneven:
            boxes = self._boxes()
            meeting = np.asarray((boxes[0][:, :, None] <= boxes[1][:, None]).all(axis=0))
            heights = (boxes[0][2] + boxes[1][2]) / 2
            wanted_g = inertial_masses(np.array(masses_g), heights, meeting & meeting.T).tolist()
        for rigid, mass_g in zip(self._moving, wanted_g, strict=True):
            if mass_g != self._inertial_g[rigid.pieces[0]]:
                self._inertial_g[rigid.pieces[0]] = mass_g
                self._made.weigh(rigid, mass_g)
        self._lent = [r for r in self._moving if self._inertial_g[r.pieces[0]] > r.mass_g]

    def _boxes(self) -> tuple[Array, Array]:
        """The least and the greatest x, y and z of each live body in the next tick."""
        find, client = self._made.bullet.getAABB, self._made.client
        rows: list[float] = []
        for rigid, made in zip(self._moving, self._moving_ids, strict=True):
            for link in links_of(rigid):
                least, most = find(made, link, client)
                rows += least + most
        starts = [0, *itertools.accumulate(len(rigid.pieces) for rigid in self._moving[:-1])]
        travel_mm = np.maximum.reduceat(self._travel_mm[self._live], starts)
        reach = 2 * travel_mm / self._unit_mm + _GRAVITY * TICK_S**2
        boxes = np.array(rows).reshape(-1, 6).T
        return (
            np.minimum.reduceat(boxes[:3], starts, 1) - reach,
            np.maximum.reduceat(boxes[3:], starts, 1) + reach,
        )

    def _bring_in_neighbours(self) -> None:
        if not len(self._absent):
            return
        live = self._live
        reach_mm = (1.5 * self._radii_mm[live] + 3 * self._travel_mm[live] + self._unit_mm)[:, None]
        least, most = self.poses[live, :3] - reach_mm, self.poses[live, :3] + reach_mm
        bounds = self._bounds[self._absent]
        is_near = ((bounds[:, 0] <= most.max(axis=0)) & (bounds[:, 1] >= least.min(axis=0))).all(1)
        self._bring_in(self._absent[is_near].tolist())

    def _bring_in(self, pieces: Iterable[int]) -> None:
        leaders = sorted({self._leaders[piece] for piece in pieces}.difference(self._rigid))
        for leader in leaders:
            rigid = self._rigid[leader] = rigid_body(self._bodies, self._pieces[leader])
            at = (rigid.centre - self._origin) / self._unit_mm
            self._made.add(rigid, (at.tolist(), rigid.quat))
        if leaders:
            self._absent = np.array(
                [i for i in self._absent if self._leaders[i] not in self._rigid]
            )

    def _rigid_bodies(self, pieces: Iterable[int]) -> list[RigidBody]:
        return [self._rigid[leader] for leader in sorted({self._leaders[i] for i in pieces})]

    def _id(self, rigid: RigidBody) -> int:
        return self._made.ids[rigid.pieces[0]]

    def _states(self) -> list[Any]:
        bullet, client = self._made.bullet, self._made.client
        pose_of, velocity_of = bullet.getBasePositionAndOrientation, bullet.getBaseVelocity
        read = self._read or {made: pose_of(made, client) for made in self._moving_ids}
        return [(made, pose, velocity_of(made, client)) for made, pose in read.items()]

    def _blows(self, points: Sequence[Any], ids: Collection[int], steps: int) -> dict[int, Load]:
        sums: dict[int, Load] = {}
        for point in points:
            # pybullet gives the force on a contact's first body as three sizes along three axes.
            _, first, second, _, _, _, (x, y, z), normal, _, push, rub, one, other_rub, other = (
                point
            )
            fx = push * normal[0] + rub * one[0] + other_rub * other[0]
            fy = push * normal[1] + rub * one[1] + other_rub * other[1]
            fz = push * normal[2] + rub * one[2] + other_rub * other[2]
            if first not in ids:
                first, fx, fy, fz = second, -fx, -fy, -fz
            load = (fx, fy, fz, y * fz - z * fy, z * fx - x * fz, x * fy - y * fx)
            sums[first] = plus(sums[first], load) if first in sums else load
        grams, (x, y, _), unit_mm = (
            self._unit_g / _GRAVITY / steps,
            self._origin.tolist(),
            self._unit_mm,
        )
        blows = {}
        for made, load in sums.items():
            fx, fy, fz, mx, my, mz = (grams * part for part in load)
            moment = (unit_mm * mx + y * fz, unit_mm * my - x * fz, unit_mm * mz + x * fy - y * fx)
            blows[self._made.leader_of_id[made]] = (fx, fy, fz, *moment)
        return blows

    def _read_poses(self) -> None:
        read, client = self._made.bullet.getBasePositionAndOrientation, self._made.client
        self._read = {made: read(made, client) for made in self._moving_ids}
        rows = [at + quat for at, quat in self._read.values()]
        if self._has_parts:
            rows = [
                row
                for rigid, whole in zip(self._moving, rows, strict=True)
                for row in self._of_parts(rigid, whole)
            ]
        poses = np.fromiter(itertools.chain(*rows), float, 7 * len(rows)).reshape(-1, 7)
        self.poses = self.poses.copy()
        self.poses[self._live] = poses * self._row_units + self._row_origin

    def _of_parts(self, rigid: RigidBody, whole: Any) -> list[Any]:
        at, quat = np.array(whole[:3]), whole[3:]
        return [
            (*(at + np.divide(rotate(quat, arm), self._unit_mm)), *compose(quat, turn))
            for arm, turn in rigid.places
        ] or [whole]

    def _note_live(self) -> None:
        self._moving = self._rigid_bodies(self.live)
        self._moving_ids = [self._id(rigid) for rigid in self._moving]
        self._live = np.array([piece for rigid in self._moving for piece in rigid.pieces], int)
        self._has_parts = any(rigid.places for rigid in self._moving)
        masses_g = [rigid.mass_g for rigid in self._moving] or [1.0]
        self._is_uneven = max(masses_g) > BEARABLE_RATIO * min(masses_g)
        self._read, self._watched = {}, None
