"""Looks for the narrow ranges of headings in which a cluster falls, between tilts that it bears.

A body may slide out in one direction, and jam against a neighbour to either side of it. Friction
then makes a notch in the slopes that stand. A notch narrows towards its tip, and may lean so far
that a steeper slope at the same heading stands again. So only a closed ring of trials can rule it
out. Each arc of the ring is halved until it has no room for a notch. The ring swings out where the
cluster bears more, since a notch would be wider there, and fewer trials meet it.
"""

import heapq
import itertools
import math
from collections.abc import Callable, Sequence

from physics.equilibrium import Proof
from physics.tilt_trials import TiltTrials, Trial

# A joint that uses this share of its friction is about to slide.
SLIDING = 0.95
# In one radian, a joint may come to use this much more of its friction. The most that was seen
# beside a notch is 0.73.
_FRICTION_A_RADIAN = 0.8
# A notch widens by at least this many radians as the slope grows by all of itself. The least that
# was seen is 2.2.
_WIDENING = 1.8
# The misfit that an arc may have, as a share of the depth of the notches that matter. It is under 1
# because a small force moves the tip of a narrow notch a long way.
_LEAST_MISFIT = 0.3
# Up to this misfit, as a share of the slope, the ends of an arc are equilibria of one kind.
_ONE_KIND = 0.05
# The ring swings out to at most this multiple of its slope. A notch was seen to close again at 1.5.
_SWING = 1.15
# An arc of under this many radians is never halved, even if its ends differ in slope.
_NARROWEST = 1e-3
# A trial that is off the ring by under this share still serves for it.
_STALE = 0.01
# The cluster's limit of work, past which no more notches are sought. Arcs are then left wider.
_MOST_WORK = 1_200_000
# A ring is not begun if that leaves fewer Newton steps than this, too few to go round once.
_LEAST_STEPS = 50


class _Failed(Exception):
    def __init__(self, trial: Trial) -> None:
        self.trial = trial


class Ring:
    def __init__(
        self,
        trials: TiltTrials,
        tip_slope: float,
        slope: float,
        limit_at: Callable[[float], float] | None,
    ) -> None:
        """Trials that meet any notch whose tip is under `tip_slope`.

        They are at a `slope`. Given the `limit_at` each angle, they swing out towards that.
        """
        self._trials, self._tip_slope, self._slope = trials, tip_slope, slope
        self._limit_at, self._widest_slope = limit_at, slope * (_SWING if limit_at else 1)

    def first_failure(self, stood: Sequence[Trial], suspect: Trial | None) -> Trial | None:
        """A trial between those that `stood` that does not. Arcs near the `suspect` come first."""
        if self._trials.work + _LEAST_STEPS * self._trials.work_a_step > _MOST_WORK:
            return None
        arcs: list[tuple[float, float, Trial, Trial]] = []

        def add(one: Trial, other: Trial) -> None:
            if (width := other.angle - one.angle) > _NARROWEST:
                away = abs(one.angle + width / 2 - suspect.angle) if suspect else 1.0
                heapq.heappush(arcs, (round(away / width, 3), one.angle, one, other))

        for ends in itertools.pairwise(sorted(stood, key=lambda trial: trial.angle)):
            add(*ends)
        try:
            while arcs and self._trials.work < _MOST_WORK:
                _, _, one, other = heapq.heappop(arcs)
                for half in self._halves(one, other):
                    add(*half)
        except _Failed as failed:
            return failed.trial
        return None

    def _halves(self, one: Trial, other: Trial) -> list[tuple[Trial, Trial]]:
        """None if no joint comes near to sliding, a notch would not fit, or all goes smoothly."""
        width, misfit = other.angle - one.angle, math.inf
        friction_used = max(one.friction_used, other.friction_used)
        has_no_springs = not (one.found or other.found)
        if has_no_springs or friction_used + _FRICTION_A_RADIAN * width < SLIDING:
            return []
        if friction_used >= SLIDING:
            one, other = self._on_ring(one), self._on_ring(other)
        slope = self._slope_between(one, other)
        if self._is_on_ring(one) and self._is_on_ring(other):
            depth = max(min(one.slope, other.slope, slope), self._slope) - self._tip_slope
            if math.hypot(width * self._tip_slope, one.slope - other.slope) <= _WIDENING * depth:
                return []
            if (misfit := self._trials.misfit_between(one, other)) <= _LEAST_MISFIT * depth:
                return []
        middle = self._known_at(slope, angle := (one.angle + other.angle) / 2)
        if not middle and misfit < _ONE_KIND * slope:
            middle = self._trials.between(one, other, slope)
        middle = middle or self._try(slope, angle)
        return [(one, middle), (middle, other)]

    def _slope_between(self, one: Trial, other: Trial) -> float:
        """Midway in angle: as far out as both ends, or as the straight line between them."""
        if not self._limit_at:
            return self._slope
        half_width = (other.angle - one.angle) / 2
        straight = 2 * math.cos(half_width) / (1 / one.slope + 1 / other.slope)
        curved = min(one.slope, other.slope, self._limit_at(one.angle + half_width))
        return min(max(straight, curved, self._slope), self._widest_slope)

    def _on_ring(self, trial: Trial) -> Trial:
        if self._is_on_ring(trial):
            return trial
        at = (min(max(trial.slope, self._slope), self._widest_slope), trial.angle)
        return self._known_at(*at) or self._try(*at)

    def _is_on_ring(self, trial: Trial) -> bool:
        return _is_between(trial, self._slope, self._widest_slope)

    def _known_at(self, slope: float, angle: float) -> Trial | None:
        stood = self._trials.stood_at(angle)
        return next((trial for trial in stood if _is_between(trial, slope, slope)), None)

    def _try(self, slope: float, angle: float) -> Trial:
        trial = self._trials.by_load_paths(slope, angle) or self._trials.by_springs(slope, angle)
        if trial.proof is not Proof.STANDS:
            raise _Failed(trial)
        return trial


def _is_between(trial: Trial, least_slope: float, most_slope: float) -> bool:
    return least_slope * (1 - _STALE) <= trial.slope <= most_slope * (1 + _STALE)
