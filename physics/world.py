"""The pybullet world of one fall. It is built afresh each time, as a reused one does not repeat."""

import math
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from physics.body import Body, Material
from physics.bullet import load_pybullet
from physics.grips import ARM_MM
from physics.settings import GRAVITY_MM_S2, Friction
from physics.shapes import Box, Shape, hull_of
from physics.vectors import Array, Quat, Vector, cross, rotate

TICK_S = 0.01

# pybullet's fixed tolerances suit things a few units long, so its unit is our centimetre.
_UNIT_MM = 10.0
_GRAVITY = GRAVITY_MM_S2 / _UNIT_MM
_MASS_UNIT_G = 20.0
_STEPS_PER_TICK = 10
_MOST_STEPS_PER_TICK = 200
# In one step nothing may travel further than this share of the thinnest body.
_STRIDE = 0.15
# The solver gets about this many iterations times moving bodies, within these bounds.
_EFFORT = 1500
_ITERATIONS = (25, 150)
_TABLE_HALF_MM = (1e7, 1e7, 1e3)
_LEAST_FRICTION = 1e-4
# pybullet remembers a contact until it has slid or parted by this share of a body's size. With its
# own 0.02, a brick could come to rest on a remembered contact most of a millimetre away.
_CONTACT_MEMORY = 0.003

# Collision groups as bits. Only pairs with a live body are worth a test.
_LIVE = {Material.WOOD: 1, Material.PLASTIC: 2}
_ANY_LIVE = 3
_HELD = 4
_TABLES = {Material.WOOD: 8, Material.PLASTIC: 16}


class World:
    """Bodies that are not `live` are held still. Use it in a `with` block."""

    def __init__(self, bodies: Sequence[Body], friction: Friction) -> None:
        self.live: set[int] = set()
        self._bullet = load_pybullet()
        self._client = self._bullet.connect(self._bullet.DIRECT)
        self._bodies = bodies
        centres = np.array([body.centre_of_mass for body in bodies])
        self._origin = np.append(centres[:, :2].mean(axis=0), 0.0)
        # For each body: its centre of mass in millimetres, then its quaternion.
        self.poses = np.hstack([centres, [_normalised(body.quat) for body in bodies]])
        self._stride_mm = _STRIDE * min(body.shape.thickness_mm for body in bodies)
        self._steps = _STEPS_PER_TICK
        self._call(
            "setPhysicsEngineParameter",
            solverResidualThreshold=0,
            warmStartingFactor=1,
            contactBreakingThreshold=_CONTACT_MEMORY,
            contactERP=0.02,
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
        dx, dy, dz = rotate(quat, (0.0, 0.0, self._bodies[index].shape.centre_of_mass_mm))
        return (x - dx, y - dy, z - dz), quat

    def set_gravity(self, gravity: Vector) -> None:
        self._call("setGravity", *(part * _GRAVITY for part in gravity))

    def release(self, indexes: Collection[int]) -> None:
        for index in sorted(indexes):
            body = self._bodies[index]
            self._call("changeDynamics", index, -1, mass=body.mass_g / _MASS_UNIT_G)
            self._group(index, _LIVE[body.material], _ANY_LIVE | _HELD | _TABLES[body.material])
        self.live.update(indexes)

    def hold(self, indexes: Collection[int]) -> None:
        for index in sorted(indexes):
            self._call("resetBaseVelocity", index, (0, 0, 0), (0, 0, 0))
            self._call("changeDynamics", index, -1, mass=0)
            self._group(index, _HELD, _ANY_LIVE)
        self.live.difference_update(indexes)

    def strike(self, index: int, load: Array) -> None:
        """Gives a body, in the next step, the impulse of a load that lasted a tick."""
        scaled = load * (_GRAVITY * self._steps / _MASS_UNIT_G)
        centre = ((self.poses[index, :3] - self._origin) / _UNIT_MM).tolist()
        moment = (scaled[3:] * ARM_MM / _UNIT_MM).tolist()
        frame = self._bullet.WORLD_FRAME
        self._call("applyExternalForce", index, -1, scaled[:3].tolist(), centre, frame)
        self._call("applyExternalTorque", index, -1, moment, frame)

    def tick(self, watched: Collection[int]) -> Array:
        """Runs for `TICK_S`. Gives the mean load that live bodies put on each watched one."""
        least, most = _ITERATIONS
        iterations = max(least, min(most, _EFFORT // max(1, len(self.live))))
        step_s = TICK_S / self._steps
        self._call("setPhysicsEngineParameter", step_s, numSolverIterations=iterations)
        step, contacts = self._bullet.stepSimulation, self._bullet.getContactPoints
        live, blows = self.live, []
        for _ in range(self._steps):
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
        forces *= np.where(on_first, 1, -1)[:, None] * (_MASS_UNIT_G / _GRAVITY / self._steps)
        arms = (vectors[:, 9:] * _UNIT_MM + self._origin - self.poses[held, :3]) / ARM_MM
        np.add.at(loads, held, np.hstack([forces, cross(arms, forces)]))
        return loads

    def _read_poses(self) -> None:
        if not (live := sorted(self.live)):
            return
        read = self._bullet.getBasePositionAndOrientation
        poses = np.array([at + quat for at, quat in (read(i, self._client) for i in live)])
        poses[:, :3] = poses[:, :3] * _UNIT_MM + self._origin
        travel_mm = np.linalg.norm(poses[:, :3] - self.poses[live, :3], axis=1).max()
        steps = math.ceil(travel_mm / self._stride_mm)
        self._steps = max(_STEPS_PER_TICK, min(_MOST_STEPS_PER_TICK, steps))
        self.poses[live] = poses

    def _fill(self, friction: Friction) -> None:
        # pybullet multiplies two bodies' frictions. One table for each material gives every pair
        # its own figure, but for plastic on plastic.
        wood = math.sqrt(max(friction.wood, _LEAST_FRICTION))
        factors = {Material.WOOD: wood, Material.PLASTIC: friction.plastic / wood}
        shapes: dict[Shape, int] = {}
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

    def _shape(self, shape: Shape) -> Any:
        if isinstance(shape, Box):
            halves = [side / 2 / _UNIT_MM for side in shape.size_mm]
            return self._call("createCollisionShape", self._bullet.GEOM_BOX, halfExtents=halves)
        corners = (hull_of(shape).corners - (0, 0, shape.centre_of_mass_mm)) / _UNIT_MM
        return self._call("createCollisionShape", self._bullet.GEOM_MESH, vertices=corners.tolist())

    def _call(self, name: str, *arguments: object, **options: object) -> Any:
        return getattr(self._bullet, name)(*arguments, **options, physicsClientId=self._client)


def _normalised(quat: Quat) -> list[float]:
    return [part / math.hypot(*quat) for part in quat]
