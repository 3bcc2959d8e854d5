"""Cuts a cluster at its footings, so that the small groups that rest on them can be judged apart.

A footing is a member that lies on a face of the cluster's base, as tummple!'s base pieces lie on
the table. Bricks that lean on the footings tie all into one cluster, though few of them bear on
each other. So the footings are taken as fixed, each group of the other members is judged by itself,
and load paths must then show that each footing bears what it is handed.

A change or a blow then reaches only one group, and the others' proofs are kept. Where this proves
nothing, the springs of the whole cluster decide. So they do whenever a group falls under its
weight, since it may stand on footings that yield.
"""

import functools
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from physics.body import Body
from physics.cluster_balance import Blows, ClusterBalance, Starts
from physics.equilibrium import Equilibrium, Proof, has_gone
from physics.graphs import connected_sets
from physics.joints import Cluster, Joint
from physics.load_paths import NO_LOAD, Load, Lump, Support, as_support, hands_down, minus, plus
from physics.vectors import DOWN, Vector

# A group must stand with this share of its friction. Fixed footings share the friction out a little
# differently from those on springs, and that must not decide a verdict.
_FRICTION_USED = 0.97
# A group that moves so many times as far as any spring is closed has slid into a jam, which fixed
# footings may hold where yielding ones would not. Ninety-nine in a hundred move less.
_JAMMING = 40
# A group is judged in vain if the whole must be judged after all, so it has to be smaller.
_MOST_IN_A_GROUP, _LARGEST_SHARE = 30, 0.75
# A footing's joint is within 8° of level.
_LEAST_RISE = 0.99
# Enough for all that a turn of a game meets. The springs of the largest take about 1 MB.
_CLUSTERS_KEPT, _GROUPS_KEPT, _MOST_MEMBERS_KEPT = 16, 64, 80

# A member's index, its pieces, and its mass with all that it carries.
_Member = tuple[int, tuple[Body, ...], Lump]


class _Joints(tuple[Joint, ...]):
    """Joints as part of a key. The members tell keys apart, so their many corners go unhashed."""

    def __hash__(self) -> int:
        return len(self)


def balance_under_weights(
    cluster: Cluster, pieces: Mapping[int, tuple[Body, ...]], lumps: Mapping[int, Lump]
) -> ClusterBalance:
    """The balance of a cluster with no applied loads. One that came up lately is given again.

    Most of a tower stays as it is from one placement, release or rest to the next.
    """
    if len(cluster.joints) == 1:
        return ClusterBalance(cluster, pieces, lumps, False, {})
    if len(cluster.members) > _MOST_MEMBERS_KEPT:
        return _OnFootings(cluster, pieces, lumps, False, {})
    return _kept_cluster(cluster.base, _members(cluster, pieces, lumps), _Joints(cluster.joints))


def forget_clusters() -> None:
    """Drops the clusters and groups that are kept."""
    _kept_cluster.cache_clear()
    _kept_group.cache_clear()


class _Group(ClusterBalance):
    """Members that hang together, on footings that are fixed."""

    @functools.cached_property
    def handed_at_rest(self) -> dict[int, Load] | None:
        """The load that their weight puts on each footing. None unless they are proved to stand."""
        if (handed := self.handed_by_paths(None)) is not None:
            return handed
        found = self.equilibrium(DOWN)
        if found.proof is not Proof.STANDS or has_gone(_JAMMING, found.motion, found.forces):
            return None
        return self.handed_by_springs(found)

    def handed_by_paths(self, blows: Blows) -> dict[int, Load] | None:
        """The load on each footing, if load paths prove that the group stands."""
        loads = self.loads(DOWN, blows) | self._unloaded_footings
        handed: dict[int, list[tuple[int, Load]]] = {body: [] for body in loads}
        if self._order is None or not hands_down(self._order, loads, self.edge_mm, handed):
            return None
        return {
            footing: functools.reduce(plus, [load for _, load in handed[footing]], NO_LOAD)
            for footing in self._unloaded_footings
        }

    def handed_by_springs(self, found: Equilibrium) -> dict[int, Load]:
        """The load on each footing, in an equilibrium."""
        handed, loads = dict(self._unloaded_footings), self.springs.on_joints(found.forces).tolist()
        for joint, load in zip(self.cluster.joints, loads, strict=True):
            if joint.first in handed:
                handed[joint.first] = minus(handed[joint.first], load)
            elif joint.second in handed:
                handed[joint.second] = plus(handed[joint.second], load)
        return handed

    @functools.cached_property
    def _unloaded_footings(self) -> dict[int, Load]:
        base, members, joints = self.cluster
        footings = {body for joint in joints for body in joint[:2]}.difference(members, [base])
        return dict.fromkeys(sorted(footings), NO_LOAD)


class _Footings(NamedTuple):
    supports: dict[int, list[Support]]  # Each footing's joints with the base.
    loads: dict[int, Load]  # Its weight, and what the groups hand it at rest.
    group_of: dict[int, _Group]  # For each of the other members.

    def bear(self, loads: Mapping[int, Load], edge_mm: float) -> bool:
        """Whether those that have a load here bear it."""
        return hands_down([(footing, self.supports[footing]) for footing in loads], loads, edge_mm)


class _OnFootings(ClusterBalance):
    """A cluster that is first judged by its footings, while the table is level."""

    def plainly_stands(self, gravity: Vector) -> bool:
        return (gravity == DOWN and self._footings is not None) or super().plainly_stands(gravity)

    def giving_way_to(self, blows: Mapping[int, Load], gravity: Vector, starts: Starts) -> set[int]:
        if gravity == DOWN and (footings := self._footings):
            moving, loads = _after_blows(footings, blows, starts)
            if moving or footings.bear(loads, self.edge_mm):
                return moving
        return super().giving_way_to(blows, gravity, starts)

    def with_forces(self, gravity: Vector) -> list[ClusterBalance]:
        """At the limit of friction the whole may find no balance, though its groups have one."""
        footings = self._footings if gravity == DOWN else None
        if not footings or self.equilibrium(DOWN).proof is Proof.STANDS:
            return [self]
        joints = [support.joint for own in footings.supports.values() for support in own]
        lowest = Cluster(self.cluster.base, list(footings.supports), joints)
        groups = dict.fromkeys(footings.group_of.values())
        handed = dict.fromkeys(footings.supports, NO_LOAD)
        for group in groups:
            for footing, load in group.handed_by_springs(group.equilibrium(DOWN)).items():
                handed[footing] = plus(handed[footing], load)
        return [*groups, ClusterBalance(lowest, self._pieces, self._lumps, False, handed)]

    @functools.cached_property
    def _footings(self) -> _Footings | None:
        """None unless they prove that the cluster stands."""
        supports = _supports_of_footings(self.cluster)
        if not supports or (groups := _groups(self.cluster, supports)) is None:
            return None
        loads = {footing: self.weight(footing, DOWN) for footing in supports}
        footings = _Footings(supports, loads, {})
        for each in groups:
            members = _members(each, self._pieces, self._lumps)
            group = _kept_group(each.base, members, _Joints(each.joints))
            if group.handed_at_rest is None:
                return None
            footings.group_of.update(dict.fromkeys(each.members, group))
            for footing, load in group.handed_at_rest.items():
                loads[footing] = plus(loads[footing], load)
        return footings if footings.bear(loads, self.edge_mm) else None


def _after_blows(
    footings: _Footings, blows: Mapping[int, Load], starts: Starts
) -> tuple[set[int], dict[int, Load]]:
    """The members of groups that blows move, and the load on each footing that they reach."""
    loads: dict[int, Load] = {}
    struck: dict[_Group, dict[int, Load]] = {}
    for member, blow in blows.items():
        if group := footings.group_of.get(member):
            struck.setdefault(group, {})[member] = blow
        else:
            loads[member] = plus(footings.loads[member], blow)
    moving = set()
    for group, own in struck.items():
        if (handed := group.handed_by_paths(own)) is None:
            found = group.struck(DOWN, own, starts)
            if found.proof is not Proof.STANDS:
                moving |= group.movers(found)
                continue
            handed = group.handed_by_springs(found)
        for footing, at_rest in (group.handed_at_rest or {}).items():
            others = minus(loads.get(footing, footings.loads[footing]), at_rest)
            loads[footing] = plus(others, handed[footing])
    return moving, loads


def _supports_of_footings(cluster: Cluster) -> dict[int, list[Support]]:
    supports: dict[int, list[Support]] = {}
    for joint in cluster.joints:
        if len(joint.points) > 2 and cluster.base in (joint.first, joint.second):
            support, upper = as_support(joint)
            if upper != cluster.base and support.upward[2] > _LEAST_RISE:
                supports.setdefault(upper, []).append(support)
    return supports


def _groups(cluster: Cluster, footings: Collection[int]) -> list[Cluster] | None:
    """The other members, as they hang together. None unless that makes several small groups."""
    base, members, joints = cluster
    others = (member for member in members if member not in footings)
    sets = list(connected_sets(others, (joint[:2] for joint in joints)))
    most = min(_MOST_IN_A_GROUP, _LARGEST_SHARE * len(members))
    if len(sets) < 2 or max(map(len, sets)) > most:
        return None
    groups = [Cluster(base, sorted(each), []) for each in sets]
    group_of = {member: group for group in groups for member in group.members}
    for joint in joints:
        if group := group_of.get(joint.first) or group_of.get(joint.second):
            group.joints.append(joint)
    return groups


def _members(
    cluster: Cluster, pieces: Mapping[int, tuple[Body, ...]], lumps: Mapping[int, Lump]
) -> tuple[_Member, ...]:
    """With its base and joints, all that a cluster's answers depend on."""
    return tuple([(member, pieces[member], lumps[member]) for member in cluster.members])


@functools.lru_cache(_CLUSTERS_KEPT)
def _kept_cluster(base: int, members: Sequence[_Member], joints: Iterable[Joint]) -> _OnFootings:
    pieces, lumps = _pieces_and_lumps(members)
    return _OnFootings(Cluster(base, list(pieces), list(joints)), pieces, lumps, False, {})


@functools.lru_cache(_GROUPS_KEPT)
def _kept_group(base: int, members: Sequence[_Member], joints: Iterable[Joint]) -> _Group:
    pieces, lumps = _pieces_and_lumps(members)
    slicker = [joint._replace(friction=_FRICTION_USED * joint.friction) for joint in joints]
    return _Group(Cluster(base, list(pieces), slicker), pieces, lumps, False, {})


def _pieces_and_lumps(
    members: Sequence[_Member],
) -> tuple[dict[int, tuple[Body, ...]], dict[int, Lump]]:
    pieces = {member: own for member, own, _ in members}
    return pieces, {member: lump for member, _, lump in members}
