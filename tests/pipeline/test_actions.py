"""Markets, shops, the government, contracts and orders."""

import pytest

from game.pipeline.names import TileDisplay
from game.pipeline.network import Network
from game.pipeline.tiles import LaidTile, TilePlace
from tests.pipeline.tables import Table, barrels, straight_lines


def test_a_barrel_sells_into_its_own_colour_at_its_grade_or_lower():
    table = Table().give(oil="O2T3").stock("market_1", "T0", []).play("visit market_1")

    table.refuses("sell O2 to market_1 O3 0", "grade-too-low")
    table.refuses("sell O2 to market_1 S2 0", "wrong-colour")
    table.refuses("sell O2 to market_2 O2 0", "worker-is-elsewhere")
    table.refuses("sell O3 to market_1 O2 0", "barrel-not-held")

    assert table.play("sell T3 to market_1 T0 5").me.cash == 49


def test_a_barrel_bought_back_has_the_grade_of_its_row():
    table = Table().give(oil="O3").play("visit market_1", "sell O3 to market_1 O1 0")

    assert table.play("buy market_1 O1 0").oil == "O1"


def test_nobody_sells_after_buying_or_onto_a_taken_space():
    table = Table().give(oil="O2O2").play("visit market_1", "sell O2 to market_1 O2 0")

    table.refuses("sell O2 to market_1 O2 0", "space-taken")
    table.play("buy market_1 T0 0").refuses("sell O2 to market_1 O2 1", "sell-before-buying")


def test_buying_needs_a_barrel_and_the_cash():
    table = Table().give(cash=11).play("visit market_1", "buy market_1 T0 0")

    table.refuses("buy market_1 T0 0", "space-empty").refuses(
        "buy market_1 T0 2", "not-enough-cash"
    )


def test_a_shop_sells_any_tanks_and_exactly_two_or_four_tiles_once():
    table = Table().give(cash=100).play("visit tanks", "tank 0 for high", "tank 5 for high")

    table.refuses("tank 0 for low", "space-empty").refuses("tiles 0,1,2", "wrong-tile-count")
    table.refuses("tiles 0,0", "same-tile-twice").play("tiles 0,1").refuses(
        "done", "lay-your-tiles"
    )
    assert len(table.take_first("lay")) == 2

    table.refuses("tiles 2,3", "tiles-once-per-action")
    assert (table.me.cash, table.me.tanks) == (100 - 5 - 15 - 15, (2, 1, 1, 3))


def test_a_machine_can_go_on_a_tile_bought_in_the_same_action():
    table = Table().give(cash=60).play("visit machines")

    table.refuses("machine 0 on 0,0", "machine-needs-tile").play("tiles 0,1,2,3").take_first("lay")

    table.play("machine 0 on 0,0").give(cash=30).refuses("machine 1 on 0,0", "half-has-machine")


def test_a_tile_must_touch_a_half_without_a_machine_and_overlap_nothing():
    table = Table().give(network=straight_lines("T2").with_machine((0, 0)))
    tile = table.play("visit government", "quadrant A 0").state.turn.hand[0]

    table.refuses(f"lay {tile} at 1,0 turns 0", "tiles-overlap")
    table.refuses(f"lay {tile} at 2,1 turns 0", "tile-must-touch")
    table.refuses(f"lay {tile} at -2,0 turns 0", "tile-must-touch")
    table.play(f"lay {tile} at 3,0 turns 2")


def test_the_first_tile_goes_anywhere():
    table = Table().play("visit government", "quadrant A 0")
    lay = table.rules.parse_action(f"lay {table.state.turn.hand[0]} at -70,31 turns 3")

    assert table.rules.refusal(table.state, lay) is None


def walled_courtyard(width):
    """A ring of machines round an empty strip, with one open half at the strip's west end."""
    places = [TilePlace(x, y, 0) for x in range(0, width, 2) for y in (-1, 1)]
    places += [
        TilePlace(-2, 0, 0),
        TilePlace(width, 0, 0),
        TilePlace(-2, -1, 0),
        TilePlace(-2, 1, 0),
    ]
    cells = tuple(cell for place in places for cell in place.cells if cell != (-1, 0))
    return Network(tuple(LaidTile("WE-TOS", place) for place in places), cells)


def test_nobody_buys_tiles_that_have_no_place():
    table = Table().give(network=walled_courtyard(2)).play("visit government")
    table.refuses("quadrant A 0,1", "no-place-for-tile").play("quadrant A 0").take_first(
        "lay", "done"
    )

    table.end_round().refuses("visit government", "nothing-to-do-there")
    table.play("visit tanks").refuses("tiles 0,1", "no-place-for-tile")


def test_no_machine_may_take_the_last_place_of_a_tile_in_hand():
    table = Table().give(network=walled_courtyard(4)).play("visit machines", "tiles 0,1")

    table.refuses("machine 0 on -1,0", "no-place-for-tile")

    assert len(table.take_first("lay")) == 2


def test_no_tile_may_take_the_last_place_of_another():
    walls = [TilePlace(*at) for at in ((-2, -1, 0), (-2, 1, 0), (0, -1, 0), (2, -1, 0), (3, 0, 0))]
    walls += [TilePlace(1, 1, 0), TilePlace(0, 2, 0), TilePlace(-2, 0, 0)]
    cells = tuple(cell for place in walls for cell in place.cells if cell != (-1, 0))
    network = Network(tuple(LaidTile("WE-TOS", place) for place in walls), cells)
    table = Table().give(network=network).play("visit government", "quadrant A 0,1")
    tile = table.state.turn.hand[0]

    table.refuses(f"lay {tile} at 0,0 turns 0", "no-place-for-tile").play(
        f"lay {tile} at 0,0 turns 1"
    )


@pytest.mark.parametrize(
    ("slots", "price"), [("1", 5), ("1,0", 10), ("1,0,2", 20), ("1,0,2,4", 35), ("1,0,2,4,5", 55)]
)
def test_the_government_sells_a_tile_and_those_that_touch_it(slots, price):
    table = Table().give(cash=55).play("visit government")

    table.refuses("quadrant B 0,7", "tiles-not-adjacent").play(f"quadrant B {slots}")

    assert (table.me.cash, len(table.state.turn.hand)) == (55 - price, slots.count(",") + 1)
    assert table.state.board.display(TileDisplay.B)[1] is None


def test_two_quadrants_may_be_open_in_year_one_and_three_in_year_two():
    table = Table().board(open_quadrants=(TileDisplay.A, TileDisplay.B)).play("visit government")

    table.refuses("quadrant C 0", "quadrant-closed").at(2, 1).play("quadrant C 0")
    table.take_first("lay", "done")

    table.end_round().play("visit government").refuses("quadrant D 0", "quadrant-closed")
    table.refuses("quadrant C 0", "space-empty")


def test_an_action_takes_one_contract_from_each_row_for_nothing():
    table = Table().play("visit contracts", "take contract 0,0", "defer contract 2,1")

    table.refuses("take contract 0,1", "one-from-each-row")

    assert [contract.deferred for contract in table.me.contracts] == [False, True]
    assert (table.me.cash, table.state.board.contracts[0].shown[0]) == (40, None)


def test_nothing_is_deferred_in_the_last_year():
    Table().at(3, 1).play("visit contracts").refuses("defer contract 0,0", "no-year-to-defer-to")


def test_a_loan_gives_fifteen_dollars_and_a_penalty_once_an_action():
    table = Table().play("visit contracts", "loan").refuses("loan", "one-loan-per-action")

    assert (table.me.cash, table.me.penalties) == (55, 1)


def test_only_the_published_rules_give_both_contracts_and_a_loan():
    Table().play("visit contracts", "loan").refuses("take contract 0,0", "contracts-or-loan")
    Table().play("visit contracts", "take contract 0,0").refuses("loan", "contracts-or-loan")
    Table("published").play("visit contracts", "take contract 0,0", "loan", "take contract 1,0")


@pytest.mark.parametrize(
    ("preset", "contract", "order"), [("rulebook", 45, 145), ("published", 20, 105)]
)
def test_the_preset_says_which_grade_a_delivery_pays_by(preset, contract, order):
    table = Table(preset).give(cash=0, oil="T3S3S2O2", contracts="T1T1").orders("S2S1O1")

    assert table.play("deliver T3 to 0,1").me.cash == contract
    assert table.play("fill order 0,0 with S3S2O2").me.cash == contract + order
    assert (table.me.orders, table.state.board.orders) == ((barrels("S2S1O1"),), ((None,),))


def test_a_contract_takes_its_own_colours_and_grades_once_a_year():
    table = Table().give(oil="T1T2T2S2", tanks=(1, 1, 2, 1), contracts="T2")

    table.refuses("deliver T1 to 0,0", "grade-too-low").refuses("deliver S2 to 0,0", "wrong-colour")
    table.play("deliver T2 to 0,0").refuses("deliver T2 to 0,0", "contract-complete")

    assert table.end_year().play("deliver T2 to 0,0").me.penalties == 0


def test_a_deferred_contract_takes_no_oil():
    table = Table().give(oil="T3O3S3", tanks=(1, 1, 1, 2))
    table.play("visit contracts", "defer contract 0,0", "done")

    table.refuses(f"deliver {table.me.contracts[0].asks[0][0]}3 to 0,0", "contract-deferred")


def test_an_order_is_filled_all_at_once_in_any_way_that_fits():
    table = Table().give(oil="T1T2T3").orders("T1T2", "T1T1S1")

    table.refuses("fill order 1,0 with T1T2", "order-not-filled")
    table.refuses("fill order 0,0 with T2T2", "barrel-not-held")

    assert [text[-4:] for text in table.offered if "order" in text] == ["T1T2", "T1T3", "T2T3"]


def test_there_is_no_delivery_inside_an_action_or_a_run():
    table = (
        Table().give(oil="T0T1", contracts="T1", lines="T4*").play("visit crude", "buy crude O0 0")
    )

    table.refuses("deliver T1 to 0,0", "no-delivery-in-action").play("done", "machine phase")
    table.refuses("deliver T1 to 0,0", "no-delivery-in-action")
