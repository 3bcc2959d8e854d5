"""Our bodies in one pybullet world: making them, and switching them between held and live."""

import math
from collections.abc import Sequence
from operator import itemgetter
from typing import Any

import numpy as np

from physics.body import TABLE, Body
from physics.bullet import GAP, ContactPoint, borrow_client, load_pybullet, return_client
from physics.bullet_shapes import (
    TableKind,
    collision_shape,
    is_standing_drum,
    table_kind,
    table_shape,
)
from physics.bullet_units import Units
from physics.rigid_bodies import RigidBody
from physics.settings import PhysicsSettings
from physics.shapes import Box, Cylinder, Solid
from physics.vectors import NO_TURN, ORIGIN, Quat, Vector, compose, turn_about

# pybullet's number for a body itself, as against one of its links.
BASE_LINK = -1

_UNLIMITED_SPEED = 1e6
# To find a contact's corners, a body is rocked this often, by this angle. Each axis is turned from
# the last by the golden angle, which spreads any number of them evenly.
_ROCKINGS, _ROCKING_DEG, _GOLDEN_ANGLE = 12, 0.02, 2.4

# Collision groups as bits. Only pairs with a live body are worth a test. The rest are tables'.
_LIVE, _HELD = 1, 2
# There are bits for 29 tables. Past this many, pieces share the nearest restitution.
_MOST_TABLES = 20

Pose = tuple[Sequence[float], Sequence[float]]  # A place and a quaternion.
Velocities = tuple[Sequence[float], Sequence[float]]  # Along the axes, and about them.


class BulletBodies:
    """Poses and velocities are in the world's units. A rigid body goes by its first piece."""

    def __init__(
        self, bodies: Sequence[Body], settings: PhysicsSettings, units: Units, are_few: bool
    ) -> None:
        self.bullet = load_pybullet()
        self.client = borrow_client()
        self.units = units
        self.skin = 0.0  # Every shape is grown by this. Set it before any body is added.
        self.rigid: dict[int, RigidBody] = {}
        self.ids: dict[int, int] = {}
        self.leader_of_id: dict[int, int] = {}
        self.round_coned: set[int] = set()  # See `friction_models`.
        self.has_only_boxes = all(isinstance(body.shape, Box) for body in bodies)
        self.has_bounces = any(map(settings.restitution_of, bodies))
        self._bodies, self._settings = bodies, settings
        drums = (body for body in bodies if isinstance(body.shape, Cylinder) and not body.fixed)
        # Whether contacts act only once they have closed.
        self._waits_for_contacts = are_few and all(map(is_standing_drum, drums))
        has_loose_boxes = any(isinstance(body.shape, Box) and not body.fixed for body in bodies)
        # Whether two boxes could keep a contact that has opened by a hair.
        self.may_hinge = has_loose_boxes and not self._waits_for_contacts
        self._places: dict[int, tuple[int, int]] = {}  # Each piece's body's id, and its link.
        self._live: set[int] = set()
        self._groups: set[int] = set()
        self._shapes: dict[tuple[Solid, Vector, Quat], int] = {}
        self._tables: dict[tuple[float, TableKind, float], int] = {}
        self._table_ids: list[int] = []
        self._friction_shares: dict[int, float] = {}
        # pybullet multiplies two bodies' frictions, so roots give their geometric mean. Where pairs
        # have frictions of their own, the factors start at 1, and `PairFriction` sets them.
        friction = settings.friction
        roots = (math.sqrt(max(friction.of(body), 1e-12)) for body in bodies)
        self._factors = [1.0] * (len(bodies) + 1) if friction.pairs else list(roots)

    @property
    def has_articulated(self) -> bool:
        """Whether a live body is one of pybullet's articulated ones: a group, or round-coned."""
        return bool(self.round_coned) or not self._live.isdisjoint(self._groups)

    def close(self) -> None:
        return_client(self.client)

    def call(self, name: str, *arguments: object, **options: object) -> Any:
        return getattr(self.bullet, name)(*arguments, **options, physicsClientId=self.client)

    def id_of(self, rigid: RigidBody) -> int:
        return self.ids[rigid.pieces[0]]

    def piece_at(self, body_id: int, link: int) -> int:
        return self.rigid[self.leader_of_id[body_id]].pieces[max(link, 0)]

    def is_live(self, piece: int) -> bool:
        return self.leader_of_id[self._places[piece][0]] in self._live

    def change(self, rigid: RigidBody, **dynamics: object) -> None:
        self.call("changeDynamics", self.id_of(rigid), BASE_LINK, **dynamics)

    def place(self, body_id: int, pose: Pose, velocities: Velocities) -> None:
        self.call("resetBasePositionAndOrientation", body_id, *pose)
        self.call("resetBaseVelocity", body_id, *velocities)

    def contact_points(self, body_id: int = -1) -> list[ContactPoint]:
        """Those of the last step: of one body, or by default of all."""
        return list(map(self._without_skins, self.call("getContactPoints", body_id)))

    def deepest_overlap(self) -> float:
        """At any contact of the last step."""
        gaps: list[float] = [point[GAP] for point in self.call("getContactPoints")]
        return -min(gaps, default=0.0) - 2 * self.skin

    def pieces_near(self, piece: int, within: float) -> list[int]:
        """The pieces of other bodies whose bounding boxes come this near to the piece's."""
        own_id, link = self._places[piece]
        least, most = self.bullet.getAABB(own_id, link, self.client)
        box = [at - within for at in least], [at + within for at in most]
        return sorted(
            {
                self.piece_at(body_id, link)
                for body_id, link in self.bullet.getOverlappingObjects(*box, self.client) or ()
                if body_id != own_id and body_id in self.leader_of_id
            }
        )

    def bottom(self, piece: int) -> float:
        """The height of the underside of a piece's bounding box."""
        least, _ = self.bullet.getAABB(*self._places[piece], self.client)
        return float(least[2]) + self.skin

    def closest_point(self, piece: int, other: int, within: float) -> ContactPoint | None:
        """Where two pieces are nearest now, if they are this near."""
        (first, first_link), (second, second_link) = self._places[piece], self._places[other]
        points = self.bullet.getClosestPoints(
            first, second, within, first_link, second_link, physicsClientId=self.client
        )
        return self._without_skins(min(points, key=itemgetter(GAP))) if points else None

    def friction_between(self, piece: int, other: int) -> float:
        return self._settings.friction.between(self._bodies[piece], self._bodies[other])

    def let_collide(self, piece: int, other: int, may_collide: bool) -> None:
        """Says whether two pieces can meet. The other forgets its contacts."""
        (first, first_link), (second, second_link) = self._places[piece], self._places[other]
        self.call("setCollisionFilterPair", first, second, first_link, second_link, may_collide)
        leader = self.leader_of_id[second]
        self.filter(self.rigid[leader], is_live=leader in self._live)

    def add(self, rigid_bodies: Sequence[RigidBody]) -> None:
        """Adds held bodies, at their first poses. Like pieces are far quicker to make at once."""
        batches: dict[tuple[int, float, Quat], list[RigidBody]] = {}
        for rigid in rigid_bodies:
            self.rigid[rigid.pieces[0]] = rigid
            if len(rigid.pieces) > 1:
                self._add_group(rigid, (self.units.to_world(rigid.centre), rigid.quat), 0.0)
            else:
                key = (self._shape_of(rigid), rigid.mass_g, rigid.quat)
                batches.setdefault(key, []).append(rigid)
        for batch in batches.values():
            places = [self.units.to_world(rigid.centre) for rigid in batch]
            self._add_pieces(batch, places, batch[0].quat)
        for rigid in rigid_bodies:
            self.filter(rigid, is_live=False)

    def release(self, rigid: RigidBody) -> None:
        if len(rigid.pieces) > 1:
            self._add_group(rigid, self._remove(rigid), 1.0)
        self.weigh(rigid, rigid.mass_g)
        self._live.add(rigid.pieces[0])
        self.filter(rigid, is_live=True)

    def hold(self, rigid: RigidBody) -> None:
        if len(rigid.pieces) > 1:
            self._add_group(rigid, self._remove(rigid), 0.0)
        elif rigid.pieces[0] in self.round_coned:
            self.round_coned.remove(rigid.pieces[0])
            self._remake(rigid)
        else:
            self.call("resetBaseVelocity", self.id_of(rigid), ORIGIN, ORIGIN)
            self.change(rigid, mass=0)
            self.scale_friction(rigid, 1.0)
        self._live.discard(rigid.pieces[0])
        self.filter(rigid, is_live=False)

    def change_cone(self, rigid: RigidBody) -> None:
        """Remakes a live piece with the other friction cone. It has its own mass, undamped."""
        share = self._friction_shares.get(rigid.pieces[0], 1.0)
        velocities = self.call("getBaseVelocity", self.id_of(rigid))
        self.round_coned ^= {rigid.pieces[0]}
        self._remake(rigid)
        self.release(rigid)
        self.scale_friction(rigid, share)
        self.call("resetBaseVelocity", self.id_of(rigid), *velocities)

    def anchor(self, rigid: RigidBody, is_anchored: bool) -> None:
        """Says whether the body's contacts are pulled back to where they began to stick."""
        for link in links_of(rigid):
            self.call("changeDynamics", self.id_of(rigid), link, frictionAnchor=is_anchored)

    def weigh(self, rigid: RigidBody, mass_g: float) -> None:
        """Gives a live body this mass, and the inertia that goes with it."""
        mass = mass_g / self.units.g
        inertia = (rigid.gyration_mm2 * (mass / self.units.mm**2)).tolist()
        self.change(rigid, mass=mass, localInertiaDiagonal=inertia)

    def feel_for_contacts(self, rigid: Sequence[RigidBody]) -> None:
        """Finds the corners of contacts that are there from the start.

        Between anything but two boxes pybullet finds one point in a step, and keeps up to four. A
        body would lurch until it had enough, so each is first rocked by a hair, every way.
        """
        ids = list(map(self.id_of, rigid))
        poses = [self.call("getBasePositionAndOrientation", body_id) for body_id in ids]
        velocities = [self.call("getBaseVelocity", body_id) for body_id in ids]
        for rocking in range(_ROCKINGS + 1):
            for number, (at, quat) in enumerate(poses):
                # The last round puts each body back.
                rocked = compose(_rocking(rocking, number), quat) if rocking < _ROCKINGS else quat
                self.place(ids[number], (at, rocked), velocities[number])
            self.call("performCollisionDetection")

    def scale_friction(self, rigid: RigidBody, share: float) -> None:
        self._friction_shares[rigid.pieces[0]] = share
        for index, link in zip(rigid.pieces, links_of(rigid), strict=True):
            friction = share * self._factors[index]
            self.call("changeDynamics", self.id_of(rigid), link, lateralFriction=friction)

    def filter(self, rigid: RigidBody, is_live: bool) -> None:
        """Says what the body can meet. This also makes pybullet forget its contacts."""
        for index, link in zip(rigid.pieces, links_of(rigid), strict=True):
            bits = (_HELD, _LIVE)
            if is_live:
                bits = (_LIVE, _LIVE | _HELD | self._table_for(index))
            self.call("setCollisionFilterGroupMask", self.id_of(rigid), link, *bits)

    def set_friction_factors(self, factors: list[float]) -> None:
        """One for each piece, and lastly the table's. Known contacts keep their old friction."""
        self._factors = factors
        for leader, rigid in self.rigid.items():
            self.scale_friction(rigid, self._friction_shares.get(leader, 1.0))
        for table in self._table_ids:
            self.call("changeDynamics", table, BASE_LINK, lateralFriction=factors[TABLE])

    def _without_skins(self, point: Sequence[Any]) -> ContactPoint:
        """One of pybullet's points, with the gap between the bodies themselves."""
        fields = list(point)
        fields[GAP] += 2 * self.skin
        return ContactPoint._make(fields)

    def _table_for(self, piece: int) -> int:
        """A body with no friction of its own has the table's on it, and every body its own
        restitution, so each material needs one.
        """
        body, friction = self._bodies[piece], self._settings.friction
        factor = math.sqrt(friction.table)
        if friction.pairs:
            factor = self._factors[TABLE]
        elif body.friction is None:
            factor = friction.on_table(body) / self._factors[piece]
        kind = (0.0 if friction.pairs else float(f"{factor:.12g}"), table_kind(body))
        restitution = self._settings.restitution_of(body)
        if len(self._tables) >= _MOST_TABLES:
            known = (key[2] for key in self._tables if key[:2] == kind)
            restitution = min(known, key=lambda each: abs(each - restitution), default=restitution)
        key = (*kind, restitution)
        if key not in self._tables:
            self._tables[key] = _HELD << (len(self._tables) + 1)
            shape, height = table_shape(self.client, key[1])
            at = (0, 0, height + self.skin)
            table = self.call("createMultiBody", 0.0, shape, -1, at, useMaximalCoordinates=True)
            self._table_ids.append(table)
            self._set_surface(table, BASE_LINK, factor, restitution)
            self.call("setCollisionFilterGroupMask", table, BASE_LINK, self._tables[key], _LIVE)
        return self._tables[key]

    def _register(self, rigid: RigidBody, body_id: int) -> None:
        self.ids[rigid.pieces[0]], self.leader_of_id[body_id] = body_id, rigid.pieces[0]
        for piece, link in zip(rigid.pieces, links_of(rigid), strict=True):
            self._places[piece] = (body_id, link)

    def _surface(self, piece: int) -> tuple[float, float]:
        """A piece's friction factor and its restitution."""
        return self._factors[piece], self._settings.restitution_of(self._bodies[piece])

    def _set_surface(
        self, body_id: int, link: int, friction: float, restitution: float, **others: float
    ) -> None:
        if restitution or self._waits_for_contacts:
            # A contact that is met before it closes has its gap taken off a bounce, and costs a
            # rocking body a step's energy. But a tall stack needs such contacts to stay still, and
            # a lying cylinder to keep both ends of the line on which it is gripped.
            others["contactProcessingThreshold"] = 0.0
        self.call(
            "changeDynamics",
            body_id,
            link,
            lateralFriction=friction,
            restitution=math.sqrt(restitution),
            linearDamping=0,
            angularDamping=0,
            **others,
        )

    def _remove(self, rigid: RigidBody) -> Pose:
        """Takes a body out of the world, to be made anew at the pose that this gives."""
        old = self.id_of(rigid)
        pose: Pose = self.call("getBasePositionAndOrientation", old)
        self.call("removeBody", old)
        del self.leader_of_id[old]
        self._friction_shares.pop(rigid.pieces[0], None)
        return pose

    def _remake(self, rigid: RigidBody) -> None:
        at, quat = self._remove(rigid)
        self._add_pieces([rigid], [at], quat)

    def _add_pieces(
        self, alike: list[RigidBody], places: Sequence[Sequence[float]], quat: Sequence[float]
    ) -> None:
        """A body made without mass can never be released, so it is made with its own and then held.

        pybullet also plays a body's first step with the inertia that it was made with.
        """
        first = alike[0]
        made = self.call(
            "createMultiBody",
            first.mass_g / self.units.g,
            self._shape_of(first),
            baseOrientation=quat,
            useMaximalCoordinates=first.pieces[0] not in self.round_coned,
            batchPositions=places,
        )
        for rigid, body_id in zip(alike, np.ravel(made).tolist(), strict=True):
            self._register(rigid, body_id)
            surface = self._surface(rigid.pieces[0])
            self._set_surface(
                body_id, BASE_LINK, *surface, mass=0, maxJointVelocity=_UNLIMITED_SPEED
            )

    def _add_group(self, rigid: RigidBody, pose: Pose, mass: float) -> None:
        """A base that has all the mass, and for each piece a fixed link with its own friction."""
        count, pieces = len(rigid.pieces), [self._bodies[index] for index in rigid.pieces]
        body_id = self.call(
            "createMultiBody",
            mass,
            -1,
            -1,
            *pose,
            linkMasses=[0.0] * count,
            linkCollisionShapeIndices=[self._shape(piece, NO_TURN) for piece in pieces],
            linkVisualShapeIndices=[-1] * count,
            linkPositions=[[part / self.units.mm for part in at] for at, _ in rigid.places],
            linkOrientations=[quat for _, quat in rigid.places],
            linkInertialFramePositions=[ORIGIN] * count,
            linkInertialFrameOrientations=[NO_TURN] * count,
            linkParentIndices=[0] * count,
            linkJointTypes=[self.bullet.JOINT_FIXED] * count,
            linkJointAxis=[(0, 0, 1)] * count,
        )
        self._register(rigid, body_id)
        self._groups.add(rigid.pieces[0])
        self._set_surface(body_id, BASE_LINK, 0.0, 0.0, maxJointVelocity=_UNLIMITED_SPEED)
        for link, piece in enumerate(rigid.pieces):
            self._set_surface(body_id, link, *self._surface(piece))

    def _shape_of(self, rigid: RigidBody) -> int:
        """The collision shape of a body that is one piece."""
        turn = rigid.places[0][1] if rigid.places else NO_TURN
        return self._shape(self._bodies[rigid.pieces[0]], turn)

    def _shape(self, piece: Body, turn: Quat) -> int:
        key = (piece.shape, piece.local_centre_mm, turn)
        if key not in self._shapes:
            self._shapes[key] = collision_shape(self.client, *key, self.units.mm, self.skin)
        return self._shapes[key]


def links_of(rigid: RigidBody) -> Sequence[int]:
    """pybullet's number for each piece within its body."""
    return range(len(rigid.pieces)) if len(rigid.pieces) > 1 else (BASE_LINK,)


def _rocking(rocking: int, body_number: int) -> Quat:
    """A slight turn. Neighbours get different ones, or they would not rock against each other."""
    angle = _GOLDEN_ANGLE * rocking * (1 + body_number % 3) + body_number
    return turn_about((math.cos(angle), math.sin(angle), math.cos(1.7 * angle)), _ROCKING_DEG)
