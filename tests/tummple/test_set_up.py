import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.blocks.pieces import Kind
from game.core.host import Host
from game.tummple.actions import ArrangeBase, BaseSpot, RollDie
from game.tummple.base import check_base, layouts, snap_base
from game.tummple.state import Phase
from tests.tummple.table import config_with, game_between, refused, wide

CONFIG = config_with()
MIDDLE = BaseSpot(0, 0)


def at_the_base_prompt(seed=0):
    game = game_between("Red,Blue,Green", seed)
    Host(game).play_on()
    return game


def test_the_first_player_is_random_and_arranges_the_base():
    games = [at_the_base_prompt(seed) for seed in range(20)]
    assert {game.actor for game in games} == {0, 1, 2}
    assert {game.state.phase for game in games} == {Phase.BASE}


def test_the_player_who_arranged_the_base_places_first():
    game = at_the_base_prompt()
    first = game.actor
    game.play(game.choices()[0])
    Host(game).play_on()
    assert (game.actor, game.state.phase) == (first, Phase.PLACE)
    assert [piece.kind for piece in game.state.pieces] == [Kind.BASE, Kind.BASE]


@pytest.mark.parametrize(
    "second",
    [
        BaseSpot(120, 0),
        BaseSpot(85, 0, 90),
        BaseSpot(0, 50),
        BaseSpot(40, -50, 180),
        BaseSpot(-120, 50),
    ],
    ids=["end to end", "a T", "side by side", "offset", "corner to corner"],
)
def test_the_base_pieces_touch_along_an_edge_or_at_a_corner(second):
    game = at_the_base_prompt()
    game.play(ArrangeBase(MIDDLE, second))
    assert game.state.pieces[1].at_mm == (second.x_mm, second.y_mm, 5)


@pytest.mark.parametrize(
    ("second", "rule"),
    [
        (BaseSpot(0, 50.3), "base-touches"),
        (BaseSpot(120.15, 50.15), "base-touches"),
        (BaseSpot(120, 0, 45), "base-is-square"),
        (BaseSpot(0, 49), "base-lies-flat"),
        (BaseSpot(0, 0, 90), "base-lies-flat"),
    ],
)
def test_a_gap_a_diagonal_and_one_on_top_of_the_other_are_wrong(second, rule):
    game = at_the_base_prompt()
    before = game.state
    with refused(rule):
        game.play(ArrangeBase(MIDDLE, second))
    assert game.state == before


def test_the_base_lies_near_the_middle_of_the_table():
    with refused("base-within-reach"):
        check_base(CONFIG, ArrangeBase(BaseSpot(9000, 0), BaseSpot(9000, 50)))


@pytest.mark.parametrize("size_mm", [[120, 50, 10], [77.77777, 91.3, 8]])
def test_every_ready_made_layout_is_legal_whatever_the_base_measures(size_mm):
    config = config_with(base={"size_mm": size_mm})
    for arrangement in layouts(config).values():
        check_base(config, arrangement)
    assert len(set(layouts(config).values())) == 5


near = st.floats(-400, 400)


@given(st.builds(BaseSpot, near, near, near), st.builds(BaseSpot, near, near, near))
def test_a_dragged_piece_always_snaps_to_a_legal_contact(first, dragged):
    arrangement = snap_base(CONFIG, first, dragged)
    check_base(CONFIG, arrangement)
    assert arrangement.first == first


def test_a_dragged_piece_snaps_to_the_nearest_contact():
    assert snap_base(CONFIG, MIDDLE, BaseSpot(30, 70, 10)).second == BaseSpot(30, 50, 0)
    assert snap_base(CONFIG, MIDDLE, BaseSpot(-80, 5, 80)).second == BaseSpot(-85, 5, 90)
    assert snap_base(CONFIG, MIDDLE, BaseSpot(300, 300)).second == BaseSpot(120, 50, 0)


def test_nothing_is_rolled_or_placed_before_the_base_is_laid():
    for action in (RollDie(), wide(0, 0, 10)):
        with refused("one-step-at-a-time"):
            at_the_base_prompt().play(action)


def test_the_base_serves_for_the_whole_game():
    game = at_the_base_prompt()
    arrangement = game.choices()[0]
    game.play(arrangement)
    Host(game).play_on()
    with refused("one-step-at-a-time"):
        game.play(arrangement)
