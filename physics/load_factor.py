"""The load factor: the multiple of the applied loads at which a structure gives way.

Limit analysis gives a multiple beyond which no forces at all can balance. Where friction matters a
structure may give way sooner, so the statics of the verdicts is then asked about a multiple just
under it. If that does not stand, the factor is found by bisection. A large cluster is seldom
decided near its limit, so a pushover answers for it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from physics.balance import Balance
from physics.body import Body
from physics.cluster_balance import ClusterBalance
from physics.cone_program import ConeProgram, Outcome, corners_of, parting
from physics.contacts import Contact, find_contacts
from physics.cracks import Crack, cracks_of
from physics.equilibrium import MANY_BODIES, Equilibrium, Proof
from physics.forces import ContactForce
from physics.joints import joints_of, leaders_of
from physics.loads import weight_n
from physics.mechanism import mechanism_of
from physics.pushover import CONFIRMING, JUST_PAST, Pushover
from physics.settings import PhysicsSettings
from physics.vectors import DOWN

# The search ends when its trials are this close. Those of many bodies are dear, and seldom decided
# near their limit.
_PRECISION, _PRECISION_OF_MANY_BODIES = 0.001, 0.009
# For them, the search stops this near to an undecided trial.
_NEAR_UNDECIDED = 0.05
# From there it creeps up, first in strides of this share, and in at most so many trials.
_FIRST_STRIDE, _MOST_STRIDES = 0.04, 16
# Bounds that are further apart leave the factor in doubt.
_PINNED_DOWN = 0.01
# Until a trial stands, each lies so many times further under the limit than the last.
_RETREAT = 6
# Loads of so many times the structure's weight would crush stone, and count as no limit. A factor
# that makes them under the inverse share of its lightest piece counts as none.
_CRUSHING = 1e4


@dataclass(frozen=True)
class LoadLimit:
    """The multiple of its loads at which a structure gives way, and how it does."""

    # Infinite if it never does, and 0 if it cannot stand. In doubt, it is the safe bound.
    factor: float
    at_least: float  # Proved to stand.
    at_most: float  # Proved to fall.
    cracks: tuple[Crack, ...] = ()  # Their openings and slips are only in proportion.
    # As it gives way, if the mechanism is that of limit analysis.
    forces: tuple[ContactForce, ...] = field(default=(), repr=False)
    # That of limit analysis, beyond which no forces at all can balance.
    upper_bound: float = field(default=math.inf, repr=False)

    def given_that_it_stands(self, is_proved: bool) -> "LoadLimit":
        """The limit of a structure whose verdict is that it bears its loads, so at least 1.

        Near a limit that friction sets, both a balance and a collapse may be possible. The verdict
        may then find a balance that the search did not.
        """
        if self.factor >= 1:
            return self
        if not is_proved:
            return replace(self, factor=1.0)
        at_most = self.at_most if self.at_most >= 1 else max(self.upper_bound, 1.0)
        return replace(self, factor=1.0, at_least=1.0, at_most=at_most)

    @property
    def doubt(self) -> str:
        """A warning if the bounds are far apart, or nothing."""
        falls = f", and to fall at {self.at_most:.4g}" if math.isfinite(self.at_most) else ""
        proved = f"it is proved to stand at {self.at_least:.4g}{falls}"
        if self.at_least < self.factor * (1 - _PINNED_DOWN) < math.inf:
            return f"the load factor is 1 only since the simulation stands: by statics {proved}"
        if not self.at_most or self.factor >= self.at_most * (1 - _PINNED_DOWN):
            return ""
        return f"statics could not pin the load factor down, so it is the safe bound: {proved}"

    @property
    def hinges(self) -> tuple[Crack, ...]:
        return tuple(crack for crack in self.cracks if crack.kind == "hinge")

    @property
    def sliding(self) -> tuple[Crack, ...]:
        return tuple(crack for crack in self.cracks if crack.kind == "sliding")


def with_loads_times(bodies: Sequence[Body], factor: float) -> list[Body]:
    """The bodies with each of their loads multiplied."""
    return [
        replace(body, loads=tuple(load.times(factor) for load in body.loads if factor))
        if body.loads
        else body
        for body in bodies
    ]


def load_limit(
    bodies: Sequence[Body], settings: PhysicsSettings, contacts: Sequence[Contact] | None = None
) -> LoadLimit:
    """Raises all the loads together, until something gives way. The weights stay as they are."""
    return _LoadSearch(bodies, settings, contacts or find_contacts(bodies, settings)).run()


class _LoadSearch:
    def __init__(
        self, bodies: Sequence[Body], settings: PhysicsSettings, contacts: Sequence[Contact]
    ) -> None:
        self._bodies, self._settings, self._contacts = bodies, settings, contacts
        self._joints = joints_of(bodies, contacts, leaders_of(bodies), settings)
        masses_g = [body.mass_g for body in bodies if not body.fixed]
        loads_n = sum(math.hypot(*load.force_n) for body in bodies for load in body.loads)
        self._crushing = _CRUSHING * weight_n(sum(masses_g), settings) / loads_n
        self._slightest = weight_n(min(masses_g), settings) / loads_n / _CRUSHING
        self._precision = _PRECISION if len(masses_g) <= MANY_BODIES else _PRECISION_OF_MANY_BODIES
        self._stands_at, self._falls_at = 0.0, math.inf
        self._fallen: Balance | None = None  # The last trial that fell.
        # By each large cluster's first member: its last equilibrium, and its pushover.
        self._equilibria: dict[int, Equilibrium] = {}
        self._pushovers: dict[int, Pushover] = {}

    def run(self) -> LoadLimit:
        unloaded = self._proof(0.0)
        # Loads may be what holds it up, as a weight on the tail of a cantilever does.
        if unloaded is not Proof.STANDS and not self._stands(1.0):
            if unloaded is Proof.NONE:
                return LoadLimit(0.0, 0.0, self._falls_at)
            self._falls_at = 0.0
            return self._from_statics()
        self._fallen = None
        program = ConeProgram(self._bodies, self._joints, self._settings)
        found = program.collapse()
        if found.outcome is not Outcome.SOLVED or found.factor > self._crushing:
            if self._stands(max(self._crushing, 1.0)):
                return LoadLimit(math.inf, self._stands_at, math.inf)
            self._bisect(max(self._crushing, 1.0))
            return self._from_statics()
        self._falls_at = bound = max(found.factor, self._stands_at)
        if bound < self._slightest:
            bound = 0.0
        self._push_over(bound * (1 - self._precision))
        self._search_under(min(bound, self._falls_at))
        if self._fallen:
            return replace(self._from_statics(), upper_bound=bound)
        apart = parting(self._bodies, program.corners, found.motion)
        cracks = cracks_of(self._joints, program.corners, apart, dilates=True)
        factor = bound if self._stands_at >= bound * (1 - _PINNED_DOWN) else self._stands_at
        forces = program.contact_forces(found)
        return LoadLimit(factor, self._stands_at, bound, cracks, forces, upper_bound=bound)

    def _push_over(self, most: float) -> None:
        """Finds the limits of the large clusters, up to a factor, and tries the least of them."""
        if most <= self._stands_at or self._precision == _PRECISION:
            return
        pushovers = {}
        for part in _large_parts(self._balance(most)):
            if part.applied and (pushed := part.pushed_over(DOWN, is_thorough=True)).factor:
                pushovers[part.cluster.members[0]] = pushed._replace(factor=pushed.factor * most)
        if not pushovers:
            return
        limit, end, borne, _ = min(pushovers.values(), key=lambda pushed: pushed.factor)
        if self._stands(CONFIRMING * limit):
            self._pushovers = pushovers
            if self._stands(limit if borne else limit / JUST_PAST) and end.proof is Proof.FALLS:
                self._stands(limit * JUST_PAST)

    def _search_under(self, bound: float) -> None:
        not_standing, short = bound, self._precision
        while (trial := bound * (1 - short)) > self._stands_at and not self._stands(trial):
            not_standing, short = trial, _RETREAT * short
        self._bisect(not_standing)

    def _creep_up(self) -> None:
        """Many bodies that were undecided after a long stride often stand after short ones."""
        stride = _FIRST_STRIDE
        for _ in range(_MOST_STRIDES):
            if stride < self._precision or self._stands_at >= self._falls_at * (1 - _PINNED_DOWN):
                return
            trial = self._stands_at * (1 + stride)
            if trial >= min(self._falls_at, self._crushing) or not self._stands(trial):
                stride /= 2

    def _bisect(self, not_standing: float) -> None:
        """An undecided trial narrows the search, but proves no bound."""
        while (low := max(self._stands_at, self._slightest)) < not_standing * (
            1 - self._enough(not_standing)
        ):
            if not self._stands(middle := math.sqrt(low * not_standing)):
                not_standing = middle
        if self._precision > _PRECISION and self._stands_at:
            self._creep_up()

    def _enough(self, not_standing: float) -> float:
        """Closing in on an undecided trial cannot pin the factor down, so it stops sooner."""
        if not_standing == self._falls_at:
            return self._precision
        return _NEAR_UNDECIDED if self._precision > _PRECISION else 3 * _PRECISION

    def _balance(self, factor: float) -> Balance:
        return Balance(with_loads_times(self._bodies, factor), self._contacts, self._settings)

    def _proof(self, factor: float) -> Proof:
        """A large cluster with no pushover starts from its last equilibrium."""
        balance = self._balance(factor)
        large = {part.cluster.members[0]: part for part in _large_parts(balance)}
        for first, part in large.items():
            pushed = self._pushovers.get(first)
            known = pushed and (pushed.end if factor > pushed.factor else pushed.borne)
            if known and known.proof is not Proof.NONE:
                part.adopt(known)
            elif near := self._equilibria.get(first):
                part.start_from(near)
        if (proof := balance.prove()) is Proof.STANDS:
            self._equilibria |= {first: part.equilibrium(DOWN) for first, part in large.items()}
        elif proof is Proof.FALLS:
            self._fallen = balance
        return proof

    def _stands(self, factor: float) -> bool:
        if (proof := self._proof(factor)) is Proof.STANDS:
            self._stands_at = max(self._stands_at, factor)
        elif proof is Proof.FALLS:
            self._falls_at = min(self._falls_at, factor)
        return proof is Proof.STANDS

    def _from_statics(self) -> LoadLimit:
        """The limit that the trials found, with the mechanism of the last that fell."""
        cracks: tuple[Crack, ...] = ()
        if self._fallen and (motion := mechanism_of(self._fallen)) is not None:
            corners = corners_of(self._joints)
            cracks = cracks_of(self._joints, corners, parting(self._bodies, corners, motion))
        falls_at = self._falls_at if self._falls_at > 2 * self._slightest else 0.0
        return LoadLimit(self._stands_at, self._stands_at, falls_at, cracks)


def _large_parts(balance: Balance) -> list[ClusterBalance]:
    """The clusters of many bodies that need their springs."""
    large = (part for part in balance.parts if len(part.cluster.members) > MANY_BODIES)
    return [part for part in large if not part.hands_down(DOWN)]
