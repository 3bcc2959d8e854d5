"""Frees pieces that pybullet would keep clamped between two others.

Pieces that overlap by a hair only touch, but pybullet presses them apart for ever, and the friction
of that pressure would hold up what statics has proved to fall.
"""

import itertools
from collections.abc import Iterable

from physics.bullet import ContactPoint
from physics.bullet_bodies import BulletBodies
from physics.bullet_units import GRAVITY, TICK_S
from physics.vectors import dot

# The most that the normal of a contact at a body's side rises: 30 degrees.
_SIDEWAYS = 0.5
# A piece has jammed if it speeds up at under this share of gravity for so many ticks. One that has
# landed needs the first of them to rise out of the table.
_DROPPING, _JAMMED = 0.1, 3
# The two sides of a slot are parallel to within 8 degrees.
_OPPOSED = -0.99
# In the world's units. An overlap that is allowed has this much to spare, and a less deep one is
# only rounding.
_PLAY = 1e-4


class Clamps:
    """A piece with nothing beneath it loses its friction while it drops past what it overlaps.

    One in a sloping slot needs its friction, so the overlap is allowed instead, until it is out.
    """

    def __init__(self, made: BulletBodies, touch_mm: float) -> None:
        self.hanging: set[int] = set()  # The pieces that have nothing beneath them.
        self.allowed_overlap = 0.0  # In the world's units.
        self._made, self._touch = made, touch_mm / made.units.mm
        self._may_be_in_slots: set[int] = set()
        self._seen: set[int] = set()
        self._rising: dict[int, list[float]] = {}  # Each hanging piece's upward speeds.

    def frees_any(self, live: set[int]) -> bool:
        """Whether it has freed one of these pieces for the next tick."""
        return self.allowed_overlap > 0 or not self.hanging.isdisjoint(live)

    def note_release(self, leader: int) -> None:
        """A piece that is still where it was built may be in a slot."""
        if leader not in self._seen:
            self._may_be_in_slots.add(leader)
            self._seen.add(leader)

    def suspect(self, leaders: Iterable[int]) -> None:
        """Looks for slots again, round pieces that have stopped though they cannot stand."""
        self._may_be_in_slots.update(leaders)

    def free(self, live: set[int]) -> None:
        """Call it before each tick."""
        self.allowed_overlap = 0.0
        if hanging := self.hanging & live:
            self._may_be_in_slots -= hanging
            self.hanging -= hanging - self._take_friction_from(hanging)
        if suspects := self._may_be_in_slots & live:
            depths = {leader: self._depth_in_slot(leader, live) for leader in suspects}
            self._may_be_in_slots -= {leader for leader in depths if depths[leader] < _PLAY}
            if (deepest := max(depths.values())) >= _PLAY:
                self.allowed_overlap = min(deepest, self._touch) + _PLAY

    def _take_friction_from(self, leaders: set[int]) -> set[int]:
        """Takes it from those that overlap at their sides, and says which."""
        made, clamped = self._made, set()
        made.call("performCollisionDetection")
        for leader in sorted(leaders):
            rigid = made.rigid[leader]
            points = made.contact_points(made.id_of(rigid))
            if not self._has_jammed(leader) and any(map(_overlaps_at_a_side, points)):
                clamped.add(leader)
            made.scale_friction(rigid, 0.0 if leader in clamped else 1.0)
            made.filter(rigid, is_live=True)  # A remembered contact keeps its friction.
        return clamped

    def _has_jammed(self, leader: int) -> bool:
        """Whether it has stopped gaining speed, and so needs its friction again."""
        (_, _, rising), _ = self._made.call("getBaseVelocity", self._made.ids[leader])
        speeds = self._rising.setdefault(leader, [])
        speeds.append(rising)
        gains = [before - after for before, after in itertools.pairwise(speeds[-_JAMMED - 1 :])]
        return len(gains) == _JAMMED and max(gains) < _DROPPING * GRAVITY * TICK_S

    def _depth_in_slot(self, leader: int, live: set[int]) -> float:
        """How deep a body overlaps each of two still pieces that face each other."""
        made = self._made
        pairs = [
            (piece, other)
            for piece in made.rigid[leader].pieces
            for other in made.pieces_near(piece, self._touch)
            if other not in live
        ]
        if len(pairs) < 2:
            return 0.0
        nearest = filter(None, (made.closest_point(*pair, self._touch) for pair in pairs))
        depths = (
            -(one.gap + other.gap) / 2
            for one, other in itertools.combinations(nearest, 2)
            if dot(one.normal, other.normal) < _OPPOSED
        )
        return max(depths, default=0.0)


def _overlaps_at_a_side(point: ContactPoint) -> bool:
    _, _, rise = point.normal
    return point.gap < 0 and abs(rise) < _SIDEWAYS
