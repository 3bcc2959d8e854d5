"""The main loop of a fall: plays it tick by tick, records it, and decides when it is over.

Lengths and times here are for bricks, and are multiplied by the structure's `Scale`.
"""

from collections.abc import Generator, Iterator

import numpy as np

from physics.courses import Courses
from physics.keyframes import Keyframe, KeyframeRecorder, Watcher
from physics.peaks import Enough, Peaks
from physics.rest import TICKS_PER_LOOK
from physics.statics import stands
from physics.stepper import Stepper
from physics.vectors import Array

_TICKS_PER_FRAME = 3
# The poses of a wall's pieces are worked out from its courses for so many ticks at a time.
_TICKS_OF_COURSES = 30


class Simulation:
    def __init__(
        self,
        stepper: Stepper,
        courses: Courses | None,
        watch: Watcher | None,
        rate_hz: float | None,
    ) -> None:
        """A wall's `courses` are played in place of its pieces, for as long as they stay whole."""
        self.places = stepper.places
        self.peaks = Peaks(stepper.balance.bodies, stepper.world.poses)
        self.furthest_mm = 0.0
        self.is_at_rest = self.was_stopped = False
        self._stepper, self._courses, self._rate_hz = stepper, courses, rate_hz
        poses = stepper.world.poses
        self._recorder = KeyframeRecorder(self.places.rows, poses, bool(rate_hz), watch)
        self._last_recorded = poses
        self._since_look: list[Array] = []

    @property
    def frames(self) -> tuple[Keyframe, ...]:
        """The keyframes so far, or none if nothing has moved."""
        return tuple(self._recorder.frames) if self.furthest_mm > self.places.still_mm else ()

    @property
    def damped_from_s(self) -> float | None:
        return (self._courses and self._courses.damped_from_s) or self._stepper.damping.began_s

    def ticks(self, until: Enough | None = None) -> Iterator[float]:
        """Plays the fall, and gives the table time after each advance in which anything moved."""
        stepper, tick, is_over = self._stepper, 0, False
        tick_s = stepper.world.tick_s
        if self._courses:
            is_over = yield from self._ticks_of_courses(self._courses, until)
            tick = self._courses.ticks
        while not is_over:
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
            if has_stopped or tick // TICKS_PER_LOOK > looks:
                self.is_at_rest = stepper.look(time_s, self._note_peaks())
                self.was_stopped = bool(until and not self.is_at_rest and until(self.peaks))
            is_over = self.is_at_rest or self.was_stopped or time_s + tick_s / 2 > self._cut_off_s()
            if is_over or is_frame:
                self._record(time_s)
            if is_over:
                self._finish(time_s)
            yield time_s

    def _ticks_of_courses(
        self, courses: Courses, until: Enough | None
    ) -> Generator[float, None, bool]:
        """As `ticks`, until the courses are parted into their blocks. Says whether all is over."""
        stepper, world = self._stepper, self._stepper.world
        last_tick, is_over = round(self._cut_off_s() / world.tick_s), False
        while courses.are_whole and not (courses.is_at_rest or is_over):
            before = courses.ticks
            passed = courses.advance(min(_TICKS_OF_COURSES, last_tick - before))
            if passed[-1] is not world.poses:
                self.peaks.note(np.array(passed))
                self.was_stopped = bool(until and until(self.peaks))
            for tick, poses in enumerate(passed, before + 1):
                time_s = round(tick * world.tick_s, 9)
                if self._rate_hz:
                    ends = [(time_s - world.tick_s, world.poses), (time_s, poses)]
                    self._recorder.record_at_rate(self._rate_hz, ends)
                world.poses = poses
                if tick % _TICKS_PER_FRAME == 0:
                    self._record(time_s)
            is_over = self.was_stopped or courses.ticks >= last_tick
            yield time_s
        if courses.is_at_rest:  # The pieces too must be proved to stand.
            bodies, moved = self.places.bodies_now()
            self.is_at_rest = not moved or stands(bodies, stepper.balance.settings)
        if not (is_over or self.is_at_rest):
            stepper.let_go(stepper.balance.free)
            world.take_up(courses.motions())
            return False
        if courses.ticks % _TICKS_PER_FRAME:
            self._record(time_s)
        self._finish(time_s)
        return True

    def _advance(self, start_s: float, most_ticks: int) -> int:
        """Plays at least one tick, and says how many."""
        rate_hz, tick_s = self._rate_hz, self._stepper.world.tick_s
        is_filmed = bool(rate_hz and self._recorder.is_due(rate_hz, start_s + most_ticks * tick_s))
        ticks, passed = self._stepper.advance(start_s, most_ticks, is_filmed)
        if rate_hz and is_filmed:
            steps = len(passed) - 1
            times_s = (start_s + ticks * tick_s * step / steps for step in range(steps + 1))
            timed = zip(times_s, passed, strict=True)
            self._recorder.record_at_rate(rate_hz, list(timed))
        return ticks

    def _note_peaks(self) -> Array:
        """Gives the stepper's poses since the last call."""
        passed, self._since_look = np.array(self._since_look), []
        self.peaks.note(passed)
        return passed

    def _record(self, time_s: float) -> None:
        world = self._stepper.world
        if world.poses is not self._last_recorded:
            self._last_recorded = world.poses
            self.furthest_mm = max(self.furthest_mm, float(self.places.moved_mm().max()))
        if self._rate_hz is None:
            self._recorder.record(time_s, world.poses)

    def _cut_off_s(self) -> float:
        """A fall gets more time while it spreads, as along dominoes, or if it is braked late."""
        stepper = self._stepper
        longest_s = stepper.balance.settings.longest_fall_s * stepper.world.scale.slowest_time
        latest_s = max(stepper.damping.last_spread_s, stepper.damping.last_switched_s)
        return max(stepper.disturbed_until_s + longest_s, latest_s + longest_s / 2)

    def _finish(self, time_s: float) -> None:
        if self._since_look:
            self._note_peaks()
        if self._rate_hz:  # One more frame, to show the rest.
            poses, before_next_s = self._stepper.world.poses, time_s + (1 - 1e-9) / self._rate_hz
            self._recorder.record_at_rate(self._rate_hz, [(time_s, poses), (before_next_s, poses)])
