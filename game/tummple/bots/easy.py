"""Places by eye, and never looks at what carries the face that it builds on."""

import itertools
import random

from game.tummple.actions import Place
from game.tummple.bots.eye import Eye, PlacingBot, any_places
from game.tummple.rules import TummpleRules
from game.tummple.state import State

BOLDNESS = 0.4


class EasyBot(PlacingBot):
    def place(self, rules: TummpleRules, state: State, generator: random.Random) -> Place:
        structure = rules.structure(state)
        by_eye = Eye(structure, generator).places(state.shapes, BOLDNESS)
        return next(itertools.chain(by_eye, any_places(structure, state.shapes)))
