"""Pushover analysis: raises some loads on a cluster's springs until it gives way.

Near its limit a large cluster is all but a mechanism, so Newton's method at a fixed load seldom
ends. Here the load's factor is one more unknown, and the distance that the load may move is capped
far beyond anything elastic. Either the factor reaches what was asked, or the bodies go that whole
distance, and the factor that they then bear is their limit. One solution thus replaces a bisection.

The solver is a primal-dual interior-point method on `spring_cones`, with Mehrotra's predictor and
corrector. Loads are in weights, and motions in the depth to which a weight closes one spring.
"""

import contextlib
import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from physics.equilibrium import Equilibrium, Proof, has_slid_away
from physics.linear import Solve
from physics.spring_cones import (
    AXES,
    BOUND,
    NORMAL,
    LinearLaw,
    gaps_and_slips,
    product,
    share_to_the_edge,
    stray_work,
    within_friction,
)
from physics.springs import Springs
from physics.threads import on_one_thread
from physics.vectors import Array

# What a pushover bears is believed only if Newton's method stands at this share of it. A pushover
# begins with every joint pressed, so it may end in a jam that no verdict would find.
CONFIRMING = 0.9
# This multiple of a limit is taken to fall. It is well within the 1% to which limits are given.
JUST_PAST = 1.001

# The loads may move so many times as far as on joints that never open, and at least so many times
# as far as a weight closes a joint. Less leaves the limit of a dome or a vault a percent too low.
_TIMES_ELASTIC, _TIMES_CLOSURE = 30, 500
# If going as far again would raise the factor by over this share, they go so many times further.
_STILL_RISING, _FURTHER = 0.01, 4
# Blocks that wedge ever tighter were seen to gain about so many times that rise in the end.
_LATER_RISES = 3
# A body is no part of the mechanism if it goes on at under this share of the greatest speed.
_STILL = 0.01

# Most take 10 to 40 steps. One is given up sooner after a few steps of under this share.
_MOST_STEPS, _STUCK_STEPS, _STUCK = 60, 4, 0.05
# No attempt is begun after so many steps in all.
_MOST_STEPS_IN_ALL = 200
# The first gaps, as a share of how far the loads may move.
_FIRST_GAP = 0.05
# A step goes this share of the way to a cone's edge, but for this share of the springs.
_TO_THE_EDGE, _HELD_BACK = 0.9, 0.01
# The products shrink to no less than this share in a step.
_LEAST_FADING = 0.01
# At the end: what may stay unbalanced, and how hard a slack spring may still push. Both are shares
# of a weight, times the ratio of the risen loads to the weights, which counts within these bounds.
_BALANCED, _SLACK_PUSH, _LEAST_RATIO, _MOST_RATIO = 0.02, 0.03, 1e-3, 0.3
# The share of the loads' work that may then be done against the springs' law.
_STRAY_WORK = 1e-3
# A factor this near to 1 has got there.
_ALL_BUT = 1e-4
# These keep a frictionless cone open, and the matrix regular.
_LEAST_FRICTION, _DAMPING = 1e-6, 1e-12


class _Attempt(NamedTuple):
    # Friction that follows the push in full makes Newton's method go round in circles. So its limit
    # follows by only this share, and catches up in the next step.
    following: float
    # Friction's product is kept so many times the push's, which leaves open joints next to no
    # friction. More is surer, and takes a few more steps.
    friction_weight: float
    share_of_reach: float  # A shorter way is more often solved.


# Sliding that wedges has no potential, so no method is sure to converge. These are tried in turn.
_ATTEMPTS = (_Attempt(0.65, 10, 1.0), _Attempt(0.5, 60, 1.0), _Attempt(0.7, 30, 0.5))


class Pushover(NamedTuple):
    """How far some loads were raised."""

    factor: float  # The share of them at which it stopped.
    end: Equilibrium  # Whether it bears them all. If it falls, the motion is its mechanism.
    borne: Equilibrium | None  # Its balance at that factor, unless it had slid away by then.
    rise: float = 0.0  # The share by which the factor would grow if the loads went as far again.

    @property
    def surely_falls(self) -> bool:
        """Whether the loads are beyond all that it might yet bear by going further."""
        return self.end.proof is Proof.FALLS and self.factor * (1 + _LATER_RISES * self.rise) <= 1


@on_one_thread
def push_over(
    springs: Springs, steady_g: Array, rising_g: Array, is_thorough: bool = False
) -> Pushover:
    """Adds the `rising_g` loads to `steady_g` ones, as far as they can be borne.

    If it `is_thorough`, it tries to go on until all later rises together would be under 1%.
    """
    steady, rising = steady_g / springs.unit_g, rising_g / springs.unit_g
    search, factor, rise, borne = _InteriorPoint(springs, steady, rising), 0.0, 0.0, None
    reach = _far_beyond_elastic(springs, steady, rising)
    levelled: Pushover | None = None
    while reach and any(search.converges(reach, attempt) for attempt in _ATTEMPTS):
        if search.factor <= 0:
            break
        if search.factor <= factor:  # It is past its peak.
            return Pushover(factor, search.collapse(), borne, rise)
        if search.has_slid_away:
            return levelled or Pushover(search.factor, search.collapse(), None)
        factor, rise, borne = search.factor, search.rise, search.state(Proof.STANDS)
        if factor > 1 - _ALL_BUT:
            return Pushover(1.0, borne, borne)
        if rise < _STILL_RISING:
            levelled = Pushover(factor, search.collapse(), borne, rise)
            if not is_thorough or _LATER_RISES * rise < _STILL_RISING:
                break
        else:
            levelled = None
        reach *= _FURTHER
    return levelled or Pushover(factor, search.state(Proof.NONE), borne)


def _far_beyond_elastic(springs: Springs, steady: Array, rising: Array) -> float:
    """How far the rising loads may move, on average. Zero if that cannot be told."""
    try:
        solve = springs.linearised(springs.jacobians_when_closed(), _DAMPING)
        settled, pushed = solve(steady), solve(rising)
    except np.linalg.LinAlgError:
        return 0.0
    if (works := np.vdot(steady, settled) * np.vdot(rising, pushed)) <= 0:
        return 0.0
    # The motion under that share of the rising loads which stores as much work as the steady ones.
    elastic = math.sqrt(works) / _size(rising)
    closure = -float(springs.stretch(settled)[:, 0].min())
    return max(_TIMES_ELASTIC * elastic, _TIMES_CLOSURE * closure)


class _Change(NamedTuple):
    """A Newton step."""

    factor: float  # Not its change, but what it would become.
    motion: Array
    stretch: Array
    forces: Array
    movements: Array


class _InteriorPoint:
    def __init__(self, springs: Springs, steady: Array, rising: Array) -> None:
        self._springs, self._steady, self._rising = springs, steady, rising
        self._friction = np.maximum(springs.friction, _LEAST_FRICTION)
        self._whole_ratio = _size(rising) / _size(steady)
        self._steps = 0
        self._start(1.0, _ATTEMPTS[0])

    def converges(self, reach: float, attempt: _Attempt) -> bool:
        """Solves afresh, letting the rising loads move by at most `reach` on average."""
        if self._steps > _MOST_STEPS_IN_ALL:
            return False
        self._start(reach, attempt)
        shares: list[float] = []
        with (
            np.errstate(divide="raise", over="raise", invalid="raise"),
            contextlib.suppress(FloatingPointError, np.linalg.LinAlgError),
        ):
            while len(shares) < _MOST_STEPS and max(shares[-_STUCK_STEPS:], default=1) > _STUCK:
                shares.append(self._step())
                if self._has_converged():
                    return True
        return False

    @property
    def _ratio(self) -> float:
        return min(max(self.factor * self._whole_ratio, _LEAST_RATIO), _MOST_RATIO)

    @property
    def _least_product(self) -> float:
        return (_SLACK_PUSH * self._ratio * float(self._springs.masses.min())) ** 2

    @property
    def rise(self) -> float:
        return max(float(self._most_work / np.vdot(self._rising, self._tangent)) / self.factor, 0.0)

    @property
    def has_slid_away(self) -> bool:
        return has_slid_away(self._motion, self._springs.response(self._stretch.T, 0.0))

    def state(self, proof: Proof) -> Equilibrium:
        forces = within_friction(self._forces, self._friction)[AXES].T
        unbalanced = self._steady + self._rising + self._springs.on_bodies(forces)
        return Equilibrium(proof, self._motion, forces, unbalanced, self._steps)

    def collapse(self) -> Equilibrium:
        """The mechanism. It leaves out the bodies that would go no further, being only squashed."""
        speeds = np.abs(self._tangent).max(axis=1, keepdims=True)
        mechanism = self._motion * (speeds >= _STILL * speeds.max())
        return replace(self.state(Proof.FALLS), motion=mechanism)

    def _start(self, reach: float, attempt: _Attempt) -> None:
        """Every spring pushes by one weight across a wide gap, far from the edges of its cones."""
        self._attempt, reach = attempt, reach * attempt.share_of_reach
        self._most_work, self.factor = reach * _size(self._rising), 0.0
        # The tangent is how the bodies would move on under more of the rising loads.
        self._motion = self._tangent = np.zeros_like(self._steady)
        self._stretch = np.zeros((3, self._springs.count))
        self._forces, self._movements = np.zeros((2, 4, self._springs.count))
        self._forces[NORMAL], self._forces[BOUND] = 1.0, self._friction
        self._movements[NORMAL] = gap = _FIRST_GAP * reach
        self._movements[BOUND] = attempt.friction_weight * gap / self._friction

    def _step(self) -> float:
        """Takes one step, and gives the share of Newton's that it was."""
        forces, movements = self._forces, self._movements
        law = LinearLaw(forces, movements, self._friction, self._attempt.following)
        solve = self._springs.linearised(law.jacobians, _DAMPING)
        self._tangent = solve(self._rising)
        # The predictor aims straight at zero. How far it gets sets the corrector's aim.
        wanted = -product(forces, movements)
        predictor = self._change(law, solve, wanted)
        share, *predicted = self._advanced(predictor, 1.0)
        now = self._mean_product(forces, movements)
        aim = min(max(self._mean_product(*predicted), _LEAST_FADING * now), now)
        aim = max(aim, self._least_product / 3)
        wanted -= share * product(predictor.forces, predictor.movements)
        wanted[NORMAL] += aim
        wanted[BOUND] += self._attempt.friction_weight * aim
        change = self._change(law, solve, wanted)
        share, self._forces, self._movements = self._advanced(change, _TO_THE_EDGE)
        self.factor += share * (change.factor - self.factor)
        self._motion = self._motion + share * change.motion
        self._stretch = self._stretch + share * change.stretch
        self._steps += 1
        return share

    def _change(self, law: LinearLaw, solve: Solve, wanted: Array) -> _Change:
        """The Newton step that changes the cones' products as `wanted`, and mends all else."""
        misfit = gaps_and_slips(self._stretch, self._forces) - self._movements[AXES]
        forces = law.force_change(wanted) - law.force_drop(misfit)
        motion = solve(self._unbalanced(self._forces + forces))
        # The factor goes to 1, or as far as the reach allows.
        spare_work = self._most_work - np.vdot(self._rising, self._motion + motion)
        factor = min(self.factor + float(spare_work / np.vdot(self._rising, self._tangent)), 1.0)
        motion += (factor - self.factor) * self._tangent
        stretch = self._springs.stretch(motion).T.copy()
        forces -= law.force_drop(stretch)
        movements = law.movement_change(wanted, misfit + stretch, forces)
        return _Change(factor, motion, stretch, forces, movements)

    def _advanced(self, change: _Change, to_the_edge: float) -> tuple[float, Array, Array]:
        """The share of a step that can be taken, and the forces and movements after it.

        A few springs that would leave their cones stop short by themselves, and not the whole step.
        """
        of_forces = to_the_edge * share_to_the_edge(self._forces, change.forces)
        of_movements = to_the_edge * share_to_the_edge(self._movements, change.movements)
        shares, held_back = np.minimum(of_forces, of_movements), int(_HELD_BACK * len(of_forces))
        share = min(float(np.partition(shares, held_back)[held_back]), 1.0)
        forces = self._forces + np.minimum(of_forces, share) * change.forces
        return share, forces, self._movements + np.minimum(of_movements, share) * change.movements

    def _unbalanced(self, forces: Array) -> Array:
        return self._steady + self.factor * self._rising + self._springs.on_bodies(forces[AXES].T)

    def _has_converged(self) -> bool:
        """Whether forces within friction balance, and obey the springs' law closely enough."""
        if self._mean_product(self._forces, self._movements) > self._least_product:
            return False
        forces = within_friction(self._forces, self._friction)
        allowed = _BALANCED * self._ratio * self._springs.masses
        return bool(
            stray_work(self._stretch, forces) < _STRAY_WORK * abs(self.factor) * self._most_work
            and (np.abs(self._unbalanced(forces)) < allowed).all()
        )

    def _mean_product(self, forces: Array, movements: Array) -> float:
        """That of a push and its gap, were all springs alike."""
        count = (1 + self._attempt.friction_weight) * self._springs.count
        return float(np.vdot(forces, movements)) / count


def _size(loads: Array) -> float:
    """The sum of the forces' lengths."""
    return float(np.linalg.norm(loads[:, :3], axis=1).sum())
