import random
from collections import Counter

import pytest

from game.core.chance import Chance
from game.core.errors import Refused
from game.core.host import Host
from game.core.turns import TurnManager
from tests.games import BOARD_GAMES, setup_for


def at_first_prompt(name, players="Red,Blue", **options):
    manager = TurnManager(setup_for(name, players, **options))
    Host(manager).play_on()
    return manager


def refusal_of(attempt):
    with pytest.raises(Refused) as refusal:
        attempt()
    return refusal.value.rule


@pytest.mark.parametrize("name", BOARD_GAMES)
def test_a_player_cannot_act_out_of_turn(name):
    manager = at_first_prompt(name)
    before = manager.position

    rule = refusal_of(lambda: manager.play(manager.choices()[0], seat=1 - manager.actor))

    assert rule == "wait-for-your-turn"
    assert manager.position == before


@pytest.mark.parametrize("name", BOARD_GAMES)
def test_nothing_can_be_played_or_undone_after_the_end(name):
    manager = at_first_prompt(name, "bot:random,bot:random")

    assert manager.choices() == ()
    assert refusal_of(lambda: manager.play(manager.steps[-1].move.action)) == "game-over"
    assert refusal_of(manager.undo) == "game-over"


def test_undo_does_not_cross_a_die_roll_or_a_released_piece():
    manager = at_first_prompt("tummple")
    manager.play(manager.choices()[0])
    Host(manager).play_on()
    assert refusal_of(manager.undo) == "undo-stops-at-news"

    manager.play(manager.choices()[0])
    assert refusal_of(manager.undo) == "undo-stops-at-news"


def test_undo_steps_back_through_ones_own_turn_but_not_into_anothers():
    manager = at_first_prompt("pipeline")
    for _ in manager.setup.players:
        manager.play(manager.choices()[0])  # Tanks.
    first, before = manager.actor, manager.position
    manager.play(manager.choices()[0])
    manager.undo()
    assert manager.position == before

    while manager.actor == first:
        manager.play(manager.choices()[0])
    assert refusal_of(manager.undo) == "undo-own-turn"


def test_in_practice_undo_takes_back_the_bots_reply_and_the_same_die_comes_again():
    manager = at_first_prompt("tummple", "Red,bot:easy", practice=True)
    before, action = manager.position, manager.choices()[0]
    manager.play(action)
    Host(manager).play_on()
    after = manager.position

    manager.undo()
    assert manager.position == before

    manager.play(action)
    Host(manager).play_on()
    assert manager.position == after


def test_there_is_nothing_to_undo_before_a_person_has_acted():
    manager = at_first_prompt("tummple", practice=True)

    assert refusal_of(manager.undo) == "nothing-to-undo"


@pytest.mark.parametrize("name", BOARD_GAMES)
def test_any_text_is_an_action_or_is_refused(name):
    """Mangles real actions, and offers each where the real one was played."""
    manager = at_first_prompt(name, "bot:random,bot:random")
    generator = random.Random(4)
    scraps = [*"0123456789 ,.-;:+e", "9" * 30, "1e999", "nan", "\0", "٣", "²", "S9", "", "-1"]
    verdicts = Counter()
    for step in generator.choices(manager.steps, k=1500):
        text = str(step.move.action)
        start = generator.randrange(len(text))
        text = text[:start] + generator.choice(scraps) + text[start + generator.randrange(3) :]
        try:
            manager.rules.check(step.before, manager.rules.parse_action(text))
            verdicts["legal"] += 1
        except Refused:
            verdicts["refused"] += 1
    assert verdicts["legal"] > 10
    assert verdicts["refused"] > 500


def test_chance_depends_only_on_the_seed_and_the_count_of_draws():
    whole = Chance(7)
    draws = [whole.below(12) for _ in range(8)]

    assert draws == [6, 2, 9, 2, 0, 4, 6, 6]  # Stored records rest on these.
    assert Chance(7, draws=5).below(12) == draws[5]


def test_every_side_of_a_die_is_about_as_likely():
    chance = Chance(0)
    counts = Counter(chance.below(12) for _ in range(12_000))

    assert sorted(counts) == list(range(12))
    assert all(880 < count < 1120 for count in counts.values())
