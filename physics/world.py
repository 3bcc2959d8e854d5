"""The pybullet world of one fall. It is built afresh each time, as a reused one does not repeat."""

import math
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from physics.body import Body, Substance
from physics.bullet import load_pybullet
from physics.grips import ARM_MM
from physics.pace import Pace
from physics.settings import GRAVITY_MM_S2, MaterialFriction
from physics.shapes import Box, Solid
from physics.vectors import Array, Quat, Vector, cross, rotate

TICK_S = 0.01

# pybullet's fixed tolerances suit things a few units long, so its unit is our centimetre.
_UNIT_MM = 10.0
_GRAVITY = GRAVITY_MM_S2 / _UNIT_MM
_MASS_UNIT_G = 20.0
_TABLE_HALF_MM = (1e7, 1e7, 1e3)
_LEAST_FRICTION = 1e-4
# pybullet remembers a contact until it has slid or parted by this share of a body's size. With its
# own 0.02, a brick could come to rest on a remembered contact most of a millimetre away.
_CONTACT_MEMORY = 0.003

# Each step starts from this share of the last one's impulses. With all of them, a tall stack sways
# more and more until it falls. With less it sinks, so each step also mends a share of any overlap.
_WARM_START = 0.95
_OVERLAP_MENDED = 0.1

_FADE = 0.95  # The share of its speed that a damped body loses in a second.

# Collision groups as bits. Only pairs with a live body are worth a test.
_LIVE = {Substance.WOOD: 1, Substance.PLASTIC: 2}
_ANY_LIVE = 3
_HELD = 4
_TABLES = {Substance.WOOD: 8, Substance.PLASTIC: 16}


class World:
    """Bodies that are not `live` are held still. Use it in a `with` block."""

    def __init__(self, bodies: Sequence[Body], friction: MaterialFriction, is_shoved: bool) -> None:
        self.live: set[int] = set()
        self._bullet = load_pybullet()
        self._client = self._bullet.connect(self._bullet.DIRECT)
        self._bodies = bodies
        centres = np.array([body.centre_of_mass for body in bodies])
        self._origin = np.append(centres[:, :2].mean(axis=0), 0.0)
        # For each body: its centre of mass in millimetres, then its quaternion.
        self.poses = np.hstack([centres, [_normalised(body.quat) for body in bodies]])
        self._poses_before = self.poses
        self._before: dict[int, tuple[Any, Any]] = {}
        self._travel_mm = np.zeros(len(bodies))
        self._pace = Pace(np.array([body.shape.thickness_mm for body in bodies]), is_shoved)
        self._call(
            "setPhysicsEngineParameter",
            solverResidualThreshold=0,
            warmStartingFactor=_WARM_START,
            contactBreakingThreshold=_CONTACT_MEMORY,
            contactERP=_OVERLAP_MENDED,
            deterministicOverlappingPairs=1,
        )
        self._fill(friction)

    def __enter__(self) -> "World":
        return self

    def __exit__(self, *_: object) -> None:
        self._call("disconnect")

    def pose_of(self, index: int) -> tuple[Vector, Quat]:
        """As `Body` takes it."""
        x, y, z, qx, qy, qz, qw = self.poses[index].tolist()
        quat = (qx, qy, qz, qw)
        dx, dy, dz = rotate(quat, self._bodies[index].shape.centroid_mm)
        return (x - dx, y - dy, z - dz), quat

    def set_gravity(self, gravity: Vector) -> None:
        self._call("setGravity", *(part * _GRAVITY for part in gravity))

    def release(self, indexes: Collection[int]) -> None:
        for index in sorted(indexes):
            body = self._bodies[index]
            mass = body.mass_g / _MASS_UNIT_G
            # pybullet would give a dome the inertia of the box around it.
            inertia = [mass * square / _UNIT_MM**2 for square in body.shape.inertia_mm2.diagonal()]
            self._call("changeDynamics", index, -1, mass=mass, localInertiaDiagonal=inertia)
            self._group(index, _LIVE[body.material], _ANY_LIVE | _HELD | _TABLES[body.material])
        self.live.update(indexes)
        self._pace.adapt(sorted(self.live), self.poses[:, 2], self._travel_mm)

    def hold(self, indexes: Collection[int]) -> None:
        for index in sorted(indexes):
            self._call("resetBaseVelocity", index, (0, 0, 0), (0, 0, 0))
            self._call("changeDynamics", index, -1, mass=0)
            self._group(index, _HELD, _ANY_LIVE)
        self.live.difference_update(indexes)

    def damp(self) -> None:
        """From now on all motion fades, as the small losses of real wood would make it."""
        for index in range(len(self._bodies)):
            self._call("changeDynamics", index, -1, linearDamping=_FADE, angularDamping=_FADE)

    def rewind(self) -> None:
        """Puts the live bodies back as they were before the last tick."""
        for index, (pose, velocities) in self._before.items():
            self._call("resetBasePositionAndOrientation", index, *pose)
            self._call("resetBaseVelocity", index, *velocities)
        self.poses = self._poses_before

    def touching(self) -> set[tuple[int, int]]:
        """The pairs of live bodies that are in contact."""
        pairs = {point[1:3] for point in self._call("getContactPoints")}
        return {pair for pair in pairs if self.live.issuperset(pair)}

    def tick(self, watched: Collection[int]) -> Array:
        """Runs for `TICK_S`. Gives the mean load that live bodies put on each watched one."""
        self._poses_before = self.poses.copy()
        self._before = {index: self._state(index) for index in self.live} if watched else {}
        step_s = TICK_S / self._pace.steps
        self._call("setPhysicsEngineParameter", step_s, numSolverIterations=self._pace.iterations)
        step, contacts = self._bullet.stepSimulation, self._bullet.getContactPoints
        live, blows = self.live, []
        for _ in range(self._pace.steps):
            step(self._client)
            if watched:
                blows += [
                    point
                    for point in contacts(physicsClientId=self._client)
                    if point[9] > 0 and (point[1] in watched or point[2] in watched)
                ]
        loads = self._loads([blow for blow in blows if blow[1] in live or blow[2] in live])
        self._read_poses()
        return loads

    def _state(self, index: int) -> tuple[Any, Any]:
        pose = self._bullet.getBasePositionAndOrientation(index, self._client)
        return pose, self._bullet.getBaseVelocity(index, self._client)

    def _loads(self, blows: Sequence[Any]) -> Array:
        loads = np.zeros((len(self._bodies), 6))
        if not blows:
            return loads
        # pybullet gives the force on a contact's first body as three sizes along three axes.
        on_first = np.array([blow[1] not in self.live for blow in blows])
        held = np.where(on_first, [blow[1] for blow in blows], [blow[2] for blow in blows])
        sizes = np.array([(blow[9], blow[10], blow[12]) for blow in blows])
        vectors = np.array([blow[7] + blow[11] + blow[13] + blow[6] for blow in blows])
        forces = (vectors[:, :9].reshape(-1, 3, 3) * sizes[..., None]).sum(axis=1)
        forces *= np.where(on_first, 1, -1)[:, None] * (_MASS_UNIT_G / _GRAVITY / self._pace.steps)
        arms = (vectors[:, 9:] * _UNIT_MM + self._origin - self.poses[held, :3]) / ARM_MM
        np.add.at(loads, held, np.hstack([forces, cross(arms, forces)]))
        return loads

    def _read_poses(self) -> None:
        if not (live := sorted(self.live)):
            return
        read = self._bullet.getBasePositionAndOrientation
        poses = np.array([at + quat for at, quat in (read(i, self._client) for i in live)])
        poses[:, :3] = poses[:, :3] * _UNIT_MM + self._origin
        self._travel_mm[live] = np.linalg.norm(poses[:, :3] - self.poses[live, :3], axis=1)
        self.poses[live] = poses
        self._pace.adapt(live, self.poses[:, 2], self._travel_mm)

    def _fill(self, friction: MaterialFriction) -> None:
        # pybullet multiplies two bodies' frictions. One table for each material gives every pair
        # its own figure, but for plastic on plastic.
        wood = math.sqrt(max(friction.wood, _LEAST_FRICTION))
        factors = {Substance.WOOD: wood, Substance.PLASTIC: friction.plastic / wood}
        shapes: dict[Solid, int] = {}
        for index, body in enumerate(self._bodies):
            if body.shape not in shapes:
                shapes[body.shape] = self._shape(body.shape)
            at = (self.poses[index, :3] - self._origin) / _UNIT_MM
            # A body made without mass can never be released, so it is made with one and then held.
            mass = 0 if body.fixed else body.mass_g / _MASS_UNIT_G
            pose = (at.tolist(), self.poses[index, 3:].tolist())
            self._add(mass, shapes[body.shape], pose, factors[body.material])
        self.hold(range(len(self._bodies)))
        halves = [half / _UNIT_MM for half in _TABLE_HALF_MM]
        top = self._call("createCollisionShape", self._bullet.GEOM_BOX, halfExtents=halves)
        for material, factor in factors.items():
            pose = ([0, 0, -halves[2]], [0, 0, 0, 1])
            table = self._add(0, top, pose, friction.table / max(factor, _LEAST_FRICTION))
            self._group(table, _TABLES[material], _LIVE[material])

    def _add(self, mass: float, shape: int, pose: tuple[Any, Any], friction: float) -> int:
        index: int = self._call("createMultiBody", mass, shape, -1, *pose, useMaximalCoordinates=1)
        undamped = {"linearDamping": 0, "angularDamping": 0, "restitution": 0}
        self._call(
            "changeDynamics", index, -1, lateralFriction=friction, frictionAnchor=1, **undamped
        )
        return index

    def _group(self, index: int, group: int, meets: int) -> None:
        self._call("setCollisionFilterGroupMask", index, -1, group, meets)

    def _shape(self, shape: Solid) -> Any:
        if isinstance(shape, Box):
            halves = [side / 2 / _UNIT_MM for side in shape.size_mm]
            return self._call("createCollisionShape", self._bullet.GEOM_BOX, halfExtents=halves)
        corners = (shape.hull.corners - shape.centroid_mm) / _UNIT_MM
        return self._call("createCollisionShape", self._bullet.GEOM_MESH, vertices=corners.tolist())

    def _call(self, name: str, *arguments: object, **options: object) -> Any:
        return getattr(self._bullet, name)(*arguments, **options, physicsClientId=self._client)


def _normalised(quat: Quat) -> list[float]:
    return [part / math.hypot(*quat) for part in quat]
