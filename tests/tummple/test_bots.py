import random

import pytest

from game.tummple.bots.foresight import Foresight
from game.tummple.bots.hint import hint
from game.tummple.game import GAME
from game.tummple.state import Phase
from tests.tummple.table import Table, config_with, game_between, refused, upright, white, wide

# A brick that is only just balanced on the edge of a small base, and a safe one beside it.
SMALL_BASE = config_with(base={"size_mm": [40, 25, 10]})
SEESAW, SAFE = wide(19, 12.5, 10), wide(0, -12.5, 10)
# Tumps crowd the middle of a plank on a post, so every place is on an end that hangs in the air.
POST = config_with(base={"size_mm": [15, 10, 10]})
PLANK = (wide(0, 0, 10), white(-11, 0, 25), white(11, 0, 25))


def choices_of(level, table, face, count):
    bot, state = GAME.bots[level](), table.showing(face)
    return [bot.choose(table.rules, state, random.Random(seed)) for seed in range(count)]


def falls(level, table, face, count):
    foresight = Foresight(table.rules, table.state)
    return sum(not foresight.is_safe(place) for place in choices_of(level, table, face, count))


@pytest.mark.parametrize("level", GAME.bots)
@pytest.mark.parametrize("face", ["wide", "choice", "white", "yellow"])
def test_a_bots_choice_is_legal_and_depends_only_on_its_arguments(level, face):
    table = Table(wide(0, 0, 10), upright(20, 0, 25), white(-25, 0, 25))
    choices = choices_of(level, table, face, 3)
    for choice in choices:
        table.rules.check(table.showing(face), choice)
    assert choices == choices_of(level, table, face, 3)
    assert len(set(choices)) > 1


def test_easy_misses_what_is_underneath_medium_sometimes_does_and_hard_never():
    table = Table(wide(19.5, 0, 10), config=config_with(base={"size_mm": [40, 12, 10]}))
    counts = [falls(level, table, "upright", 60) for level in ("random", "easy", "medium", "hard")]
    assert counts[0] > counts[1] > counts[2] > counts[3] == 0


def test_hard_spoils_the_good_place_with_a_yellow_tump():
    table = Table(SEESAW, SAFE, config=SMALL_BASE)
    hosts = [table.ghost(place).rests_on for place in choices_of("hard", table, "yellow", 10)]
    assert sum(3 in host for host in hosts) >= 8


def test_hard_lays_bricks_that_tempt_the_next_player_into_a_fall():
    table = Table()
    foresight = Foresight(table.rules, table.state)

    def is_a_trap(place):
        laid = Table(place)
        top = next(top for top in laid.structure.tops if top.index == 2)
        replies = [upright(*top.point(along_mm, 0)) for along_mm in (-20, 20)]
        return not all(
            foresight.is_safe(place, Foresight(laid.rules, laid.state).body(reply))
            for reply in replies
        )

    traps = {
        level: sum(map(is_a_trap, choices_of(level, table, "wide", 12)))
        for level in ("medium", "hard")
    }
    assert traps["hard"] >= 6 > traps["medium"]


def test_when_a_fall_cannot_be_avoided_hard_picks_the_cheapest():
    table = Table(*PLANK, config=POST)
    state = table.showing("upright")
    place, reason = hint(table.rules, state)
    foresight = Foresight(table.rules, state)
    assert reason.startswith("Nothing safe")
    costs = [foresight.bricks_lost(other) for other in table.rules.choices(state)]
    assert foresight.bricks_lost(place) <= min(costs)


def test_a_hint_is_a_legal_action_with_a_one_line_reason_and_does_not_waver():
    game = game_between("Red,Blue", 0)
    with refused("nothing-to-decide"):
        hint(game.rules, game.state)
    for phase in (Phase.BASE, Phase.PLACE, Phase.PLACE):
        game.play_on()
        assert game.state.phase is phase
        action, reason = hint(game.rules, game.state)
        assert hint(game.rules, game.state) == (action, reason)
        assert reason.endswith(".")
        assert len(reason) < 80
        game.play(action)
