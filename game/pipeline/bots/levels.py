"""The four levels. They share one search, and differ in how widely and how far they look."""

import random

from game.pipeline.actions import Action
from game.pipeline.bots.model.building import MoveBudget
from game.pipeline.bots.search.plans import rest_of_plan
from game.pipeline.bots.search.turns import Skill
from game.pipeline.rules import PipelineRules
from game.pipeline.state import PipelineState

# The budgets are counts, never times, so that a seed always gives the same game. Each level's
# strength and time for a turn are in docs/benchmarks.md.
# Each level should beat the one below in 70% to 90% of games.
EASY = Skill(moves=MoveBudget(width=1, kept=1), stays_solvent=True)
MEDIUM = Skill(moves=MoveBudget(width=4, kept=1), second_action_tries=4, stays_solvent=True)
HARD = Skill(moves=MoveBudget(width=20, kept=3), beam=5, position_budget=500, second_action_tries=6)
# This foresees what rivals take as well as a wider search does.
_FORESEEN_RIVAL = Skill(moves=MoveBudget(width=1, kept=1), second_action_tries=2, is_expert=True)
# A line that is $100 behind seldom becomes the best. For the same time saved, dropping such lines
# changes half as many choices as narrowing the beam does.
EXPERT = Skill(
    moves=MoveBudget(width=20, kept=8, followed=3),
    later_moves=MoveBudget(width=4, kept=2),
    diversity_units=20,
    beam=13,
    position_budget=4000,
    decisive_units=130,
    futility_units=100,
    second_action_tries=4,
    is_expert=True,
    of_rivals=_FORESEEN_RIVAL,
)


class PlanningBot:
    def __init__(self, skill: Skill) -> None:
        self.skill = skill

    def choose(
        self, rules: PipelineRules, state: PipelineState, generator: random.Random
    ) -> Action:
        return rest_of_plan(rules, state, self.skill)[0].action
