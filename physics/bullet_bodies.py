"""Our bodies in one pybullet world: making them, and switching them between held and live."""

import functools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from physics.body import Body
from physics.bullet import borrow_client, load_pybullet, mesh_shape
from physics.hulls import Hull
from physics.rigid_bodies import RigidBody
from physics.settings import PhysicsSettings
from physics.shapes import Box, Cylinder, Solid, Sphere
from physics.vectors import NO_TURN, ORIGIN, Array, Quat, compose, rotation_rows, turn_about

_TABLE_HALVES = (1e6, 1e6, 1e2)
# pybullet grows a hull by this much all round.
_HULL_MARGIN = 0.001
# Keeps the corners of a sliver from being moved far.
_FIRM = 0.01
_HAIR = 1e-6
_UNLIMITED_SPEED = 1e6
_FEELERS, _FEELING_DEG, _GOLDEN_ANGLE = 12, 0.02, 2.4

# Collision groups as bits. Only pairs with a live body are worth a test. The rest are tables'.
_LIVE, _HELD = 1, 2

Pose = tuple[Sequence[float], Sequence[float]]


class BulletBodies:
    """Poses and velocities are in the world's units. A rigid body goes by its first piece."""

    def __init__(
        self, bodies: Sequence[Body], settings: PhysicsSettings, unit_mm: float, unit_g: float
    ) -> None:
        self.bullet = load_pybullet()
        self.client = borrow_client()
        self.ids: dict[int, int] = {}
        self.leader_of_id: dict[int, int] = {}
        self._bodies, self._settings = bodies, settings
        self._unit_mm, self._unit_g = unit_mm, unit_g
        self.has_only_boxes = all(isinstance(body.shape, Box) for body in bodies)
        self._shapes: dict[tuple[Solid, Quat], int] = {}
        self._tables: dict[tuple[float, bool], int] = {}

    def call(self, name: str, *arguments: object, **options: object) -> Any:
        return getattr(self.bullet, name)(*arguments, **options, physicsClientId=self.client)

    def add(self, rigid: RigidBody, pose: Pose) -> None:
        """As a held body."""
        if len(rigid.pieces) > 1:
            self._add_group(rigid, pose, 0.0)
        else:
            piece = self._bodies[rigid.pieces[0]]
            shape = self._shape(piece.shape, rigid.places[0][1] if rigid.places else NO_TURN)
            # A body made without mass can never be released, so it is made with one and then held.
            self._register(rigid, self._new(1.0, shape, pose))
            self._surface(self.ids[rigid.pieces[0]], -1, self._factor(piece), mass=0)
        self.filter(rigid, is_live=False)

    def release(self, rigid: RigidBody) -> None:
        if len(rigid.pieces) > 1:
            self._replace_group(rigid, 1.0)
        self.weigh(rigid, rigid.mass_g)
        self.filter(rigid, is_live=True)

    def hold(self, rigid: RigidBody) -> None:
        if len(rigid.pieces) > 1:
            self._replace_group(rigid, 0.0)
        else:
            self.call("resetBaseVelocity", self.ids[rigid.pieces[0]], ORIGIN, ORIGIN)
            self.call("changeDynamics", self.ids[rigid.pieces[0]], -1, mass=0)
            self.scale_friction(rigid, 1.0)
        self.filter(rigid, is_live=False)

    def weigh(self, rigid: RigidBody, mass_g: float) -> None:
        mass = mass_g / self._unit_g
        inertia = (rigid.gyration_mm2 * (mass / self._unit_mm**2)).tolist()
        self.call(
            "changeDynamics", self.ids[rigid.pieces[0]], -1, mass=mass, localInertiaDiagonal=inertia
        )

    def feel_for_contacts(self, rigid: Sequence[RigidBody]) -> None:
        """Finds the corners of contacts that are there from the start.

        Between anything but two boxes pybullet finds one point in a step, and keeps up to four. A
        body would lurch until it had enough, so each is first rocked by a hair, every way.
        """
        ids = [self.ids[each.pieces[0]] for each in rigid]
        states = [
            (self.call("getBasePositionAndOrientation", made), self.call("getBaseVelocity", made))
            for made in ids
        ]
        for attempt in range(_FEELERS + 1):
            for number, (made, ((at, quat), velocities)) in enumerate(
                zip(ids, states, strict=True)
            ):
                turn = _GOLDEN_ANGLE * attempt * (1 + number % 3) + number
                axis = (math.cos(turn), math.sin(turn), math.cos(1.7 * turn))
                rocked = (
                    compose(turn_about(axis, _FEELING_DEG), quat) if attempt < _FEELERS else quat
                )
                self.call("resetBasePositionAndOrientation", made, at, rocked)
                self.call("resetBaseVelocity", made, *velocities)
            self.call("performCollisionDetection")

    def scale_friction(self, rigid: RigidBody, share: float) -> None:
        for index, link in zip(rigid.pieces, links_of(rigid), strict=True):
            friction = share * self._factor(self._bodies[index])
            self.call("changeDynamics", self.ids[rigid.pieces[0]], link, lateralFriction=friction)

    def filter(self, rigid: RigidBody, is_live: bool) -> None:
        """Says what the body can meet. This also makes pybullet forget its contacts."""
        for index, link in zip(rigid.pieces, links_of(rigid), strict=True):
            bits = (_HELD, _LIVE)
            if is_live:
                bits = (_LIVE, _LIVE | _HELD | self._table_for(self._bodies[index]))
            self.call("setCollisionFilterGroupMask", self.ids[rigid.pieces[0]], link, *bits)

    def _factor(self, body: Body) -> float:
        """pybullet multiplies two bodies' frictions, so roots give their geometric mean."""
        return math.sqrt(max(self._settings.friction.of(body), 1e-12))

    def _table_for(self, body: Body) -> int:
        """A body with no friction of its own has the table's on it, so each material needs one."""
        factor = self._settings.friction.on_table(body) / self._factor(body)
        if body.friction is not None:
            factor = math.sqrt(self._settings.friction.table)
        key = (factor, isinstance(body.shape, Box))
        if key not in self._tables:
            self._tables[key] = _HELD << (len(self._tables) + 1)
            for shape, height in self._table_tops(for_boxes=key[1]):
                table = self._new(0.0, shape, ((0, 0, height), NO_TURN))
                self._surface(table, -1, factor)
                self.call("setCollisionFilterGroupMask", table, -1, self._tables[key], _LIVE)
        return self._tables[key]

    def _table_tops(self, for_boxes: bool) -> list[tuple[int, float]]:
        """A box meets a box at all its corners at once, but any other shape at only the lowest.

        Those get four planes, each tilted by a hair, so that an edge or a face lands squarely.
        """
        new = functools.partial(self.call, "createCollisionShape")
        if for_boxes:
            return [(new(self.bullet.GEOM_BOX, halfExtents=_TABLE_HALVES), -_TABLE_HALVES[2])]
        normals = [(x * _HAIR, y * _HAIR, 1) for x, y in ((1, 2), (-2, 1), (-1, -2), (2, -1))]
        return [(new(self.bullet.GEOM_PLANE, planeNormal=normal), 0.0) for normal in normals]

    def _new(self, mass: float, shape: int, pose: Pose) -> int:
        made: int = self.call("createMultiBody", mass, shape, -1, *pose, useMaximalCoordinates=1)
        return made

    def _register(self, rigid: RigidBody, made: int) -> None:
        self.ids[rigid.pieces[0]], self.leader_of_id[made] = made, rigid.pieces[0]

    def _surface(self, made: int, link: int, friction: float, **others: float) -> None:
        if self._settings.restitution:
            # A contact that is met before it closes would have its gap taken off the bounce.
            others["contactProcessingThreshold"] = 0.0
        self.call(
            "changeDynamics",
            made,
            link,
            lateralFriction=friction,
            # An anchored contact does not creep, but it drives a ball on and holds a hull back.
            frictionAnchor=self.has_only_boxes,
            restitution=math.sqrt(self._settings.restitution),
            linearDamping=0,
            angularDamping=0,
            **others,
        )

    def _replace_group(self, rigid: RigidBody, mass: float) -> None:
        old = self.ids[rigid.pieces[0]]
        pose = self.call("getBasePositionAndOrientation", old)
        self.call("removeBody", old)
        del self.leader_of_id[old]
        self._add_group(rigid, pose, mass)

    def _add_group(self, rigid: RigidBody, pose: Pose, mass: float) -> None:
        """A base that has all the mass, and for each piece a fixed link with its own friction."""
        count, pieces = len(rigid.pieces), [self._bodies[index] for index in rigid.pieces]
        made = self.call(
            "createMultiBody",
            mass,
            -1,
            -1,
            *pose,
            linkMasses=[0.0] * count,
            linkCollisionShapeIndices=[self._shape(piece.shape, NO_TURN) for piece in pieces],
            linkVisualShapeIndices=[-1] * count,
            linkPositions=[[part / self._unit_mm for part in at] for at, _ in rigid.places],
            linkOrientations=[quat for _, quat in rigid.places],
            linkInertialFramePositions=[ORIGIN] * count,
            linkInertialFrameOrientations=[NO_TURN] * count,
            linkParentIndices=[0] * count,
            linkJointTypes=[self.bullet.JOINT_FIXED] * count,
            linkJointAxis=[(0, 0, 1)] * count,
        )
        self._register(rigid, made)
        self._surface(made, -1, 0.0, maxJointVelocity=_UNLIMITED_SPEED)
        for link, piece in enumerate(pieces):
            self._surface(made, link, self._factor(piece))

    def _shape(self, shape: Solid, turn: Quat) -> int:
        if (shape, turn) not in self._shapes:
            self._shapes[shape, turn] = self._new_shape(shape, turn)
        return self._shapes[shape, turn]

    def _new_shape(self, shape: Solid, turn: Quat) -> Any:
        bullet, unit_mm = self.bullet, self._unit_mm
        if isinstance(shape, Box):
            halves = [side / 2 / unit_mm for side in shape.size_mm]
            return self.call("createCollisionShape", bullet.GEOM_BOX, halfExtents=halves)
        if isinstance(shape, Sphere):
            return self.call("createCollisionShape", bullet.GEOM_SPHERE, shape.radius_mm / unit_mm)
        if isinstance(shape, Cylinder):
            size = {"radius": shape.radius_mm / unit_mm, "height": shape.height_mm / unit_mm}
            return self.call("createCollisionShape", bullet.GEOM_CYLINDER, **size)
        corners = _shrunk(shape.hull, _HULL_MARGIN * unit_mm) - shape.centroid_mm
        return mesh_shape(self.client, corners @ np.array(rotation_rows(turn)).T / unit_mm)


def links_of(rigid: RigidBody) -> Sequence[int]:
    """pybullet's number for each piece within its body."""
    return range(len(rigid.pieces)) if len(rigid.pieces) > 1 else (-1,)


def _shrunk(hull: Hull, margin_mm: float) -> Array:
    """The corners, with every face moved inwards by the margin."""
    corners, normals = hull.edges.repeat(2), hull.normals[np.tile(hull.edge_faces, 2).ravel()]
    squares, sums = np.tile(_FIRM * np.eye(3), (len(hull.corners), 1, 1)), 0 * hull.corners
    np.add.at(squares, corners, normals[:, :, None] * normals[:, None])
    np.add.at(sums, corners, normals)
    shrunk: Array = hull.corners - margin_mm * np.linalg.solve(squares, sums[:, :, None])[:, :, 0]
    return shrunk
