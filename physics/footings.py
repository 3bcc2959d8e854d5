"""Cuts a cluster at its footings, so that the small groups that rest on them can be judged apart.

A footing is a member that lies on a face of the cluster's base, as tummple!'s base pieces lie on
the table. Bricks that lean on the footings tie all into one cluster, though few of them bear on
each other. So the footings are taken as fixed, each group of the other members is judged by itself,
and load paths must then show that each footing bears what it is handed.

A change or a blow then reaches only one group. Where this proves nothing, the springs of the whole
cluster decide.
"""

from collections.abc import Callable, Collection, Mapping
from typing import TYPE_CHECKING

from physics.equilibrium import Proof
from physics.joints import Cluster
from physics.load_paths import Load, Support, as_support, hands_down, minus, plus
from physics.vectors import DOWN

if TYPE_CHECKING:
    from physics.cluster_balance import ClusterBalance, Starts

# A group must stand with this share of its friction. Fixed footings share the friction out a little
# differently from those on springs, and that must not decide a verdict.
FRICTION_USED = 0.97
# A group is judged in vain if the whole must be judged after all, so it has to be smaller.
_MOST_IN_A_GROUP, _LARGEST_SHARE = 30, 0.75
# A footing's joint is within 8° of level.
_LEAST_RISE = 0.99


class Footings:
    """A cluster that is proved to stand on its footings, on the level table."""

    def __init__(
        self, supports: dict[int, list[Support]], loads: dict[int, Load], edge_mm: float
    ) -> None:
        """Each footing has its joints with the base, and its own weight."""
        self._supports, self._loads, self._edge_mm = supports, loads, edge_mm
        self._group_of: dict[int, ClusterBalance] = {}

    @classmethod
    def of(
        cls, part: "ClusterBalance", balance_of: Callable[[Cluster], "ClusterBalance"]
    ) -> "Footings | None":
        """None if this does not prove that the cluster stands. `balance_of` is given each group."""
        supports = _supports_of_footings(part.cluster)
        if not supports or (groups := _groups(part.cluster, supports)) is None:
            return None
        loads = {footing: part.weight(footing, DOWN) for footing in supports}
        footings = cls(supports, loads, part.edge_mm)
        for group in map(balance_of, groups):
            if group.handed_when_level is None:
                return None
            footings._group_of.update(dict.fromkeys(group.cluster.members, group))
            for footing, load in group.handed_when_level.items():
                loads[footing] = plus(loads[footing], load)
        return footings if footings._bear(loads) else None

    def giving_way(self, blows: Mapping[int, Load], starts: "Starts") -> set[int] | None:
        """The members that these blows move first. None if a footing may not bear them."""
        loads: dict[int, Load] = {}
        struck: dict[ClusterBalance, dict[int, Load]] = {}
        for member, blow in blows.items():
            if group := self._group_of.get(member):
                struck.setdefault(group, {})[member] = blow
            else:
                loads[member] = plus(self._loads[member], blow)
        moving = set()
        for group, own in struck.items():
            if (handed := group.handed_by_paths(own)) is None:
                found = group.struck(DOWN, own, starts)
                if found.proof is not Proof.STANDS:
                    moving |= group.movers(found)
                    continue
                handed = group.handed_by_springs(found)
            for footing, before in (group.handed_when_level or {}).items():
                others = minus(loads.get(footing, self._loads[footing]), before)
                loads[footing] = plus(others, handed[footing])
        return moving if moving or self._bear(loads) else None

    def _bear(self, loads: Mapping[int, Load]) -> bool:
        order = [(footing, self._supports[footing]) for footing in loads]
        return hands_down(order, loads, self._edge_mm)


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
    most = min(_MOST_IN_A_GROUP, _LARGEST_SHARE * len(members))
    group_of = {member: [member] for member in members if member not in footings}
    for joint in joints:
        one, other = group_of.get(joint.first), group_of.get(joint.second)
        if one and other and one is not other:
            one += other
            if len(one) > most:
                return None
            group_of.update(dict.fromkeys(other, one))
    groups = {group[0]: Cluster(base, sorted(group), []) for group in group_of.values()}
    if len(groups) < 2:
        return None
    for joint in joints:
        if group := group_of.get(joint.first) or group_of.get(joint.second):
            groups[group[0]].joints.append(joint)
    return list(groups.values())
