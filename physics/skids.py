"""Coulomb friction for a piece that lies on a face and spins as it slides.

pybullet puts all the weight on the corners of a contact, so it would stop the spin twice as soon as
the even pressure that statics assumes, and the slide too soon as well. For each tick of such a
skid, its answer is replaced by the friction of the whole face, integrated by the midpoint rule.
Lengths and times are in the world's units.
"""

import math
from collections.abc import Collection, Sequence

import numpy as np

from physics.body import Body
from physics.bullet_bodies import BulletBodies
from physics.bullet_units import GRAVITY, TICK_S
from physics.contacts import find_contacts
from physics.live_bodies import LiveBodies, State
from physics.rigid_bodies import RigidBody
from physics.settings import PhysicsSettings
from physics.step_size import FEW_BODIES
from physics.vectors import UP, Array, Vector, as_vector, compose, rotate, turn_about

# A piece spins if that moves its corners at this share of its own speed, and by more than the
# second figure, which is what a friction of 0.5 takes off in a tick. Slower spin stops at once.
_SPINNING, _LEAST_SPEED = 0.2, 0.5 * GRAVITY * TICK_S
# It lies flat if it turns about level axes at under this share of its spin.
_WOBBLE = 0.05
_LEVEL_COSINE = math.cos(math.radians(0.5))
# A change of speed that is this many times what friction can give came from a blow.
_BLOW = 1.1
# Gauss-Legendre quadrature from 0 to 1.
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(4)
_NODES = (_NODES + 1) / 2


class Skids:
    """In each tick, call `begin` before the steps and `mend` after them."""

    def __init__(
        self, made: BulletBodies, bodies: Sequence[Body], settings: PhysicsSettings
    ) -> None:
        self._made, self._bodies, self._settings = made, bodies, settings
        self._starts: dict[int, State] = {}  # By each spinning body's place among the live ones.

    @property
    def is_on(self) -> bool:
        """Whether `begin` found a body that spins."""
        return bool(self._starts)

    def begin(self, live: LiveBodies, damped: Collection[int]) -> None:
        """Notes the motion of the bodies that spin about the vertical."""
        self._starts = {}
        if len(live.rigid) <= FEW_BODIES:
            for row, (rigid, state) in enumerate(zip(live.rigid, live.states(), strict=True)):
                if self._spins(rigid, state) and rigid.pieces[0] not in damped:
                    self._starts[row] = state

    def mend(self, live: LiveBodies, poses: Array, gravity: Vector) -> bool:
        """Replays the tick for those that only skidded, and says whether any may have.

        `poses` are from before the tick.
        """
        for row, start in self._starts.items():
            rigid, end = live.rigid[row], live.states()[row]
            if (face := self._face(rigid, poses)) is None or not _is_flat(end):
                continue
            outline, friction = face
            ((x, y, _), quat), ((vx, vy, _), (_, _, spin)) = start.pose, start.velocities
            ((_, _, z), _), ((end_vx, end_vy, vz), _) = end.pose, end.velocities
            pull = GRAVITY * np.array([*gravity[:2], 0.0])
            grip = -GRAVITY * gravity[2] * friction
            rubbed = math.dist((end_vx, end_vy), (vx, vy) + TICK_S * pull[:2])
            if rubbed > _BLOW * grip * TICK_S:
                continue
            up = rotate((*quat[:3], -quat[3]), UP)  # In the body's principal axes.
            gyration = rigid.gyration_mm2 @ np.square(up) / self._made.units.mm**2
            rates = grip * np.array([1, 1, 1 / gyration])
            before = np.array([vx, vy, spin])
            middle = before + TICK_S / 2 * (pull + rates * _friction(outline, friction, before))
            outline = outline @ _turn_rows(middle[2] * TICK_S / 2)
            after = before + TICK_S * (pull + rates * _friction(outline, friction, middle))
            if after[2] * spin > 0:  # Otherwise it stops in this tick, which pybullet does well.
                dx, dy, turn_rad = ((before + after) / 2 * TICK_S).tolist()
                pose = ((x + dx, y + dy, z), compose(turn_about(UP, math.degrees(turn_rad)), quat))
                velocities = ((after[0], after[1], vz), (0.0, 0.0, after[2]))
                live.restore([State(start.body_id, pose, velocities)])
        return bool(self._starts)

    def _spins(self, rigid: RigidBody, state: State) -> bool:
        body, (velocity, spin) = self._bodies[rigid.pieces[0]], state.velocities
        speed = abs(spin[2]) * body.radius_mm / self._made.units.mm
        is_fast = speed > _LEAST_SPEED and speed > _SPINNING * math.hypot(*velocity)
        return is_fast and _is_flat(state) and len(rigid.pieces) == 1 and not body.loads

    def _face(self, rigid: RigidBody, poses: Array) -> tuple[Array, float] | None:
        """The outline of a body's contact, from its centre of mass, and the friction there.

        It is None unless the body touches just one thing, which is still, over a level area.
        """
        made, (piece,) = self._made, rigid.pieces
        points = made.contact_points(made.id_of(rigid))
        # The table may be several bodies, none of which has a leader.
        others = {
            made.piece_at(point.second, point.second_link)
            for point in points
            if point.second in made.leader_of_id
        }
        if not any(point.push for point in points) or any(map(made.is_live, others)):
            return None
        near = [self._posed(each, poses) for each in (*others, piece)]
        contacts = find_contacts(near, self._settings, involving={len(others)})
        if len(others) > 1 or len(contacts) != 1 or (others and contacts[0].first != 0):
            return None
        (contact,), friction = contacts, self._settings.friction
        if len(contact.points) < 3 or contact.normal[2] < _LEVEL_COSINE:
            return None
        outline = (np.array(contact.points) - poses[piece, :3]) / made.units.mm
        return outline, friction.between(*near) if others else friction.on_table(*near)

    def _posed(self, piece: int, poses: Array) -> Body:
        body, (x, y, z, w) = self._bodies[piece], poses[piece, 3:].tolist()
        at = poses[piece, :3] - rotate((x, y, z, w), body.local_centre_mm)
        return body.posed(as_vector(at), (x, y, z, w))


def _is_flat(state: State) -> bool:
    _, (about_x, about_y, about_z) = state.velocities
    return math.hypot(about_x, about_y) < _WOBBLE * abs(about_z)


def _turn_rows(turn_rad: float) -> Array:
    """Turns the rows that it multiplies about the vertical."""
    cos, sin = math.cos(turn_rad), math.sin(turn_rad)
    return np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])


def _friction(outline: Array, friction: float, motion: Array) -> Array:
    """The force along x and y and the torque, for a limit of 1 on the force.

    `motion` is the velocity along x and y, and the spin. The pressure varies linearly over the
    face, so as to keep the body from tipping. Places in the plane are complex numbers.
    """
    corners, height = outline[:, 0] + 1j * outline[:, 1], -outline[0, 2]
    # The face is a fan of triangles, each of which is a square with one side shrunk to its middle.
    middle = corners.mean()
    spokes, sides = corners - middle, np.roll(corners, -1) - corners
    places = middle + np.multiply.outer(spokes[:, None] + sides[:, None] * _NODES, _NODES).ravel()
    triangles = np.abs((spokes.conj() * sides).imag)
    areas = np.multiply.outer(triangles, np.outer(_WEIGHTS, _WEIGHTS * _NODES)).ravel()
    slips = complex(*motion[:2]) + 1j * motion[2] * places
    rubs = -slips / np.maximum(np.abs(slips), 1e-12)
    # The pushes add up to the weight, and with their friction have no moment about a level axis.
    arms, ones = places + friction * height * rubs, np.ones(len(places))
    shapes = np.array([ones, places.real, places.imag]) * areas
    pushes = np.linalg.solve(np.array([ones, arms.real, arms.imag]) @ shapes.T, (1, 0, 0)) @ shapes
    pushes = pushes.clip(min=0)
    force, torque = pushes @ rubs, pushes @ (places.conj() * rubs).imag
    result: Array = np.array([force.real, force.imag, torque]) / pushes.sum()
    return result
