"""Lets go of bodies: statics proves what holds, and pybullet plays out what does not."""

import functools
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from physics.balance import Balance
from physics.body import Body
from physics.courses import Courses
from physics.equilibrium import Proof
from physics.keyframes import Keyframe, KeyframeRecorder, PoseRows, Watcher
from physics.moving_supports import SupportPath, support_path
from physics.peaks import Enough
from physics.scale import scale_of, within_reach
from physics.seats import seated
from physics.settings import PhysicsSettings
from physics.simulation import Simulation
from physics.statics import balance_of, prove
from physics.stepper import Stepper
from physics.table_motion import STILL_TABLE, AnyMotion, Shaking
from physics.vectors import DOWN, normalised
from physics.walls import wall_of
from physics.world import World

# The supports' move has no speed of its own. It is shown over this time, and the start of a
# collapse over the next, which is for bricks.
_MOVING_S, _SINKING_S = 5.0, 0.05


@dataclass(frozen=True, slots=True)
class Settled:
    """The end of a fall, and how it went. `bodies` are in their first order."""

    bodies: tuple[Body, ...]
    moved: tuple[int, ...] = ()
    frames: tuple[Keyframe, ...] = ()
    came_to_rest: bool = True  # False if the fall was cut off at its longest time.
    duration_s: float = 0.0  # Of table time. Zero when statics proved that nothing moves.
    furthest_mm: float = 0.0  # That any body was from its place.
    # The peaks of each body, at any time. They are empty when nothing was played out.
    peak_tilt_deg: tuple[float, ...] = ()  # Its lean, without spin or rolling.
    peak_drop_mm: tuple[float, ...] = ()  # How far its centre of mass sank.
    peak_slide_mm: tuple[float, ...] = ()  # How far that went sideways, relative to the table.
    # From when bodies that still rolled or rocked were braked. None if none were.
    damped_from_s: float | None = None
    was_stopped: bool = False  # By the caller's `until`, and so before it came to rest.


def settle(
    bodies: Sequence[Body],
    settings: PhysicsSettings,
    watch: Watcher | None = None,
    disturbance: AnyMotion = STILL_TABLE,
    rate_hz: float | None = None,
    until: Enough | None = None,
) -> Settled:
    """Lets go of the bodies, and plays out their fall until they are at rest.

    `watch` is handed each keyframe as soon as it is computed. With `rate_hz`, the same fall is
    recorded more finely, at exactly that rate. With a rate of 0 it is not recorded, which is
    quicker. If the bodies came to rest, settling them again moves nothing, unless
    `settings.bullet_only`. Supports that move do so first. `until` is shown the peaks now and then,
    and ends the fall early by returning true.
    """
    if path := support_path(bodies, settings):
        return _after_supports_move(path, bodies, settings, watch, disturbance, rate_hz)
    return Release(bodies, settings, disturbance).play_out(watch, rate_hz, until)


def _after_supports_move(
    path: SupportPath,
    bodies: Sequence[Body],
    settings: PhysicsSettings,
    watch: Watcher | None,
    disturbance: AnyMotion,
    rate_hz: float | None,
) -> Settled:
    """The slow move as keyframes, and then any fall."""
    frames = _frames_of(path, bodies, settings, watch, rate_hz)
    moving_s = frames[-1].time_s if frames else 0.0

    def add(frame: Keyframe) -> None:
        frames.append(replace(frame, time_s=round(moving_s + frame.time_s, 9)))
        if watch:
            watch(frames[-1])

    fall = Settled(path.bodies)
    if path.collapse_at is not None or disturbance != STILL_TABLE:
        fall = Release(path.bodies, settings, disturbance).play_out(add, rate_hz)
    moved = tuple(sorted({*path.dropping, *fall.moved}))
    return replace(fall, moved=moved, frames=tuple(frames), duration_s=moving_s + fall.duration_s)


def _frames_of(
    path: SupportPath,
    bodies: Sequence[Body],
    settings: PhysicsSettings,
    watch: Watcher | None,
    rate_hz: float | None,
) -> list[Keyframe]:
    if not path.stages:
        return []
    scale, last_share = scale_of(bodies, settings), path.stages[-1].share or 1.0
    timed = [(_MOVING_S * stage.share / last_share, stage.bodies) for stage in path.stages]
    end_s = _MOVING_S + _SINKING_S * scale.time
    timed.append((math.ceil(end_s * rate_hz) / rate_hz if rate_hz else end_s, path.bodies))
    steps = [
        (at_s, np.array([b.centre_of_mass + normalised(b.quat) for b in each]))
        for at_s, each in timed
    ]
    recorder = KeyframeRecorder(PoseRows(bodies, scale.length), steps[0][1], bool(rate_hz), watch)
    if rate_hz:
        recorder.record_at_rate(rate_hz, steps)
    else:
        for time_s, poses in steps[1:]:
            recorder.record(time_s, poses)
    return recorder.frames


class Release:
    """Bodies that are let go of, and what statics says of them: its `proof`."""

    def __init__(
        self, bodies: Sequence[Body], settings: PhysicsSettings, disturbance: AnyMotion
    ) -> None:
        self.bodies, self.settings, self.disturbance = bodies, settings, disturbance
        self.thrown = [i for i, b in enumerate(bodies) if b.is_thrown and not b.fixed]
        self.gravities = [DOWN]
        if disturbance != STILL_TABLE:
            self.gravities = disturbance.gravities(scale_of(bodies, settings))
        if settings.bullet_only:
            self.balance = Balance(bodies, (), settings)
        else:
            self.balance = balance_of(bodies, settings)
        self.proof = self._proof()
        # Whether all that could move is a body that rolls on a rounded foot, perhaps by a hair.
        self.may_only_roll = self.proof is Proof.STANDS and self._leaves_a_seat()
        if self.may_only_roll:
            self.proof = Proof.FALLS

    @functools.cached_property
    def movers(self) -> set[int]:
        """The pieces whose size decides the scale. It is empty if that is to go by all of them."""
        scale = scale_of(self.bodies, self.settings)
        if scale.time == scale.slowest_time or self.disturbance.bumps:  # A knock is one tick long.
            return set()
        return self.giving_way().union(self.thrown)

    def giving_way(self) -> set[int]:
        """The pieces that statics does not hold under all the gravities."""
        return {i for gravity in self.gravities for i in self.balance.standing(gravity).ignored}

    def play_out(
        self, watch: Watcher | None, rate_hz: float | None, until: Enough | None = None
    ) -> Settled:
        """Simulates the whole fall, unless statics has proved that there is none."""
        if self.proof is Proof.STANDS:
            return Settled(tuple(self.bodies))
        with self._simulation(watch, rate_hz) as simulation:
            duration_s = max(simulation.ticks(until))
            bodies, moved = simulation.places.bodies_now()
        return Settled(
            bodies,
            moved,
            frames=simulation.frames,
            came_to_rest=simulation.is_at_rest,
            duration_s=duration_s,
            furthest_mm=simulation.furthest_mm,
            peak_tilt_deg=simulation.peaks.tilt_deg,
            peak_drop_mm=simulation.peaks.drop_mm,
            peak_slide_mm=simulation.peaks.slide_mm,
            damped_from_s=simulation.damped_from_s,
            was_stopped=simulation.was_stopped,
        )

    def anything_travels(self, distance_mm: float) -> bool:
        """Whether `play_out` would take a body that far from its place. Stops once it does."""
        with self._simulation(None, 0) as simulation:
            return any(simulation.furthest_mm > distance_mm for _ in simulation.ticks())

    def _proof(self) -> Proof:
        if not self.balance.free:
            return Proof.STANDS
        if self.settings.bullet_only:
            return Proof.NONE
        if self.balance.free.intersection(self.thrown):
            return Proof.FALLS
        return prove(self.balance, self.gravities)

    def _leaves_a_seat(self) -> bool:
        if not isinstance(self.disturbance, Shaking):
            return False
        narrowed = seated(self.balance)
        return narrowed is not self.balance and prove(narrowed, self.gravities) is Proof.FALLS

    def _courses(self, world: World) -> Courses | None:
        """The bodies as the courses of a wall, if they are one and it is shaken."""
        if self.settings.bullet_only or not isinstance(self.disturbance, Shaking):
            return None
        wall, is_in_plane = wall_of(self.balance, self.gravities), self.settings.in_plane_xz
        return wall and Courses(wall, world.poses, self.disturbance, world.scale, is_in_plane)

    @contextmanager
    def _simulation(self, watch: Watcher | None, rate_hz: float | None) -> Iterator[Simulation]:
        scale = scale_of(self.bodies, self.settings, within_reach(self.bodies, self.movers))
        with World(self.bodies, self.settings, self.disturbance, scale) as world:
            stepper = Stepper(world, self.balance, self.disturbance)
            if self.proof is Proof.FALLS:
                world.unclamp(i for part in self.balance.parts for i in part.unpressed(DOWN))
            simulation = Simulation(stepper, self._courses(world), watch, rate_hz)
            if self.settings.bullet_only or self.thrown:
                stepper.let_go(self.balance.free if self.settings.bullet_only else self.thrown)
                world.launch()
            elif self.proof is Proof.NONE:
                simulation.places.allow_for_bedding_in()
            yield simulation
