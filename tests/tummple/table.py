"""Positions to test from. The base is 120 by 100 mm, centred, with its top at 10 mm."""

import contextlib
import functools
from dataclasses import replace

import pytest

from game.blocks.events import PiecePlaced
from game.blocks.pieces import Kind, Piece, tump_size_mm
from game.blocks.placement import HeldShape, Place
from game.core.chance import Chance
from game.core.config import load_config
from game.core.errors import Refused
from game.core.files.document import Document
from game.core.game import MatchSetup
from game.core.turns import TurnManager
from game.tummple.actions import RollDie
from game.tummple.base import base_pieces, layouts
from game.tummple.die import Face, sides_of
from game.tummple.game import GAME
from game.tummple.state import Phase
from physics import NO_TURN

NAMES = ("Red", "Blue", "Green", "Violet")

wide, small, upright, white, yellow = (functools.partial(Place, shape) for shape in HeldShape)


def config_with(**overrides):
    return load_config(GAME, [Document(overrides, "test")])


def brick(at, quat=NO_TURN):
    return Piece(0, Kind.BRICK, (75.0, 25.0, 15.0), at, quat)


def tump(kind, at, quat=NO_TURN):
    return Piece(0, kind, tump_size_mm(9.0), at, quat)


def game_between(players, seed, **overrides):
    return TurnManager(
        MatchSetup(GAME, config_with(**overrides), GAME.seat(players.split(",")), seed)
    )


@contextlib.contextmanager
def refused(rule):
    with pytest.raises(Refused) as refusal:
        yield
    assert refusal.value.rule == rule


class LoadedDie(Chance):
    """Shows the faces that it is given, in turn."""

    def __init__(self, config, faces):
        super().__init__(seed=0)
        self._sides = [sides_of(config.die).index(face) for face in faces]

    def below(self, count):
        return self._sides.pop(0)


class Table:
    """A game in progress. Its places and pieces are set there without physics, from id 2 on."""

    def __init__(self, *things, seats=2, config=None, **fields):
        self.rules = GAME.make_rules(config or config_with(), seats)
        base = base_pieces(self.rules.config, layouts(self.rules.config)["side-by-side"])
        self.state = replace(self.rules.initial(), phase=Phase.ROLL, pieces=base, next_id=2)
        for thing in things:
            if isinstance(thing, Place):
                self.check(thing)
                thing = self.rules.ghost(self.state, thing).piece
            placed = PiecePlaced(replace(thing, id=self.state.next_id))
            self.state = self.rules.evolve(self.state, placed)
        self.state = replace(self.state, **fields)
        self.outcome, self.events, self.words = None, (), ""

    @property
    def structure(self):
        return self.rules.structure(self.state)

    @property
    def ids(self):
        return [piece.id for piece in self.state.pieces]

    def showing(self, face):
        return replace(self.state, phase=Phase.PLACE, face=Face(face))

    def ghost(self, place):
        return self.rules.ghost(self.state, place)

    def check(self, place):
        self.rules.check(self.showing(place.shape), place)

    def allows(self, place):
        return self.ghost(place).refusal is None

    def place(self, place, watch=None):
        self.state = self.showing(place.shape)
        self._play(place, Chance(0), watch)

    def roll(self, *faces):
        self._play(RollDie(), LoadedDie(self.rules.config, faces))

    def _play(self, action, chance, watch=None):
        before = self.state
        self.rules.check(before, action)
        self.outcome = self.rules.resolve(before, action, chance, watch)
        self.events = self.rules.judge(before, action, self.outcome)
        self.words = self.rules.describe(before, action, self.events, NAMES)
        self.state = self.rules.advance(before, self.events)
