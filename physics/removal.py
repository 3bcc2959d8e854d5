"""What falls when one body is taken out, for every body of a structure.

Judging the whole structure again for each takes time in the square of its size. But in a wall or a
tower a removal seldom matters further than a course or two above it. So the load paths of the whole
are found once, and each removal is first tried as a small problem: the bodies just above the hole,
under the loads that they had, on the bodies around them.
"""

from collections.abc import Collection, Iterable, Sequence

from physics.balance import Balance
from physics.body import TABLE, Body
from physics.cluster_balance import EDGE, UPRIGHT, ClusterBalance, added
from physics.equilibrium import Proof
from physics.joints import Cluster, Joint
from physics.load_paths import Load, Lump, Order, covers, from_the_top, hands_down
from physics.outlines import convex_order
from physics.settings import PhysicsSettings
from physics.statics import balance_of
from physics.vectors import DOWN

# A counterweight is found within this many courses above a hole, or else the whole is judged.
_MOST_COURSES = 4


def loose_without_each(bodies: Sequence[Body], settings: PhysicsSettings) -> list[tuple[int, ...]]:
    """For each piece, the others that cannot stand once it is taken out, with its group."""
    balance = balance_of(bodies, settings)
    courses = _Courses.of(balance)
    groups: dict[str | int, list[int]] = {}
    for index, body in enumerate(bodies):
        groups.setdefault(index if body.group is None else body.group, []).append(index)
    answers: list[tuple[int, ...]] = [()] * len(bodies)
    for group in groups.values():
        leader = balance.leaders[group[0]]
        gone = courses.gone_with(leader) if courses and leader != TABLE else None
        if gone is None:
            loose = set(balance.without(group).standing(only_proved=True).ignored)
        else:
            loose = {piece for each in gone for piece in balance.pieces[each]}
        for index in group:
            answers[index] = tuple(sorted(loose.difference(group)))
    return answers


class _Courses:
    """A structure whose weight goes straight down through level joints, with no friction."""

    def __init__(self, balance: Balance, order: Order) -> None:
        self._balance, self._supports = balance, dict(order)
        self._lumps = balance.own_lumps()
        self._above: dict[int, list[int]] = {member: [] for member in (TABLE, *self._supports)}
        self._course = {TABLE: 0}
        for member, supports in reversed(order):
            self._course[member] = 1 + max((self._course[s.lower] for s in supports), default=0)
            for support in supports:
                self._above[support.lower].append(member)
        # For each body, the weight that each of those above hands down to it.
        self._handed: dict[int, list[tuple[int, Load]]] = {member: [] for member in self._above}
        self._firm = self._firm_bodies(order)

    @classmethod
    def of(cls, balance: Balance) -> "_Courses | None":
        """None unless every joint is level or upright, and load paths prove that all stands."""
        joints = _joints(balance)
        if any(body.loads for body in balance.bodies):
            return None
        if any(UPRIGHT < abs(joint.normal[2]) < 1 - UPRIGHT**2 for joint in joints):
            return None
        smooth = [
            joint._replace(friction=0.0) for joint in joints if abs(joint.normal[2]) > UPRIGHT
        ]
        whole = Cluster(TABLE, list(balance.pieces), smooth)
        if len(smooth) < len(whole.members) or not (order := smooth and from_the_top(whole)):
            return None
        courses = cls(balance, order)
        part = courses._part(whole, courses._lumps)
        stands = hands_down(order, part.loads(DOWN), part.edge_mm, courses._handed)
        return courses if stands else None

    def gone_with(self, taken: int) -> set[int] | None:
        """A body and all that falls without it. None if that cannot be told from close by."""
        gone = self._dropping_with(taken)
        disturbed = {upper for each in gone for upper in self._above[each]} - gone
        window: list[int] = []
        waiting = set(disturbed)
        if not self._rest_on_firm_bodies(gone, gone):
            return None
        for _ in range(_MOST_COURSES):
            if not waiting:
                break
            lowest = min(self._course[member] for member in waiting)
            window += sorted(member for member in waiting if self._course[member] == lowest)
            waiting.update(upper for member in window for upper in self._above[member])
            waiting.difference_update(window, gone)
            if disturbed.isdisjoint(waiting) and self._stands(window, gone):
                return gone
        return None if disturbed else gone

    def _dropping_with(self, taken: int) -> set[int]:
        """A body, and those that it leaves with nothing beneath them."""
        gone, waiting = {taken}, [taken]
        for lower in waiting:
            for member in self._above[lower]:
                if member not in gone and all(s.lower in gone for s in self._supports[member]):
                    gone.add(member)
                    waiting.append(member)
        return gone

    def _stands(self, window: list[int], gone: set[int]) -> bool:
        if not self._rest_on_firm_bodies(window, {*window, *gone}):
            return False
        part = self._window_part(window, gone)
        # One course is always decided by its load paths, and the springs would only repeat that.
        has_counterweights = self._course[window[0]] != self._course[window[-1]]
        return part.hands_down(DOWN) or (
            has_counterweights and part.equilibrium(DOWN).proof is Proof.STANDS
        )

    def _rest_on_firm_bodies(self, members: Iterable[int], apart_from: Collection[int]) -> bool:
        lowers = (support.lower for member in members for support in self._supports[member])
        return all(lower in self._firm or lower in apart_from for lower in lowers)

    def _window_part(self, window: list[int], gone: Collection[int]) -> ClusterBalance:
        """Some bodies under the loads that they had from the others, on supports that are fixed."""
        joints, lumps = [], {}
        for member in window:
            for joint, lower, upward, _ in self._supports[member]:
                if lower not in gone:
                    first = lower if lower in window else TABLE
                    joints.append(joint._replace(first=first, second=member, normal=upward))
            mass_g, _, _, mass_times_z = lumps[member] = self._lumps[member]
            for upper, (_, _, fz, mx, my, _) in self._handed[member]:
                if upper not in window and upper not in gone:
                    lumps[member] = added(
                        lumps[member], (-fz, my, -mx, -fz * mass_times_z / mass_g)
                    )
        return self._part(Cluster(TABLE, window, joints), lumps)

    def _part(self, cluster: Cluster, lumps: dict[int, Lump]) -> ClusterBalance:
        balance = self._balance
        is_in_plane = balance.settings.in_plane_xz
        return ClusterBalance(cluster, balance.solids, lumps, is_in_plane, {})

    def _firm_bodies(self, order: Order) -> set[int]:
        """Those that bear any weight from above, since all of it would lie over firm supports."""
        loaded_at = {member: [(x / m, y / m)] for member, (m, x, y, _) in self._lumps.items()}
        for _, supports in order:
            for joint, lower, _, _ in supports:
                loaded_at.get(lower, []).extend((x, y) for x, y, _ in joint.points)
        firm = {TABLE}
        for member, supports in reversed(order):
            if supports and all(support.lower in firm for support in supports):
                points = [(x, y) for support in supports for x, y, _ in support.joint.points]
                outline = [points[index] for index in convex_order(points)]
                edge_mm = EDGE * self._balance.bodies[member].radius_mm
                if all(covers(outline, x, y, edge_mm) for x, y in loaded_at[member]):
                    firm.add(member)
        return firm


def _joints(balance: Balance) -> list[Joint]:
    return [joint for part in balance.parts for joint in part.cluster.joints]
