"""The bricks that a player can expect to lose on a table, for each face of the die.

Statics would take seconds for the hundreds of places that this needs, so it goes by levers alone.
"""

import itertools
import math
from collections.abc import Iterator, Mapping
from statistics import fmean

import numpy as np

from game.blocks.bodies import body_of
from game.blocks.pieces import Kind
from game.blocks.placement import HeldShape, Place, posed
from game.tummple import grid
from game.tummple.die import Face, sides_of
from game.tummple.rules import TummpleRules
from game.tummple.state import TummpleState
from game.tummple.structure import Tower
from game.tummple.tipping import bearings_in, carried
from physics.vectors import UP, Array

FACES_LOOKED_AT = 4
# What a careful player loses, as a share of what a blind pick would tip. Fitted to bots' games.
BLIND_SHARE = 0.17
# The danger of a brick that fits only with its centre past an edge.
CROWDED_BRICKS = 0.5

_ANGLES = np.linspace(0, math.tau, 24, endpoint=False)
_OUTWARDS = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])

Dangers = Mapping[Face, float]


class Levers:
    """Each piece, with all that rests on it, tips once its weight is outside its supports."""

    def __init__(self, tower: Tower) -> None:
        bearings, count = bearings_in(tower), len(tower.pieces)
        masses_g = np.array([body.mass_g for body in tower.bodies])
        centres_mm = np.array([body.centre_of_mass[:2] for body in tower.bodies]) @ _OUTWARDS
        edges_mm = np.array([(each.points[:, :2] @ _OUTWARDS).max(axis=0) for each in bearings])
        is_brick = np.array([piece.kind is Kind.BRICK for piece in tower.pieces])
        self._loads = []
        for index in range(count):
            load = carried(bearings, index, wholly=False)
            beneath = [each.upper in load and each.lower not in load for each in bearings]
            members = list(load)
            if any(beneath):
                edge_mm = edges_mm[beneath].max(axis=0)
                holding_g_mm = masses_g[members] @ (edge_mm - centres_mm[members])
                # One that stands out of balance is held in some way that levers miss.
                if holding_g_mm.min() > 0:
                    self._loads.append((load, is_brick[members].sum(), edge_mm, holding_g_mm))

    def bricks_tipped(self, index: int, points: Array, mass_g: float) -> Array:
        """For a weight at each point on a piece. -1 where nothing tips."""
        tipped, outwards_mm = np.full(len(points), -1.0), points[:, :2] @ _OUTWARDS
        for load, bricks, edge_mm, holding_g_mm in self._loads:
            if index in load:
                tips = (mass_g * (outwards_mm - edge_mm) > holding_g_mm).any(axis=1)
                tipped[tips] = tipped[tips].clip(min=bricks)
        return tipped


def dangers_in(rules: TummpleRules, state: TummpleState) -> Dangers:
    """A face that would be rolled again is left out."""
    tower = rules.structure(state)
    levers, faces = Levers(tower), dict.fromkeys(sides_of(rules.config.die))
    shapes = {shape for face in faces for shape in face.shapes if state.box.count(shape.kind)}
    found = {shape: _danger(tower, levers, shape) for shape in shapes}
    options = {face: [d for s in face.shapes if (d := found.get(s)) is not None] for face in faces}
    return {face: min(dangers) for face, dangers in options.items() if dangers}


def mean_danger(rules: TummpleRules, dangers: Dangers) -> float:
    """Before the die is rolled."""
    return fmean([dangers[face] for face in sides_of(rules.config.die) if face in dangers] or [0])


def _danger(tower: Tower, levers: Levers, shape: HeldShape) -> float | None:
    if falls := list(itertools.islice(_falls(tower, levers, shape), FACES_LOOKED_AT)):
        return BLIND_SHARE * fmean(falls)
    return CROWDED_BRICKS if not shape.kind.is_tump and grid.has_legal_place(tower, shape) else None


def _falls(tower: Tower, levers: Levers, shape: HeldShape) -> Iterator[float]:
    """The mean on each face that has room, from the highest down."""
    config = tower.config
    mass_g = body_of(posed(config, Place(shape, 0, 0, 0), 0, UP, 0), config).mass_g
    for top in grid.tops_for(tower, shape):
        sieve = grid.Sieve(tower, shape, top)
        spots = sieve.grid(centred=True)
        turns_deg = (0,) if shape.kind.is_tump else (0, 90)
        points = np.concatenate(
            [sieve.fitting(spots, top.heading_deg + turn) for turn in turns_deg]
        )
        if len(points):
            tipped = levers.bricks_tipped(top.index, points, mass_g)
            yield float(np.where(tipped < 0, 0, tipped + (shape.kind is Kind.BRICK)).mean())
