"""Whether a structure can stand, decided without moving anything."""

import copy
import functools
from collections import deque
from collections.abc import Iterable, Sequence

from physics.balance import Balance
from physics.body import Body
from physics.cluster_balance import ClusterBalance
from physics.contacts import Contact, contacts_of_last, find_contacts, in_order
from physics.equilibrium import Proof
from physics.footings import forget_clusters
from physics.level_paths import LevelPaths
from physics.mechanism import with_edges_caught
from physics.settings import PhysicsSettings
from physics.vectors import DOWN, Vector

# More than a game's tower has, with those of the last few candidates.
_CLUSTERS_KEPT = 40
# A game asks again about the tower before a placement, and after what fell is taken off.
# A search for the collapse intensity asks about one structure in every run.
_BALANCES_KEPT, _MOST_BODIES_KEPT = 4, 1000


def balance_of(
    bodies: Sequence[Body], settings: PhysicsSettings, gravity: Vector = DOWN
) -> Balance:
    """The statics of the bodies, for any gravity. Edges catch each other as under this one."""
    find = _recent_balance if len(bodies) <= _MOST_BODIES_KEPT else _new_balance
    return find(tuple(bodies), settings, gravity)


def _new_balance(bodies: tuple[Body, ...], settings: PhysicsSettings, gravity: Vector) -> Balance:
    contacts = find_contacts(bodies, settings, with_passing=True)
    return with_edges_caught(Balance(bodies, contacts, settings), gravity)


_recent_balance = functools.lru_cache(_BALANCES_KEPT)(_new_balance)


def forget_proofs() -> None:
    """Makes the next proofs start afresh, for timings and tests. Their answers are the same."""
    _recent_balance.cache_clear()
    forget_clusters()


def prove(balance: Balance, gravities: Iterable[Vector]) -> Proof:
    """Whether the bodies stand under each of the gravities."""
    proof = Proof.STANDS
    for gravity in gravities:
        if (found := balance.prove(gravity)) is Proof.FALLS:
            return found
        proof = found if found is Proof.NONE else proof
    return proof


def statics_verdict(
    bodies: Sequence[Body], settings: PhysicsSettings, gravity: Vector = DOWN
) -> Proof:
    """Whether the bodies stand or fall, or that this is undecided. `gravity` is in g."""
    return balance_of(bodies, settings, gravity).prove(gravity)


def stands(bodies: Sequence[Body], settings: PhysicsSettings, gravity: Vector = DOWN) -> bool:
    """Whether the bodies are proved to stand. Only `statics_verdict` tells that they fall."""
    return statics_verdict(bodies, settings, gravity) is Proof.STANDS


def loose_bodies(
    bodies: Sequence[Body], settings: PhysicsSettings, gravity: Vector = DOWN
) -> tuple[int, ...]:
    """The bodies that are proved to give way, and those that cannot stand without them."""
    standing = balance_of(bodies, settings, gravity).standing(gravity, only_proved=True)
    return tuple(sorted(standing.ignored))


class CandidateChecker:
    """Answers "would it stand with one more body?" for many candidates, in any order."""

    def __init__(self, bodies: Sequence[Body], settings: PhysicsSettings) -> None:
        self._bodies = list(bodies)
        self._settings = settings
        self._contacts = find_contacts(bodies, settings, with_passing=True)
        self._paths = self._paths_with(LevelPaths(), bodies, self._contacts)
        # A cluster that comes up again, as most do, is not proved again.
        self._proved: deque[ClusterBalance] = deque(maxlen=_CLUSTERS_KEPT)

    def stands_with(self, *extra: Body, gravity: Vector = DOWN) -> bool:
        """As `stands`, with the extra bodies after the others."""
        bodies, added = self._with(extra)
        paths = self._paths_with(self._paths, bodies, added) if gravity == DOWN else None
        if paths and not paths.changed:
            return True
        if paths and self._is_shed(bodies, added):
            return False
        return self._balance(bodies, added, gravity).prove(gravity) is Proof.STANDS

    def loose_with(self, *extra: Body) -> tuple[int, ...]:
        """As `loose_bodies`."""
        bodies, added = self._with(extra)
        if self._paths_with(self._paths, bodies, added) and self._is_shed(bodies, added):
            return (len(self._bodies),)
        rest = self._balance(bodies, added).standing(DOWN, self._proved, only_proved=True)
        self._keep(rest)
        return tuple(sorted(rest.ignored))

    def with_body(self, body: Body) -> "CandidateChecker":
        """The checker of these bodies and one more. It keeps their contacts and their proofs."""
        grown = copy.copy(self)
        grown._bodies, added = self._with([body])
        grown._contacts = [*self._contacts, *added]
        grown._paths = self._paths_with(self._paths, grown._bodies, added)
        grown._proved = self._proved.copy()
        return grown

    def _with(self, extra: Iterable[Body]) -> tuple[list[Body], list[Contact]]:
        """All the bodies, and the contacts that the extra ones add."""
        bodies, added = list(self._bodies), []
        for body in extra:
            bodies.append(body)
            added += contacts_of_last(bodies, self._settings, with_passing=True)
        return bodies, added

    def _paths_with(
        self, paths: LevelPaths | None, bodies: Sequence[Body], added: list[Contact]
    ) -> LevelPaths | None:
        """The paths of more bodies, proved if they can be."""
        paths = paths and paths.extended(bodies, added, self._settings)
        return paths and (paths.proved() or paths)

    def _is_shed(self, bodies: Sequence[Body], added: list[Contact]) -> bool:
        """Whether there is one extra body, which is known to topple alone."""
        is_one = len(bodies) == len(self._bodies) + 1 and not bodies[-1].fixed
        return is_one and self._paths is not None and self._paths.sheds(bodies, added)

    def _balance(self, bodies: list[Body], added: list[Contact], gravity: Vector = DOWN) -> Balance:
        contacts = in_order(self._contacts + added)
        balance = Balance(bodies, contacts, self._settings, earlier=self._proved)
        self._keep(balance)
        return with_edges_caught(balance, gravity)

    def _keep(self, balance: Balance) -> None:
        self._proved += [p for p in balance.parts if not (p.is_single or p in self._proved)]
