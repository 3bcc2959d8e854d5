"""The forces of a structure that stands on level joints, mended round a hole.

The forces of the whole are found once, in two layers that add up:

- Most bodies have their centre in their firm area. Their weight *passes* down through the firm
  areas beneath, and nothing there depends on it.
- The others are *tied* into small groups with their counterweights. A group carries its own
  weight, and what it hands on then passes down in the same way.

A hole spoils the firm areas of all that lies above it. The lowest few courses of those form a
window, with the bodies beneath that were tied to them. If the window bears the loads that it had
from above on the firm areas under it, all other forces can stay, and the structure stands.
"""

import functools
import heapq
import math
from collections.abc import Collection, Iterable, Iterator, Mapping

from physics.balance import Balance
from physics.body import TABLE
from physics.firm_areas import FirmAreas
from physics.graphs import connected_sets
from physics.joints import Cluster, Joint
from physics.load_paths import NO_LOAD, Load, Order, Support, covers, from_the_top, plus, weight_of
from physics.upright_forces import MISS, Handed, upright_forces
from physics.vectors import DOWN

# A window is widened by so many courses in turn. A hole in a bonded wall needs one.
_MORE_COURSES = (0, 1, 3, 7)
# A joint counts as level if it slopes by under this share of its friction, as after settling, or
# by no more than rounding.
_SLOPE_OF_FRICTION, _ROUNDING = 0.01, 1e-7


class LevelForces:
    """Its bodies are rigid bodies, named by their leaders."""

    def __init__(self, balance: Balance, order: Order) -> None:
        """`order` has every loose body, with its level supports."""
        self.supports = dict(order)
        self.weights = {at: weight_of(lump, DOWN) for at, lump in balance.own_lumps().items()}
        self._bodies = {member: pieces[0] for member, pieces in balance.solids.items()}
        self._firm = FirmAreas(order, self._bodies)
        self.above: dict[int, list[int]] = {member: [] for member in (TABLE, *self.supports)}
        self.course = {TABLE: 0}  # One more than the highest of a body's supports.
        for member, supports in reversed(order):
            self.course[member] = 1 + max((self.course[s.lower] for s in supports), default=0)
            for support in supports:
                self.above[support.lower].append(member)
        # For each body: those beneath that depend on its load, and the loads that it gets.
        self.tied_to: dict[int, list[int]] = {member: [] for member in self.supports}
        self._tying: Handed = {member: [] for member in self.above}
        self._passing: Handed = {member: [] for member in self.above}

    @classmethod
    def of(cls, balance: Balance) -> "LevelForces | None":
        """None unless upright forces prove that all stands."""
        level = [j for part in balance.parts for j in part.cluster.joints if is_nearly_level(j)]
        if balance.floating or not level or any(body.loads for body in balance.bodies):
            return None
        order = from_the_top(Cluster(TABLE, list(balance.pieces), level))
        if not order or len(order) < len(balance.pieces) or not all(own for _, own in order):
            return None
        forces = cls(balance, order)
        tied = forces._tie_groups()
        return forces if tied is not None and forces._pass_down(order, tied) else None

    def stands_without(self, gone: Collection[int], extra: Mapping[int, Load] = {}) -> bool:
        """Whether the rest is proved to stand, with these extra loads. False proves nothing."""
        uppers = {upper for member in gone for upper in self.above[member]}
        lowers = {lower for member in gone for lower in self.tied_to[member]}
        if not (disturbed := uppers.union(lowers, extra).difference(gone)):
            return True
        # The window must reach all that is relieved, or the loads from above it would change.
        highest = max(self.course[member] for member in disturbed | self._beneath(gone))
        tried = None
        for more in _MORE_COURSES:
            spoiled = self._above_up_to(gone, highest + more)
            if spoiled == tried:
                continue
            window = self._with_tied(disturbed | spoiled).difference(gone)
            loads = {m: self._load_on(m, m in spoiled, window, gone) for m in window}
            for member, load in extra.items():
                loads[member] = plus(loads[member], load)
            if self._carried(loads, gone) is not None:
                return True
            tried = spoiled
        return False

    def bottlenecks(self, members: Iterable[int], gone: Collection[int]) -> Iterator[int]:
        """Each loose body that is on every way down from these to the table."""
        reached = set(members)
        highest_first = sorted((-self.course[member], member) for member in reached)
        while highest_first and TABLE not in reached:
            _, member = heapq.heappop(highest_first)
            if not highest_first:
                yield member
            for _, lower, _, _ in self.supports[member]:
                if lower not in reached and lower not in gone:
                    reached.add(lower)
                    heapq.heappush(highest_first, (-self.course[lower], lower))

    def _beneath(self, members: Collection[int]) -> set[int]:
        """The other loose bodies that these lie on."""
        lowers = {support.lower for member in members for support in self.supports[member]}
        return lowers.difference(members, [TABLE])

    def _supports_within(self, member: int, window: Collection[int]) -> list[Support]:
        """The member's whole joints with the window, and the firm parts of its other supports."""
        whole = [support for support in self.supports[member] if support.lower in window]
        return whole + [part for part in self._firm.supports[member] if part.lower not in window]

    def _tie_groups(self) -> set[int] | None:
        """Grows each group until it carries itself. Gives all that are tied, or None if one fails.

        A counterweight is sought just above at first, and then ever further on all sides.
        """
        tied, reach = {member for member in self.supports if not self._is_over_firm(member)}, 0
        pairs = [(member, s.lower) for member, own in self.supports.items() for s in own]

        @functools.cache
        def carried(group: frozenset[int]) -> Handed | None:
            return self._carried({member: self.weights[member] for member in sorted(group)}, ())

        while True:
            groups = list(map(frozenset, connected_sets(sorted(tied), pairs)))
            if not (failing := [group for group in groups if carried(group) is None]):
                break
            grown = set().union(*failing)
            grown.update(upper for member in list(grown) for upper in self.above[member])
            for _ in range(reach):
                grown |= self._beneath(grown).union(*(self.above[member] for member in grown))
            if reach and grown <= tied:
                return None
            tied, reach = tied | grown, 2 * reach or 1
        for group in groups:
            for lower, loads in (carried(group) or {}).items():
                (self._tying if lower in group else self._passing)[lower] += loads
                for upper, _ in loads if lower in group else ():
                    self.tied_to[upper].append(lower)
        return tied

    def _is_over_firm(self, member: int) -> bool:
        area, miss_mm = self._firm.areas[member], MISS * self._bodies[member].radius_mm
        _, _, fz, mx, my, _ = self.weights[member]
        return bool(area) and covers(area, -my / fz, mx / fz, miss_mm)

    def _pass_down(self, order: Order, tied: Collection[int]) -> bool:
        for member, _ in order:
            load = NO_LOAD if member in tied else self.weights[member]
            load = functools.reduce(plus, (each for _, each in self._passing[member]), load)
            if load[2]:
                if (handed := self._carried({member: load}, ())) is None:
                    return False
                for lower, loads in handed.items():
                    self._passing[lower] += loads
        return True

    def _above_up_to(self, lowest: Collection[int], course: int) -> set[int]:
        """The bodies that lie above these, as far as a course."""
        reached, waiting = set(lowest), list(lowest)
        for member in waiting:
            for upper in self.above[member]:
                if upper not in reached and self.course[upper] <= course:
                    reached.add(upper)
                    waiting.append(upper)
        return reached.difference(lowest)

    def _with_tied(self, members: Iterable[int]) -> set[int]:
        reached, waiting = set(members), list(members)
        for member in waiting:
            for lower in self.tied_to[member]:
                if lower not in reached:
                    reached.add(lower)
                    waiting.append(lower)
        return reached

    def _load_on(
        self, member: int, is_spoiled: bool, window: Collection[int], gone: Collection[int]
    ) -> Load:
        """Its weight and its loads from outside. Those that can still pass may change, and do."""
        load = self.weights[member]
        for upper, each in self._tying[member] + (self._passing[member] if is_spoiled else []):
            if upper not in window and upper not in gone:
                load = plus(load, each)
        return load

    def _carried(self, loads: Mapping[int, Load], gone: Collection[int]) -> Handed | None:
        """The forces that carry the bodies with these loads, on the firm areas under them."""
        order = [
            (member, [s for s in self._supports_within(member, loads) if s.lower not in gone])
            for member in sorted(loads, key=lambda member: (-self.course[member], member))
        ]
        return upright_forces(order, loads, self._bodies)


def is_nearly_level(joint: Joint) -> bool:
    """Whether upright pushes need next to none of its friction."""
    x, y, z = joint.normal
    return math.hypot(x, y) <= abs(z) * max(_SLOPE_OF_FRICTION * joint.friction, _ROUNDING)
