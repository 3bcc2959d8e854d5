"""The pipe puzzles, as the catalog lists them."""

import random
from dataclasses import replace

from game.core.game import Game
from game.puzzles.actions import Action
from game.puzzles.config import PuzzlesConfig
from game.puzzles.rules import PuzzleRules
from game.puzzles.solver import TooHard, solve
from game.puzzles.state import PuzzleState


class SolverBot:
    """Takes the shortest way from wherever the puzzle stands."""

    def choose(self, rules: PuzzleRules, state: PuzzleState, generator: random.Random) -> Action:
        try:
            plan = solve(state.board)
        except TooHard:
            plan = None
        if not plan:
            return generator.choice(rules.choices(state))
        return replace(plan[0], clock_s=state.clock_s)


GAME = Game(
    name="puzzles",
    title="Pipe puzzles",
    seats=range(1, 2),
    config_model=PuzzlesConfig,
    make_rules=PuzzleRules,
    bots={"hard": SolverBot},
)
