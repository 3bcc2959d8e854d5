"""Tries one cluster at one tilt after another, and keeps what each trial showed.

A tilt is a point in the plane of slopes: its distance from the origin is the tangent of the angle,
and its heading is where the table dips. Headings are given as angles in the cluster's `Sector`.
"""

import bisect
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from physics.cluster_balance import ClusterBalance
from physics.equilibrium import MANY_BODIES, Equilibrium, Proof
from physics.pushover import CONFIRMING, JUST_PAST
from physics.sectors import Sector
from physics.vectors import Vector

# Up to so many bodies, a trial starts from the level table, exactly as a verdict does. From a
# neighbouring tilt it might stay jammed where the verdict is a fall. A larger cluster would take
# too many steps from so far, so it starts from the nearest tilt that stood.
_FEW_BODIES = 30
# A search that has not ended in so many Newton steps does better from another start.
_STEPS_A_START = 150
# Between two equilibria of one kind, the exact springs settle in so many.
_STEPS_BETWEEN = 4
# The first trial is near 20 degrees, a usual margin, and later ones go at most so many times as
# far. Many bodies go up more slowly, since far past their limit they are seldom decided.
_FIRST_AND_GROWTH, _FIRST_AND_GROWTH_OF_MANY = (0.35, 4), (0.14, 1.5)
# The limit of work for one cluster. Being a count, it ends every run alike.
_MOST_WORK = 7_000_000
# A trial well inside the limit takes under so many steps. Once the work is spent, none gets more.
_STEPS_WELL_INSIDE = 40
# What a Newton step costs in any case, counted in springs.
_OVERHEAD = 50
# The least share of a failure's slope at which its motion is taken to begin. An undecided trial is
# near the limit, whatever its unfinished motion says.
_LEAST_ONSET = {Proof.FALLS: 0.1, Proof.NONE: 0.85}
# A motion this near to its trial's heading is taken to have that heading, which saves trials.
_SAME_ANGLE = math.radians(0.5)
# Beyond this share of a limit, a pushover takes fewer steps than Newton's method at a fixed tilt.
_NEAR_THE_LIMIT = 0.97
# Where a pushover was undecided, each trial goes at most so many times as far as one that stood.
_CREEPING = 1.1
# A pushover's step costs so many of Newton's.
_PUSHOVER_STEP = 1.5
# A pushover needs no trial of its own to confirm it, if another has stood at this share of it.
_CONFIRMED = 0.85


def gravity_on(slope: float, heading: float) -> Vector:
    """In g, as felt on a table that dips towards a heading."""
    length = math.hypot(slope, 1)
    return (slope * math.cos(heading) / length, slope * math.sin(heading) / length, -1 / length)


class Line(NamedTuple):
    """A line in the plane of slopes, given by its nearest point."""

    slope: float
    angle: float


@dataclass(frozen=True, slots=True, eq=False)
class Trial:
    slope: float
    angle: float
    found: Equilibrium | None = None  # None if load paths prove that it stands.
    # If it stands: the greatest share of its friction that a joint uses.
    friction_used: float = 0.0
    # If it does not: the slope at which its motion would begin at this angle, and at all others.
    onset: float = math.inf
    line: Line | None = None

    @property
    def proof(self) -> Proof:
        return self.found.proof if self.found else Proof.STANDS

    def reach(self, angle: float) -> float:
        """How far it lies along an angle."""
        return self.slope * math.cos(self.angle - angle)


class TiltTrials:
    def __init__(
        self, part: ClusterBalance, sector: Sector, is_in_plane: bool, may_push: bool = True
    ) -> None:
        self._part, self._sector, self._is_in_plane = part, sector, is_in_plane
        self.stood: list[Trial] = []
        self.failed: list[Trial] = []  # Fallen or undecided, the least slope first.
        self.work = 0  # Newton steps times springs. Each takes about a microsecond.
        self.work_a_step = 0  # Until there has been one.
        self._stood_by_angle: dict[float, list[Trial]] = {}
        self._has_many_bodies, self._was_undecided = len(part.cluster.members) > MANY_BODIES, False
        self._without_paths: set[tuple[float, float]] = set()
        # A pushover raises the slope alone, so applied loads would not keep their share of gravity.
        self._may_push = may_push and self._has_many_bodies and not part.applied
        self._unpushable: set[float] = set()  # The angles at which one was undecided.
        self._pushed: list[Trial] = []  # Those that stood in a pushover.

    @property
    def least_fallen(self) -> Trial | None:
        return next((trial for trial in self.failed if trial.proof is Proof.FALLS), None)

    @property
    def is_spent(self) -> bool:
        """Whether there is no hope of pinning the limit down within the work that is allowed."""
        return self.work >= _MOST_WORK or (self._has_many_bodies and self._was_undecided)

    @property
    def steepest_to_try(self) -> float:
        is_slow = self._has_many_bodies and not self.can_push
        return self._next_slope(*(_FIRST_AND_GROWTH_OF_MANY if is_slow else _FIRST_AND_GROWTH))

    @property
    def can_push(self) -> bool:
        return self._may_push and not self.is_spent

    def _next_slope(self, first: float, growth: float) -> float:
        return max([first, *(growth * trial.slope for trial in self.stood)])

    def by_load_paths(self, slope: float, angle: float) -> Trial | None:
        """The trial, if load paths prove that it stands."""
        if (slope, angle) not in self._without_paths:
            if self._part.hands_down(gravity_on(slope, self._sector.heading_of(angle))):
                return self._keep(slope, angle, None)
            self._without_paths.add((slope, angle))
        return None

    def by_pushover(self, slope: float, angle: float, limits: Sequence[Line]) -> Trial | None:
        """For many bodies that may be near a limit: the trial, or the fall at a lesser slope.

        Masonry is about as weak backwards as forwards, so the `limits` count on both sides.
        """
        is_near_a_limit = slope > self._next_slope(*_FIRST_AND_GROWTH_OF_MANY) or any(
            abs(slope * math.cos(angle - line.angle)) > _NEAR_THE_LIMIT * line.slope
            for line in limits
        )
        return self._push(slope, angle) if self.can_push and is_near_a_limit else None

    def steepest_after_pushover(self, angle: float) -> float:
        """One that was undecided had come near the limit, and trials far past that are wasted."""
        stood = self.steepest_stood_at(angle).slope if angle in self._unpushable else 0.0
        return _CREEPING * stood or math.inf

    def are_pushovers_confirmed(self, ceiling: float) -> bool:
        """Whether nothing falls well under the slopes that stood in pushovers, up to a ceiling.

        A pushover starts with all joints pressed, so it may end in a jam that no verdict finds.
        """
        self._may_push, may_push = False, self._may_push
        for pushed in self._pushed:
            slope = min(pushed.slope, ceiling)
            others = (trial for trial in self.stood if trial not in self._pushed)
            if all(trial.reach(pushed.angle) < _CONFIRMED * slope for trial in others):
                at = (CONFIRMING * slope, pushed.angle)
                if (self.by_load_paths(*at) or self.by_springs(*at)).proof is not Proof.STANDS:
                    return False
        self._may_push = may_push
        return True

    def by_springs(self, slope: float, angle: float, must_decide: bool = True) -> Trial:
        """Makes a trial. If it `must_decide`, it goes on from other starts until it does."""
        most_steps = _STEPS_WELL_INSIDE if self.is_spent and self.least_fallen else _STEPS_A_START
        for start in self._starts(slope, angle):
            found = self._solve(slope, angle, start, most_steps)
            if found.proof is not Proof.NONE or not must_decide or self.is_spent:
                break
        if found.proof is Proof.NONE and self.can_push and (pushed := self._push(slope, angle)):
            return pushed
        self._was_undecided |= must_decide and found.proof is Proof.NONE
        if found.proof is Proof.STANDS:
            return self._keep(slope, angle, found)
        return self._keep_failure(slope, angle, found, self._onset(slope, angle, found))

    def is_overruled(self, failed: Trial) -> bool:
        """Whether a failure stands after all, from the trial just under it. It is then forgotten.

        A long stride can throw many bodies past their balance. Few keep their verdict.
        """
        start = self.steepest_stood_at(failed.angle).found
        if len(self._part.cluster.members) <= _FEW_BODIES or not start:
            return False
        found = self._solve(failed.slope, failed.angle, start, _STEPS_WELL_INSIDE)
        if found.proof is Proof.STANDS:
            self._keep(failed.slope, failed.angle, found)
            self.failed.remove(failed)
        return found.proof is Proof.STANDS

    def between(self, one: Trial, other: Trial, slope: float) -> Trial | None:
        """The trial midway in angle, if it stands within a few steps of the mean of the two."""
        if not (one.found and other.found):
            return None
        angle = (one.angle + other.angle) / 2
        mean = replace(one.found, motion=(one.found.motion + other.found.motion) / 2)
        found = self._solve(slope, angle, mean, _STEPS_BETWEEN)
        return self._keep(slope, angle, found) if found.proof is Proof.STANDS else None

    def stood_at(self, angle: float) -> list[Trial]:
        """The trials at an angle that stood."""
        return self._stood_by_angle.get(angle, [])

    def steepest_stood_at(self, angle: float) -> Trial:
        """Of those trials the steepest, or else the level table."""
        return max(self.stood_at(angle), key=lambda trial: trial.slope, default=Trial(0.0, angle))

    def movers(self, failed: Trial) -> set[int]:
        """The members that move in a trial."""
        return self._part.movers(failed.found) if failed.found else set()

    def misfit_between(self, one: Trial, other: Trial) -> float:
        """What the mean of two equilibria leaves unbalanced, as a share of a body's weight.

        The mean of two load paths is as good as they are, but nothing joins one to the springs.
        """
        if not (one.found and other.found):
            return math.inf if one.found or other.found else 0.0
        springs = self._part.springs
        stretch = springs.stretch((one.found.motion + other.found.motion) / 2)
        forces = springs.response(stretch, 0.0).forces - (one.found.forces + other.found.forces) / 2
        return float(np.linalg.norm(springs.on_bodies(forces) / springs.masses, axis=1).max())

    def _solve(
        self, slope: float, angle: float, start: Equilibrium | None, most_steps: int
    ) -> Equilibrium:
        gravity = gravity_on(slope, self._sector.heading_of(angle))
        found = self._part.equilibrium(gravity, most_steps, start)
        self._count(found.steps)
        return found

    def _push(self, slope: float, angle: float) -> Trial | None:
        """None if the pushover is undecided."""
        if angle in self._unpushable:
            return None
        factor, found, borne, _ = self._part.pushed_over(
            gravity_on(slope, self._sector.heading_of(angle))
        )
        self._count(round(_PUSHOVER_STEP * found.steps))
        limit = factor * slope
        if borne:
            upright = 1 / math.hypot(limit, 1)  # The share of gravity that is square to the table.
            borne = replace(borne, motion=upright * borne.motion, forces=upright * borne.forces)
            self._pushed.append(self._keep(limit, angle, borne))
        if found.proof is Proof.FALLS:
            return self._keep_failure(min(limit * JUST_PAST, slope), angle, found, limit)
        if found.proof is Proof.STANDS:
            return self._pushed[-1]
        self._unpushable.add(angle)
        return None

    def _count(self, steps: int) -> None:
        self.work_a_step = self._part.springs.count + _OVERHEAD
        self.work += steps * self.work_a_step

    def _keep(self, slope: float, angle: float, found: Equilibrium | None) -> Trial:
        friction_used = self._part.springs.friction_used(found.forces) if found else 0.0
        trial = Trial(slope, angle, found, friction_used)
        self.stood.append(trial)
        self._stood_by_angle.setdefault(angle, []).append(trial)
        return trial

    def _starts(self, slope: float, angle: float) -> Iterator[Equilibrium | None]:
        """Where a search may start, the best first. None is the level table's equilibrium."""
        if len(self._part.cluster.members) <= _FEW_BODIES:
            yield None
        nearest = min(
            [
                Trial(0.0, 0.0),
                *(trial for trial in self.stood if trial.found and trial not in self._pushed),
            ],
            key=lambda trial: trial.slope**2 - 2 * slope * trial.reach(angle),
        )
        yield nearest.found
        if self.least_fallen and not self._has_many_bodies:
            yield self.least_fallen.found

    def _onset(self, slope: float, angle: float, found: Equilibrium) -> float:
        """By virtual work: the motion begins once the tilt does what the springs could take up."""
        along, _ = self._shift(angle, found)
        if along <= 0:
            return slope
        tilt_work = along * slope / math.hypot(slope, 1)
        spare_share = float(np.vdot(found.unbalanced, found.motion)) / tilt_work
        return slope * min(max(1 - spare_share, _LEAST_ONSET[found.proof]), 1.0)

    def _keep_failure(self, slope: float, angle: float, found: Equilibrium, onset: float) -> Trial:
        """The line on which its motion begins is square to the way in which the weights move."""
        along, aside = self._shift(angle, found)
        line, turn = Line(onset, angle), math.atan2(aside, along)
        if along > 0 and not self._is_in_plane and abs(turn) >= _SAME_ANGLE:
            heading = self._sector.heading_of(angle) + turn
            line = Line(onset * math.cos(turn), self._sector.angle_of(heading))
        trial = Trial(slope, angle, found, onset=onset, line=line)
        bisect.insort(self.failed, trial, key=lambda trial: trial.slope)
        return trial

    def _shift(self, angle: float, found: Equilibrium) -> tuple[float, float]:
        """The sum of each mass times its motion: towards an angle, and to the left of that."""
        heading = self._sector.heading_of(angle)
        x, y = (self._part.springs.masses * found.motion[:, :2]).sum(axis=0).tolist()
        cos, sin = math.cos(heading), math.sin(heading)
        return x * cos + y * sin, y * cos - x * sin
