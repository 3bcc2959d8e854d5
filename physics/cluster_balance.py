"""Whether one cluster bears its loads: by load paths if they are found, and else by springs."""

import functools
import math
from collections.abc import Iterable, Mapping

import numpy as np

from physics.body import Body
from physics.equilibrium import MANY_BODIES, MOST_STEPS, Equilibrium, Proof, equilibrium
from physics.graphs import reached_from
from physics.joints import Cluster
from physics.load_paths import Load, Lump, Order, from_the_top, hands_down, plus, weight_of
from physics.pushover import Pushover, push_over
from physics.springs import Springs
from physics.vectors import DOWN, Array, Vector, cross

# A load may miss its support by this share of the body's radius: half a micron for a brick.
EDGE = 1.25e-5
# A body takes part in a motion if it goes this share of the way of the furthest.
_STILL = 0.01
# A blow that takes longer than this to judge is near the limit, and pybullet may as well show it.
_STEPS_FOR_A_BLOW = 25
# The share of a body's weight that a blow may leave unbalanced. pybullet measures blows far less
# exactly. Of 3,000 in games of tummple!, this changed no answer, and ten times it changed four.
_TOLERANCE_FOR_A_BLOW = 1e-3

# Loads on members from outside the cluster, such as those of falling bodies.
Blows = Mapping[int, Load] | None
# For the clusters with these members: their equilibrium under the last blows that they bore.
Starts = dict[tuple[int, ...], Equilibrium]


def added(one: Lump, other: Lump) -> Lump:
    """Two masses as one."""
    (mass_g, x, y, z), (other_g, other_x, other_y, other_z) = one, other
    return (mass_g + other_g, x + other_x, y + other_y, z + other_z)


class ClusterBalance:
    """The statics of one cluster. What it works out is kept, but never alters a later answer."""

    def __init__(
        self,
        cluster: Cluster,
        pieces: Mapping[int, tuple[Body, ...]],
        lumps: Mapping[int, Lump],
        is_in_plane: bool,
        applied: Mapping[int, Load],
    ) -> None:
        """`pieces` and `lumps` have each member's pieces, and its mass with all that it carries.

        `applied` has the other loads, for the members that bear any.
        """
        self.cluster, self.applied = cluster, applied
        self._pieces, self._lumps, self._is_in_plane = pieces, lumps, is_in_plane
        self.edge_mm = EDGE * pieces[cluster.members[0]][0].radius_mm
        # One body on one joint, for which the load path is the only answer. That does not hold
        # under applied loads, which may twist it, or press it to a wall.
        self.is_single = len(cluster.joints) == 1 == len(cluster.members) and not applied
        # Each keeps only the last gravity that was asked about.
        self._handed_down: dict[Vector, bool] = {}
        self._tilted: dict[Vector, Equilibrium] = {}

    def is_same(
        self, cluster: Cluster, pieces: Mapping[int, tuple[Body, ...]], lumps: Mapping[int, Lump]
    ) -> bool:
        """Whether a cluster has the same bodies, joints and weights, and so the same answers."""
        return cluster == self.cluster and all(
            (lumps[m], pieces[m]) == (self._lumps[m], self._pieces[m]) for m in cluster.members
        )

    def centre(self, *members: int) -> Vector:
        """The centre of mass of some members with all that they carry."""
        mass_g, x, y, z = functools.reduce(added, map(self._lumps.__getitem__, members))
        return (x / mass_g, y / mass_g, z / mass_g)

    def weight(self, member: int, gravity: Vector) -> Load:
        """The weight of a member with all that it carries."""
        return weight_of(self._lumps[member], gravity)

    def loads(self, gravity: Vector, blows: Blows = None) -> dict[int, Load]:
        """The weight of each member with all that it carries, plus its loads and any blows."""
        loads = {member: weight_of(self._lumps[member], gravity) for member in self.cluster.members}
        for extra in (self.applied, blows):
            for member, load in extra.items() if extra else ():
                loads[member] = plus(loads[member], load)
        if self._is_in_plane:
            return {at: (fx, 0.0, fz, 0.0, my, 0.0) for at, (fx, _, fz, _, my, _) in loads.items()}
        return loads

    def hands_down(self, gravity: Vector, blows: Blows = None) -> bool:
        """Whether load paths prove that the cluster stands."""
        if blows or (found := self._handed_down.get(gravity)) is None:
            order = self._order
            found = order is not None and hands_down(
                order, self.loads(gravity, blows), self.edge_mm
            )
            if not blows:
                self._handed_down = {gravity: found}
        return found

    def plainly_stands(self, gravity: Vector) -> bool:
        """Whether it is proved to stand without the springs of the whole cluster."""
        return self.hands_down(gravity)

    def equilibrium(
        self,
        gravity: Vector,
        most_steps: int = MOST_STEPS,
        start: Equilibrium | None = None,
    ) -> Equilibrium:
        """The springs' answer.

        A structure is built on a level table, and only then tilted, so the search begins
        from the level table's equilibrium, unless it is given a nearer `start`.
        """
        level = self._on_level_table
        if gravity == DOWN:
            return level
        is_plain = not start and most_steps == MOST_STEPS
        if is_plain and (known := self._tilted.get(gravity)):
            return known
        if level.proof is Proof.STANDS:
            loads = self._about_centres(gravity, None)
            found = equilibrium(self.springs, loads, start or level, most_steps)
        else:
            found = self._from_slack(gravity, None, most_steps)
        if is_plain:
            found = self._decided(found, gravity)
            self._tilted = {gravity: found}
        return found

    def pushed_over(self, gravity: Vector, is_thorough: bool = False) -> Pushover:
        """Adds the tilt and the applied loads to the weights. Downwards, gravity counts as 1 g."""
        weights = self._as_rows(self.weight(member, DOWN) for member in self.cluster.members)
        loads = self._about_centres(gravity, None) / -gravity[2]
        return push_over(self.springs, weights, loads - weights, is_thorough)

    def start_from(self, near: Equilibrium) -> None:
        """Seeks the level table's answer from that of the same cluster under other loads."""
        self.adopt(equilibrium(self.springs, self._about_centres(DOWN, None), near))

    def adopt(self, found: Equilibrium) -> None:
        """Takes this as the level table's answer. Small clusters are shared, and must not."""
        self._on_level_table = found

    def giving_way(self, gravity: Vector, only_proved: bool = False) -> set[int]:
        """The members that move first. If that is undecided: all, or with `only_proved` none."""
        if self.plainly_stands(gravity):
            return set()
        if self.is_single:
            return set(self.cluster.members)
        found = self.equilibrium(gravity)
        if found.proof is Proof.STANDS or (found.proof is Proof.NONE and only_proved):
            return set()
        return self.movers(found) if found.proof is Proof.FALLS else set(self.cluster.members)

    def giving_way_to(self, blows: Mapping[int, Load], gravity: Vector, starts: Starts) -> set[int]:
        """The members that blows move first, or may move."""
        if self.hands_down(gravity, blows):
            return set()
        if self.is_single:
            return set(self.cluster.members)
        found = self.struck(gravity, blows, starts)
        return set() if found.proof is Proof.STANDS else self.movers(found)

    def struck(self, gravity: Vector, blows: Blows, starts: Starts) -> Equilibrium:
        """The springs' answer to blows. Those of a fall follow closely, so each starts the next."""
        members = tuple(self.cluster.members)
        start = starts.get(members) or self._on_level_table
        if start.proof is not Proof.STANDS:
            return self._from_slack(gravity, blows, _STEPS_FOR_A_BLOW)
        loads = self._about_centres(gravity, blows)
        found = equilibrium(self.springs, loads, start, _STEPS_FOR_A_BLOW, _TOLERANCE_FOR_A_BLOW)
        if found.proof is Proof.STANDS:
            starts[members] = found
        return found

    def with_forces(self, gravity: Vector) -> list["ClusterBalance"]:
        """The balances whose springs give the forces of this one, if it stands."""
        return [self]

    def movers(self, found: Equilibrium) -> set[int]:
        """The members that take part in a motion."""
        distances = np.abs(found.motion).max(axis=1)
        return set(np.array(self.cluster.members)[distances >= _STILL * distances.max()].tolist())

    @functools.cached_property
    def springs(self) -> Springs:
        members, radii_mm = self.cluster.members, []
        for member in members:
            centre, pieces = self.centre(member), self._pieces[member]
            radii_mm.append(
                max(p.radius_mm + math.dist(self._centre_in_plane(p), centre) for p in pieces)
            )
        centres = np.array([self.centre(member) for member in members])
        masses_g = np.array([mass_g for mass_g, *_ in map(self._lumps.__getitem__, members)])
        # The solver's tolerances follow each body's weight, to which a load adds.
        for member, load in self.applied.items():
            masses_g[members.index(member)] += math.hypot(*load[:3])
        return Springs(self.cluster, centres, np.array(radii_mm), masses_g, not self._is_in_plane)

    @functools.cached_property
    def _order(self) -> Order | None:
        return from_the_top(self.cluster)

    def _centre_in_plane(self, piece: Body) -> Vector:
        x, y, z = piece.centre_of_mass
        return (x, 0.0 if self._is_in_plane else y, z)

    @functools.cached_property
    def _on_level_table(self) -> Equilibrium:
        return self._decided(self._from_slack(DOWN, None, MOST_STEPS), DOWN)

    def _decided(self, found: Equilibrium, gravity: Vector) -> Equilibrium:
        """Many bodies past their limit are often undecided, and a pushover may show that they fall.

        That one stands is no verdict, since it may do so by a jam that nothing has pressed.
        """
        if found.proof is Proof.NONE and len(found.motion) > MANY_BODIES and gravity[2] < 0:
            has_more_than_weights = self.applied or any(gravity[:2])
            if has_more_than_weights and (pushed := self.pushed_over(gravity)).surely_falls:
                return pushed.end
        return found

    def _from_slack(self, gravity: Vector, blows: Blows, most_steps: int) -> Equilibrium:
        springs, loads = self.springs, self._about_centres(gravity, blows)
        if hanging := self.unpressed(gravity):
            dropping = np.isin(self.cluster.members, list(hanging))[:, None]
            unbalanced, slack = dropping * loads / springs.unit_g, np.zeros((springs.count, 3))
            return Equilibrium(Proof.FALLS, unbalanced / springs.masses, slack, unbalanced, 0)
        return equilibrium(springs, loads, None, most_steps)

    def unpressed(self, gravity: Vector) -> set[int]:
        """The members that drop side by side, as nothing is beneath them and nothing presses them.

        They could jam each other, had something pressed them first. If all the others stand
        without them, nothing does.
        """
        hanging = self._hanging(gravity)
        is_unpressed = hanging and hanging.isdisjoint(self.applied)
        return hanging if is_unpressed and self._stands_without(hanging, gravity) else set()

    def _hanging(self, gravity: Vector) -> set[int]:
        """The members from which no chain of joints leads downwards to the base."""
        _, members, joints = self.cluster
        above: dict[int, list[int]] = {}
        for lower, upper in filter(None, (joint.lower_and_upper(gravity) for joint in joints)):
            above.setdefault(lower, []).append(upper)
        return set(members) - reached_from(above.keys() - members, above)

    def _stands_without(self, hanging: set[int], gravity: Vector) -> bool:
        base, members, joints = self.cluster
        if not (others := [member for member in members if member not in hanging]):
            return True
        rest = Cluster(base, others, [j for j in joints if hanging.isdisjoint((j.first, j.second))])
        part = ClusterBalance(rest, self._pieces, self._lumps, self._is_in_plane, self.applied)
        return part.hands_down(gravity) or part.equilibrium(gravity).proof is Proof.STANDS

    def _about_centres(self, gravity: Vector, blows: Blows) -> Array:
        """The loads as `Springs` takes them."""
        return self._as_rows(self.loads(gravity, blows).values())

    def _as_rows(self, loads: Iterable[Load]) -> Array:
        rows = np.array(list(loads))
        rows[:, 3:] -= cross(self.springs.centres, rows[:, :3])
        rows[:, 3:] /= self.springs.radii_mm[:, None]
        return rows
