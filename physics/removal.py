"""What falls when one body is taken out, for every body of a structure.

Judging the whole structure again for each takes time in the square of its size. But in a wall or a
tower a removal seldom matters further than a course or two above it. So the load paths of the whole
are found once, and each removal is first tried as a small problem: the bodies just above the hole,
under the loads that they had, on firm bodies. Those are the ones that bear any weight from above.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from physics.balance import Balance
from physics.body import TABLE, Body
from physics.cluster_balance import EDGE, ClusterBalance, added
from physics.equilibrium import Proof
from physics.joints import UPRIGHT, Cluster, Joint
from physics.load_paths import Load, Lump, Order, Support, covers, from_the_top, hands_down
from physics.outlines import Point, convex_order
from physics.settings import PhysicsSettings
from physics.statics import balance_of, loose_bodies
from physics.vectors import DOWN

# A counterweight is found within this many courses above a hole, or else the whole is judged.
_MOST_COURSES = 4
# A part is judged twice, and perhaps in vain, so it must be at most this share of the whole.
_LARGEST_SHARE = 0.3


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
        loose = courses.loose_without(leader) if courses and leader != TABLE else None
        if loose is None:
            loose = set(balance.without(group).standing(only_proved=True).ignored)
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
        # What touches another body at its side could jam as it tips.
        beside = [joint for joint in _joints(balance) if abs(joint.normal[2]) <= UPRIGHT]
        contacts = [*(joint.contact for joint in beside), *balance.passing]
        self._hemmed_in = {balance.leaders[piece] for each in contacts for piece in each[:2]}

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

    def loose_without(self, taken: int) -> set[int] | None:
        """The pieces that fall without a body. None if only the whole structure can tell."""
        if (gone := self._gone_with(taken)) is None:
            return self._loose_above(taken)
        return {piece for each in gone for piece in self._balance.pieces[each]}

    def _gone_with(self, taken: int) -> set[int] | None:
        """A body and all that falls without it. None if that cannot be told from close by."""
        gone = self._dropping_with(taken)
        disturbed = {upper for each in gone for upper in self._above[each]} - gone
        window: list[int] = []
        waiting = set(disturbed)
        if not disturbed:
            return gone if self._stands([], gone) else None
        for _ in range(_MOST_COURSES):
            if not waiting:
                break
            lowest = min(self._course[member] for member in waiting)
            window += sorted(member for member in waiting if self._course[member] == lowest)
            waiting.update(upper for member in window for upper in self._above[member])
            waiting.difference_update(window, gone)
            if disturbed.isdisjoint(waiting) and self._stands(window, gone):
                return gone
        return None

    def _loose_above(self, taken: int) -> set[int] | None:
        """The pieces that fall without a body, judged among only those that it could affect.

        Their supports may yield or be dragged along, so it is the firm bodies under those that are
        taken as fixed. That is kinder than the truth with friction, and harsher without, so it
        tells nothing unless the two agree.
        """
        balance, affected = self._balance, self._affected_by({taken})
        affected = self._affected_by(affected | self._beneath(affected))
        if len(affected) > _LARGEST_SHARE * len(self._supports) or affected & self._hemmed_in:
            return None
        pieces = sorted(piece for member in affected - {taken} for piece in balance.pieces[member])
        ground = [body for i, body in enumerate(balance.bodies) if balance.leaders[i] == TABLE]
        ground += [
            replace(b, fixed=True)
            for m in sorted(self._beneath(affected))
            for b in balance.solids[m]
        ]
        rough = [balance.bodies[piece] for piece in pieces]
        smooth = [replace(body, friction_scale=0.0) for body in rough]
        least, most = (loose_bodies(each + ground, balance.settings) for each in (rough, smooth))
        return {pieces[index] for index in least} if least == most else None

    def _affected_by(self, members: set[int]) -> set[int]:
        """They, all that lies on them, and those of their supports that are not firm."""
        affected, waiting = set(members), list(members)
        for member in waiting:
            unsure = (s.lower for s in self._supports[member] if s.lower not in self._firm)
            new = {*self._above[member], *unsure} - affected
            affected |= new
            waiting += new
        return affected

    def _beneath(self, members: set[int]) -> set[int]:
        return {s.lower for member in members for s in self._supports[member]} - members - {TABLE}

    def _dropping_with(self, taken: int) -> set[int]:
        """A body, and those that it leaves with nothing beneath them or that plainly topple."""
        gone, waiting = {taken}, [taken]
        for lower in waiting:
            for member in self._above[lower]:
                left = [each for each in self._supports[member] if each.lower not in gone]
                if member not in gone and (not left or self._topples_alone(member, left, taken)):
                    gone.add(member)
                    waiting.append(member)
        return gone

    def _topples_alone(self, member: int, supports: list[Support], taken: int) -> bool:
        """Whether a body with nothing on it tips off its last support, and leaves that in place."""
        if len(supports) > 1 or self._above[member] or member in self._hemmed_in:
            return False
        lower, lump = supports[0].lower, self._lumps[member]
        is_still_firm = lower in self._firm and self._course[lower] <= self._course[taken]
        if not is_still_firm or self._lies_over(supports, [_place_of(lump)], member):
            return False
        if lower == TABLE:
            return True
        # All that lies on the support might tip, so each counts on only a share of its weight.
        mass_g, x, y, z = (part / len(self._above[lower]) for part in self._lumps[lower])
        together = _place_of(added(lump, (mass_g, x, y, z)))
        return self._lies_over(self._supports[lower], [together], lower)

    def _stands(self, above: list[int], gone: set[int]) -> bool:
        """Whether these stand, with all that lies between them or the hole and firm bodies."""
        window, waiting = set(above), [*above, *gone]
        for member in waiting:
            for _, lower, _, _ in self._supports[member]:
                if not (lower in self._firm or lower in window or lower in gone):
                    window.add(lower)
                    waiting.append(lower)
        if not window:
            return True
        part = self._window_part(sorted(window), gone)
        # One course is always decided by its load paths, and the springs would only repeat that.
        has_counterweights = len({self._course[member] for member in window}) > 1
        return part.hands_down(DOWN) or (
            has_counterweights and part.equilibrium(DOWN).proof is Proof.STANDS
        )

    def _window_part(self, window: list[int], gone: Collection[int]) -> ClusterBalance:
        """Some bodies under the loads that they had from the others, on supports that are fixed."""
        joints, lumps, inside = [], {}, set(window)
        for member in window:
            for joint, lower, upward, _ in self._supports[member]:
                if lower not in gone:
                    first = lower if lower in inside else TABLE
                    joints.append(joint._replace(first=first, second=member, normal=upward))
            mass_g, _, _, mass_times_z = lumps[member] = self._lumps[member]
            for upper, (_, _, fz, mx, my, _) in self._handed[member]:
                if upper not in inside and upper not in gone:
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
        loaded_at = {member: [_place_of(lump)] for member, lump in self._lumps.items()}
        for _, supports in order:
            for joint, lower, _, _ in supports:
                loaded_at.get(lower, []).extend((x, y) for x, y, _ in joint.points)
        firm = {TABLE}
        for member, supports in reversed(order):
            is_on_firm = supports and all(support.lower in firm for support in supports)
            if is_on_firm and self._lies_over(supports, loaded_at[member], member):
                firm.add(member)
        return firm

    def _lies_over(self, supports: list[Support], places: Iterable[Point], member: int) -> bool:
        """Whether each place lies within the outline round some of a member's supports."""
        points = [(x, y) for support in supports for x, y, _ in support.joint.points]
        outline = [points[index] for index in convex_order(points)]
        edge_mm = EDGE * self._balance.bodies[member].radius_mm
        return all(covers(outline, x, y, edge_mm) for x, y in places)


def _place_of(lump: Lump) -> Point:
    mass_g, x, y, _ = lump
    return x / mass_g, y / mass_g


def _joints(balance: Balance) -> list[Joint]:
    return [joint for part in balance.parts for joint in part.cluster.joints]
