"""Statics proves what holds; pybullet plays out what does not."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from physics.body import Body
from physics.contacts import find_contacts
from physics.keyframes import BodyPose, Keyframe, rounded
from physics.program import Program
from physics.settings import PhysicsSettings
from physics.statics import Proof, propped, prove, whole_program
from physics.table_motion import STILL_TABLE, AnyMotion
from physics.vectors import DOWN, Array, Vector
from physics.world import TICK_S, World

# A body that ends nearer than this to where it began keeps its old pose.
STILL_MM = 0.05

_TICKS_PER_FRAME = 3
_TICKS_PER_LOOK = 10
# By now a collapse is over, and what still moves is rocking or rolling, which pybullet keeps up.
_UNDAMPED_S = 2.5
_FRAME_DECIMALS = 2
_POSE_DECIMALS = 5
# The held bodies are judged again once their loads change by this share of a typical weight.
_NOTICED_LOAD = 0.02

Watcher = Callable[[Keyframe], None]


@dataclass(frozen=True, slots=True)
class Settled:
    """`bodies` are in their first order. Bodies that did not move may have a new `prop`."""

    bodies: tuple[Body, ...]
    moved: tuple[int, ...] = ()
    frames: tuple[Keyframe, ...] = ()
    came_to_rest: bool = True
    duration_s: float = 0.0  # Of table time. Zero when statics proved that nothing moves.
    furthest_mm: float = 0.0  # That any body was from its place, at any keyframe.


def settle(
    bodies: Sequence[Body],
    settings: PhysicsSettings,
    watch: Watcher | None = None,
    shove: AnyMotion = STILL_TABLE,
) -> Settled:
    """Lets go of the bodies. `watch` is handed each keyframe as soon as it is computed.

    Settling the result again moves nothing, unless `settings.bullet_only`.
    """
    return play_out(bodies, settings, shove, prove(bodies, settings, shove), watch)


def play_out(
    bodies: Sequence[Body],
    settings: PhysicsSettings,
    shove: AnyMotion,
    proof: Proof,
    watch: Watcher | None,
) -> Settled:
    if proof is Proof.STANDS:
        return Settled(tuple(bodies))
    with _world(bodies, settings, shove, proof) as world:
        return _Fall(bodies, settings, world, watch).play(shove)


def anything_travels(
    bodies: Sequence[Body],
    settings: PhysicsSettings,
    shove: AnyMotion,
    proof: Proof,
    distance_mm: float,
) -> bool:
    """Whether a keyframe of `play_out` would show a body that far from its place. Stops at once."""
    with _world(bodies, settings, shove, proof) as world:
        fall = _Fall(bodies, settings, world, None)
        return any(fall.furthest_mm > distance_mm for _ in fall.ticks(shove))


def _world(
    bodies: Sequence[Body], settings: PhysicsSettings, shove: AnyMotion, proof: Proof
) -> World:
    world = World(bodies, settings.friction, is_shoved=shove.duration_s() > 0)
    if proof is Proof.NONE:
        world.release([index for index, body in enumerate(bodies) if not body.fixed])
    return world


class _Fall:
    def __init__(
        self, bodies: Sequence[Body], settings: PhysicsSettings, world: World, watch: Watcher | None
    ) -> None:
        self.furthest_mm = 0.0
        self._is_at_rest = False
        self._bodies = bodies
        self._settings = settings
        self._world = world
        self._watch = watch
        self._reach_mm = np.array([body.shape.reach_mm for body in bodies])
        self._start = world.poses.copy()
        self._filmed = world.poses.copy()
        self._frames: list[Keyframe] = []
        looks = max(1, round(settings.rest_s / (_TICKS_PER_LOOK * TICK_S)))
        self._looks = deque([self._start], maxlen=looks + 1)
        self._swing_mm = np.zeros(len(bodies))  # The furthest from the last look.
        self._gravity = DOWN
        self._judged_loads = np.zeros((len(bodies), 6))
        self._tried: set[int] = set()
        self._held = self._program(bodies, world.live)

    def play(self, shove: AnyMotion) -> Settled:
        duration_s = max(self.ticks(shove))
        bodies = self._present_bodies()
        moved = tuple(i for i, body in enumerate(bodies) if body is not self._bodies[i])
        if not self._settings.bullet_only:
            bodies = propped(bodies, self._settings)
        frames = tuple(self._frames) if self.furthest_mm > STILL_MM else ()
        return Settled(bodies, moved, frames, self._is_at_rest, duration_s, self.furthest_mm)

    def ticks(self, shove: AnyMotion) -> Iterator[float]:
        """Plays the fall, and gives the table time after each tick."""
        last_tick = max(1, round((shove.duration_s() + self._settings.longest_fall_s) / TICK_S))
        for tick in range(1, last_tick + 1):
            gravity = shove.gravity_at((tick - 0.5) * TICK_S)
            if tick == 1 or gravity != self._gravity:
                self._turn_gravity(gravity)
            if tick == round((shove.duration_s() + _UNDAMPED_S) / TICK_S):
                self._world.damp()
            self._tick()
            self._is_at_rest = tick % _TICKS_PER_LOOK == 0 and self._look() and gravity == DOWN
            time_s = round(tick * TICK_S, 2)
            if self._is_at_rest or tick == last_tick or tick % _TICKS_PER_FRAME == 0:
                self._film(time_s)
            yield time_s
            if self._is_at_rest:
                return

    def _program(self, bodies: Sequence[Body], without: set[int]) -> Program:
        present = [index for index in range(len(bodies)) if index not in without]
        contacts = find_contacts(bodies, self._settings, among=present)
        return whole_program(bodies, contacts, self._settings, self._gravity, without)

    def _turn_gravity(self, gravity: Vector) -> None:
        self._gravity = gravity
        self._world.set_gravity(gravity)
        self._world.release(self._held.shed(self._held.weights(gravity)))
        while len(self._looks) > 1:
            self._looks.popleft()
        self._tried = set()

    def _tick(self) -> None:
        # A held body takes a blow like a wall. If it should have yielded, the tick is played again.
        while giving_way := self._giving_way(self._world.tick(self._held.free)):
            self._world.rewind()
            self._world.release(giving_way)
        swing_mm = self._apart(self._world.poses, self._looks[-1])
        self._swing_mm = np.maximum(self._swing_mm, swing_mm)

    def _giving_way(self, loads: Array) -> set[int]:
        """Lets go of the held bodies that cannot bear the live ones' weight and blows."""
        held = self._held
        if np.abs(loads - self._judged_loads).max() < _NOTICED_LOAD * held.unit_g:
            return set()
        weights = held.weights(self._gravity)
        if not (struck := held.giving_way(weights + loads)):
            self._judged_loads = loads
            return set()
        self._judged_loads = np.zeros_like(loads)
        held.let_go(struck)
        return struck | held.shed(weights)

    def _look(self) -> bool:
        """Holds what has stopped and can stand. Says whether all is at rest."""
        poses, rest_speed = self._world.poses.copy(), self._settings.rest_speed_mm_s
        is_slow = self._swing_mm < rest_speed * _TICKS_PER_LOOK * TICK_S
        self._swing_mm = np.zeros_like(self._swing_mm)
        self._looks.append(poses)
        if not self._settings.bullet_only:
            self._hold_again(self._undisturbed({i for i in self._world.live if is_slow[i]}))
        if not self._world.live:
            return True
        drift_mm = max(self._apart(poses, earlier).max() for earlier in self._looks)
        is_long_enough = len(self._looks) == self._looks.maxlen
        return is_long_enough and bool(drift_mm < rest_speed * self._settings.rest_s)

    def _undisturbed(self, slow: set[int]) -> set[int]:
        """The foot of a rocking tower is slow too, but holding it would feed the rocking."""
        pairs = self._world.touching()
        while shaken := {i for pair in pairs if not slow.issuperset(pair) for i in pair} & slow:
            slow = slow - shaken
        return slow

    def _hold_again(self, slow: set[int]) -> None:
        """Keeps the solver's noise from slowly working a delicate tower loose."""
        if slow <= self._tried:
            self._tried = slow
            return
        moving = self._world.live - slow
        program = self._program(self._present_bodies(), moving)
        program.shed(program.weights(self._gravity))
        self._tried = slow - program.free
        if program.free > self._held.free:
            self._world.hold(program.free - self._held.free)
            self._held = program
            self._judged_loads = np.zeros_like(self._judged_loads)

    def _present_bodies(self) -> tuple[Body, ...]:
        has_moved = self._apart(self._world.poses, self._start) > STILL_MM
        return tuple(
            body.posed(*rounded(*self._world.pose_of(index), _POSE_DECIMALS))
            if has_moved[index]
            else body
            for index, body in enumerate(self._bodies)
        )

    def _film(self, time_s: float) -> None:
        changed = np.flatnonzero(self._apart(self._world.poses, self._filmed) > STILL_MM).tolist()
        travel_mm = self._apart(self._world.poses, self._start)
        self.furthest_mm = max(self.furthest_mm, float(travel_mm.max()))
        self._filmed[changed] = self._world.poses[changed]
        poses = (BodyPose(i, *rounded(*self._world.pose_of(i), _FRAME_DECIMALS)) for i in changed)
        self._frames.append(Keyframe(time_s, tuple(poses)))
        if self._watch:
            self._watch(self._frames[-1])

    def _apart(self, poses: Array, others: Array) -> Array:
        """For each body, a bound on how far any of its corners lies from its other place."""
        shift = np.linalg.norm(poses[:, :3] - others[:, :3], axis=1)
        # A quaternion and its negative are the same turn.
        turns = [np.linalg.norm(poses[:, 3:] - sign * others[:, 3:], axis=1) for sign in (1, -1)]
        apart: Array = shift + 2 * self._reach_mm * np.minimum(*turns)
        return apart
