"""The six worked examples of the rules."""

import pytest

from game.pipeline.oil import Barrel
from game.pipeline.scoring import score_sheet
from game.pipeline.state import ContractRow, empty_contract, replaced
from tests.pipeline.tables import EXAMPLE_NETWORK, Table, barrels


def test_four_tiles_make_a_teal_pipeline_of_nine():
    table = Table().give(network=EXAMPLE_NETWORK)

    assert table.values("teal") == [9]
    assert table.values("orange") == [2, 1, 1]
    assert table.values("silver") == [1, 1, 1]


def test_a_machine_cuts_the_pipelines_under_it_and_attaches_those_that_face_it():
    table = Table().give(network=EXAMPLE_NETWORK.with_machine((1, 0)), oil="T0")

    assert table.values("teal") == [7, 1]
    assert table.values("orange") == [2, 1, 1]
    assert table.values("silver") == [1, 1]
    assert [line.colour for line in table.me.network.attached] == ["teal", "teal"]
    for tile in range(4):
        table.refuses(f"run tile {tile}", "attached-to-machine")


def test_two_steps_need_their_summed_cost_and_room_only_at_the_end():
    table = Table().give(network=EXAMPLE_NETWORK, oil="T0T0T1T1", tanks=(2, 1, 1, 1))

    table.play("run tile 2").refuses("refine T1 to high in 0,0E", "pipeline-too-short")
    table.play("refine T0 to mid in 0,0E").refuses("refine T0 to mid in 0,0E", "pipeline-full")

    assert table.play("done").oil == "T0T1T1T2"


@pytest.mark.parametrize(("level", "value"), [(1, 11), (2, 13)])
def test_engineering_takes_the_same_pipeline_from_low_to_high(level, value):
    table = Table().give(network=EXAMPLE_NETWORK, oil="T0T1", levels={"engineering": level})

    table.play("run tile 2").refuses("refine T0 to high in 0,0E", "pipeline-too-short")

    assert table.values("teal") == [value]
    assert table.play("refine T1 to high in 0,0E", "done").oil == "T0T3"


@pytest.mark.parametrize(("level", "cash"), [(0, 111), (1, 126)])
def test_a_market_visit_sells_three_barrels_and_buys_four(level, cash):
    table = Table().give(cash=10, oil="O2O2S3", levels={"refined_markets": level})
    table.stock("market_1", "O2", [0]).play("visit market_1")

    table.play("sell O2 to market_1 O2 1", "sell O2 to market_1 O1 1", "sell S3 to market_1 S3 1")
    table.play(*(f"buy market_1 T0 {space}" for space in range(4)))

    assert table.refuses("buy market_1 T0 4", "no-tank-room").me.cash == cash


def test_a_refresh_moves_contracts_restocks_markets_and_fails_what_is_incomplete():
    p, q, r, hidden = map(barrels, ("T1T1", "S1S1", "O1O1", "O1S1"))
    rows = tuple(ContractRow(shown, r, 2, (hidden,)) for shown in ((p, q), (None, q), (p, q)))
    table = Table().board(contracts=rows).stock("crude", "O0", [4])
    for kind in ("O1", "O2", "O3"):
        table.stock("market_1", kind, [0, 1])
    table.give(oil="T1T1S2", contracts="T1T1 S2S2 O3O3")
    deferred = replaced(table.me.contracts, 2, empty_contract(barrels("O3O3"), deferred=True))
    table.hold(deferred).play("deliver T1 to 0,0", "deliver T1 to 0,1", "deliver S2 to 1,0")

    table.end_year()

    assert [row.shown for row in table.state.board.contracts[:2]] == [(r, p), (r, None)]
    assert table.stocked_prices("crude", "O0") == [5, 7, 7, 9, 9]
    assert [len(table.stocked_prices("market_1", kind)) for kind in ("O1", "O2", "O3")] == [0, 1, 1]
    assert table.me.penalties == 1
    assert table.me.contracts == (empty_contract(p), empty_contract((Barrel.O3, Barrel.O3)))


@pytest.mark.parametrize(
    ("preset", "lines", "total"),
    [
        ("rulebook", [200, 40, 50, 30, 40, 50, 60, -50], 420),
        ("published", [200, 40, 60, 30, 40, 60, 60, -50], 440),
    ],
)
def test_final_scoring_adds_up_line_by_line(preset, lines, total):
    table = Table(preset).board(cards=(1, 2, 3)).at(year=3, round=4)
    table.give(cash=200, tanks=(2, 2, 1, 1), oil="T0O1S3", penalties=1, contracts="T2T2")
    table.give(lines="T15* O9 S4 T3")

    table.end_round()

    assert [line.dollars for line in score_sheet(table.config, table.state, 0)] == lines
    assert table.state.result.scores[0] == total
