"""The bodies of a fall that statics holds still, and when it lets go of them."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence

from physics.balance import Balance
from physics.body import Body
from physics.borne import BorneGravities
from physics.cluster_balance import Starts
from physics.contacts import find_contacts, in_order
from physics.equilibrium import Proof
from physics.graphs import reached_from
from physics.levers import LEAST_RISE
from physics.load_paths import NO_LOAD, Load, minus
from physics.seats import seated
from physics.vectors import DOWN, Vector

# A body is judged again once the force on it changes by this share of its weight.
_NOTICED_LOAD = 0.05
# Rubble is only ground to a force of less than so many times its weight.
HARD_BLOW = 3
# More rubble than this is a heap, in which it is too dear to follow up all that one piece props.
_HEAP = 30


class HeldBodies:
    def __init__(self, balance: Balance, is_shaking: bool) -> None:
        self.balance = balance
        self._is_shaking = is_shaking
        self._seated: Balance | None = None  # The last balance that was narrowed to its seats.
        self.gravity = DOWN  # The last that they were judged under.
        self._borne = BorneGravities(any(body.loads for body in balance.bodies))
        self._judged: Mapping[int, Load] = {}
        self._starts: Starts = {}
        self._rubble: set[int] = set()  # The pieces that were held again after they came down.

    @property
    def pieces(self) -> set[int]:
        """The loose pieces that are held."""
        return self.balance.free

    @property
    def heap(self) -> set[int]:
        """The rubble that is held, if there is a heap of it."""
        return self._rubble & self.pieces if len(self._rubble) > _HEAP else set()

    def let_go(self, pieces: Collection[int]) -> set[int]:
        """Lets go of these, and of all that cannot stand without them. Says what went."""
        before = self.pieces
        rest = self.balance.without(self.balance.with_riders(self._leaders(pieces)))
        self._hold(rest.standing(self.gravity))
        return before - self.pieces

    def under(self, gravities: Sequence[Vector]) -> set[int]:
        """Lets go of what cannot bear these gravities. Says what went."""
        if self._is_shaking and self.balance is not self._seated:
            self._seated = seated(self.balance)
            if self._seated is not self.balance:
                self._hold(self._seated)
                self._borne.forget()
        gone: set[int] = set()
        for gravity in gravities:
            self.gravity = gravity
            if self.pieces and gravity not in self._borne:
                self._borne.reach_past(gravity, self._stands)
            if self.pieces and gravity not in self._borne:
                if giving_way := self.balance.giving_way(gravity):
                    self._borne.note_giving_way(gravity)
                    gone |= self.let_go(giving_way)
                self._borne.add(gravity)
        return gone

    def have_borne(self, gravities: Iterable[Vector]) -> bool:
        """Whether they are already known to bear all of these."""
        return all(gravity in self._borne for gravity in gravities)

    def struck(self, blows: Mapping[int, Load]) -> set[int]:
        """Lets go of what cannot bear the live bodies' weight and blows. Says what went."""
        # A heap costs more to prove than to simulate, and has no balance to lose.
        if on_rubble := self._rubble.intersection(blows):
            hard_g = {i: HARD_BLOW * self.balance.bodies[i].mass_g for i in on_rubble}
            if hard := {i for i in on_rubble if math.hypot(*blows[i][:3]) > hard_g[i]}:
                return self._dig_out(hard)
            blows = {leader: blows[leader] for leader in blows if leader not in on_rubble}
        if not any(self._is_noticed(leader, blow) for leader, blow in blows.items()):
            return set()
        self._judged = blows
        giving_way = self.balance.giving_way_to(blows, self.gravity, self._starts)
        return self.let_go(giving_way) if giving_way else set()

    def take_back(
        self, bodies: Sequence[Body], slow: set[int], moving: set[int], fallen: set[int]
    ) -> None:
        """Holds those of the slow pieces that can stand where they lie.

        It lets go of what turns out not to bear them.
        """
        settings = self.balance.settings
        present = [index for index in range(len(bodies)) if index not in moving]
        new = find_contacts(bodies, settings, present, slow)
        contacts = in_order(self.balance.contacts + new)
        balance = Balance(bodies, contacts, settings, moving, self.balance.parts)
        rubble = (self._rubble - slow) | (slow & fallen)
        if len(rubble) > _HEAP and (giving_way := balance.giving_way(self.gravity)) <= rubble:
            # What leans on those that give way still has them there. The next proof judges it.
            standing = balance.without(giving_way) if giving_way else balance
        else:
            standing = balance.standing(self.gravity)
        # An undecided proof is no reason to let go of what has stood so far.
        has_changed = standing.free > self.pieces or (
            not standing.free >= self.pieces and balance.prove(self.gravity) is Proof.FALLS
        )
        if has_changed:
            self._rubble = rubble
            self._hold(standing)

    def _dig_out(self, struck: set[int]) -> set[int]:
        """Lets go of struck rubble and of all that lies on it. The next proof judges the rest."""
        before, leaders = self.pieces, self.balance.leaders
        above: dict[int, list[int]] = {}
        for first, second, (_, _, rise), _ in self.balance.contacts:
            lower, upper = (first, second) if rise > 0 else (second, first)
            if abs(rise) > LEAST_RISE and upper in before:
                above.setdefault(leaders[lower], []).append(leaders[upper])
        loosened = reached_from(struck, above)
        self._hold(self.balance.without(self.balance.with_riders(loosened)))
        return before - self.pieces

    def _hold(self, balance: Balance) -> None:
        self.balance, self._judged, self._starts = balance, {}, {}
        self._borne.forget()
        self._borne.add(self.gravity)

    def _leaders(self, pieces: Iterable[int]) -> set[int]:
        return {self.balance.leaders[piece] for piece in self.pieces.intersection(pieces)}

    def _stands(self, gravity: Vector) -> bool:
        return self.balance.prove(gravity) is Proof.STANDS

    def _is_noticed(self, leader: int, blow: Load) -> bool:
        """Whether a blow differs enough from the last that was judged to be worth a new proof."""
        before, body = self._judged.get(leader, NO_LOAD), self.balance.bodies[leader]
        fx, fy, fz, mx, my, mz = minus(blow, before)
        x, y, z = body.centre_of_mass
        moments = (mx - y * fz + z * fy, my - z * fx + x * fz, mz - x * fy + y * fx)
        change_g = max(*map(abs, (fx, fy, fz)), max(map(abs, moments)) / body.radius_mm)
        return change_g > _NOTICED_LOAD * body.mass_g
