import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.core.config import load_config
from game.tummple.game import GAME
from game.tummple.hand import breath_share, drift, reach_under_mm, sway_mm, swayed, sways
from tests.tummple.table import Table, config_with, upright, white, wide

SWAYING = config_with(placing={"sway_mm": 4})
# A plank across two pillars, 75 mm above the base.
GATE = (upright(-30, 0, 10, 90), upright(30, 0, 10, 90), wide(0, 0, 85))
CROWDED = Table(*GATE, white(0, 35, 10), wide(10, -36, 10), config=SWAYING)


def test_the_default_is_exact_and_the_presets_sway():
    steady, shaky = (load_config(GAME, [name]) for name in ("steady-hand", "shaky-hand"))
    assert 0 == load_config(GAME).placing.sway_mm < steady.placing.sway_mm < shaky.placing.sway_mm


def test_a_seat_may_do_without_sway():
    config = config_with(placing={"sway_mm": 4, "seats_without_sway": [2]})
    assert [sways(config, seat) for seat in range(3)] == [True, False, True]


def test_the_sway_grows_with_height():
    tower = Table(config=SWAYING).structure
    assert [sway_mm(tower, wide(0, 0, height)) for height in (10, 160, 310)] == [4, 8, 12]


def test_the_sway_grows_with_the_reach_under_other_pieces():
    tower = CROWDED.structure
    tumps = [white(0, y, 10) for y in (-24, -12, 0)]
    # The plank is 25 mm wide, so its middle is 12.5 mm from open air.
    assert [reach_under_mm(tower, tump) for tump in tumps] == pytest.approx([0, 8.6, 12.5], abs=1.7)
    assert 4 == sway_mm(tower, tumps[0]) < sway_mm(tower, tumps[1]) < sway_mm(tower, tumps[2])


def test_the_sway_is_slow_enough_to_follow_and_goes_every_way():
    path = [drift(tick / 10) for tick in range(600)]
    assert max(map(math.dist, path, path[1:])) < 0.31
    for along in zip(*path, strict=True):
        assert -1 <= min(along) < -0.9
        assert 0.9 < max(along) <= 1


def test_a_held_breath_calms_for_two_seconds_and_then_makes_it_worse():
    assert max(map(breath_share, (0.3, 1, 2))) <= 0.2
    assert min(map(breath_share, (2.6, 4))) > 1.5
    assert breath_share(0) == breath_share(10) == 1


def test_the_sway_stops_against_a_piece_and_never_passes_through_it():
    tower = Table(upright(0, 0, 10, 90), config=SWAYING).structure
    # The pillar's side is at -7.5, and a tump's radius is 9.
    for far_mm in (10, 45):
        assert swayed(tower, white(-20, 0, 10), (far_mm, 0)).x_mm == pytest.approx(-16.6, abs=0.35)
    assert swayed(tower, white(-20, 0, 10), (-3, 2)) == white(-23, 2, 10)


@given(st.sampled_from(["wide", "upright", "white", "yellow"]), st.data())
def test_sway_never_turns_a_legal_aim_into_a_refusal(face, data):
    aim = data.draw(st.sampled_from(CROWDED.rules.choices(CROWDED.showing(face))))
    offset_mm = data.draw(st.tuples(st.floats(-40, 40), st.floats(-40, 40)))
    assert CROWDED.allows(swayed(CROWDED.structure, aim, offset_mm))


def misses_mm(level, config):
    table, bot = Table(config=config), GAME.bots[level]()
    state = table.showing("upright")
    for seed in range(6):
        aim = bot.aim(table.rules, state, random.Random(seed))
        place = bot.choose(table.rules, state, random.Random(seed))
        yield math.dist((aim.x_mm, aim.y_mm), (place.x_mm, place.y_mm))


def test_a_better_bot_has_a_steadier_hand_and_a_seat_without_sway_is_exact():
    assert sum(misses_mm("easy", SWAYING)) > sum(misses_mm("expert", SWAYING)) > 0
    assert not any(
        misses_mm("easy", config_with(placing={"sway_mm": 4, "seats_without_sway": [1]}))
    )


def test_with_a_swaying_hand_a_bot_keeps_further_from_the_edge():
    def least_margin_mm(config):
        table, bot = Table(config=config), GAME.bots["expert"]()
        aims = [bot.aim(table.rules, table.showing("wide"), random.Random(n)) for n in range(8)]
        return min(min(60 - abs(aim.x_mm), 50 - abs(aim.y_mm)) for aim in aims)

    assert (
        least_margin_mm(config_with()) < 2 < least_margin_mm(config_with(placing={"sway_mm": 10}))
    )
