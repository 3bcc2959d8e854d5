"""The pybullet world of one fall, advanced a tick at a time.

It is always at a brick's scale, whatever the size of the structure and the strength of gravity.
"""

import math
from collections.abc import Callable, Collection, Iterable, Sequence

import numpy as np

from physics.ballast import Ballast
from physics.blows import BlowMeter
from physics.body import TABLE, Body
from physics.bullet import FIRST, SECOND
from physics.bullet_bodies import BulletBodies
from physics.bullet_loads import apply_loads
from physics.bullet_shapes import with_boards_deepened
from physics.bullet_solver import BulletSolver
from physics.bullet_units import DAMPING, GRAVITY, TICK_S, units_for
from physics.clamps import Clamps
from physics.friction_models import FrictionModels
from physics.joints import leaders_of
from physics.keyframes import PLACE
from physics.live_bodies import LiveBodies, State
from physics.load_paths import Load
from physics.pair_friction import PairFriction
from physics.rigid_bodies import RigidBody, rigid_body
from physics.scale import Scale
from physics.seams import Seams
from physics.settings import PhysicsSettings
from physics.skids import Skids
from physics.step_size import FEW_BODIES, SMALL_FALL, StepSize
from physics.table_motion import AnyMotion
from physics.vectors import ORIGIN, Array, Vector, as_vector, compose, normalised, turn_about
from physics.wobble import take_off_gained_spin

# A body that travels further in a tick is fast.
_FAST_MM = 0.6
# A body that overlaps another by this share of the touching distance is sunk in.
_SUNK = 0.5
# In a larger structure, a held body enters the world only once a live one comes near.
_SMALL_STRUCTURE = 80


class World:
    """Pieces that are `live` move, and the others are held still. Use it in a `with` block."""

    def __init__(
        self,
        bodies: Sequence[Body],
        settings: PhysicsSettings,
        disturbance: AnyMotion,
        scale: Scale,
    ) -> None:
        self.live: set[int] = set()
        # For each piece: its centre of mass in millimetres, then its quaternion.
        self.poses = np.array([body.centre_of_mass + normalised(body.quat) for body in bodies])
        self.scale, self.tick_s = scale, TICK_S * scale.time
        self._bodies, self._settings = bodies, settings
        self._units = units_for(bodies, scale)
        leaders = leaders_of(bodies)[:-1]
        loose_count = len(set(leaders) - {TABLE})
        self._step_size = StepSize(bodies, disturbance, loose_count, scale.length)
        self._solids = with_boards_deepened(bodies)
        self._made = BulletBodies(self._solids, settings, self._units, loose_count <= FEW_BODIES)
        self._solver = BulletSolver(self._made, self._step_size)
        self._gravity = ORIGIN
        self._is_loaded = any(body.loads for body in bodies)

        # A rigid body goes by its first piece, its leader. Here a fixed piece leads itself.
        self._leaders = [i if leader == TABLE else leader for i, leader in enumerate(leaders)]
        self._pieces: dict[int, list[int]] = {}
        for piece, leader in enumerate(self._leaders):
            self._pieces.setdefault(leader, []).append(piece)
        self._loose = {piece for piece, leader in enumerate(leaders) if leader != TABLE}
        self.grouped = {piece for piece in self._loose if bodies[piece].group is not None}
        self._absent = np.arange(len(bodies))
        self._bounds = np.array([body.bounds for body in bodies])
        self._radii_mm = np.array([body.radius_mm for body in bodies])

        # How each piece's pose changed in the last tick, and how far that took it.
        self._shifts = np.zeros_like(self.poses)
        self._shifts[:, :3] = np.array([body.velocity_mm_s for body in bodies]) * self.tick_s
        speeds_mm_s = np.array([math.hypot(*body.velocity_mm_s) for body in bodies])
        spins_rad_s = np.radians([math.hypot(*body.spin_deg_s) for body in bodies])
        self._paces = np.array(self._step_size.paces)
        self._note_travel((speeds_mm_s + spins_rad_s * self._radii_mm) * self.tick_s)
        self.ticks = 1  # How many were last played at once. Those figures are their means.
        self._moving = LiveBodies(self._made, [])
        self._before: tuple[Array, list[State]] = (self.poses, [])
        self._without_contacts: set[int] = set()
        self._damped: set[int] = set()

        self._ballast = Ballast(self._made)
        self._blow_meter = BlowMeter(self._made, self._leaders, self._radii_mm)
        self._touch_mm = settings.typical_touch_mm(bodies)
        self._seams = Seams(self._made, bodies, self._touch_mm)
        self._clamps = Clamps(self._made, settings.widest_touch_mm(bodies))
        self._friction_models = FrictionModels(self._made, bodies)
        self._skids = Skids(self._made, bodies, settings)
        self._pair_friction = PairFriction(self._made, bodies, settings.friction)

    def __enter__(self) -> "World":
        return self

    def __exit__(self, *_: object) -> None:
        self._made.close()

    @property
    def is_calm(self) -> bool:
        """Whether everything went too slowly in the last tick to strike a blow."""
        return self.travel_mm <= _FAST_MM * self.scale.length

    def fallen(self) -> set[int]:
        """The pieces that have come down from where they began."""
        return set(np.flatnonzero(self.poses[:, 2] < self._step_size.down_mm).tolist())

    def release(self, pieces: Collection[int]) -> None:
        """Makes these pieces live."""
        if not pieces:
            return
        if not self.live:
            self._begin(pieces)
        self._bring_in(pieces)
        for rigid in self._rigid_bodies(set(pieces) - self.live):
            self._made.release(rigid)
            self._ballast.forget(rigid)
            self._clamps.note_release(rigid.pieces[0])
            self.live.update(rigid.pieces)
        self._moving = LiveBodies(self._made, self._rigid_bodies(self.live))
        self._without_contacts.update(pieces)

    def hold(self, pieces: Collection[int]) -> None:
        """Holds these pieces still where they are."""
        for rigid in self._rigid_bodies(pieces):
            self._made.hold(rigid)
            self.live.difference_update(rigid.pieces)
            self._travel_mm[rigid.pieces] = self._shifts[rigid.pieces] = 0.0
        self._note_travel(self._travel_mm)
        self._moving = LiveBodies(self._made, self._rigid_bodies(self.live))

    def launch(self) -> None:
        """Gives the live bodies their starting velocities and spins."""
        for rigid in self._moving.rigid:
            x, y, z = (part * self.scale.time / self._units.mm for part in rigid.velocity_mm_s)
            velocity = (x, 0.0 if self._settings.in_plane_xz else y, z)
            x, y, z = (math.radians(part) * self.scale.time for part in rigid.spin_deg_s)
            spin = (0.0, y, 0.0) if self._settings.in_plane_xz else (x, y, z)
            self._made.call("resetBaseVelocity", self._made.id_of(rigid), velocity, spin)

    def take_up(self, motions: Array) -> None:
        """Puts the live bodies at `poses`. Each has a row: its velocity in mm/s, then its spin."""
        motions = motions * self.scale.time / np.repeat([self._units.mm, 1.0], 3)
        for rigid in self._moving.rigid:
            pose, motion = self.poses[rigid.pieces[0]].tolist(), motions[rigid.pieces[0]].tolist()
            at = self._units.to_world(pose[:3])
            self._made.place(self._made.id_of(rigid), (at, pose[3:]), (motion[:3], motion[3:]))
        self._shifts[:, :3] = motions[:, :3] * self._units.mm * TICK_S
        self._note_travel(np.linalg.norm(self._shifts, axis=1))

    def nudge(self, motions: Array) -> None:
        """Moves the live bodies a little. Each piece has a row: a shift in mm, then a rotation."""
        for rigid, state in zip(self._moving.rigid, self._moving.states(), strict=True):
            masses_g = [self._bodies[piece].mass_g for piece in rigid.pieces]
            shift_mm, turn_rad = np.average(motions[rigid.pieces], 0, masses_g).reshape(2, 3)
            at, quat = state.pose
            if turn_rad.any():
                turn = turn_about(as_vector(turn_rad), math.degrees(math.hypot(*turn_rad)))
                quat = compose(turn, quat)
            at = as_vector(at + shift_mm / self._units.mm)
            self._moving.restore([state._replace(pose=(at, quat))])

    def damp(self, pieces: Iterable[int], is_on: bool) -> None:
        """Lets their motion fade, as the small losses of real wood would make it."""
        damping = DAMPING if is_on else 0.0
        for rigid in self._rigid_bodies(pieces):
            self._made.change(rigid, linearDamping=damping, angularDamping=damping)
            (self._damped.add if is_on else self._damped.discard)(rigid.pieces[0])

    def loosen(self, friction_share: float) -> None:
        """Makes the live bodies find their contacts afresh, with this share of their friction."""
        for rigid in self._moving.rigid:
            self._made.filter(rigid, is_live=True)
            self._made.scale_friction(rigid, friction_share)
        self._without_contacts.update(self.live)
        self._clamps.suspect(rigid.pieces[0] for rigid in self._moving.rigid)

    def is_sunk(self) -> bool:
        """Whether a live body of a small fall is sunk into another.

        Shaken masonry always is, and would creep until it fell if it were left to rise.
        """
        if self._step_size.is_disturbed or len(self.live) > SMALL_FALL:
            return False
        return self._made.deepest_overlap() * self._units.mm > _SUNK * self._touch_mm

    def work_harder(self, is_on: bool) -> None:
        """Gives the solver more iterations, as a light body under a heavy one needs.

        A few damped bodies always get them, since the solver's own error could keep them swaying.
        """
        self._step_size.works_harder = is_on or (0 < len(self._damped) <= SMALL_FALL)

    def unclamp(self, pieces: Iterable[int]) -> None:
        """Takes their friction away for as long as they overlap something at their sides."""
        self._clamps.hanging = set(pieces)

    def rewind(self) -> None:
        """Puts the live bodies back as they were before the last `advance`."""
        self.poses, states = self._before
        self._moving.restore(states)

    def touching(self) -> set[tuple[int, int]]:
        """The pairs of loose pieces that are in contact or in one group, where one is live."""
        leader_of, loose = self._made.leader_of_id.get, self._loose
        points = self._made.call("getContactPoints")
        pairs = {(leader_of(p[FIRST], TABLE), leader_of(p[SECOND], TABLE)) for p in points}
        pairs.update((self._leaders[piece], piece) for piece in self.live & self.grouped)
        return {pair for pair in pairs if loose.issuperset(pair)}

    def advance(
        self,
        gravities_for: Callable[[int], Sequence[Vector]],
        least_steps: int,
        most_ticks: int,
        after_step: Callable[[], None] | None = None,
        unheeded: Collection[int] = (),
    ) -> list[dict[int, Load]]:
        """Moves the live bodies on. Gives the mean blows on the still pieces in each tick.

        `gravities_for` is told how many steps a tick takes, and gives the gravity in each.
        It plays `most_ticks` at once unless something needs to be looked at after every tick.
        Blows on the `unheeded` pieces are not measured.
        """
        ticks = self._prepare(gravities_for(1)[0], most_ticks)
        gravities = gravities_for(max(least_steps, self._step_size.steps))
        moving, meter, overlap = self._moving, self._blow_meter, self._clamps.allowed_overlap
        self._solver.tune(len(gravities), len(moving.rigid), not self.is_calm, overlap)
        heeded = self._loose.difference(unheeded) if unheeded else self._loose
        may_strike = meter.begin(heeded, moving, self.poses, self._reach_mm(ticks))
        self._before = (self.poses, moving.states() if may_strike else [])
        blows = []
        for _ in range(ticks):
            self._step(gravities, may_strike, after_step)
            blows.append(meter.mean_blows(len(gravities)))
        if self._made.has_articulated:
            take_off_gained_spin(self._made, moving.rigid, len(gravities), ticks)
        self.poses = moving.read_poses(self.poses)
        if self._skids.mend(moving, self._before[0], gravities[len(gravities) // 2]):
            self.poses = moving.read_poses(self.poses)
        self.ticks, self._shifts = ticks, (self.poses - self._before[0]) / ticks
        self._note_travel(np.sqrt((self._shifts * self._shifts).dot(PLACE)))
        return blows

    def _step(
        self, gravities: Sequence[Vector], may_strike: bool, after_step: Callable[[], None] | None
    ) -> None:
        """Has pybullet take a step under each gravity."""
        step, client, moving = self._made.bullet.stepSimulation, self._made.client, self._moving
        for gravity in gravities:
            if self._ballast.is_lent or gravity is not self._gravity:
                self._pull(gravity)
            if self._is_loaded:
                apply_loads(self._made, self._bodies, moving.rigid, self._settings)
            step(client)
            if self._settings.in_plane_xz:
                moving.keep_in_plane()
            if may_strike:
                self._blow_meter.read()
            if self._seams.crossings:
                self._seams.end_crossings()
            if after_step:
                self.poses = moving.read_poses(self.poses)
                after_step()

    def _note_travel(self, travel_mm: Array) -> None:
        self._travel_mm = travel_mm
        self.travel_mm: float = max((travel_mm / self._paces).tolist())  # The most, for its size.

    def _reach_mm(self, ticks: int) -> Array:
        """How far each piece could go in so many ticks, if it fell or doubled its speed."""
        drop_mm = GRAVITY * self._units.mm * (ticks * TICK_S) ** 2
        reach_mm: Array = self._travel_mm * (ticks + 1) + drop_mm
        return reach_mm

    def _begin(self, pieces: Collection[int]) -> None:
        """Prepares for these pieces to move, when none does."""
        self._step_size.begin(pieces)
        if self._made.rigid:
            return
        self._solver.choose_skin()
        if len(self._bodies) <= _SMALL_STRUCTURE:
            self._bring_in(range(len(self._bodies)))

    def _prepare(self, gravity: Vector, most_ticks: int) -> int:
        """Suits the contacts and the steps to what is coming. Says how many ticks that is."""
        ticks = most_ticks if self._step_size.is_routine else 1
        self._bring_in_neighbours(ticks)
        self._solver.note_overlaps(len(self._moving.rigid))
        self._choose_friction_models()
        self._ballast.lend(self._moving, self._travel_mm)
        if self._settings.friction.pairs:
            altered = self._pair_friction.refit(self.live, self._travel_mm)
            for rigid in self._rigid_bodies(altered):
                self._made.filter(rigid, is_live=True)
            self._without_contacts.update(altered)
        self._clamps.free(self.live)
        self._seams.look_ahead(self.live, self.poses, self._shifts, self._travel_mm, gravity, ticks)
        self._seams.begin_crossings(self.live, self.poses, self._shifts, gravity, ticks)
        if self._without_contacts and not self._made.has_only_boxes:
            self._made.feel_for_contacts(self._rigid_bodies(self._without_contacts))
        self._without_contacts.clear()
        self._adapt_steps(ticks)
        self._skids.begin(self._moving, self._damped)
        is_watched = (
            self._skids.is_on
            or self._clamps.frees_any(self.live)
            or self._ballast.is_uneven
            or self._seams.crossings
            or self._settings.friction.pairs
        )
        return ticks if self._step_size.is_routine and not is_watched else 1

    def _choose_friction_models(self) -> None:
        """A body that is made anew would forget its damping, and the seams that it is crossing."""
        busy = self._damped.union(*self._seams.crossings)
        if remade := self._friction_models.choose(
            self._moving.rigid, busy, self._step_size.is_heap
        ):
            for rigid in remade:
                self._ballast.forget(rigid)
                self._without_contacts.update(rigid.pieces)
            self._moving = LiveBodies(self._made, self._moving.rigid)

    def _adapt_steps(self, ticks: int) -> None:
        live = self._moving.pieces
        heights_mm, travel_mm = self.poses[:, 2].take(live), self._travel_mm.take(live)
        chattering = self._seams.chattering & self.live
        self._step_size.adapt(
            live.tolist(),
            heights_mm.tolist(),
            travel_mm.tolist(),
            self.travel_mm,
            chattering,
            ticks,
        )

    def _pull(self, gravity: Vector) -> None:
        x, y, z = gravity[0], 0.0 if self._settings.in_plane_xz else gravity[1], gravity[2]
        if gravity != self._gravity:
            self._gravity = gravity
            self._made.call("setGravity", x * GRAVITY, y * GRAVITY, z * GRAVITY)
        self._ballast.take_weight_off((x, y, z))

    def _bring_in_neighbours(self, ticks: int) -> None:
        """Adds the absent pieces that are in a box round all the live ones."""
        if not len(self._absent):
            return
        live = self._moving.pieces
        reach_mm = (self._radii_mm + 2 * self._reach_mm(ticks) + self._units.mm)[live]
        least = (self.poses[live, :3] - reach_mm[:, None]).min(axis=0)
        most = (self.poses[live, :3] + reach_mm[:, None]).max(axis=0)
        bounds = self._bounds[self._absent]
        is_near = ((bounds[:, 0] <= most) & (bounds[:, 1] >= least)).all(axis=1)
        self._bring_in(self._absent[is_near].tolist())

    def _bring_in(self, pieces: Iterable[int]) -> None:
        present = self._made.rigid
        leaders = sorted({self._leaders[piece] for piece in pieces}.difference(present))
        if leaders:
            self._made.add([rigid_body(self._solids, self._pieces[leader]) for leader in leaders])
            self._absent = np.array([i for i in self._absent if self._leaders[i] not in present])

    def _rigid_bodies(self, pieces: Iterable[int]) -> list[RigidBody]:
        return [self._made.rigid[leader] for leader in sorted({self._leaders[i] for i in pieces})]
