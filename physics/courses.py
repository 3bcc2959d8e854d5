"""Shakes a wall course by course, for as long as the blocks of each course do the same."""

import math
from itertools import accumulate

import numpy as np

from physics.bullet_units import DAMPING, TICK_S
from physics.damping import LONGEST_UNDAMPED_S
from physics.scale import Scale
from physics.table_motion import Shaking
from physics.vectors import Array, as_vector, compose
from physics.walls import Wall

# Shaking that can open a joint gets two steps for each of its samples, up to so many in a tick.
# Weaker shaking acts only by the speed that it gives, and gets one.
_STEPS_A_SAMPLE, _MOST_STEPS = 2, 6
# An impact would cost the energy of its step. So steps close in on it, to this share of a tick.
_FINEST = 1 / 2000
# The courses are parted once one has overturned, or has slipped across its bed by this share of the
# narrowest joint.
_OVERTURNED_DEG, _SLIPPED_ACROSS = 45.0, 0.5
# Statics must prove that no block tips off once a course has slid by these shares of the shortest
# bearing, on the next course or against any other.
_JUT_FROM_NEXT, _JUT_FROM_ANY = 0.7, 1.5
# Damping stops any rocking within this time, for bricks. Whatever goes on is left to pybullet.
_LONGEST_DAMPED_S = 3.0


class Courses:
    """The motion of a wall. Poses and motions are those of all the pieces, as `World` has them."""

    def __init__(
        self, wall: Wall, poses: Array, shaking: Shaking, scale: Scale, is_in_plane: bool
    ) -> None:
        self.ticks = 0  # That have been played.
        self.are_whole = True
        self._wall, self._section = wall, wall.section
        self._start = self._poses = poses
        self._tick_s = tick_s = TICK_S * scale.time
        samples = round(tick_s / shaking.finest_s, 6)
        self._steps = min(math.ceil(_STEPS_A_SAMPLE * samples), _MOST_STEPS)
        self._step_s = tick_s / self._steps
        self._shaken_ticks = math.floor(shaking.duration_s(scale) / tick_s) + 1
        self._damped_from_s = shaking.duration_s(scale) + LONGEST_UNDAMPED_S * scale.slowest_time
        self._last_tick = math.ceil(
            (self._damped_from_s + _LONGEST_DAMPED_S * scale.slowest_time) / tick_s
        )
        self._kept_in_a_second = (1 - DAMPING) ** (1 / scale.slowest_time)

        # The speed that gravity gives across, along and up by each half step, in mm/s.
        gains = shaking.speed_gains(self._step_s / 2, (self._last_tick + 1) * tick_s, scale)
        gains[:, 1] *= not is_in_plane
        self._gains_mm_s = scale.gravity_mm_s2 * gains @ wall.axes.T
        self._kicked_until_s = 0.0
        self._narrowest_mm = float(self._section.layout(self._section.joints).widths_mm.min())

        self._blocks = np.concatenate(wall.rows)
        self._owners = np.repeat(np.arange(len(wall.rows)), list(map(len, wall.rows)))
        across_mm, _, up_mm = wall.axes @ self._start[self._blocks, :3].T
        self._places_mm = across_mm + 1j * up_mm
        half_turn = (*as_vector(wall.axes[1]), 0.0)
        self._rolled = np.array([compose(half_turn, q) for q in self._start[self._blocks, 3:]])

    @property
    def is_at_rest(self) -> bool:
        return self.ticks >= self._shaken_ticks and self._section.is_still

    @property
    def damped_from_s(self) -> float | None:
        return self._damped_from_s if self.ticks * self._tick_s > self._damped_from_s else None

    def advance(self, most_ticks: int) -> list[Array]:
        """Gives the poses after each tick. It ends early if the courses stop or must part."""
        most_ticks = min(most_ticks, self._last_tick - self.ticks)
        section, is_strong = self._section, self._strong_ticks(most_ticks)
        if section.is_still and not is_strong[0]:
            still_ticks = min([*is_strong, True].index(True), self._shaken_ticks - self.ticks)
            self.ticks += still_ticks
            return [self._poses] * still_ticks
        passed = []
        for steps in (self._steps if each else 1 for each in is_strong):
            self._play_a_tick(steps)
            passed.append(section.joints)
            self.are_whole = not self._must_part()
            if section.is_still or not self.are_whole:
                break
        *earlier, self._poses = self._poses_of(np.array(passed))
        return [*earlier, self._poses]

    def motions(self) -> Array:
        """For each piece: its velocity in mm/s, and its spin in rad/s."""
        section, owners, axes = self._section, self._owners, self._wall.axes
        velocities, spins, speeds_along = (each[owners] for each in section.velocities())
        turns = section.layout(section.joints).turns[owners]
        velocities += 1j * spins * turns * (self._places_mm - section.centres_mm[owners])
        motions = np.zeros((len(self._poses), 6))
        motions[self._blocks, :3] = np.c_[velocities.real, speeds_along, velocities.imag] @ axes
        motions[self._blocks, 3:] = np.outer(spins, axes[1])
        return motions

    def _strong_ticks(self, count: int) -> list[bool]:
        """For each of the next ticks, whether its shaking would move the wall if it stood still."""
        first, last = (2 * self._steps * tick for tick in (self.ticks, self.ticks + count))
        kicks_mm_s = np.diff(self._gains_mm_s[first : last + 1], axis=0)
        powers = (kicks_mm_s @ self._section.powers()).reshape(count, -1)
        is_strong: list[bool] = (powers.max(axis=1) > 0).tolist()
        return is_strong

    def _play_a_tick(self, steps: int) -> None:
        """By leapfrog: each step begins with what gravity gave since the middle of the last."""
        section, time_s = self._section, self.ticks * self._tick_s
        if section.is_still:
            self._kicked_until_s = max(self._kicked_until_s, time_s - self._step_s / 2)
        if time_s >= self._damped_from_s:
            section.brake(self._kept_in_a_second**self._tick_s)
        finest_s = _FINEST * self._tick_s
        for _ in range(steps):
            left_s = self._tick_s / steps
            while left_s:
                step_s = max(finest_s, section.time_to_strike_s())
                step_s = step_s if step_s + finest_s < left_s else left_s
                middle_s = time_s + step_s / 2
                kick_mm_s = self._gained_by(middle_s) - self._gained_by(self._kicked_until_s)
                section.step(step_s, kick_mm_s.tolist())
                self._kicked_until_s, time_s, left_s = middle_s, time_s + step_s, left_s - step_s
        self.ticks += 1

    def _gained_by(self, time_s: float) -> Array:
        half_steps, share = divmod(2 * time_s / self._step_s, 1)
        before, after = self._gains_mm_s[int(half_steps) : int(half_steps) + 2]
        gained: Array = before + share * (after - before)
        return gained

    def _must_part(self) -> bool:
        """Whether the blocks of a course may from now on do different things."""
        fronts, backs, (base_across_mm, *across_mm), along_mm = self._section.joints.tolist()
        rolls = accumulate(back - front for front, back in zip(fronts, backs, strict=True))
        wall, slides_mm = self._wall, list(accumulate(along_mm))
        juts_out = (
            max(map(abs, along_mm[1:]), default=0.0) > _JUT_FROM_NEXT * wall.bearing_mm
            or max(slides_mm) - min(slides_mm) > _JUT_FROM_ANY * wall.bearing_mm
            or abs(slides_mm[0]) > wall.room_mm
        )
        return (
            max(map(abs, rolls)) > math.radians(_OVERTURNED_DEG)
            or max(map(abs, across_mm), default=0.0) > _SLIPPED_ACROSS * self._narrowest_mm
            or abs(base_across_mm) > wall.room_mm
            or (juts_out and not wall.bears_slips(along_mm))
            or self.ticks == self._last_tick
        )

    def _poses_of(self, joints: Array) -> Array:
        """The poses for each of a run of the section's `joints`."""
        layout, owners = self._section.layout(joints), self._owners
        shifts_mm = (layout.turns[:, owners] - 1) * self._places_mm + layout.shifts_mm[:, owners]
        slides_mm = joints[:, 3].cumsum(axis=1)[:, owners]
        blocks = np.tile(self._start[self._blocks], (len(joints), 1, 1))
        blocks[..., :3] += np.dstack([shifts_mm.real, slides_mm, shifts_mm.imag]) @ self._wall.axes
        halves = np.exp(0.5j * layout.rolls)[:, owners, None]
        blocks[..., 3:] = halves.real * blocks[..., 3:] + halves.imag * self._rolled
        poses = np.tile(self._start, (len(joints), 1, 1))
        poses[:, self._blocks] = blocks
        return poses
