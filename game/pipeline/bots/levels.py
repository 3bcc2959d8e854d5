"""The four levels. They share one search, and differ in how widely and how far they look."""

import random

from game.pipeline.actions import Action
from game.pipeline.bots.model.building import TileBudget
from game.pipeline.bots.search.plans import rest_of_plan
from game.pipeline.bots.search.turns import Skill
from game.pipeline.rules import PipelineRules
from game.pipeline.state import PipelineState

# The budgets are counts, never times, so that a seed always gives the same game. Each level's
# strength and time for a turn are in docs/benchmarks.md.
# Each level should beat the one below in 70% to 90% of games.
EASY = Skill(tiles=TileBudget(width=1, kept=1), stays_solvent=True)
MEDIUM = Skill(tiles=TileBudget(width=4, kept=1), second_action_tries=4, stays_solvent=True)
HARD = Skill(tiles=TileBudget(width=20, kept=3), beam=5, position_budget=500, second_action_tries=6)
# With a search of half this size, it lost to this one by about $150 a game. Stopping at
# a decisive lead saves a tenth of the time, and changes about one turn in a hundred.
EXPERT = Skill(
    tiles=TileBudget(width=20, kept=8),
    later_tiles=TileBudget(width=4, kept=2),
    diversity_units=20,
    beam=14,
    position_budget=4000,
    decisive_units=40,
    second_action_tries=4,
    is_expert=True,
)


class PlanningBot:
    def __init__(self, skill: Skill) -> None:
        self.skill = skill

    def choose(
        self, rules: PipelineRules, state: PipelineState, generator: random.Random
    ) -> Action:
        return rest_of_plan(rules, state, self.skill)[0].action
