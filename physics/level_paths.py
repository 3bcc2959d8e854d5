"""The load paths of bodies that lie on level faces, kept up to date as bodies come and go.

The statics is that of `load_paths`. A change alters only the loads beneath it, so only those are
handed down again. The loads are upright and need no friction, so what is proved here stands
whatever else touches it. Where this proves nothing, the full statics decides.
"""

import itertools
import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from physics.body import TABLE, Body
from physics.contacts import Contact
from physics.joints import joints_of, leaders_of
from physics.load_paths import (
    Load,
    Lump,
    Order,
    Support,
    as_support,
    covers,
    hands_down,
    plus,
    weight_of,
)
from physics.outlines import convex_order
from physics.settings import PhysicsSettings
from physics.vectors import DOWN, UP

# Keeps clear of the edge, where the full statics has its own tolerance.
_LEAST_ROOM_MM = 1e-3
# A weight that misses its supports by this share of the body's radius is well past that tolerance.
_CLEAR_MISS = 0.01


class _Member(NamedTuple):
    bottom_mm: float  # Higher than that of any body that carries it.
    weight: Load
    supports: list[Support]


class LevelPaths(NamedTuple):
    """An immutable value. Each method that changes something gives a new one."""

    body_count: int = 0
    members: Mapping[int, _Member] = {}  # The loose bodies.
    # As of the last proof: what each member is handed, and by whom.
    handed: Mapping[int, list[tuple[int, Load]]] = {}
    changed: frozenset[int] = frozenset()  # The members whose loads have changed since.

    def extended(
        self, bodies: Sequence[Body], contacts: Iterable[Contact], settings: PhysicsSettings
    ) -> "LevelPaths | None":
        """With the further bodies, given their contacts. None if any does not simply lie there."""
        if settings.bullet_only or settings.in_plane_xz:
            return None
        added = {}
        for index, body in enumerate(bodies[self.body_count :], self.body_count):
            if body.group is not None or body.loads or body.is_thrown or any(body.moves_mm):
                return None
            if not body.fixed:
                (x, y, z), mass_g = body.centre_of_mass, body.mass_g
                weight = weight_of((mass_g, mass_g * x, mass_g * y, mass_g * z), DOWN)
                added[index] = _Member(body.bounds[0][2], weight, [])
        members = {**self.members, **added}
        for joint in joints_of(bodies, filter(is_level, contacts), leaders_of(bodies), settings):
            support, upper = as_support(joint)
            beneath_mm = -math.inf if support.lower == TABLE else members[support.lower].bottom_mm
            if upper in added and beneath_mm < added[upper].bottom_mm:
                added[upper].supports.append(support)
        for _, _, supports in added.values():
            if not supports:
                return None
            supports[:] = _outermost(supports)
        return LevelPaths(len(bodies), members, self.handed, self.changed.union(added))

    def without(self, gone: Collection[int]) -> "LevelPaths":
        """With some of its members taken away."""
        members, changed = dict(self.members), set(self.changed)
        for member in gone:
            changed.update(support.lower for support in members.pop(member).supports)
            changed.update(upper for upper, _ in self.handed.get(member, ()))
        return self._replace(members=members, changed=frozenset(changed & members.keys()))

    def proved(self, room_mm: float = _LEAST_ROOM_MM) -> "LevelPaths | None":
        """The same with its changes proved, if each load passes this far inside its joint."""
        members, reached, waiting = self.members, set(self.changed), list(self.changed)
        for member in waiting:
            if member not in members:  # It was taken from under another.
                return None
            for _, lower, _, _ in members[member].supports:
                if lower not in reached and lower != TABLE:
                    reached.add(lower)
                    waiting.append(lower)
        handed, loads = dict(self.handed), {}
        for member in waiting:
            load, kept = members[member].weight, []
            for upper, part in handed.get(member, ()):
                if upper not in reached and upper in members:
                    kept.append((upper, part))
                    load = plus(load, part)
            handed[member], loads[member] = kept, load
        if not hands_down(self.order(waiting), loads, -room_mm, handed):
            return None
        return LevelPaths(self.body_count, members, handed)

    def sheds(self, bodies: Sequence[Body], contacts: Sequence[Contact]) -> bool:
        """Whether one more body, with these contacts, surely topples and takes nothing with it.

        Its weight must miss all that it lies on. As it tips, it may press anywhere on them.
        """
        (x, y, z), mass_g = bodies[-1].centre_of_mass, bodies[-1].mass_g
        if self.changed or not contacts or any(c.normal != UP or not is_level(c) for c in contacts):
            return False
        corners = [(u, v) for contact in contacts for u, v, _ in contact.points]
        outline = [corners[index] for index in convex_order(corners)]
        if covers(outline, x, y, _CLEAR_MISS * bodies[-1].radius_mm):
            return False
        return all(
            self._with_weight(lower, (mass_g, mass_g * u, mass_g * v, mass_g * z)).proved()
            for lower, _, _, points in contacts
            if lower in self.members
            for u, v, _ in (*points, (x, y, z))
        )

    def order(self, among: Iterable[int]) -> Order:
        """These members with their supports, from the top down."""
        members = self.members
        highest_first = sorted([(-members[member].bottom_mm, member) for member in among])
        return [(member, members[member].supports) for _, member in highest_first]

    def _with_weight(self, member: int, lump: Lump) -> "LevelPaths":
        before = self.members[member]
        loaded = before._replace(weight=plus(before.weight, weight_of(lump, DOWN)))
        return self._replace(members={**self.members, member: loaded}, changed=frozenset([member]))


def is_level(contact: Contact) -> bool:
    """Whether one of its bodies lies on a level face of the other."""
    return abs(contact.normal[2]) == 1 and len(contact.points) > 2


def _outermost(supports: list[Support]) -> list[Support]:
    """The two supports that are furthest apart, or the only one."""
    if len(supports) <= 2:
        return supports
    pairs = itertools.combinations(supports, 2)
    return list(max(pairs, key=lambda pair: math.dist(pair[0].middle, pair[1].middle)))
