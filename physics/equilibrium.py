"""Lets a cluster sink into its springs, until they balance its loads or plainly never will.

This is Newton's method, with a drag on the bodies that lets their motion grow only a few times over
in each step. Bodies that nothing stops therefore run ever further, and show how they would fall.
A few steps on the springs as they are settle most clusters. For the others the springs are blurred,
and sharpened as the answer nears, much as in an interior-point method.
"""

import enum
import math
from dataclasses import dataclass

import numpy as np

from physics.springs import SHEAR, Response, Springs
from physics.vectors import Array

# The search is cut short by a count, not by the clock, so that every run ends alike.
MOST_STEPS = 150

_SHARP_STEPS = 5
# As shares of a body's weight: what may stay unbalanced, which is under a micron of a brick's
# overhang, and what a slack spring may still push.
_BALANCED = 2e-5
_LEAST_BLUR = 3e-4
# The blur at first and later, as shares of what is unbalanced, and how fast it may fade.
_FIRST_BLUR, _BLUR, _FADING = 0.3, 0.1, 0.1
_GROWTH = 4
_FIRST_STRIDE, _SHARP_STRIDE = 10 / SHEAR, 1e6
_LEAST_DRAG = 1e-13
# Bodies fall once they have run far, and the loads have done many times more work than friction
# and the springs have taken up. Under a slight overload they must run very far.
_FAR, _VERY_FAR = 1e4, 1e10
_SPARE_WORK = 8
# Each step of a large cluster is dear. Once its own weight has made its thrust, less will do.
_MANY_BODIES, _SPARE_WORK_ONCE_LOADED = 100, 2
# What the drag leaves unbalanced: as a share of a mean weight, and of all that is unbalanced.
_CALM, _STEADY = 0.5, 0.7
_SEARCHES = 20
_NEAR_ENOUGH = 0.3


class Proof(enum.Enum):
    STANDS = enum.auto()
    FALLS = enum.auto()
    NONE = enum.auto()  # The statics is switched off, or reached its limit of work.


@dataclass(frozen=True, eq=False)
class Equilibrium:
    """Where the search ended, in the units of `Springs`."""

    proof: Proof
    motion: Array
    forces: Array
    unbalanced: Array
    steps: int


def equilibrium(
    springs: Springs, loads_g: Array, start: Equilibrium | None = None, most_steps: int = MOST_STEPS
) -> Equilibrium:
    """`start` is one under other loads."""
    loads = loads_g / springs.unit_g
    motion = start.motion if start else np.zeros_like(loads)
    search = _Sinking(springs, loads, motion)
    try:
        if search.settles_sharply(min(_SHARP_STEPS, most_steps)):
            return search.ended(Proof.STANDS)
        search = _Sinking(springs, loads, motion, search.steps)
        return search.ended(search.blurred(most_steps))
    except np.linalg.LinAlgError:
        return search.ended(Proof.NONE)


class _Sinking:
    def __init__(self, springs: Springs, loads: Array, motion: Array, steps: int = 0) -> None:
        self.steps = steps
        self._springs, self._loads, self._masses = springs, loads, springs.masses
        self._motion, self._stretch = motion, springs.stretch(motion)
        is_hasty = len(loads) > _MANY_BODIES and motion.any()
        self._far = 10 * np.abs(motion).max() + _FIRST_STRIDE if is_hasty else _FAR
        self._spare_work = _SPARE_WORK_ONCE_LOADED if is_hasty else _SPARE_WORK
        self._respond(0.0)
        self._expected = self._response.forces

    def ended(self, proof: Proof) -> Equilibrium:
        forces = self._response.forces
        return Equilibrium(proof, self._motion, forces, self._unbalanced, self.steps)

    def settles_sharply(self, most_steps: int) -> bool:
        while self._worst(self._unbalanced) > _BALANCED:
            if self.steps == most_steps:
                return False
            is_slack = not (self.steps or self._motion.any())
            slopes = self._springs.slopes_when_closed() if is_slack else self._slopes()
            drag = _LEAST_DRAG + self._size(self._unbalanced) / _SHARP_STRIDE
            step = self._springs.yielding(slopes, self._unbalanced, drag)
            self._advance(step, self._springs.stretch(step), slopes, 1.0)
            self._respond(0.0)
        return True

    def blurred(self, most_steps: int) -> Proof:
        least_blur = _LEAST_BLUR * float(self._masses.min())
        blur = max(_FIRST_BLUR * self._size(self._unbalanced), least_blur)
        last_blur = None
        while self.steps < most_steps:
            if blur != last_blur:
                self._respond(last_blur := blur)
            if blur == least_blur and self._worst(self._unbalanced) <= _BALANCED:
                return Proof.STANDS
            undragged = self._step(blur)
            if self._runs_away(undragged):
                return Proof.FALLS
            blur = max(min(blur, _BLUR * self._size(undragged)), _FADING * blur, least_blur)
        return Proof.NONE

    def _step(self, blur: float) -> Array:
        """Gives what neither the springs nor the drag balance afterwards."""
        springs, unbalanced, slopes = self._springs, self._unbalanced, self._slopes()
        stride = _GROWTH * self._size(self._motion * self._masses) + _FIRST_STRIDE
        drag = max(self._size(unbalanced) / stride, _LEAST_DRAG)
        step = springs.yielding(slopes, unbalanced, drag)
        if np.vdot(step, unbalanced) <= 0:
            # Friction that wedges can turn the step uphill, so its limits are held for once.
            slopes[:, 1:, 0] = 0
            step = springs.yielding(slopes, unbalanced, drag)
        stretch, dragging = springs.stretch(step), drag * self._masses * step
        share, response = self._searched(step, stretch, dragging, blur)
        self._advance(step, stretch, slopes, share)
        self._take(response)
        return self._unbalanced - share * dragging

    def _searched(
        self, step: Array, stretch: Array, dragging: Array, blur: float
    ) -> tuple[float, Response]:
        """The share of a step along which the loads still drive the bodies, by false position."""
        driving, resisting = np.vdot(self._loads, step), np.vdot(dragging, step)
        at_first = float(np.vdot(self._unbalanced, step))
        low, at_low, high, at_high, share = 0.0, at_first, 1.0, 0.0, 1.0
        for searches_left in reversed(range(_SEARCHES)):
            response = self._springs.response(self._stretch + share * stretch, blur)
            power = float(driving + np.vdot(response.forces, stretch) - share * resisting)
            is_found = abs(power) <= _NEAR_ENOUGH * at_first or (power >= 0 and share == 1)
            if is_found or not searches_left or at_first <= 0:
                break
            if power > 0:
                low, at_low = share, power
            else:
                high, at_high = share, power
            share = low + (high - low) * min(0.9, max(0.1, at_low / (at_low - at_high)))
        return share, response

    def _runs_away(self, undragged: Array) -> bool:
        distance, worst = np.abs(self._motion).max(), self._worst(self._unbalanced)
        if distance < self._far or worst <= _BALANCED or self._size(undragged) > _CALM:
            return False
        is_steady = self._worst(undragged) < _STEADY * worst
        forces, _, limit, pull = self._response
        # While the pushes still change, so does the friction that they allow.
        doubt = 1.0 if is_steady else 1 + self._size(undragged)
        spare_work = np.vdot(self._loads, self._motion) - doubt * (limit @ pull) / SHEAR
        spring_work = forces[:, 0] @ forces[:, 0]
        return bool(
            spare_work > self._spare_work * spring_work or (is_steady and distance > _VERY_FAR)
        )

    def _slopes(self) -> Array:
        return self._springs.slopes(self._stretch, self._response, self._expected)

    def _advance(self, step: Array, stretch: Array, slopes: Array, share: float) -> None:
        self._expected = self._response.forces - (slopes @ stretch[:, :, None])[:, :, 0]
        self._motion = self._motion + share * step
        self._stretch = self._stretch + share * stretch
        self.steps += 1

    def _respond(self, blur: float) -> None:
        self._take(self._springs.response(self._stretch, blur))

    def _take(self, response: Response) -> None:
        self._response = response
        self._unbalanced = self._loads + self._springs.on_bodies(response.forces)

    def _worst(self, loads: Array) -> float:
        return float(np.abs(loads / self._masses).max())

    def _size(self, loads: Array) -> float:
        return math.sqrt(np.vdot(loads, loads / self._masses) / len(loads))
