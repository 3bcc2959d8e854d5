"""The main loop of a fall: plays it tick by tick, records it, and decides when it is over.

Lengths and times here are for bricks, and are multiplied by the structure's `Scale`.
"""

from collections.abc import Iterator

import numpy as np

from physics.courses import Courses
from physics.keyframes import Keyframe, KeyframeRecorder, Watcher
from physics.peaks import Enough, Peaks
from physics.rest import TICKS_PER_LOOK
from physics.statics import stands
from physics.stepper import Stepper
from physics.vectors import Array

_TICKS_PER_FRAME = 3


class Simulation:
    def __init__(self, pieces: Stepper, watch: Watcher | None, rate_hz: float | None) -> None:
        self.places = pieces.places
        self.peaks = Peaks(pieces.balance.bodies, pieces.world.poses)
        self.furthest_mm = 0.0
        self.is_at_rest = self.was_stopped = False
        self._pieces, self._rate_hz = pieces, rate_hz
        self._stepper = pieces  # That of the pieces, or of the courses that stand in for them.
        self._courses: Courses | None = None
        poses = pieces.world.poses
        self._recorder = KeyframeRecorder(self.places.rows, poses, bool(rate_hz), watch)
        self._last_recorded = poses
        self._since_look: list[Array] = []

    @property
    def frames(self) -> tuple[Keyframe, ...]:
        """The keyframes so far, or none if nothing has moved."""
        return tuple(self._recorder.frames) if self.furthest_mm > self.places.still_mm else ()

    @property
    def damped_from_s(self) -> float | None:
        return self._stepper.damping.began_s

    def begin_with(self, courses: Courses, stepper: Stepper) -> None:
        """Steps a wall's courses in place of its pieces, for as long as they stay whole."""
        self._courses, self._stepper = courses, stepper
        self._last_recorded = stepper.world.poses

    def ticks(self, until: Enough | None = None) -> Iterator[float]:
        """Plays the fall, and gives the table time after each advance in which anything moved."""
        tick_s, tick, is_over = self._pieces.world.tick_s, 0, False
        while not is_over:
            stepper = self._stepper
            looks = tick // TICKS_PER_LOOK
            tick += self._advance(tick * tick_s, _TICKS_PER_FRAME - tick % _TICKS_PER_FRAME)
            time_s, is_frame = round(tick * tick_s, 9), tick % _TICKS_PER_FRAME == 0
            is_table_still = time_s > stepper.disturbed_until_s
            if not (stepper.world.live or self._since_look or is_table_still):
                if is_frame:
                    self._record(time_s)
                continue
            self._since_look.append(stepper.world.poses)
            has_stopped = is_table_still and stepper.hold_if_stopped()
            if is_frame and self._courses and self._courses.are_breaking_up(stepper.world.poses):
                self._note_peaks()
                self.was_stopped = bool(until and until(self.peaks))
                self._part_courses(self._courses)
            elif has_stopped or tick // TICKS_PER_LOOK > looks:
                self._look(time_s)
                self.was_stopped = bool(until and not self.is_at_rest and until(self.peaks))
            is_over = self.is_at_rest or self.was_stopped or time_s + tick_s / 2 > self._cut_off_s()
            if is_over or is_frame:
                self._record(time_s)
            if is_over:
                self._finish(time_s)
            yield time_s

    def _advance(self, start_s: float, most_ticks: int) -> int:
        """Plays at least one tick, and says how many."""
        rate_hz, tick_s = self._rate_hz, self._pieces.world.tick_s
        is_filmed = bool(rate_hz and self._recorder.is_due(rate_hz, start_s + most_ticks * tick_s))
        ticks, passed = self._stepper.advance(start_s, most_ticks, is_filmed)
        if rate_hz and is_filmed:
            steps = len(passed) - 1
            times_s = (start_s + ticks * tick_s * step / steps for step in range(steps + 1))
            timed = zip(times_s, map(self._of_pieces, passed), strict=True)
            self._recorder.record_at_rate(rate_hz, list(timed))
        return ticks

    def _look(self, time_s: float) -> None:
        self.is_at_rest = self._stepper.look(time_s, self._note_peaks())
        if self.is_at_rest and self._courses:  # The pieces too must be proved to stand.
            self._pieces.world.poses = self._of_pieces(self._stepper.world.poses)
            bodies, moved = self.places.bodies_now()
            if moved and not stands(bodies, self._pieces.balance.settings):
                self.is_at_rest = False
                self._part_courses(self._courses)

    def _note_peaks(self) -> Array:
        """Gives the stepper's poses since the last call."""
        passed, self._since_look = np.array(self._since_look), []
        self.peaks.note(self._of_pieces(passed))
        return passed

    def _record(self, time_s: float) -> None:
        world, stepped = self._pieces.world, self._stepper.world.poses
        if stepped is not self._last_recorded:
            self._last_recorded, world.poses = stepped, self._of_pieces(stepped)
            self.furthest_mm = max(self.furthest_mm, float(self.places.moved_mm().max()))
        if not self._rate_hz:
            self._recorder.record(time_s, world.poses)

    def _of_pieces(self, poses: Array) -> Array:
        """The pieces' poses, from the stepper's."""
        return self._courses.poses_of_pieces(poses) if self._courses else poses

    def _part_courses(self, courses: Courses) -> None:
        """Goes on piece by piece, each with the motion of its course."""
        whole, pieces = self._stepper.world, self._pieces
        pieces.world.poses = courses.poses_of_pieces(whole.poses)
        self._courses, self._stepper = None, pieces
        if not self.was_stopped:
            pieces.let_go(pieces.balance.free)
            pieces.world.take_up(courses.motions_of_pieces(whole.motions()))

    def _cut_off_s(self) -> float:
        """A fall gets more time while it spreads, as along dominoes, or if it is braked late."""
        stepper = self._stepper
        longest_s = stepper.balance.settings.longest_fall_s * stepper.world.scale.time
        latest_s = max(stepper.damping.last_spread_s, stepper.damping.last_began_s)
        return max(stepper.disturbed_until_s + longest_s, latest_s + longest_s / 2)

    def _finish(self, time_s: float) -> None:
        if self._since_look:
            self._note_peaks()
        if self._rate_hz:  # One more frame, to show the rest.
            poses, before_next_s = self._pieces.world.poses, time_s + (1 - 1e-9) / self._rate_hz
            self._recorder.record_at_rate(self._rate_hz, [(time_s, poses), (before_next_s, poses)])
