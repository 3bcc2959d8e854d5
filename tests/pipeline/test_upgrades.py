"""Buying upgrades, and each of the 21 levels."""

import pytest

from game.pipeline.names import PromptKind, TileDisplay
from game.pipeline.scoring import score
from tests.pipeline.tables import Table, barrels


def buying(upgrade, level, table=None, **parts):
    """The table just after the action that bought this level."""
    table = (table or Table()).give(**{"cash": 120, "levels": {upgrade: level - 1}, **parts})
    return table.play("visit upgrades", f"upgrade {upgrade}", "done")


def owning(upgrade, level, **parts):
    return Table().give(levels={upgrade: level}, **parts)


def take_gifts(table):
    table.take_first("gift", "lay", "tank ", "machine 0", "machine 1")
    return table.play("done")


def test_an_action_buys_two_upgrades_at_most_and_each_turns_its_token_down():
    table = Table().give(cash=60).play("visit upgrades").refuses("turn down hr", "token-comes-last")

    table.play("upgrade hr").refuses("upgrade hr", "token-face-down").play("upgrade engineering")

    assert table.refuses("upgrade shops", "too-many-upgrades").me.cash == 20


def test_one_more_token_may_be_turned_down_afterwards():
    table = Table().play("visit upgrades", "upgrade hr", "turn down shops")

    assert table.offered == ["done"]
    table.play("done", "end turn 0", "visit upgrades").refuses("upgrade shops", "token-face-down")


def test_only_one_player_gets_level_two_of_a_type():
    table = buying("hr", 2).give(seat=1, levels={"hr": 1}).play("end turn 1").end_round().end_year()

    assert table.state.turn.seat == 1
    table.play("visit upgrades").refuses("upgrade hr", "upgrade-card-gone")


def test_there_is_no_fourth_level():
    owning("hr", 3).play("visit upgrades").refuses("upgrade hr", "top-level-held")


@pytest.mark.parametrize(("level", "tiles"), [(1, 2), (2, 4), (3, 6)])
def test_government_gives_any_tiles_of_open_quadrants(level, tiles):
    table = buying(
        "government", level, Table().board(open_quadrants=(TileDisplay.C, TileDisplay.D))
    )

    table.refuses("done", "gifts-are-compulsory").refuses("gift A 0", "quadrant-closed")
    table.refuses("gift tank_shop 0", "not-a-gift").play("gift D 7")

    assert (len(take_gifts(table).me.network.tiles), table.me.cash) == (tiles, 100)


def test_government_one_gives_a_tile_with_the_first_turn_of_each_later_year():
    table = owning("government", 2).board(open_quadrants=(TileDisplay.A,)).end_year()

    table.refuses("pass", "not-now")

    assert len(take_gifts(table).me.network.tiles) == 1
    assert table.end_round().state.stage is PromptKind.TURN


def test_a_gift_may_open_one_quadrant_a_year_but_never_has_to():
    assert buying("government", 1).play("done").me.network.tiles == ()

    table = buying("government", 1).play("gift B 0")
    table.take_first("lay")
    table.refuses("gift A 0", "quadrant-closed").refuses("done", "gifts-are-compulsory")


@pytest.mark.parametrize(
    ("level", "tanks", "machines", "tiles"), [(1, 2, 0, 1), (2, 0, 1, 2), (3, 0, 1, 4)]
)
def test_shops_gives_things_out_of_the_shops(level, tanks, machines, tiles):
    table = take_gifts(buying("shops", level).play("gift machine_shop 3"))
    me, board = table.me, table.state.board

    assert (sum(me.tanks) - 5, len(me.network.machines), len(me.network.tiles)) == (
        tanks,
        machines,
        tiles,
    )
    assert (board.tanks.stocked.count(False), board.machines.stocked.count(False)) == (
        tanks,
        machines,
    )
    assert me.cash == 100


def test_shops_one_gives_two_tanks_of_ones_choice_in_each_later_year():
    table = Table().give(seat=1, levels={"shops": 1}).end_year().play("pass", "end turn 0")

    table.play("tank 5 for high", "tank 4 for low").refuses("tank 3 for low", "not-a-gift")

    assert table.state.player.tanks == (2, 2, 1, 2)


def test_hr_one_makes_the_secondary_action_free_at_once():
    assert buying("hr", 1).play("visit crude").me.cash == 100


def test_hr_two_reaches_any_other_inner_space_from_an_inner_one():
    table = buying("hr", 2).refuses("visit upgrades", "not-a-secondary-space")
    table.refuses("visit market_1", "not-a-secondary-space").play("visit contracts")

    from_a_tip = owning("hr", 2).play("visit crude", "buy crude O0 0", "done")
    from_a_tip.refuses("visit tanks", "not-a-secondary-space")


def test_hr_three_gives_any_two_main_actions_and_the_second_at_once():
    buying("hr", 3).play("visit government")

    table = owning("hr", 3).play(
        "visit contracts", "loan", "done", "visit contracts", "loan", "done"
    )
    assert table.refuses("visit market_3", "two-actions-at-most").me.cash == 70


def test_hr_three_bought_with_a_secondary_action_gives_no_third():
    table = owning("hr", 2).play("visit crude", "buy crude O0 0", "done")

    table.play("visit upgrades", "upgrade hr", "done").refuses("visit crude", "two-actions-at-most")


@pytest.mark.parametrize(("level", "values"), [(1, [15, 8, 3]), (2, [18, 9, 3]), (3, [18, 9, 3])])
def test_engineering_adds_to_each_full_four_segments_in_scoring_too(level, values):
    table = owning("engineering", level, lines="T12 T7 T3", cash=0)

    assert table.values("teal") == values
    assert score(table.config, table.state, 0) == (30 if level == 1 else 50)


def test_engineering_three_refines_two_barrels_of_one_starting_grade():
    table = owning("engineering", 3, lines="T8", oil="T0T0T0T1")

    table.play("run tile 0", "refine T0 to mid in 0,0E")
    table.refuses("refine T1 to mid in 0,0E", "one-starting-grade").play("refine T0 to low in 0,0E")

    assert table.refuses("refine T0 to mid in 0,0E", "pipeline-full").play("done").oil == "T0T1T1T2"


def test_refined_markets_one_adds_five_dollars_in_refined_rows_both_ways():
    table = owning("refined_markets", 1, oil="O1T1", cash=0).stock("market_1", "T0", [])

    assert table.play("visit market_1", "sell O1 to market_1 O1 0").me.cash == 30
    assert table.play("sell T1 to market_1 T0 0").me.cash == 35
    assert table.play("buy market_1 O1 0").me.cash == 5


def test_refined_markets_two_visits_all_three_with_all_sales_first():
    table = owning("refined_markets", 2, oil="O1T1S1", tanks=(2, 2, 1, 0)).play("visit market_1")

    table.play("sell T1 to market_3 T1 0", "sell O1 to market_2 O1 0", "buy market_2 S0 0")

    table.refuses("sell S1 to market_1 S1 0", "sell-before-buying")
    table.refuses("buy crude O0 0", "worker-is-elsewhere")


def test_refined_markets_three_sells_into_any_colour_and_the_barrel_keeps_its_own():
    table = owning("refined_markets", 3, oil="T2", cash=0).play("visit market_1")
    assert table.play("sell T2 to market_1 O2 0", "buy market_1 O2 0").oil == "T2"

    crude = owning("refined_markets", 3, oil="T2").stock("crude", "O0", []).play("visit crude")
    crude.refuses("sell T2 to crude O0 0", "wrong-colour")


def test_contracts_and_orders_one_fills_a_contract_once_more():
    table = owning("contracts_and_orders", 1, oil="T1T1T2", contracts="T1")

    table.play("deliver T1 to 0,0", "deliver T1 to 0,0").refuses(
        "deliver T2 to 0,0", "contract-complete"
    )

    assert (table.me.cash, table.end_year().me.penalties) == (80, 0)


def test_a_second_filling_half_done_is_incomplete():
    table = owning("contracts_and_orders", 1, oil="T1T1T2", contracts="T1T1")

    table.play("deliver T1 to 0,0", "deliver T1 to 0,1", "deliver T2 to 0,0").end_year()

    assert (table.me.contracts, table.me.penalties) == ((), 1)


def test_contracts_and_orders_two_adds_ten_dollars_a_barrel():
    table = owning("contracts_and_orders", 2, oil="T1S2S2", contracts="T1", cash=0).orders("S2S2")

    assert table.play("deliver T1 to 0,0", "fill order 0,0 with S2S2").me.cash == 30 + 110


def test_contracts_and_orders_three_takes_one_order_of_each_size_as_a_contract():
    owning("contracts_and_orders", 2).play("visit contracts").refuses(
        "take order 0,0", "upgrade-needed"
    )
    table = owning("contracts_and_orders", 3, oil="T2", cash=0).orders("T2T2T2 S1S1S1", "O1O1O1O1")

    table.play("visit contracts", "take order 0,0", "defer order 1,0", "take contract 0,0")
    table.refuses("take order 0,1", "one-from-each-row").play("done", "deliver T2 to 0,1")

    assert (table.me.cash, table.state.board.orders[0]) == (35 + 10, (None, barrels("S1S1S1")))


def test_machines_one_gives_a_machine_that_the_worker_may_run_for_free():
    table = buying("machines", 1, lines="T6 O6*", oil="T0O0").play("machine 2 on 5,0", "done")

    table.play("end turn 0").end_round().play("run machine 1")

    assert table.offered == ["refine T0 to low in 0,0E"]
    assert table.me.cash == 100
    Table().give(lines="T4*", oil="T0").refuses("run machine 0", "upgrade-needed")


def test_a_gift_that_cannot_be_placed_is_lost():
    table = buying("machines", 1)

    assert table.offered == ["done"]
    assert not any(table.play("done").state.turn.gifts)


def test_machines_two_makes_a_machine_phase_cost_five_dollars():
    assert buying("machines", 2, lines="T4*", oil="T0").play("machine phase").me.cash == 95


def test_machines_three_adds_an_early_phase_outside_the_once_a_turn_limit():
    table = owning("machines", 3, lines="T5*", oil="T0T0")

    table.play("machine phase", "refine T0 to low in 0,0E", "done")
    table.refuses("machine phase", "work-comes-first").play("visit crude", "buy crude O0 0", "done")
    table.play("machine phase", "refine T1 to mid in 0,0E", "done")

    assert (table.oil, table.me.cash) == ("O0T0T2", 40 - 5 - 5 - 5)
