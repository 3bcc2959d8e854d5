import math

import pytest

from game.desktop.tummple.controller import SwayingHand
from tests.desktop.tummple.test_screen import on_screen, sit
from tests.tummple.table import Table, config_with, wide

SWAY = {"sway_mm": 6}


def drawn_at(table):
    """Where the renderer has the ghost."""
    return tuple(table.stage.overlay.find("ghost").get_child(0).get_pos())


def spread_mm(window, table, seconds):
    seen = []
    for _ in range(round(seconds * 10)):
        window.frames()
        seen.append(drawn_at(table))
    return max(math.dist(one, other) for one in seen for other in seen)


@pytest.mark.parametrize("frames_per_s", [7, 60])
def test_the_piece_lands_where_it_was_drawn(window, frames_per_s):
    table = sit(window, placing=SWAY)
    for button, y_mm in (("left", 25), ("enter", -25)):
        window.hover(*on_screen(table, 0, y_mm))
        window.frames(frames_per_s // 2, 1 / frames_per_s)
        drawn, aim = drawn_at(table), table.aim.place

        window.down(button)
        window.up(button)
        window.frames(1, 1 / frames_per_s)
        window.wait_for_prompt()

        assert table.state.pieces[-1].at_mm == pytest.approx(drawn, abs=1e-3)
        assert drawn[:2] != pytest.approx((aim.x_mm, aim.y_mm), abs=0.02)


def test_the_sway_is_the_same_at_two_frame_rates(window):
    ends = []
    for frames_per_s in (4, 50):
        table = sit(window, placing=SWAY)
        table.position_changed()
        table.aim.pin(wide(0, 0, 10))
        window.frames(frames_per_s, 1 / frames_per_s)
        ends.append(drawn_at(table))
    assert ends[0] == pytest.approx(ends[1], abs=0.011)


def test_a_click_on_a_place_where_no_ghost_was_drawn_only_aims(window):
    table = sit(window, placing=SWAY)
    window.hover(*on_screen(table, -40, 0))
    x, y = (round(part * window.app.ui.scale) for part in on_screen(table, 40, 0))
    window.app.display.window.get_input_device(0).set_pointer_in_window(x, y)
    window.key("left")

    assert table.can_act
    assert table.aim.place.x_mm == pytest.approx(40, abs=3)


def test_a_held_breath_calms_the_ghost_and_then_shakes_it(window):
    table = sit(window, placing=SWAY)
    window.hover(*on_screen(table, 0, 0))
    window.key("arrow_up")
    window.key("space")
    window.frames(2)

    assert spread_mm(window, table, 1.6) < 0.2 * 6 * 2 * math.sqrt(2)
    window.frames(6)
    assert window.shows("Out of breath")
    assert spread_mm(window, table, 2) > 6

    for hold in (lambda: window.key("right"), lambda: window.press("Hold your breath")):
        window.frames(1, 7)
        assert not window.shows("Breath held")
        hold()
        assert window.shows("Breath held")


def test_a_breath_cannot_be_drawn_again_until_it_is_back():
    hand = SwayingHand(Table(config=config_with(placing=SWAY)).structure, began_s=0)
    for now_s in (1, 3.5):
        hand.hold_breath(now_s)
    assert hand.since_breath_s(4) == 3
    hand.hold_breath(8)
    assert hand.since_breath_s(9) == 1


@pytest.mark.parametrize("is_calm", [False, True])
def test_a_seat_without_sway_or_reduced_motion_holds_still_and_its_card_says_so(window, is_calm):
    window.app.change_settings(reduced_motion=is_calm)
    table = sit(window, placing=SWAY | {"seats_without_sway": [] if is_calm else [1]})
    window.hover(*on_screen(table, 0, 0))

    assert spread_mm(window, table, 0.5) == 0
    assert window.shows("Your turn · no sway")
    assert window.shows("Next · no sway") is is_calm
