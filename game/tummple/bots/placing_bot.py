"""What the bots share: a hand that sways, and a feel for weight, as a person has."""

import random
from abc import ABC, abstractmethod

from game.blocks.placement import Place
from game.tummple.actions import Action
from game.tummple.bots.lookahead import Lookahead
from game.tummple.grid import random_candidate
from game.tummple.hand import drift, sway_mm, swayed, sways
from game.tummple.rules import TummpleRules
from game.tummple.state import Phase, TummpleState

# Long enough for the sway to have been everywhere.
_LONGEST_WAIT_S = 600


class PlacingBot(ABC):
    """Lays any ready-made base, and leaves only the aiming to its kind."""

    # The share of the sway that is left after its timing of the release.
    tremor: float = 1
    # The share of that for which it leaves room.
    margin: float = 0
    # What it typically takes the piece in hand to weigh, and the spread of that guess's logarithm.
    felt_weight_share: float = 1
    guess_spread: float = 0

    def choose(self, rules: TummpleRules, state: TummpleState, generator: random.Random) -> Action:
        if state.phase is not Phase.PLACE:
            return generator.choice(rules.choices(state))
        aim = self.aim(rules, state, generator)
        if not sways(rules.config, state.seat):
            return aim
        tower = rules.structure(state)
        x, y = drift(generator.uniform(0, _LONGEST_WAIT_S))
        size_mm = self.tremor * sway_mm(tower, aim)
        return swayed(tower, aim, (x * size_mm, y * size_mm))

    def lookahead(
        self, rules: TummpleRules, state: TummpleState, generator: random.Random
    ) -> Lookahead:
        """As this bot sees it, with its guess at the weight for this turn."""
        room = self.tremor * self.margin if sways(rules.config, state.seat) else 0
        error = generator.lognormvariate(0, self.guess_spread) if self.guess_spread else 1
        return Lookahead(rules, state, room, self.felt_weight_share * error)

    @abstractmethod
    def aim(self, rules: TummpleRules, state: TummpleState, generator: random.Random) -> Place: ...


class RandomPlacer(PlacingBot):
    """Takes any of the places that the rules offer."""

    def aim(self, rules: TummpleRules, state: TummpleState, generator: random.Random) -> Place:
        return random_candidate(rules.structure(state), state.shapes, generator)
