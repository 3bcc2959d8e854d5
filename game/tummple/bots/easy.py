"""Places by eye, and never looks at what carries the face that it builds on."""

import random

from game.blocks.placement import Place
from game.tummple.bots.eye import Eye, PlacingBot
from game.tummple.rules import TummpleRules
from game.tummple.state import TummpleState


class EasyBot(PlacingBot):
    def place(self, rules: TummpleRules, state: TummpleState, generator: random.Random) -> Place:
        return next(Eye(rules.structure(state), generator).sensible_places(state.shapes))
