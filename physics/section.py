"""The cross-section of a wall: a stack of rigid courses, whose bed joints open, slip and strike.

pybullet's contacts are soft, so that a tall stack sways on them and is toppled too easily. Here
they are rigid. In each step the courses take the velocities that their joints allow and that are
nearest, weighted by mass, to those of a free flight. That is Gauss's principle of least constraint,
as in Moreau's time stepping, and it makes impacts plastic, as Housner's are. Each way in which a
joint can give has a rate of zero or more, so this is a problem of non-negative least squares.
Most rates are zero: courses whose joints stay shut move as one body, and cost next to nothing.

A place in the section is a complex number: across the wall, plus i times its height, in mm.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from physics.vectors import Array

Places = NDArray[np.complex128]

# A joint slips in a mix of so many directions. Between two of them its friction is 2% too high.
_SLIP_DIRECTIONS = 16
_SLIP_ANGLES = np.linspace(0, math.tau, _SLIP_DIRECTIONS, endpoint=False)
_SLIPS = np.array([np.cos(_SLIP_ANGLES), np.sin(_SLIP_ANGLES)])  # Across the wall, and along it.
# The least squares obey Coulomb's law only if a joint opens as it slips, by its friction times the
# slip. So that much is taken off again, by fixed-point iteration on the slip (de Saxcé and Feng).
# It ends once what is left is this share of the slightest impact's rate.
_TOLERANCE, _MOST_ITERATIONS = 0.1, 12
# A joint that moves by fewer radians or millimetres in a step shows only rounding.
_SHUT = 1e-9
# Shaking that cannot lift a course shuts its joint at most this many times as hard as gravity does.
_HARDEST_CLOSING = 2
# The impacts of rocking by fewer radians are not timed, and do not bounce. It takes so small an
# angle, as weak shaking builds up the least rocking of a slender wall.
_SLIGHT_RAD = 5e-6


class Course(NamedTuple):
    """A course as it lies at first, and the bed joint under it."""

    mass_g: float
    centre_mm: complex
    gyration_mm: float  # Its radius of gyration about the wall's length.
    bed_mm: float  # The joint's height.
    front_mm: float  # How far across its two faces are. The front is the lesser.
    back_mm: float
    friction: float
    restitution: float


class Layout(NamedTuple):
    """Where the courses are. What lay at `place` in a course is now at `turn * place + shift`."""

    rolls: Array  # In radians, from across towards up.
    turns: Places
    shifts_mm: Places
    bed_turns: Places  # The turn of what each course lies on.
    widths_mm: Array  # Of each joint.
    fronts_mm: Places  # Its front edge.


class Section:
    """`joints` has four rows, with a number for each joint from the lowest up.

    They are the angles in radians by which its front and its back edge are open, each seen from the
    other, and how far it has slipped across the wall and along it, in millimetres. `rates` has how
    fast they changed in the last step.
    """

    def __init__(self, courses: Sequence[Course], gravity_mm_s2: float) -> None:
        columns = map(np.array, zip(*courses, strict=True))
        masses_g, self.centres_mm, self._gyrations_mm, beds_mm, *others = columns
        self._fronts_mm, self._backs_mm, self._frictions, self._restitutions = others
        self._beds_mm = 1j * beds_mm
        # The faces of what each course lies on. The ground has no end.
        self._bed_fronts_mm = np.append(-np.inf, self._fronts_mm[:-1])
        self._bed_backs_mm = np.append(np.inf, self._backs_mm[:-1])
        count = len(courses)
        self.joints, self.rates = np.zeros((2, 4, count))
        self._rebounds = np.zeros((2, count))  # The rates at which edges that just struck reopen.
        self._weights = np.sqrt(masses_g / masses_g.mean())
        self._carried = np.triu(np.ones((count, count))) * self._weights  # By joint, then course.
        # A motion has two complex numbers for each course, both times its weight: its velocity in
        # the section, and its spin times its radius of gyration plus i times its speed along.
        self._motion = np.zeros((2, count), complex)
        # The motion that each way of giving makes, by joint. The first two ways open its edges.
        self._ways = np.zeros((count, 2 + _SLIP_DIRECTIONS, 2, count), complex)
        self._ways[:, 0, 1] = -self._gyrations_mm * self._carried
        self._ways[:, 1, 1] = self._gyrations_mm * self._carried
        self._ways[:, 2:, 1] = 1j * _SLIPS[1, :, None] * self._carried[:, None]
        self._opening_slips = (_SLIPS[0] + 1j * self._frictions[:, None])[:, :, None]
        self._opening_slips = self._opening_slips * self._carried[:, None]
        # How fast gravity shuts each edge if no other is open, in rad/s².
        inertias = (self._ways_of_giving(self.layout(self.joints)) ** 2).sum(axis=1)
        closings = np.abs(gravity_mm_s2 * self.powers()[2] / inertias)
        self._closings = closings.reshape(count, -1).T[:2].copy()
        self._slight_rates = np.sqrt(2 * self._closings * _SLIGHT_RAD)
        self._tolerance = _TOLERANCE * self._slight_rates.min()
        self._last_step_s, self._was_struck = 0.0, False

    @property
    def is_still(self) -> bool:
        """Whether every joint is shut, and none slips."""
        return not (self.rates.any() or self.joints[:2].any())

    def layout(self, joints: Array) -> Layout:
        """For the `joints` of one moment, or for a run of them."""
        front, back, slips_mm = joints[..., 0, :], joints[..., 1, :], joints[..., 2, :]
        fronts_mm = np.maximum(self._bed_fronts_mm, self._fronts_mm + slips_mm)
        widths_mm = np.minimum(self._bed_backs_mm, self._backs_mm + slips_mm) - fronts_mm
        fronts_mm = fronts_mm + self._beds_mm
        angles = back - front
        rolls, pivots_mm = angles.cumsum(-1), fronts_mm + widths_mm * (angles < 0)
        turns, bed_turns = np.exp(1j * rolls), np.exp(1j * (rolls - angles))
        lifts_mm = 1j * np.minimum(front, back) * widths_mm
        own_shifts_mm = bed_turns * (pivots_mm + lifts_mm) + turns * (slips_mm - pivots_mm)
        shifts_mm = own_shifts_mm.cumsum(-1)
        fronts_mm = bed_turns * fronts_mm + shifts_mm - own_shifts_mm
        return Layout(rolls, turns, shifts_mm, bed_turns, widths_mm, fronts_mm)

    def velocities(self) -> tuple[Places, Array, Array]:
        """Each course's velocity in the section, its spin in rad/s, and its speed along."""
        in_section, others = self._motion / self._weights
        return in_section, others.real / self._gyrations_mm, others.imag

    def powers(self) -> Array:
        """The power of a gravity across, along and up on each way of giving, with all joints shut.

        The courses stand under a gravity that has no power on any.
        """
        ways = self._ways_of_giving(self.layout(self.joints * [[0], [0], [1], [1]])).view(complex)
        in_section, others = (ways.reshape(len(ways), 2, -1) @ self._weights).T
        return np.array([in_section.real, others.imag, in_section.imag])

    def time_to_strike_s(self) -> float:
        """How soon an edge may shut. Zero if one just has, as an impact takes two steps."""
        soonest_s = 0.0 if self._was_struck else math.inf
        for edge in np.flatnonzero(self.joints[:2]).tolist():
            closing = _HARDEST_CLOSING * self._closings.item(edge)
            rate = self.rates.item(edge) - closing * self._last_step_s / 2
            rate_at_impact = math.sqrt(rate**2 + 2 * closing * self.joints.item(edge))
            if rate_at_impact > self._slight_rates.item(edge):
                soonest_s = min(soonest_s, (rate + rate_at_impact) / closing)
        return soonest_s

    def brake(self, share_kept: float) -> None:
        self._motion *= share_kept

    def step(self, step_s: float, kick_mm_s: Sequence[float]) -> None:
        """Adds this velocity across, along and up to each course, and then moves them."""
        across, along, up = kick_mm_s
        flight = self._motion + np.multiply.outer((across + 1j * up, 1j * along), self._weights)
        # An open edge may close, but no further than shut.
        self._motion, rates = self._constrained(flight, self._rebounds - self.joints[:2] / step_s)
        rates[np.abs(rates) * step_s < _SHUT] = 0.0
        was_open, self.joints = self.joints[:2] > 0, self.joints + step_s * rates
        is_shut = self.joints[:2] < _SHUT
        self.joints[:2][is_shut] = 0.0
        is_struck = was_open & is_shut & (self.rates[:2] < -self._slight_rates)
        self._rebounds, self.rates = -self._restitutions * self.rates[:2] * is_struck, rates
        self._last_step_s, self._was_struck = step_s, bool(is_struck.any())

    def _constrained(self, flight: Places, least_rates: Array) -> tuple[Places, Array]:
        """The nearest motion in which no edge opens at less than its least rate, and its rates."""
        from scipy.optimize import nnls  # Slow to import.

        layout, count = self.layout(self.joints), len(self._weights)
        ways = self._ways_of_giving(layout)
        openings = ways.reshape(count, -1, 4 * count)[:, :2]
        dilatancies = self._frictions / layout.widths_mm
        taken_off = dilatancies * np.hypot(*self.rates[2:])
        for _ in range(_MOST_ITERATIONS):
            given = np.einsum("ej,jem->m", least_rates - taken_off, openings)
            found = nnls(ways.T, flight.view(float).ravel() - given)[0]
            by_joint = found.reshape(count, -1).T
            excess = dilatancies * by_joint[2:].sum(axis=0) - taken_off
            is_free = by_joint[:2] > 0  # An edge that bears nothing.
            if np.abs(excess * ~(is_free[0] & is_free[1])).max() <= self._tolerance:
                break
            taken_off += excess
        opening_rates = least_rates + by_joint[:2] + excess * is_free
        motion = (found @ ways + given).view(complex).reshape(2, count)
        return motion, np.concatenate([opening_rates, _SLIPS @ by_joint[2:]])

    def _ways_of_giving(self, layout: Layout) -> Array:
        """For each way of each joint, the motion that it makes at a rate of 1, in real numbers."""
        ways, bed_turns = self._ways, layout.bed_turns[:, None]
        centres_mm = layout.turns * self.centres_mm + layout.shifts_mm
        from_fronts_mm = centres_mm - layout.fronts_mm[:, None]
        from_backs_mm = from_fronts_mm - bed_turns * layout.widths_mm[:, None]
        ways[:, 0, 0] = -1j * from_backs_mm * self._carried
        ways[:, 1, 0] = 1j * from_fronts_mm * self._carried
        ways[:, 2:, 0] = bed_turns[:, None] * self._opening_slips
        return ways.view(float).reshape(-1, 4 * len(ways))
