"""Finds by trials the least slope of the table at which a cluster gives way.

The least slope that failed is the ceiling. Slopes that stood are the corners of a polygon, whose
sides are split until it encloses a circle just under the ceiling. Each slope that falls shows a
motion, and the virtual work of that motion gives the line along which it would just begin, as in a
cutting-plane method. Those lines tell where to try next.

Where no joint slides, all slopes inside the polygon stand. Where one does, they need not, and
`notches` looks for those that fall.
"""

import bisect
import collections
import itertools
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from physics.cluster_balance import ClusterBalance
from physics.equilibrium import Proof
from physics.notches import SLIDING, Ring
from physics.sectors import Sector, sector_of
from physics.tilt_trials import Line, TiltTrials, Trial

# The tangent of 89.9 degrees. What bears this much is taken to bear any tilt.
STEEPEST_SLOPE = 573.0

# The share of the ceiling by which the circle lies under it. That is within the 1% to which a
# margin is pinned down. Past the limit of work, the last share gives rough bounds.
_PRECISION, _PINNED_DOWN, _ROUGH = 0.007, 0.01, 0.07
# In shares of that precision, how far under the ceiling: a corner is tried, a corner may lie, and
# the circle lies. The room between the first and the last lets 32 sides enclose a round edge.
_AIM, _SLACK, _CIRCLE = 0.3, 0.55, 1.0
# A notch is sought if its tip would lie this far under it, and so matter to the 1%.
_TIP = 1.3
# The statics cannot tell slopes apart that differ by less.
_NO_SLOPE = 4e-5
# A line may be wrong by this share of its distance from the trial that showed it.
_LINE_ERROR = 0.02
# Above a slope that was undecided, these multiples of it are tried until one falls.
_STEEPER = (1.003, 1.01, 1.05, 1.25, 2.0)
# After so many rings that swing out have failed, the ring is a circle.
_WIDE_RINGS = 3
_RIGHT_ANGLE = math.pi / 2


class Limit(NamedTuple):
    """A line in the plane of slopes, beyond which some bodies move."""

    slope: float  # Its distance from the origin.
    heading: float  # In radians.
    movers: set[int]
    fell_at: float  # The slope of the trial that showed it.


def is_pinned_down(borne_slope: float, fallen_slope: float) -> bool:
    """Whether two bounds are as close as a search that ends by itself leaves them."""
    return borne_slope >= fallen_slope * (1 - _PINNED_DOWN) - 1.5 * _NO_SLOPE


def least_slope_between(one: Trial, other: Trial) -> float:
    """The distance from the origin to the side that joins two trials."""
    if one.reach(other.angle) >= other.slope or other.reach(one.angle) >= one.slope:
        return min(one.slope, other.slope)
    along, across = one.reach(other.angle), one.slope * math.sin(other.angle - one.angle)
    return other.slope * abs(across) / math.hypot(other.slope - along, across)


class SlopeSearch:
    def __init__(
        self, part: ClusterBalance, ceiling: float, is_in_plane: bool, known: Sequence[Limit]
    ) -> None:
        """`ceiling` is a slope at which something is known to move, so nothing beyond it matters.

        `known` has any limits that the cluster is known not to pass: sliding first, then tipping.
        """
        self._part, self._is_in_plane = part, is_in_plane
        self._sector = Sector(0.0, 1.0, math.pi) if is_in_plane else sector_of(part)
        self._trials = TiltTrials(part, self._sector, is_in_plane)
        self._sliding_slope = known[0].slope if known and not is_in_plane else STEEPEST_SLOPE
        self._known = [Line(each.slope, self._sector.angle_of(each.heading)) for each in known]
        self._given_ceiling = ceiling
        self._upheld: set[Trial] = set()  # Failures that were closed in on, and still count.
        self._corners: list[Trial] = []  # In the order of their angles.
        self._borne_in_pushovers = 0.0  # If the search was begun again without them.

    @property
    def borne_slope(self) -> float:
        """The cluster bears this slope in every direction."""
        slopes = [corner.slope for corner in self._corners]
        if not self._is_in_plane:
            slopes += itertools.starmap(least_slope_between, itertools.pairwise(self._corners))
        if least := self._least_failed:
            slopes.append(self._trials.steepest_stood_at(least.angle).slope)
        return max(min(slopes), self._borne_in_pushovers)

    @property
    def _least_limit(self) -> Limit | None:
        fallen = self._trials.least_fallen
        return self._limit_of(fallen) if fallen and fallen.slope < self._given_ceiling else None

    @property
    def _is_left_in_doubt(self) -> bool:
        fell_at = limit.fell_at if (limit := self._least_limit) else self._given_ceiling
        return self._trials.is_spent and not is_pinned_down(self.borne_slope, fell_at)

    @property
    def _least_failed(self) -> Trial | None:
        """The trial that set the ceiling. An undecided one steers the search as a fall does."""
        failed = self._trials.failed
        return failed[0] if failed and failed[0].slope < self._given_ceiling else None

    @property
    def _ceiling(self) -> float:
        return least.slope if (least := self._least_failed) else self._given_ceiling

    @property
    def _lines(self) -> list[Line]:
        return [*self._known, *(trial.line for trial in self._trials.failed if trial.line)]

    def run(self) -> Limit | None:
        """Where the cluster gives way. None if it was not proved to, under the ceiling."""
        may_push, pushed_limit = self._trials.can_push, None
        self._surround()
        if is_confirmed := self._trials.are_pushovers_confirmed(self._ceiling):
            self._search_for_notches()
        if not is_confirmed or (may_push and self._is_left_in_doubt):
            # Ordinary trials come at the limit from below, and may be decided where these were not.
            if is_confirmed:
                self._borne_in_pushovers, pushed_limit = self.borne_slope, self._least_limit
            self._trials = TiltTrials(self._part, self._sector, self._is_in_plane, may_push=False)
            self._surround()
            self._search_for_notches()
        self._prove_a_fall()
        return self._tighter_of(self._least_limit, pushed_limit)

    def _tighter_of(self, limit: Limit | None, pushed_limit: Limit | None) -> Limit | None:
        """What pushovers showed counts only if the ordinary trials do not contradict it."""
        fell_at = limit.fell_at if limit else self._given_ceiling
        if fell_at < self._borne_in_pushovers:
            self._borne_in_pushovers = 0.0
        if pushed_limit and self.borne_slope <= pushed_limit.fell_at < fell_at:
            return pushed_limit
        return limit

    def _under(self, slope: float, share: float) -> float:
        """A slope less a share of the precision."""
        precision = _ROUGH if self._trials.is_spent else _PRECISION
        return max(slope - share * (precision * slope + _NO_SLOPE), 0.0)

    def _surround(self) -> None:
        """Finds the ceiling, and corners that stand all round the circle."""
        if self._is_in_plane:
            self._corners = [self._corner(angle, 1.0) for angle in (0.0, math.pi)]
        else:
            self._corners = self._first_corners()
            self._enclose()

    def _first_corners(self) -> list[Trial]:
        """At most a right angle apart, and far enough out to enclose the circle if all stand.

        Many bodies begin with a line through the middle, and so leave the rest to fewer corners.
        """
        sides = math.ceil(self._sector.span / (math.pi if self._trials.can_push else _RIGHT_ANGLE))
        width = self._sector.span / sides
        angles = [width * side for side in range(sides + (not self._sector.is_whole_circle))]
        self._find_a_ceiling(angles)
        corners = [
            self._corner(angle, 1 / math.cos(min(width, _RIGHT_ANGLE) / 2)) for angle in angles
        ]
        if self._sector.is_whole_circle:
            corners.append(replace(corners[0], angle=math.tau))
        return corners

    def _find_a_ceiling(self, angles: Sequence[float]) -> None:
        """Where none is known, all angles go up together, since one may bear any slope."""
        while self._ceiling >= STEEPEST_SLOPE > (slope := self._trials.steepest_to_try):
            for angle in angles:
                if (trial := self._try(slope, angle)).proof is not Proof.STANDS:
                    self._close_in(trial)
                    break

    def _enclose(self) -> None:
        """Adds corners until no side cuts the circle."""
        sides = collections.deque(itertools.pairwise(self._corners))
        while sides:
            one, other = sides.popleft()
            if least_slope_between(one, other) < (circle := self._under(self._ceiling, _CIRCLE)):
                # The new corner goes where the tangents from the two to the circle meet.
                first = one.angle + math.acos(circle / one.slope)
                last = other.angle - math.acos(circle / other.slope)
                if (
                    last - first > _RIGHT_ANGLE
                ):  # They would meet too far out, so two corners share.
                    last = (first + last) / 2
                corner = self._corner((first + last) / 2, 1 / math.cos((last - first) / 2))
                bisect.insort(self._corners, corner, key=lambda corner: corner.angle)
                sides += (one, corner), (corner, other)

    def _search_for_notches(self) -> None:
        """Tries a ring through the corners, and then ever lower circles, until one stands."""
        for failures in itertools.count():
            if self._is_in_plane or self._ceiling <= _NO_SLOPE:
                return
            limit_at = self._nearest_line_at if failures < _WIDE_RINGS else None
            slope, tip = self._under(self._ceiling, _AIM), self._under(self._ceiling, _TIP)
            corners = self._corners
            if least := self._least_failed:
                corners = [*corners, self._trials.steepest_stood_at(least.angle)]
            if not (
                failed := Ring(self._trials, tip, slope, limit_at).first_failure(corners, least)
            ):
                return
            self._close_in(failed)

    def _corner(self, angle: float, times_the_ceiling: float) -> Trial:
        """A trial at an angle that stands: as far out as is asked, or else near the ceiling."""
        trials, failures = self._trials, 0
        while (stood := trials.steepest_stood_at(angle)).slope < self._under(self._ceiling, _SLACK):
            least = slope = self._under(self._ceiling, _AIM)
            if failures < (1 if trials.is_spent else 2):
                slope = max(min(least * times_the_ceiling, self._nearest_line_at(angle)), least)
            # Load paths cost so little that more corners are a fair price for them.
            if trials.by_load_paths(slope, angle) or trials.by_load_paths(least, angle):
                continue
            trial = self._try(min(slope, trials.steepest_to_try), angle)
            if trial.proof is not Proof.STANDS:
                failures += 1
                self._close_in(trial)
        return stood

    def _nearest_line_at(self, angle: float) -> float:
        """The slope at an angle that is just inside all lines. None counts under the ceiling."""
        ceiling = self._ceiling
        slopes = (
            max(line.slope, ceiling) / cosine
            for line in self._lines
            if (cosine := math.cos(line.angle - angle)) > 0
        )
        return self._under(min([self._sliding_slope, *slopes]), _AIM)

    def _close_in(self, failed: Trial) -> None:
        """Lowers the ceiling after a failure, until a trial just under it stands."""
        self._follow_lines(failed)
        stride = _AIM
        while least := self._least_failed:
            stood = self._trials.steepest_stood_at(least.angle).slope
            if stood >= self._under(self._ceiling, _SLACK):
                is_suspect = least.onset < self._under(stood, _CIRCLE) and least not in self._upheld
                if is_suspect and self._trials.is_overruled(least):
                    continue
                self._upheld.add(least)
                return
            gap = self._ceiling - stood
            if least.onset > stood:  # Each further failure doubles the least step down.
                slope = min(self._under(self._ceiling, stride), _just_past(least.onset, least))
                slope = max(slope, stood + gap / 3)
            else:  # The onset was too low: seldom by much, so the steps up begin small.
                slack = self._ceiling - self._under(self._ceiling, _SLACK)
                slope = stood + min(max(2 * (stood - least.onset), slack), gap / 2)
            if (trial := self._try(slope, least.angle)).proof is not Proof.STANDS:
                self._follow_lines(trial)
                stride *= 2

    def _follow_lines(self, trial: Trial) -> None:
        """Tries the nearest point of each failure's line, while that may lower the ceiling."""
        while line := trial.line:
            slope = _just_past(line.slope, trial)
            if slope >= self._under(self._ceiling, _SLACK) or self._is_refuted(line):
                return
            trial = self._try(slope, line.angle)

    def _is_refuted(self, line: Line) -> bool:
        return any(trial.reach(line.angle) > line.slope for trial in self._trials.stood)

    def _prove_a_fall(self) -> None:
        """An undecided trial is no upper bound, so steeper ones are tried."""
        if not (least := self._least_failed):
            return
        for slope in (least.slope * factor + _NO_SLOPE / 2 for factor in _STEEPER):
            fallen = self._trials.least_fallen
            if fallen and self._trials.is_spent:
                return
            if slope >= min(fallen.slope if fallen else math.inf, self._given_ceiling):
                return
            self._trials.by_springs(slope, least.angle)

    def _try(self, slope: float, angle: float) -> Trial:
        trials = self._trials
        if trial := trials.by_load_paths(slope, angle) or trials.by_pushover(
            slope, angle, self._lines
        ):
            return trial
        slope = min(slope, trials.steepest_after_pushover(angle))
        return trials.by_springs(slope, angle, slope < self._ceiling)

    def _limit_of(self, fallen: Trial) -> Limit:
        """The best estimate near the least fall. Its line is exact unless a joint slides."""
        stood = self._trials.steepest_stood_at(fallen.angle)
        least = self._under(fallen.slope, _SLACK)
        slope, angle = max(fallen.onset, stood.slope), fallen.angle
        if (line := fallen.line) and line.slope >= least and stood.friction_used < SLIDING:
            slope, angle = max(line.slope, stood.reach(line.angle)), line.angle
        heading, movers = self._sector.heading_of(angle), self._trials.movers(fallen)
        return Limit(min(max(slope, least), fallen.slope), heading, movers, fallen.slope)


def _just_past(slope: float, failed: Trial) -> float:
    """A slope that should fall, if a failure puts the limit at this one."""
    return slope + max(_LINE_ERROR * (failed.slope - slope), _AIM / 2 * _PRECISION * slope)
