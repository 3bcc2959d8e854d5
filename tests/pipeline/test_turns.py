"""Set-up, the action cross, turn order and the refresh."""

import pytest

from game.core.host import Host
from game.pipeline.names import QUADRANTS, PromptKind, Space, TileDisplay
from game.pipeline.play.rounds import order_with
from game.pipeline.preview import contracts_about_to_fail
from tests.pipeline.tables import Table, manager_for


def set_up(seats, seed=0, *presets):
    manager = manager_for(["random"] * seats, seed, *presets)
    manager.play(manager.choices()[0])
    return manager


@pytest.mark.parametrize(
    ("seats", "crude", "refined", "tanks", "machines", "deals"),
    [
        (2, (5, 5, 7, 7, 9, 9), (25, 25), 2, 1, 2),
        (3, (5, 5, 7, 7, 9, 9, 11), (20, 25, 25), 3, 2, 2),
        (4, (5, 5, 7, 7, 9, 9, 11, 11), (20, 20, 25, 25), 4, 2, 3),
    ],
)
def test_the_table_is_set_for_the_number_of_players(seats, crude, refined, tanks, machines, deals):
    state = set_up(seats).state
    board, (teal_crude, low_orange, *_) = state.board, state.rows(Space.MARKET_1)

    assert (teal_crude.prices, low_orange.prices) == (crude, refined)
    assert all(teal_crude.oil)
    assert not any(low_orange.oil)
    assert board.tanks.prices == tuple(sorted((5, 10, 15) * tanks))
    assert board.machines.prices == tuple(sorted((20, 30, 40) * machines))
    assert [len(tiles) for tiles in board.displays] == [8, 8, 8, 8, 2 * seats, 2 * seats]
    assert [(len(row.shown), row.stacked) for row in board.contracts] == [(deals, 2)] * 3
    assert [[len(order) for order in row] for row in board.orders] == [
        [n] * deals for n in (3, 4, 5)
    ]
    assert (len(board.upgrades), len(board.cards), len(set(board.inner))) == (5, 3, 4)
    assert {player.cash for player in state.players} == {40}


def test_the_first_player_is_random_and_the_rest_follow_in_seat_order():
    orders = {set_up(3, seed).state.order for seed in range(20)}

    assert orders == {(0, 1, 2), (1, 2, 0), (2, 0, 1)}


@pytest.mark.parametrize("base", ["rulebook", "published"])
def test_the_beginner_set_up_goes_with_either_preset_in_either_order(base):
    manager = set_up(2, 0, base, "beginner")
    board = manager.state.board

    assert sorted(sum(board.costs, ())) == [4, 4, 4, 5, 5, 5, 6, 6, 6]
    assert board.cards == (1, 2, 3)
    assert {pile.upgrade for pile in board.upgrades} == {
        "government",
        "engineering",
        "hr",
        "refined_markets",
        "shops",
    }
    assert manager.setup.config == set_up(2, 0, "beginner", base).setup.config


def test_players_place_five_tanks_in_turn_order_before_the_first_turn():
    manager, placed_by = set_up(3), []
    assert str(manager.choices()[0]) == "tanks 2,1,1,1"
    refusal = manager.rules.refusal(manager.state, manager.rules.parse_action("tanks 2,2,1,1"))

    while manager.state.stage is PromptKind.TANKS:
        placed_by.append(manager.play(manager.rules.parse_action("tanks 0,0,0,5")).seat)

    assert refusal.rule == "wrong-tank-count"
    assert tuple(placed_by) == manager.state.order
    assert manager.actor == placed_by[0]


def test_a_game_has_years_of_eight_six_and_four_rounds():
    manager = manager_for(["random"] * 2, 0)
    Host(manager).play_on()

    ends = [step.before for step in manager.steps if str(step.move.action).startswith("end turn")]

    assert [sum(state.year == year for state in ends) for year in (1, 2, 3)] == [16, 12, 8]


def test_an_action_must_trade_or_take_something():
    Table().play("visit crude").refuses("done", "must-do-something")
    Table().give(cash=4).refuses("visit crude", "nothing-to-do-there")


def test_a_turn_cannot_end_before_an_action_or_a_pass():
    Table().refuses("end turn 0", "work-comes-first")


def test_a_pass_allows_deliveries_and_the_machine_phase_but_no_action():
    table = Table().give(lines="T4*", oil="T0", contracts="T1T1").play("pass")

    table.refuses("visit crude", "passed").play("machine phase", "refine T0 to low in 0,0E", "done")

    assert table.play("deliver T1 to 0,0", "end turn 0").me.cash == 40 - 15 + 20


def test_ten_dollars_buy_one_secondary_action_on_the_same_arm():
    table = Table().play("visit market_1", "buy market_1 T0 0", "done")

    table.refuses("visit crude", "not-a-secondary-space").play("visit tanks")
    assert table.me.cash == 40 - 5 - 10

    table.play("tank 0 for low", "done").refuses("visit market_1", "two-actions-at-most")


def test_a_secondary_action_is_not_offered_if_its_fee_leaves_nothing_to_do():
    table = Table().give(cash=19).play("visit market_1", "buy market_1 T0 0", "done")

    table.refuses("visit tanks", "nothing-to-do-there")
    table.give(cash=9).refuses("visit tanks", "not-enough-cash")
    table.give(cash=15).play("visit tanks")


def test_the_government_and_the_network_allow_no_secondary_action():
    table = (
        Table().give(lines="T4", oil="T0").play("run tile 0", "refine T0 to low in 0,0E", "done")
    )

    table.refuses("visit crude", "not-a-secondary-space").refuses("run tile 0", "main-action-taken")


def test_the_machine_phase_comes_after_the_work_phase_and_ends_it():
    table = Table().give(lines="T4*", oil="T0").refuses("machine phase", "work-comes-first")

    table.play("visit market_1", "buy market_1 T0 0", "done")
    table.play("machine phase", "refine T0 to low in 0,0E", "done")

    table.refuses("visit tanks", "work-phase-over").refuses("machine phase", "machine-phase-over")


def test_only_an_inner_space_lets_a_player_choose_their_place():
    outer = Table(seats=3).play("visit market_1", "buy market_1 T0 0", "done")
    outer.refuses("end turn 1", "first-free-place")

    outer.play("visit tanks", "tank 0 for low", "done", "end turn 1", "pass")
    outer.refuses("end turn 2", "first-free-place").play("end turn 0")

    assert outer.play("pass", "end turn 2").state.order == (1, 0, 2)


@pytest.mark.parametrize(
    ("order", "place", "after"),
    [
        ((0, None, 1, None), 1, (0, 3, 1, None)),
        ((0, 1, None, 2), 0, (3, 0, 1, 2)),
        ((None, 0, 1, None), 1, (None, 3, 0, 1)),
        ((None, 0, 1, 2), 2, (0, 1, 3, 2)),
        ((None, None, 0, 1), 3, (None, 0, 1, 3)),
    ],
)
def test_those_in_the_way_shift_back_if_they_can_and_otherwise_forward(order, place, after):
    assert order_with(order, 3, place) == after


def test_a_refresh_refills_the_shops_and_turns_the_tokens_up():
    table = Table().give(cash=100, levels={"hr": 2})
    table.play(
        "visit tanks", "tank 0 for low", "done", "visit upgrades", "upgrade engineering", "done"
    )
    before = table.state.board

    board = table.end_year().state.board

    assert all(board.tanks.stocked)
    assert all(pile.face_up for pile in board.upgrades)
    assert board.pile(table.me.upgrades[-1]).cards == (2, 1, 1)
    assert not set(board.display(TileDisplay.TANK_SHOP)) & set(
        before.display(TileDisplay.TANK_SHOP)
    )
    assert (board.displays[:4], board.orders) == (before.displays[:4], before.orders)


def test_the_hidden_contract_is_revealed_in_year_two_and_shown_in_year_three():
    table = Table()
    first = table.state.board.contracts[0]

    second = table.end_year().state.board.contracts[0]
    third = table.end_year().state.board.contracts[0]

    assert second.top in first.unseen
    assert (third.shown, third.top, third.stacked) == ((second.top, first.top), None, 0)
    assert table.state.board.open_quadrants == QUADRANTS


def test_a_player_is_warned_of_incomplete_contracts_only_in_a_years_last_round():
    table = Table().give(contracts="T1 S1", oil="T1").play("deliver T1 to 0,0")

    assert contracts_about_to_fail(table.config, table.at(1, 7).state) == ()
    assert contracts_about_to_fail(table.config, table.at(1, 8).state) == (1,)
