import math
from dataclasses import replace

import numpy as np
import pytest

from game.blocks.bodies import body_of
from game.blocks.pieces import Kind
from game.tummple.actions import RollDie
from game.tummple.structure import Closed
from physics import gap_mm, turn_about
from tests.tummple.table import Table, brick, refused, small, tump, upright, white, wide, yellow

ON_SMALL_SIDE = turn_about((1, 0, 0), 90)
DOME_DOWN = turn_about((1, 0, 0), 180)


def sloping(degrees):
    """A brick whose lower end is on the base."""
    angle = math.radians(degrees)
    height_mm = 10 + 37.5 * math.sin(angle) + 7.5 * math.cos(angle)
    return brick((0, 0, height_mm), turn_about((0, 1, 0), degrees))


def body(table, place):
    return body_of(table.ghost(place).piece, table.rules.config)


@pytest.mark.parametrize(
    ("attitude", "extents"), [(wide, (75, 25, 15)), (small, (75, 15, 25)), (upright, (25, 15, 75))]
)
def test_a_brick_has_three_attitudes(attitude, extents):
    least, greatest = body(Table(), attitude(0, 0, 10)).bounds
    assert np.subtract(greatest, least) == pytest.approx(extents)
    assert least[2] == pytest.approx(10)


def test_a_heading_turns_a_brick_anticlockwise():
    assert body(Table(), wide(0, 0, 10, 30)).rotation[:, 0] == pytest.approx([3**0.5 / 2, 0.5, 0])


def test_you_place_what_the_die_shows():
    table = Table()
    for place in (small(0, 0, 10), white(0, 0, 10)):
        with refused("place-what-the-die-shows"):
            table.rules.check(table.showing("wide"), place)


def test_tummple_lets_you_choose_any_attitude_but_no_tump():
    table = Table()
    for attitude in (wide, small, upright):
        table.rules.check(table.showing("choice"), attitude(0, 0, 10))
    with refused("place-what-the-die-shows"):
        table.rules.check(table.showing("choice"), white(0, 0, 10))


def test_you_may_not_pass():
    table = Table()
    with refused("one-step-at-a-time"):
        table.rules.check(table.showing("wide"), RollDie())


def test_a_placed_piece_comes_from_the_box_and_the_turn_passes_in_seat_order():
    table = Table(seats=3, seat=1)
    table.place(wide(0, 0, 10))
    assert (table.state.seat, table.state.box.bricks) == (2, 53)
    table.place(white(0, 0, 25))
    assert (table.state.seat, table.state.box.white) == (0, 14)
    assert table.words == "Green places a white tump."


def test_a_new_piece_is_set_down_flush_though_the_aim_is_a_little_off():
    assert Table().ghost(wide(0, 0, 10.8)).piece.at_mm == (0, 0, 17.5)


def test_a_brick_within_two_degrees_of_level_takes_a_piece_flush_on_its_face():
    table = Table(sloping(1.5))
    place = wide(10, 0, 26, 40)
    assert table.allows(place)
    assert body(table, place).tilt_deg == pytest.approx(1.5, abs=1e-3)
    assert gap_mm(table.structure.bodies[2], body(table, place)) == pytest.approx(0, abs=1e-3)


def test_nothing_may_be_built_on_a_tilted_brick():
    table = Table(sloping(3))
    assert table.rules.closed_pieces(table.state) == {2: Closed.TILTED}
    highest_mm = table.structure.bodies[2].bounds[1][2]
    with refused("tilted-pieces-carry-nothing"):
        table.check(wide(-30, 0, highest_mm))


def test_a_tilted_base_piece_cannot_be_built_on():
    table = Table()
    first, second = table.state.pieces
    tilted = replace(second, at_mm=(0, 100, 9.3), quat=turn_about((1, 0, 0), 10))
    state = replace(table.state, pieces=(first, tilted))
    assert table.rules.closed_pieces(state) == {1: Closed.TILTED}


def test_a_brick_may_bridge_several():
    table = Table(small(-30, 0, 10, 90), small(30, 0, 10, 90))
    assert table.ghost(wide(0, 0, 35)).rests_on == (2, 3)


def test_a_bridge_over_uneven_bricks_sinks_into_neither():
    table = Table(brick((0, -25, 17.5)), brick((0, 25, 17.6), turn_about((0, 1, 0), 0.1)))
    bridge = wide(0, 0, 25, 90)
    assert table.ghost(bridge).rests_on == (2, 3)
    assert min(gap_mm(pier, body(table, bridge)) for pier in table.structure.bodies) > -1e-3


def test_a_brick_may_touch_any_bricks_side_even_a_blocked_ones():
    assert Table(wide(0, 0, 10), yellow(0, 0, 25)).allows(wide(0, 25, 10))


def test_a_brick_may_go_under_an_overhang_if_it_fits():
    table = Table(small(0, 0, 10), wide(0, 0, 35, 90))
    assert table.allows(wide(0, 25, 10))
    assert table.allows(small(0, 25, 10))
    with refused("no-overlap"):
        table.check(upright(0, 25, 10))


def test_nothing_may_overlap():
    with refused("no-overlap"):
        Table(wide(0, 0, 10)).check(wide(0, 24.8, 10))


def test_nothing_may_rest_on_the_table():
    for place in (wide(200, 0, 0), white(200, 0, 0)):
        with refused("not-on-the-table"):
            Table().check(place)


@pytest.mark.parametrize("place", [wide(0, 0, 40), wide(200, 0, 10), wide(97.5, 0, 10)])
def test_nothing_may_hang_in_the_air(place):
    with refused("rest-on-something"):
        Table().check(place)


def test_an_illegal_ghost_keeps_the_wished_height():
    assert Table().ghost(wide(200, 0, 25)).piece.at_mm == (200, 0, 32.5)


def test_the_game_lets_you_overbalance():
    assert Table().allows(wide(95, 0, 10))


def test_a_white_tump_goes_on_any_brick_or_on_the_base():
    table = Table(upright(0, 0, 10))
    assert table.ghost(white(0, 0, 85)).rests_on == (2,)
    assert table.ghost(white(40, 30, 10)).rests_on == (1,)


def test_a_white_tump_blocks_only_the_area_that_it_covers():
    table = Table(wide(0, 0, 10), white(-25, 0, 25))
    assert table.allows(wide(-3, 0, 25, 90))
    for place in (wide(-3.4, 0, 25, 90), white(-7, 0, 25)):
        with refused("keep-clear-of-tumps"):
            table.check(place)


def test_nothing_may_rest_on_a_tump():
    with refused("keep-clear-of-tumps"):
        Table(white(0, 0, 10)).check(wide(0, 0, 19))


def test_a_new_tump_must_be_on_a_piece_but_its_rim_may_overhang():
    assert Table().allows(white(59, 20, 10))
    with refused("tump-on-a-piece"):
        Table().check(white(61, 20, 10))


def test_a_yellow_tump_never_goes_on_the_base():
    with refused("yellow-on-a-brick"):
        Table(wide(0, 0, 10)).check(yellow(40, 35, 10))


def test_nothing_more_may_be_placed_on_a_brick_with_a_yellow_tump():
    table = Table(wide(0, 0, 10), yellow(-25, 0, 25))
    for place in (wide(20, 0, 25, 90), white(20, 0, 25), yellow(20, 0, 25)):
        with refused("yellow-tump-blocks"):
            table.check(place)


def test_a_bridge_may_not_have_one_end_on_a_blocked_brick():
    table = Table(wide(0, -25, 10), wide(0, 25, 10), yellow(-25, 25, 25))
    with refused("yellow-tump-blocks"):
        table.check(wide(20, 0, 25, 90))


def test_a_yellow_tump_blocks_only_the_brick_under_its_centre():
    table = Table(wide(0, 0, 10), wide(0, 25, 10), yellow(-25, 12.4, 25))
    assert table.rules.closed_pieces(table.state) == {2: Closed.BLOCKED}
    assert table.allows(wide(25, 25, 25))


def test_what_stood_on_a_brick_before_its_yellow_tump_may_be_built_on():
    table = Table(wide(0, 0, 10), wide(20, 0, 25, 90), white(-5, 0, 25), yellow(-28, 0, 25))
    assert table.ghost(upright(20, 0, 40)).rests_on == (3,)


def test_a_brick_is_blocked_only_while_the_yellow_tump_is_on_it():
    table = Table(wide(0, 0, 10), yellow(0, 0, 25))
    assert table.rules.closed_pieces(replace(table.state, pieces=table.state.pieces[:3])) == {}


def test_a_yellow_tump_that_fell_upside_down_blocks_the_bricks_that_carry_it():
    in_a_groove = tump(Kind.YELLOW, (0, 0, 32.75), DOME_DOWN)
    table = Table(wide(0, -17, 10), wide(0, 17, 10), in_a_groove)
    assert table.rules.closed_pieces(table.state) == {2: Closed.BLOCKED, 3: Closed.BLOCKED}


def test_a_yellow_tump_that_fell_onto_the_base_blocks_like_a_white_one():
    table = Table(tump(Kind.YELLOW, (0, 25, 10)))
    assert table.allows(upright(40, 25, 10))
    with refused("keep-clear-of-tumps"):
        table.check(upright(15, 25, 10))


def test_neither_a_brick_that_touches_table_and_base_nor_what_lies_on_it_can_be_built_on():
    grounded = brick((0, 57.5, 12.5), ON_SMALL_SIDE)
    table = Table(grounded, brick((0, 57.5, 32.5)), brick((0, 57.5, 47.5)))
    closed = {2: Closed.GROUNDED, 3: Closed.ON_GROUNDED, 4: Closed.ON_GROUNDED}
    assert table.rules.closed_pieces(table.state) == closed
    with refused("nothing-above-a-grounded-brick"):
        table.check(white(0, 57.5, 55))
    with refused("grounded-bricks-carry-nothing"):
        Table(grounded).check(white(0, 57.5, 25))
