"""Looks at what is underneath before it lets go, and sometimes misjudges."""

import itertools
import random

from game.blocks.placement import Place
from game.tummple.bots.eye import Eye, PlacingBot
from game.tummple.bots.foresight import Foresight
from game.tummple.rules import TummpleRules
from game.tummple.state import TummpleState

MOST_LOOKS = 8
# How often it takes a place that would fall for one that stands.
MISJUDGED_SHARE = 0.15


class MediumBot(PlacingBot):
    def place(self, rules: TummpleRules, state: TummpleState, generator: random.Random) -> Place:
        foresight = Foresight(rules, state)
        places = Eye(foresight.structure, generator).sensible_places(state.shapes)
        unsafe = []
        for place in itertools.islice(places, MOST_LOOKS):
            if generator.random() < MISJUDGED_SHARE or foresight.is_safe(place):
                return place
            unsafe.append(place)
        # A low fall is a small one, as a rule.
        return min(unsafe, key=lambda place: place.height_mm)
