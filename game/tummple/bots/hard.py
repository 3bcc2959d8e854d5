"""The hard and expert bots spoil good places, set traps, and fall cheaply when they must."""

import itertools
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from game.blocks.bodies import body_of
from game.blocks.pieces import Kind
from game.blocks.placement import ATTITUDES, HeldShape, Place, posed
from game.blocks.tops import top_of
from game.core.words import counted
from game.tummple.bots.eye import SENSIBLE_BOLDNESS, Eye
from game.tummple.bots.foresight import Foresight
from game.tummple.bots.placing_bot import PlacingBot
from game.tummple.grid import least_overhanging
from game.tummple.rules import TummpleRules
from game.tummple.state import TummpleState
from physics import Box

# How far from the middle of a face it aims: 1 is the edge.
BOLDNESS = 1.2

FALLS_WEIGHED = 12
MOST_BRICKS_PLAYED_OUT = 4

# Where on a new brick the next player might build, as shares of the way to its ends.
TEMPTING_SHARES = (-0.5, 0.5)
# A trap is worth this many good places taken away.
TRAP_WORTH = 5


@dataclass(frozen=True)
class Patience:
    """How many places a bot thinks about."""

    bold_looks: int
    safe_places_wanted: int
    replies_foreseen: int
    # If none of those will do:
    sensible_looks: int
    close_looks: int
    falls_played_out: int


@dataclass(frozen=True)
class PlacementAdvice:
    place: Place
    reason: str


@dataclass(frozen=True)
class _Merit:
    place: Place
    spoilt: int  # Good places that it takes from the next player.
    offered: int  # Good places that it gives, on top of itself.
    traps: int  # Places on top of it that look good and are not.

    @property
    def score(self) -> int:
        return self.spoilt + TRAP_WORTH * self.traps - self.offered

    @property
    def reason(self) -> str:
        if self.traps:
            return "It stands, but a brick set on it carelessly would bring it down."
        if self.spoilt:
            return "It stands, and takes a good place away from the next player."
        return "It stands."


class HardBot(PlacingBot):
    """Its weakness is a wrong guess at a weight, which costs it against medium and expert alike.

    Giving up early would cost it only on the expert's towers, and make the steps uneven.
    """

    tremor, margin = 0.6, 0.5
    guess_spread = 0.15
    patience = Patience(
        bold_looks=3,
        safe_places_wanted=2,
        replies_foreseen=0,
        sensible_looks=16,
        close_looks=30,
        falls_played_out=0,
    )

    def aim(self, rules: TummpleRules, state: TummpleState, generator: random.Random) -> Place:
        return self.advise(rules, state, generator).place

    def advise(
        self, rules: TummpleRules, state: TummpleState, generator: random.Random
    ) -> PlacementAdvice:
        foresight, patience = self.foresight(rules, state, generator), self.patience
        eye = Eye(foresight.structure, generator)
        unsafe: list[Place] = []

        def safe_among(places: Iterable[Place]) -> Iterator[Place]:
            for place in places:
                if foresight.is_safe(place):
                    yield place
                else:
                    unsafe.append(place)

        bold = itertools.islice(eye.places(state.shapes, BOLDNESS), patience.bold_looks)
        safe = list(itertools.islice(safe_among(bold), patience.safe_places_wanted))
        for merit in _most_awkward_first(safe, foresight, eye, patience.replies_foreseen):
            if foresight.has_margin(merit.place):
                return PlacementAdvice(merit.place, merit.reason)
        close = least_overhanging(foresight.structure, state.shapes)
        last_resorts = itertools.chain(
            itertools.islice(eye.places(state.shapes, SENSIBLE_BOLDNESS), patience.sensible_looks),
            itertools.islice(close, patience.close_looks),
        )
        for place in safe_among(last_resorts):
            if foresight.has_margin(place):
                return PlacementAdvice(place, "It stands, which few places here do.")
            safe.append(place)
        if safe:
            return PlacementAdvice(safe[-1], "It stands, but only if your hand is still.")
        # The eye may have seen no place at all, but the search on the grid has one.
        unsafe = unsafe or [next(close)]
        weighed = generator.sample(unsafe, min(len(unsafe), FALLS_WEIGHED))
        return cheapest_fall(weighed, foresight, patience.falls_played_out)


class ExpertBot(HardBot):
    tremor, margin = 0.3, 1.4
    guess_spread = 0.0
    patience = Patience(
        bold_looks=16,
        safe_places_wanted=4,
        replies_foreseen=6,
        sensible_looks=16,
        close_looks=60,
        falls_played_out=3,
    )


def _most_awkward_first(
    safe: list[Place], foresight: Foresight, eye: Eye, reply_count: int
) -> list[_Merit]:
    replies = itertools.islice(eye.places(ATTITUDES, SENSIBLE_BOLDNESS), reply_count if safe else 0)
    good = [reply for reply in replies if foresight.is_safe(reply)]
    return sorted((_merit(place, good, foresight) for place in safe), key=lambda m: -m.score)


def _merit(place: Place, good: list[Place], foresight: Foresight) -> _Merit:
    spoilt = sum(_spoils(place, reply, foresight) for reply in good)
    stands = list(_bricks_on_top_stand(place, foresight))
    return _Merit(place, spoilt, offered=sum(stands), traps=len(stands) - sum(stands))


def _spoils(place: Place, reply: Place, foresight: Foresight) -> bool:
    structure = foresight.structure
    mine, theirs = foresight.body(place), foresight.body(reply)
    if place.shape is HeldShape.YELLOW:
        host = structure.piece_under_centre(mine, structure.within(*mine.bounds))
        if host is not None and structure.carries(structure.bodies[host], theirs):
            return True
    return structure.touches(mine, theirs)


def _bricks_on_top_stand(place: Place, foresight: Foresight) -> Iterator[bool]:
    """For each tempting place on top of a new brick, whether a brick set there would stand."""
    config, body = foresight.structure.config, foresight.body(place)
    if place.shape.kind is not Kind.BRICK or not isinstance(body.shape, Box):
        return
    top = top_of(len(foresight.structure.pieces), body, body.shape)
    for share in TEMPTING_SHARES:
        x, y, z = top.point(share * top.half_length_mm, 0)
        reply = Place(HeldShape.UPRIGHT, x, y, z, top.heading_deg)
        theirs = body_of(posed(config, reply, z, top.normal, piece_id=0), config)
        others = (foresight.structure.bodies[i] for i in foresight.structure.within(*theirs.bounds))
        if not any(foresight.structure.touches(other, theirs) for other in others):
            yield foresight.is_safe(place, theirs)


def cheapest_fall(places: list[Place], foresight: Foresight, played_out: int) -> PlacementAdvice:
    loosened = {place: foresight.bricks_loosened(place) for place in places}
    ranked = sorted(places, key=lambda place: (loosened[place], place.height_mm))
    small = [place for place in ranked if loosened[place] <= MOST_BRICKS_PLAYED_OUT]
    costs = {}
    for place in small[:played_out]:
        costs[place] = foresight.bricks_lost(place)
        if not costs[place]:
            return PlacementAdvice(
                place, "Nothing safe was found, but this fall takes no brick off."
            )
    costs = costs or {ranked[0]: loosened[ranked[0]]}
    cheapest = min(costs, key=costs.__getitem__)
    cost = counted(costs[cheapest], "brick")
    return PlacementAdvice(
        cheapest, f"Nothing safe was found, and this fall costs least: about {cost}."
    )
