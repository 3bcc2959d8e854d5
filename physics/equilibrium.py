"""Finds the equilibrium of a cluster on its springs, or the motion in which it has none.

This is Newton's method with Levenberg-Marquardt damping, which lets the motion grow only a few
times over in each step. Bodies that nothing stops therefore run ever further, and show how they
would fall. A few steps on the exact springs settle most clusters. For the others, the kink between
open and closed is smoothed, less and less as the answer nears, as in an interior-point method.
"""

import enum
import math
from dataclasses import dataclass

import numpy as np

from physics.springs import SHEAR, Response, Springs
from physics.threads import on_one_thread
from physics.vectors import Array

# The search is cut short by a count, not by the clock, so that every run ends alike. Most end
# within 50 steps, but sliding within a percent of the limit can take hundreds.
MOST_STEPS = 600
# Each step of a large cluster is dear, so it gets fewer.
MANY_BODIES, _MOST_STEPS_OF_MANY_BODIES = 100, 150

# Loads are in weights, and motions in the depth to which a weight closes one spring.

# Where the exact springs settle a cluster at all, they do so within this many steps. More would
# find balances that only a neighbour's squashing makes possible, which the smoothed search passes.
_EXACT_STEPS = 5
# Few bodies give those steps up after one this long, which has flung a body that nothing holds.
_FEW_BODIES, _FLUNG = 40, 1e3
# Many bodies give them up once the unbalance has grown so many times over.
_ASTRAY = 20
# What may stay unbalanced. For a brick, it is under a micron of overhang.
_BALANCED = 2e-5
# How hard a slack spring may still push at the end. Less takes more steps.
_LEAST_SMOOTHING = 3e-4
# The smoothing follows what is unbalanced: by these shares at first and later. It shrinks at most
# tenfold in a step, since Newton's method loses its way if the springs change faster.
_FIRST_SMOOTHING, _SMOOTHING, _FADING = 0.3, 0.1, 0.1
# Bodies that have gone so many times as far as any spring is closed are under way. If their
# unbalance grows again, so may the smoothing, by this factor in a step.
_UNDER_WAY, _REVIVING = 50, 2
# The damping holds a step to this many times the motion so far, plus a first stride that is enough
# for friction to take up ten weights. Steps on the exact springs are all but undamped.
_GROWTH, _FIRST_STRIDE, _EXACT_STRIDE = 4, 10 / SHEAR, 1e6
# This keeps the matrix regular where nothing holds a body.
_LEAST_DAMPING = 1e-13

# Bodies fall once they have run far, and the loads have done many times more work than friction
# and the springs have taken up. Under a slight overload they must run very far.
_FAR, _VERY_FAR = 1e4, 1e10
_SPARE_WORK = 8
# A run counts only if the damping explains it: the residual must be under half a weight. It is
# steady once the residual is also well under what the springs leave unbalanced.
_CALM, _STEADY = 0.5, 0.7
# Bodies have slid away once they have gone so many times as far as any spring is closed. A wedge
# would have to be finer than a tenth of a degree to sink that far and hold.
_SLID_AWAY = 1000
# Most runs end within so many steps, with a cleaner motion. One that is slower ends when it has
# slid away, with a residual under this share of a weight.
_SLOW_STEPS, _CREEPING = 30, 0.1

# The line search is loose, since the next Newton step corrects it: it ends once the loads drive the
# bodies with under this share of their first power.
_LINE_SEARCH_TOLERANCE, _LINE_SEARCH_STEPS = 0.3, 20
# Friction has no potential, so a step that passes that search can still slam joints shut. One that
# multiplies the unbalance by over this much is cut to this share, at most so many times.
_SLAMMED, _CUT, _MOST_CUTS = 5, 0.4, 4

_SIX_ONES = np.ones(6)


class Proof(enum.Enum):
    """What the statics found."""

    STANDS = enum.auto()
    FALLS = enum.auto()
    NONE = enum.auto()  # Undecided: the statics is switched off, or reached its limit of work.


@dataclass(frozen=True, eq=False)
class Equilibrium:
    """Where the search ended, in the units of `Springs`."""

    proof: Proof
    motion: Array  # A row for each member.
    forces: Array  # A row for each spring.
    unbalanced: Array  # A row for each member.
    steps: int


@on_one_thread
def equilibrium(
    springs: Springs,
    loads_g: Array,
    start: Equilibrium | None = None,
    most_steps: int = MOST_STEPS,
    tolerance: float = _BALANCED,
) -> Equilibrium:
    """Searches for forces that balance the loads, from slack springs or another equilibrium.

    `tolerance` is the share of each body's weight that may stay unbalanced.
    """
    if len(loads_g) > MANY_BODIES:
        most_steps = min(most_steps, _MOST_STEPS_OF_MANY_BODIES)
    loads = loads_g / springs.unit_g
    motion = start.motion if start else np.zeros_like(loads)
    search = _NewtonSearch(springs, loads, motion, tolerance)
    try:
        if search.settles_exactly(min(_EXACT_STEPS, most_steps)):
            return search.ended(search.once_balanced())
        search = _NewtonSearch(springs, loads, motion, tolerance, search.steps)
        return search.ended(search.run_smoothed(most_steps))
    except np.linalg.LinAlgError:
        return search.ended(Proof.NONE)


class _NewtonSearch:
    _response: Response
    _unbalanced: Array

    def __init__(
        self, springs: Springs, loads: Array, motion: Array, tolerance: float, steps: int = 0
    ) -> None:
        self.steps, self._tolerance = steps, tolerance
        self._springs, self._loads = springs, loads
        self._masses = springs.masses.repeat(6, axis=1)  # Broadcasting would cost twice as much.
        self._motion, self._stretch = motion, springs.stretch(motion)
        self._respond(0.0)
        self._expected = self._response.forces

    def ended(self, proof: Proof) -> Equilibrium:
        forces = self._response.forces
        return Equilibrium(proof, self._motion, forces, self._unbalanced, self.steps)

    def settles_exactly(self, most_steps: int) -> bool:
        """Whether full Newton steps on the exact springs reach a balance."""
        are_few, are_many = len(self._loads) <= _FEW_BODIES, len(self._loads) > MANY_BODIES
        astray = _ASTRAY * self._rms(self._unbalanced) if are_many else math.inf
        while self._worst(self._unbalanced) > self._tolerance:
            if self.steps == most_steps or (are_many and self._rms(self._unbalanced) > astray):
                return False
            is_slack = not (self.steps or self._motion.any())
            jacobians = self._springs.jacobians_when_closed() if is_slack else self._jacobians()
            damping = _LEAST_DAMPING + self._rms(self._unbalanced) / _EXACT_STRIDE
            step = self._springs.linearised(jacobians, damping)(self._unbalanced)
            self._advance(step, self._springs.stretch(step), jacobians, 1.0)
            if are_few and _longest(step) > _FLUNG:
                return False
            self._respond(0.0)
        return True

    def once_balanced(self) -> Proof:
        return Proof.FALLS if has_slid_away(self._motion, self._response) else Proof.STANDS

    def run_smoothed(self, most_steps: int) -> Proof:
        """Takes damped steps on smoothed springs, until the bodies balance or run away."""
        least_smoothing = _LEAST_SMOOTHING * float(self._masses.min())
        smoothing = max(_FIRST_SMOOTHING * self._rms(self._unbalanced), least_smoothing)
        last_smoothing = None
        while self.steps < most_steps:
            if smoothing != last_smoothing:
                self._respond(last_smoothing := smoothing)
            if smoothing == least_smoothing and self._worst(self._unbalanced) <= self._tolerance:
                return self.once_balanced()
            residual, residual_rms = self._step(smoothing)
            if self._runs_away(residual, residual_rms) or self._creeps_away(residual_rms):
                return Proof.FALLS
            wanted = _SMOOTHING * residual_rms
            if wanted > smoothing and has_gone(_UNDER_WAY, self._motion, self._response.forces):
                smoothing = max(min(wanted, _REVIVING * smoothing, _FIRST_SMOOTHING), smoothing)
            else:
                smoothing = max(min(smoothing, wanted), _FADING * smoothing, least_smoothing)
        return Proof.NONE

    def _step(self, smoothing: float) -> tuple[Array, float]:
        """Takes one step. Gives what neither the springs nor the damping balance, and its size."""
        springs, unbalanced, jacobians = self._springs, self._unbalanced, self._jacobians()
        stride = _GROWTH * self._rms(self._motion * self._masses) + _FIRST_STRIDE
        damping = max((at_first := self._rms(unbalanced)) / stride, _LEAST_DAMPING)
        step = springs.linearised(jacobians, damping)(unbalanced)
        if np.vdot(step, unbalanced) <= 0:
            # Friction that wedges can turn the step uphill, so its limits are held for once.
            jacobians[:, 1:, 0] = 0
            step = springs.linearised(jacobians, damping)(unbalanced)
        stretch, damping_loads = springs.stretch(step), damping * self._masses * step
        share, response = self._line_search(step, stretch, damping_loads, smoothing)
        for cuts_left in reversed(range(_MOST_CUTS + 1)):
            unbalanced = self._loads + springs.on_bodies(response.forces)
            residual = unbalanced - share * damping_loads
            residual_rms = self._rms(residual)
            if not cuts_left or residual_rms < _SLAMMED * max(at_first, smoothing):
                break
            share *= _CUT
            response = springs.response(self._stretch + share * stretch, smoothing)
        self._advance(step, stretch, jacobians, share)
        self._response, self._unbalanced = response, unbalanced
        return residual, residual_rms

    def _line_search(
        self, step: Array, stretch: Array, damping_loads: Array, smoothing: float
    ) -> tuple[float, Response]:
        """The share of a step along which the loads still drive the bodies, by false position."""
        driving, resisting = np.vdot(self._loads, step), np.vdot(damping_loads, step)
        at_first = float(np.vdot(self._unbalanced, step))
        low, at_low, high, at_high, share = 0.0, at_first, 1.0, 0.0, 1.0
        for searches_left in reversed(range(_LINE_SEARCH_STEPS)):
            response = self._springs.response(self._stretch + share * stretch, smoothing)
            power = float(driving + np.vdot(response.forces, stretch) - share * resisting)
            is_found = abs(power) <= _LINE_SEARCH_TOLERANCE * at_first or (
                power >= 0 and share == 1
            )
            if is_found or not searches_left or at_first <= 0:
                break
            if power > 0:
                low, at_low = share, power
            else:
                high, at_high = share, power
            share = low + (high - low) * min(0.9, max(0.1, at_low / (at_low - at_high)))
        return share, response

    def _runs_away(self, residual: Array, residual_rms: float) -> bool:
        """Whether the motion is a mechanism, on which the loads do work that nothing takes up."""
        if residual_rms > _CALM or (distance := _longest(self._motion)) < _FAR:
            return False
        if (worst := self._worst(self._unbalanced)) <= self._tolerance:
            return False
        is_steady = self._worst(residual) < _STEADY * worst
        forces, _, friction_limit, stuck_friction = self._response
        # While the pushes still change, so does the friction that they allow.
        doubt = 1.0 if is_steady else 1 + residual_rms
        friction_work = (friction_limit @ stuck_friction) / SHEAR
        spare_work = np.vdot(self._loads, self._motion) - doubt * friction_work
        spring_work = forces[:, 0] @ forces[:, 0]
        return bool(spare_work > _SPARE_WORK * spring_work or (is_steady and distance > _VERY_FAR))

    def _creeps_away(self, residual_rms: float) -> bool:
        """Whether a slow search has slid too far to stand, and the loads still drive it on."""
        return bool(
            self.steps >= _SLOW_STEPS
            and residual_rms < _CREEPING
            and np.vdot(self._unbalanced, self._motion) > 0
            and has_slid_away(self._motion, self._response)
        )

    def _jacobians(self) -> Array:
        return self._springs.jacobians(self._stretch, self._response, self._expected)

    def _advance(self, step: Array, stretch: Array, jacobians: Array, share: float) -> None:
        self._expected = self._response.forces - (jacobians @ stretch[:, :, None])[:, :, 0]
        self._motion = self._motion + share * step
        self._stretch = self._stretch + share * stretch
        self.steps += 1

    def _respond(self, smoothing: float) -> None:
        self._response = self._springs.response(self._stretch, smoothing)
        self._unbalanced = self._loads + self._springs.on_bodies(self._response.forces)

    def _worst(self, loads: Array) -> float:
        """The largest load, as a share of its body's weight."""
        return _longest(loads / self._masses)

    def _rms(self, loads: Array) -> float:
        """The root mean square over the bodies, weighted by their masses."""
        return math.sqrt(np.vdot(loads, loads / self._masses) / len(loads))


def has_slid_away(motion: Array, response: Response) -> bool:
    """Whether the bodies have slid too far to be said to stand, even if they then balance.

    Only a joint that lies a hair across their way could stop them. Whether a search reached
    that balance, or first took them for runaways, would be a matter of luck.
    """
    # In a row, each body also moves by what all those before it are squashed.
    if not has_gone(max(_SLID_AWAY, len(motion)), motion, response.forces):
        return False
    forces, _, friction_limit, stuck_friction = response
    sliding_work = friction_limit @ np.maximum(stuck_friction - friction_limit, 0.0) / SHEAR
    return bool(sliding_work > _SPARE_WORK * (forces[:, 0] @ forces[:, 0]))


def has_gone(times: float, motion: Array, forces: Array) -> bool:
    """Whether a body has gone so many times as far as any spring is closed."""
    return bool(_longest(motion) > times * forces[:, 0].max())


def _longest(rows: Array) -> float:
    """The length of the longest row, which unlike its largest number is the same at any heading."""
    squares = (rows * rows).dot(_SIX_ONES)
    return math.sqrt(squares[squares.argmax()])
