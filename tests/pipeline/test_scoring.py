import pytest

from game.pipeline.scoring import score, score_sheet
from tests.pipeline.tables import Table, barrels

# By card: under `rulebook`, and under `published`, where the three low pipelines score $10 each.
CARD_PAY = {
    1: (90, 90),
    2: (80, 110),
    3: (70, 70),
    4: (200, 200),
    5: (50, 60),
    6: (60, 80),
    7: (20, 30),
    8: (90, 90),
    9: (30, 30),
    10: (20, 20),
    11: (60, 60),
    12: (75, 75),
    13: (130, 130),
    14: (100, 100),
    15: (60, 60),
    16: (100, 100),
}


@pytest.mark.parametrize("card", CARD_PAY)
@pytest.mark.parametrize("preset", ["rulebook", "published"])
def test_each_valuation_card_pays_what_it_says(preset, card):
    table = Table(preset).board(cards=(card,))
    table.give(lines="T15* T16 O9* O5 S4* S5 T3*", oil="T0T3S3S2S1T1O3", tanks=(1, 2, 2, 2))
    table.give(levels={"hr": 3, "contracts_and_orders": 3, "shops": 2}, contracts="T1S1S2 O3O3")
    table.play("deliver T1 to 0,0", "deliver S1 to 0,1", "deliver S3 to 0,2")
    table.give(oil="T0T3S3S2S1", orders=(barrels("T1S2O3"),)).at(3, 4).end_round()

    line = score_sheet(table.config, table.state, 0)[-2]

    assert line.card == table.config.valuation.cards[card]
    assert line.dollars == CARD_PAY[card][preset == "published"]


@pytest.mark.parametrize(
    ("markers", "cost"), [(0, 0), (1, 20), (2, 50), (3, 90), (4, 140), (12, 900)]
)
def test_penalties_grow_and_can_make_a_total_negative(markers, cost):
    table = Table().give(penalties=markers)

    assert score(table.config, table.state, 0) == 40 - cost


def test_the_richest_player_wins():
    table = Table(seats=3).give(seat=2, cash=41).at(3, 4).end_round()

    assert (table.state.result.winners, table.state.result.scores) == ((2,), (40, 40, 41))
    assert table.offered == []


@pytest.mark.parametrize(("place", "winner"), [(0, 1), (1, 0)])
def test_a_tie_goes_to_whoever_is_earlier_in_the_order_chosen_in_the_last_round(place, winner):
    table = Table().give(seat=1, cash=45).at(3, 4).play("pass", "end turn 0")

    table.play("visit tanks", "tank 0 for low", "done", f"end turn {place}")

    assert (table.state.result.winners, table.state.result.scores) == ((winner,), (40, 40))
