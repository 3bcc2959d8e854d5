"""What falls when one body is taken out, for every body of a structure.

Each answer is that of judging what is left. Doing so for every body takes time in the square of the
structure's size. But on level joints a removal seldom matters further than a course or two. So the
bodies that plainly fall are set aside, and the forces of the rest are mended round the hole.

Any other fall is found on the whole structure. Which bodies it drags along depends on all their
springs, so no part can stand in for the whole.
"""

import functools
from collections.abc import Collection, Iterable, Sequence

from physics.balance import Balance
from physics.body import TABLE, Body
from physics.cluster_balance import EDGE
from physics.contacts import Contact, find_contacts
from physics.graphs import connected_sets
from physics.joints import Joint
from physics.load_paths import NO_LOAD, Load, Support, hands_down, plus
from physics.mechanism import with_edges_caught
from physics.mending import LevelForces, is_nearly_level
from physics.settings import PhysicsSettings
from physics.statics import balance_of


def loose_without_each(bodies: Sequence[Body], settings: PhysicsSettings) -> list[tuple[int, ...]]:
    """For each piece, the others that cannot stand once it is taken out, with its group."""
    removals = _Removals(balance_of(bodies, settings))
    groups: dict[str | int, list[int]] = {}
    for index, body in enumerate(bodies):
        groups.setdefault(index if body.group is None else body.group, []).append(index)
    answers: list[tuple[int, ...]] = [()] * len(bodies)
    for group in groups.values():
        loose = tuple(sorted(removals.loose_without(group).difference(group)))
        for index in group:
            answers[index] = loose
    return answers


class _Removals:
    def __init__(self, balance: Balance) -> None:
        self._balance, self._forces = balance, LevelForces.of(balance)
        joints = [joint for part in balance.parts for joint in part.cluster.joints]
        self._touching: dict[int, list[int]] = {body: [] for body in (TABLE, *balance.pieces)}
        for joint in joints:
            self._touching[joint.first].append(joint.second)
            self._touching[joint.second].append(joint.first)
        # What touches another body at its side could jam as it tips, or lean on it.
        others = [joint for joint in joints if not is_nearly_level(joint)]
        contacts = [*(joint.contact for joint in others), *balance.passing]
        self._hemmed_in = {balance.leaders[piece] for each in contacts for piece in each[:2]}
        self._leaning = {pair[1] for pair in map(Joint.lower_and_upper, others) if pair}

    def loose_without(self, group: list[int]) -> set[int]:
        """The pieces that fall without those of one rigid body, and perhaps those too."""
        taken = self._balance.leaders[group[0]]
        forces = None if taken == TABLE else self._forces
        if forces and (gone := self._gone_with(forces, taken)):
            return {piece for member in gone for piece in self._balance.pieces[member]}
        return self._loose_in_whole(group, forces)

    def _gone_with(self, forces: LevelForces, taken: int) -> set[int] | None:
        """A body and those that plainly fall without it. None unless nothing else can."""
        dropping = self._dropping(forces, taken)
        toppling = dict(self._toppling(forces, taken, dropping))
        gone = dropping.union(toppling)
        if not forces.stands_without(gone) or self._may_weigh_on_one(forces, taken, dropping):
            return None
        # Until a body has toppled, a verdict puts its whole weight on its one support.
        extra: dict[int, Load] = {}
        for member, lower in toppling.items():
            if lower != TABLE:
                extra[lower] = plus(extra.get(lower, NO_LOAD), forces.weights[member])
        return gone if not extra or forces.stands_without(gone, extra) else None

    def _dropping(self, forces: LevelForces, taken: int) -> set[int]:
        """A body, and those that it leaves with nothing beneath them."""
        gone, waiting = {taken}, [taken]
        for lower in waiting:
            for member in forces.above[lower]:
                is_unsupported = all(each.lower in gone for each in forces.supports[member])
                if is_unsupported and member not in gone and member not in self._leaning:
                    gone.add(member)
                    waiting.append(member)
        return gone

    def _may_weigh_on_one(self, forces: LevelForces, taken: int, dropping: set[int]) -> bool:
        """Whether bodies that drop may be in a cluster of others, whose base is a loose body.

        A verdict puts their weight on that base too.
        """
        hanging = dropping - {taken}
        pairs = ((member, other) for member in hanging for other in self._touching[member])
        for together in connected_sets(hanging, pairs):
            touched = {other for member in together for other in self._touching[member]} - dropping
            for base in forces.bottlenecks(touched, dropping) if len(touched) > 1 else ():
                if not self._get_past(forces, touched, base, dropping):
                    return True
        return False

    def _get_past(self, forces: LevelForces, starts: set[int], base: int, gone: set[int]) -> bool:
        """Whether a chain of joints leads from these to another body as low as the base."""
        reached, waiting = {base, *starts, *gone}, list(starts - {base})
        for member in waiting:
            if forces.course[member] <= forces.course[base]:
                return True
            waiting += (new := set(self._touching[member]) - reached)
            reached |= new
        return False

    def _toppling(
        self, forces: LevelForces, taken: int, dropping: Collection[int]
    ) -> Iterable[tuple[int, int]]:
        """The bodies that are left touching only one support, and tip off it. Each with that."""
        for member in {*forces.above[taken], *forces.tied_to[taken]}.difference(dropping):
            left = [each for each in forces.supports[member] if each.lower != taken]
            touched = [other for other in self._touching[member] if other != taken]
            is_alone = len(left) == 1 == len(touched) and member not in self._hemmed_in
            if is_alone and self._tips(member, left[0], forces.weights[member]):
                yield member, left[0].lower

    def _tips(self, member: int, support: Support, weight: Load) -> bool:
        edge_mm = EDGE * self._balance.bodies[member].radius_mm
        return not hands_down([(member, [support])], {member: weight}, edge_mm)

    def _loose_in_whole(self, group: list[int], forces: LevelForces | None) -> set[int]:
        """As `loose_bodies`. After each fall, mended forces may show that the rest stands."""
        whole = self._balance
        rest = Balance(whole.bodies, self._contacts, whole.settings, set(group), whole.parts)
        rest = with_edges_caught(rest)
        while moving := rest.giving_way(only_proved=True):
            loose = moving.union(rest.ignored)
            if forces and forces.stands_without({whole.leaders[piece] for piece in loose}):
                return loose
            rest = rest.without(moving)
        return set(rest.ignored)

    @functools.cached_property
    def _contacts(self) -> list[Contact]:
        """With no edges caught, since that depends on what is taken out."""
        return find_contacts(self._balance.bodies, self._balance.settings, with_passing=True)
