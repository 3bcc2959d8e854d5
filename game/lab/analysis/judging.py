"""The verdict on one structure, and the numbers behind it."""

import math
import time
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from game.core.errors import BadInput
from game.core.files.outputs import Output, check_output, write_output
from game.core.paths import user_path
from game.lab.structures.structure import Structure
from physics import (
    Body,
    Cylinder,
    Margin,
    PhysicsSettings,
    Sphere,
    Undecided,
    collapse_motion,
    contact_forces,
    decide,
    full_verdict,
    is_on_knife_edge,
    stands,
    stands_only_by_friction,
    tilt_margin,
)
from physics.load_factor import LoadLimit, load_limit
from physics.load_places import LoadPlace, load_places
from physics.loads import weight_n
from physics.moving_supports import Ending, Stage, SupportPath, support_path
from physics.removal import loose_without_each
from physics.thrust import Thrust, thrust_of
from physics.vectors import Array, Indexes

USUAL_RATE_HZ = 100
FASTEST_RATE_HZ = 1000
# pybullet's contacts are too soft for a load of more than so many times its piece's weight.
_HEAVY_LOAD = 100
_AXES = ("x", "y", "z")


class Trajectory(NamedTuple):
    time_s: Array  # One for each sample.
    poses: Array  # By sample and piece: x, y and z in millimetres, then qx, qy, qz and qw.


class ContactForces(NamedTuple):
    """A row for each contact: what its first piece, or the table (-1), exerts on its second."""

    pieces: Indexes
    point_mm: Array
    force_n: Array


@dataclass(frozen=True)
class Judgement:
    """A structure's verdict. Forces, motion and warnings are computed on first use."""

    name: str
    verdict: Ending  # Only where supports move can it be "jams" or "undecided".
    seconds: float
    # These two are None if the fall was not played out.
    moved: tuple[int, ...] | None = None
    came_to_rest: bool | None = None
    # None unless asked for, or if it could not be found.
    margin: Margin | None = None
    _: KW_ONLY
    structure: Structure = field(repr=False, compare=False)
    # At rest, as a trajectory has them. None if the fall was not played out.
    poses: Array | None = field(repr=False, compare=False)
    by_pybullet_alone: bool = field(repr=False)
    _braked_from_s: float | None = field(default=None, repr=False, compare=False)
    # Each place that was tried for the load, in order. Empty unless its worst was asked for.
    load_places: tuple[LoadPlace, ...] = field(default=(), repr=False, compare=False)
    shows_load_factor: bool = field(default=False, repr=False, compare=False)  # In its picture.
    support_path: SupportPath | None = field(default=None, repr=False, compare=False)

    @cached_property
    def load_limit(self) -> LoadLimit:
        """The load factor with its bounds, and the joints that move as the structure gives way."""
        check_analyses(self.structure, load_factor=True)
        limit = load_limit(*self._physics)
        return limit.given_that_it_stands(self._is_proved) if self.verdict == "stands" else limit

    @property
    def load_factor(self) -> float:
        """The multiple of its loads at which it gives way. Infinite if it never does."""
        return self.load_limit.factor

    @property
    def worst_place(self) -> LoadPlace | None:
        """Of `load_places`, the one with the least load factor."""
        return min(self.load_places, key=lambda place: place.load_factor, default=None)

    @property
    def collapse_at(self) -> float | None:
        """The share of its supports' move at which it comes down. None if it does not."""
        if self.support_path:
            return self.support_path.collapse_at
        return 0.0 if self.structure.given_moves and self.verdict == "falls" else None

    @property
    def stopped_at(self) -> float | None:
        """The share of the move that it stood through, if it then jams or is undecided."""
        return self.support_path.share if self.support_path and self.support_path.doubt else None

    @property
    def stages(self) -> tuple[Stage, ...]:
        """Its thrust and its cracks at each step of its supports' move."""
        return self.support_path.stages if self.support_path else ()

    @cached_property
    def thrust(self) -> Thrust | None:
        """Its supports' reactions and its range of thrust. None unless it is proved to stand."""
        bodies, settings = self._physics
        is_carried = any(not body.fixed for body in bodies) and stands(bodies, settings)
        return thrust_of(bodies, settings) if is_carried else None

    @cached_property
    def only_by_friction(self) -> bool:
        """Whether it stands, but would not with no friction."""
        return self._is_proved and stands_only_by_friction(*self._physics)

    @cached_property
    def knife_edge(self) -> bool:
        """Whether it stands, but would not on a table that dips by a tenth of a degree."""
        return self._is_proved and is_on_knife_edge(*self._physics)

    @cached_property
    def warnings(self) -> tuple[str, ...]:
        """The reasons to doubt the verdict."""
        bodies, settings = self._physics
        found = self.structure.doubts()
        if all(body.fixed for body in bodies):
            found.append("every piece is fixed, so nothing can move and the verdict says nothing")
        if self.by_pybullet_alone and not settings.bullet_only:
            found.append("statics gave up, so this verdict is pybullet's alone")
        if self.support_path and self.support_path.doubt:
            found.append(self.support_path.doubt)
        limits = [self.load_limit] if self.shows_load_factor else []
        limits += [self.worst_place.limit] if self.worst_place else []
        found += [limit.doubt for limit in limits if limit.doubt]
        if self.moved and any(_is_heavily_loaded(body, settings) for body in bodies):
            heavy = f"a load is over {_HEAVY_LOAD} times its piece's weight"
            found.append(f"{heavy}, so the fall is rough; the verdict and the load factor are not")
        rolls = any(isinstance(bodies[i].shape, Sphere | Cylinder) for i in self.moved or ())
        if rolls and self._braked_from_s is not None:
            found.append(f"from {self._braked_from_s:.1f} s on, what still rolled was braked")
        return tuple(found)

    @cached_property
    def forces(self) -> ContactForces:
        """The force at each contact, among the pieces that can stand."""
        found = contact_forces(*self._physics)
        weights_g = np.array([each.force_g for each in found]).reshape(-1, 3)
        return ContactForces(
            np.array([(each.first, each.second) for each in found], int).reshape(-1, 2),
            np.array([each.point for each in found]).reshape(-1, 3),
            weights_g * weight_n(1, self.structure.settings),
        )

    @cached_property
    def motion(self) -> Array | None:
        """How it begins to give way: each piece's shift in mm, and its turn in radians."""
        return collapse_motion(*self._physics) if self.verdict == "falls" else None

    @cached_property
    def why(self) -> tuple[tuple[int, ...], ...]:
        """For each piece, those that lose their balance without it, or without its group."""
        return tuple(loose_without_each(*self._physics))

    def trajectory(self, rate_hz: float = USUAL_RATE_HZ) -> Trajectory:
        """The poses from the release until all is at rest. What stands has only one sample."""
        if not 0 < rate_hz <= FASTEST_RATE_HZ:
            raise BadInput(f"the rate is above 0, and at most {FASTEST_RATE_HZ:,}", "rate")
        bodies, settings = self._physics
        if self.verdict == "stands" and not self.support_path:
            return Trajectory(np.zeros(1), _poses(bodies)[None])
        settled = full_verdict(bodies, settings, rate_hz=rate_hz).settled
        last = max(math.ceil(settled.duration_s * rate_hz - 1e-9), 1)
        poses = np.repeat(_poses(bodies)[None], last + 1, axis=0)
        frames = {round(frame.time_s * rate_hz): frame for frame in settled.frames}
        for sample in range(1, last):
            poses[sample] = poses[sample - 1]
            for pose in frames[sample].poses if sample in frames else ():
                poses[sample, pose.index] = (*pose.at, *pose.quat)
        poses[last] = _poses(settled.bodies)
        return Trajectory(np.arange(last + 1) / rate_hz, poses)

    def save_picture(self, file: str | Path, force: bool = False) -> None:
        """Writes a PNG of the forces, or of the motion in which the structure gives way.

        It replaces only a picture that we wrote, unless `force` is set.
        """
        path = user_path(file)
        check_output(path, Output.PNG, force)
        write_output(path, Output.PNG, self._repr_png_(), force)

    def _repr_png_(self) -> bytes:
        from game.lab.analysis import picturing  # matplotlib is slow to import.
        from game.lab.pictures import drawings

        structure = self.structure
        if (worst := self.worst_place) and worst.load_factor:
            return picturing.limit_png(structure, worst.bodies, worst.limit, " at its worst place")
        if self.shows_load_factor and self.load_factor:
            return picturing.limit_png(structure, structure.bodies, self.load_limit)
        if self.support_path and self.collapse_at != 0:
            return picturing.path_png(structure, self.support_path)
        subject = (self.name, structure.bodies, structure.colours)
        if self.verdict == "stands":
            # Forces that are all upright need no thrust, which spares walls the analysis.
            level_n = float(np.hypot(*self.forces.force_n.T[:2]).max(initial=0))
            may_be_an_arch = picturing.is_an_archs_thrust(structure, level_n)
            arch = picturing.arch_png(structure, self.thrust) if may_be_an_arch else None
            return arch or drawings.forces_png(*subject, self.forces.point_mm, self.forces.force_n)
        if self.motion is not None:
            return drawings.motion_png(*subject, self.motion)
        poses = self.trajectory().poses[-1] if self.poses is None else self.poses
        return drawings.rest_png(*subject, poses)

    @property
    def _physics(self) -> tuple[list[Body], PhysicsSettings]:
        return self.structure.bodies, self.structure.settings

    @property
    def _is_proved(self) -> bool:
        return self.verdict == "stands" and not self.by_pybullet_alone


def check_analyses(
    structure: Structure, load_factor: bool = False, worst_place: str | None = None
) -> None:
    """Raises `BadInput` if the structure lacks what one of these analyses needs."""
    if worst_place not in (None, *_AXES):
        raise BadInput("the load is moved along x, y or z", "worst_place")
    if not (load_factor or worst_place):
        return
    if not (loads := structure.loads):
        cause = "there is no load to multiply; give it loads, or use --load PIECE:FX,FY,FZ"
        raise BadInput(cause, structure.name)
    if worst_place and len(loads) > 1:
        cause = f"the worst place is found for one load, and there are {len(loads)}"
        raise BadInput(cause, structure.name)
    if worst_place and not np.delete(loads[0]["force_n"], _AXES.index(worst_place)).any():
        cause = f"the load acts along {worst_place}, so moving it that way changes nothing"
        raise BadInput(cause, structure.name)


def judge(
    structure: Structure,
    quick: bool = False,
    margin: bool = False,
    load_factor: bool = False,
    worst_place: str | None = None,
) -> Judgement:
    """Decides whether a structure stands or falls.

    With `quick`, a fall is not played out. With `margin`, the critical tilt angle is found too.
    With `load_factor`, the picture shows how it gives way under its loads. `worst_place` is an
    axis, such as "x", along which its load is moved.
    """
    check_analyses(structure, load_factor, worst_place)
    started_s = time.perf_counter()
    bodies, settings = structure.bodies, structure.settings
    moved, came_to_rest, poses, braked_from_s = None, None, None, None
    path = support_path(bodies, settings)
    if quick:
        decision = decide(bodies, settings)
    else:
        decision = verdict = full_verdict(bodies, settings)
        moved, came_to_rest = verdict.moved, verdict.settled.came_to_rest
        poses = _poses(bodies if verdict.stands and not path else verdict.settled.bodies)
        braked_from_s = verdict.settled.damped_from_s
    least_tilt = _margin(structure) if margin else None
    places = load_places(bodies, settings, _AXES.index(worst_place)) if worst_place else ()
    return Judgement(
        structure.name,
        path.ending if path else "stands" if decision.stands else "falls",
        time.perf_counter() - started_s,
        moved,
        came_to_rest,
        least_tilt,
        structure=structure,
        poses=poses,
        by_pybullet_alone=decision.by_pybullet_alone,
        _braked_from_s=braked_from_s,
        load_places=tuple(places),
        shows_load_factor=load_factor,
        support_path=path,
    )


def _is_heavily_loaded(body: Body, settings: PhysicsSettings) -> bool:
    most_n = _HEAVY_LOAD * weight_n(body.mass_g, settings)
    return any(math.hypot(*load.force_n) > most_n for load in body.loads)


def _poses(bodies: Sequence[Body]) -> Array:
    poses = np.array([(*body.at, *body.quat) for body in bodies]).reshape(-1, 7)
    poses[:, 3:] /= np.linalg.norm(poses[:, 3:], axis=1, keepdims=True)
    return poses


def _margin(structure: Structure) -> Margin | None:
    try:
        return tilt_margin(structure.bodies, structure.settings)
    except Undecided:
        return None
