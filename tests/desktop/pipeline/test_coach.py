import dataclasses
import random

import pytest

from game.core.turns import TurnManager
from game.desktop.pipeline.lesson import LEARNER, lesson_setup
from game.desktop.pipeline.planning.coach import GOALS, counsel_for, goals_met
from game.desktop.pipeline.planning.controller import Controller
from game.desktop.pipeline.planning.plan import UNDER_WAY
from game.pipeline.names import PromptKind
from tests.desktop.pipeline.games import random_choice


def follow_the_coach(manager):
    """Gives the goals that are still open when the coach or the game is finished."""
    while True:
        manager.play_on()
        met = goals_met(manager.steps, LEARNER)
        left = [goal for goal in GOALS if goal not in met]
        if not left or manager.result:
            return left
        controller = Controller(manager.rules, manager.state)
        counsel = counsel_for(left[0], controller.plan)
        if counsel.show or manager.state.stage is PromptKind.TANKS:
            actions = (counsel.show() if counsel.show else controller.plan).finished().actions
        elif manager.state.stage in UNDER_WAY:
            actions = [manager.choices()[0]]
        else:
            actions = controller.turn_left().actions
        for action in actions:
            manager.play(action)


def test_a_player_who_follows_the_lesson_meets_every_goal_in_the_first_year():
    manager = TurnManager(lesson_setup())

    assert follow_the_coach(manager) == []
    assert manager.state.year == 1


@pytest.mark.parametrize("seed", range(8))
def test_a_player_who_strays_for_three_rounds_is_still_led_to_every_goal(seed):
    setup = lesson_setup()
    # Long enough to make up for any start.
    config = setup.config.model_copy(update={"rounds_per_year": (8, 8, 8, 8)})
    manager, generator = TurnManager(dataclasses.replace(setup, config=config)), random.Random(seed)
    manager.play_on()
    while manager.state.round <= 3:
        manager.play(random_choice(manager.rules, manager.state, generator))
        manager.play_on()

    assert follow_the_coach(manager) == []
