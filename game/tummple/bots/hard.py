"""Stays safe, spoils the good places, sets traps, and falls cheaply when it must fall."""

import itertools
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from game.blocks.bodies import body_of
from game.blocks.pieces import Kind
from game.blocks.placement import ATTITUDES, HeldShape, Place, posed
from game.blocks.tops import top_of
from game.core.words import counted
from game.tummple.bots.eye import SENSIBLE_BOLDNESS, Eye, PlacingBot
from game.tummple.bots.foresight import Foresight
from game.tummple.grid import least_overhanging
from game.tummple.rules import TummpleRules
from game.tummple.state import TummpleState
from physics import Box

# How far from the middle of a face it aims: 1 is the edge.
BOLDNESS = 1.2

# Its budgets, in places thought about.
SAFE_PLACES_WANTED = 4
MOST_LOOKS = 16
MOST_CLOSE_LOOKS = 60
REPLIES_FORESEEN = 6
FALLS_WEIGHED = 12
FALLS_PLAYED_OUT = 3
MOST_BRICKS_PLAYED_OUT = 4

# Where on a new brick the next player might build, as shares of the way to its ends.
TEMPTING_SHARES = (-0.5, 0.5)
# A trap is worth this many good places taken away.
TRAP_WORTH = 5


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
    def place(self, rules: TummpleRules, state: TummpleState, generator: random.Random) -> Place:
        return advise(rules, state, generator).place


def advise(rules: TummpleRules, state: TummpleState, generator: random.Random) -> PlacementAdvice:
    foresight = Foresight(rules, state)
    eye = Eye(foresight.structure, generator)
    unsafe: list[Place] = []

    def safe_among(places: Iterable[Place]) -> Iterator[Place]:
        for place in places:
            if foresight.is_safe(place):
                yield place
            else:
                unsafe.append(place)

    bold = itertools.islice(eye.places(state.shapes, BOLDNESS), MOST_LOOKS)
    if safe := list(itertools.islice(safe_among(bold), SAFE_PLACES_WANTED)):
        return _most_awkward(safe, foresight, eye)
    last_resorts = itertools.chain(
        itertools.islice(eye.places(state.shapes, SENSIBLE_BOLDNESS), MOST_LOOKS),
        itertools.islice(least_overhanging(foresight.structure, state.shapes), MOST_CLOSE_LOOKS),
    )
    if place := next(safe_among(last_resorts), None):
        return PlacementAdvice(place, "It stands, which few places here do.")
    return cheapest_fall(generator.sample(unsafe, min(len(unsafe), FALLS_WEIGHED)), foresight)


def _most_awkward(safe: list[Place], foresight: Foresight, eye: Eye) -> PlacementAdvice:
    replies = itertools.islice(eye.places(ATTITUDES, SENSIBLE_BOLDNESS), REPLIES_FORESEEN)
    good = [reply for reply in replies if foresight.is_safe(reply)]
    merits = [_merit(place, good, foresight) for place in safe]
    best = max(merits, key=lambda merit: merit.score)
    return PlacementAdvice(best.place, best.reason)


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


def cheapest_fall(places: list[Place], foresight: Foresight) -> PlacementAdvice:
    loosened = {place: foresight.bricks_loosened(place) for place in places}
    ranked = sorted(places, key=lambda place: (loosened[place], place.height_mm))
    small = [place for place in ranked if loosened[place] <= MOST_BRICKS_PLAYED_OUT]
    costs = {}
    for place in small[:FALLS_PLAYED_OUT]:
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
