"""The balance of a set of bodies, cluster by cluster."""

import functools
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from physics.body import TABLE, Body
from physics.cluster_balance import ClusterBalance, Starts, added
from physics.contacts import Contact
from physics.equilibrium import Proof
from physics.footings import balance_under_weights
from physics.joints import Cluster, Joint, clusters_of, joints_of, leaders_of
from physics.load_paths import Load, Lump, plus
from physics.loads import weight_n
from physics.settings import PhysicsSettings
from physics.vectors import DOWN, Vector


class Balance:
    """The statics of some bodies, whose `parts` are its clusters, from the top down.

    Each rigid body is named by its leader, which is its first piece. The pieces in `without` are
    ignored.
    """

    def __init__(
        self,
        bodies: Sequence[Body],
        contacts: Iterable[Contact],
        settings: PhysicsSettings,
        without: Collection[int] = (),
        earlier: Iterable[ClusterBalance] = (),
    ) -> None:
        """What was worked out for an `earlier` cluster is kept, if that is still the same."""
        self.bodies, self.settings, self.leaders = bodies, settings, leaders_of(bodies)
        self.ignored = without
        present = [c for c in contacts if c.first not in without and c.second not in without]
        self.contacts = [contact for contact in present if contact.points]
        self.passing = [contact for contact in present if not contact.points]
        self.pieces: dict[int, list[int]] = {}  # Of each loose rigid body.
        for index in range(len(bodies)):
            if (leader := self.leaders[index]) != TABLE and index not in without:
                self.pieces.setdefault(leader, []).append(index)
        # The same pieces themselves.
        self.solids = {at: tuple([bodies[i] for i in own]) for at, own in self.pieces.items()}
        clusters = clusters_of(joints_of(bodies, self.contacts, self.leaders, settings))
        # The bodies from which no chain of contacts reaches the table.
        self.floating = set(self.pieces).difference(*(cluster.members for cluster in clusters))
        self.parts = list(self._parts(clusters, earlier))

    def own_lumps(self) -> dict[int, Lump]:
        """The mass and centre of each loose rigid body."""
        lumps: dict[int, Lump] = {}
        is_in_plane = self.settings.in_plane_xz
        for leader, pieces in self.pieces.items():
            for piece in pieces:
                body = self.bodies[piece]
                (x, y, z), mass_g = body.centre_of_mass, body.mass_g
                lump = (mass_g, mass_g * x, 0.0 if is_in_plane else mass_g * y, mass_g * z)
                lumps[leader] = added(lumps[leader], lump) if leader in lumps else lump
        return lumps

    def _lumps(self, clusters: Iterable[Cluster]) -> dict[int, Lump]:
        """Each body's mass and centre, together with all that rests on it alone."""
        lumps = self.own_lumps()
        for cluster in clusters:
            if cluster.base != TABLE and bears_on_its_base(cluster):
                for member in cluster.members:
                    lumps[cluster.base] = added(lumps[cluster.base], lumps[member])
        return lumps

    def _applied(self, clusters: Iterable[Cluster]) -> dict[int, Load]:
        """The loads that are applied to each body, and to all that rests on it alone."""
        applied: dict[int, Load] = {}
        for leader, pieces in self.pieces.items():
            for piece in pieces:
                for load in self.bodies[piece].loads:
                    x, y, z = self.bodies[piece].point_of(load)
                    fx, fy, fz = (part / weight_n(1, self.settings) for part in load.force_n)
                    moment = (y * fz - z * fy, z * fx - x * fz, x * fy - y * fx)
                    _add(applied, leader, (fx, fy, fz, *moment))
        for base, members, _ in clusters if applied else ():
            for member in members:
                if member in applied:
                    _add(applied, base, applied[member])
        return applied

    def _parts(
        self, clusters: Sequence[Cluster], earlier: Iterable[ClusterBalance]
    ) -> Iterator[ClusterBalance]:
        solids, lumps, is_in_plane = self.solids, self._lumps(clusters), self.settings.in_plane_xz
        applied = self._applied(clusters)
        known: dict[int, list[ClusterBalance]] = {}
        for part in earlier:
            known.setdefault(part.cluster.members[0], []).append(part)
        for cluster in clusters:
            own = {m: applied[m] for m in cluster.members if m in applied} if applied else applied
            for part in known.get(cluster.members[0], ()):
                if part.is_same(cluster, solids, lumps) and part.applied == own:
                    yield part
                    break
            else:
                if own or is_in_plane:
                    yield ClusterBalance(cluster, solids, lumps, is_in_plane, own)
                else:
                    yield balance_under_weights(cluster, solids, lumps)

    def without(self, pieces: Collection[int], earlier: Iterable[ClusterBalance] = ()) -> "Balance":
        """The balance of what is left when these pieces are taken away."""
        ignored = {*self.ignored, *pieces}
        contacts = self.contacts + self.passing
        return Balance(self.bodies, contacts, self.settings, ignored, [*self.parts, *earlier])

    @functools.cached_property
    def free(self) -> set[int]:
        """The pieces that are neither fixed nor ignored."""
        return {piece for pieces in self.pieces.values() for piece in pieces}

    def prove(self, gravity: Vector = DOWN) -> Proof:
        """Whether all stands. The cheapest proofs of a fall are tried first."""
        if self.floating:
            return Proof.FALLS
        unproved = []
        for part in self.parts:
            if not part.plainly_stands(gravity):
                if part.is_single:
                    return Proof.FALLS
                unproved.append(part)
        proof = Proof.STANDS
        for part in sorted(unproved, key=lambda part: len(part.cluster.members)):
            if (found := part.equilibrium(gravity).proof) is Proof.FALLS:
                return found
            proof = found if found is Proof.NONE else proof
        return proof

    def giving_way(self, gravity: Vector = DOWN, only_proved: bool = False) -> set[int]:
        """The pieces that move first.

        An undecided cluster is included, so that a simulation can judge it, unless `only_proved`.
        """
        moving = set(self.floating)
        for part in self.parts:
            moving |= part.giving_way(gravity, only_proved)
        return self.with_riders(moving)

    def giving_way_to(self, blows: Mapping[int, Load], gravity: Vector, starts: Starts) -> set[int]:
        """The pieces that blows on pieces move first. Only what those reach is judged.

        `starts` is read and written: pass the same one for a run of blows on this balance.
        """
        moving = set(self.floating)
        for part, own in self._reached(blows):
            moving |= part.giving_way_to(own, gravity, starts)
        return self.with_riders(moving)

    def with_riders(self, moving: Iterable[int]) -> set[int]:
        """The pieces of these bodies, and of all that rests on them alone."""
        moving = set(moving)
        for part in reversed(self.parts) if moving else ():
            if part.cluster.base in moving:
                moving.update(part.cluster.members)
        return {piece for leader in moving for piece in self.pieces[leader]}

    def standing(
        self,
        gravity: Vector = DOWN,
        earlier: Collection[ClusterBalance] = (),
        only_proved: bool = False,
    ) -> "Balance":
        """What is left once all that gives way has gone, and all that needed it."""
        balance = self
        while giving_way := balance.giving_way(gravity, only_proved=only_proved):
            balance = balance.without(giving_way, earlier)
        return balance

    def _reached(
        self, blows: Mapping[int, Load]
    ) -> Iterator[tuple[ClusterBalance, dict[int, Load]]]:
        """Each cluster that the blows pass through, with the load on each of its members."""
        loads: dict[int, Load] = {}
        for piece, blow in blows.items():
            _add(loads, self.leaders[piece], blow)
        for part in self.parts:
            if extra := {
                member: loads[member] for member in part.cluster.members if member in loads
            }:
                yield part, extra
                for load in extra.values():
                    _add(loads, part.cluster.base, load)


def _add(loads: dict[int, Load], leader: int, load: Load) -> None:
    loads[leader] = plus(loads[leader], load) if leader in loads else load


def bears_on_its_base(cluster: Cluster) -> bool:
    """False for what only hangs beside or under its base. That drops, and puts no weight on it."""
    bearing = filter(None, map(Joint.lower_and_upper, cluster.joints))
    return any(lower == cluster.base for lower, _ in bearing)
