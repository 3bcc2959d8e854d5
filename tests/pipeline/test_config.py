import pytest

from game.core.config import config_yaml, load_config
from game.core.errors import BadInput
from game.pipeline.game import GAME
from game.pipeline.scoring import score
from tests.pipeline.tables import Table, config_with


def loaded(tmp_path, text):
    path = tmp_path / "house.yaml"
    path.write_text(text, encoding="utf-8")
    return load_config(GAME, [path])


HOUSE_RULES = """
starting_cash: 60
markets: {market_1: {o1: {removed_yearly: 0}, T3: {prices: [60]}}}
shops: {tile_prices: {3: 25, 4: null}}
contracts: {tiles: {low: [t1 t1, S1, O1, T1, S1S1]}}
upgrades: {levels: {government: {1: {yearly: null}}, hr: {2: {any_inner_secondary: false}}}}
valuation:
  deck: [6, 17]
  drawn: 2
  cards: {6: {counts: tanks, colour: null}, 17: {counts: orders, rate: 2}}
"""


@pytest.mark.parametrize("text", ["", HOUSE_RULES])
def test_the_printed_configuration_loads_again_unchanged(tmp_path, text):
    config = loaded(tmp_path, text)

    assert loaded(tmp_path, config_yaml(config)) == config


def test_the_default_is_the_rulebook_preset():
    assert config_with() == config_with("published", "rulebook") != config_with("published")


def test_the_box_has_its_contracts_orders_cards_and_markers():
    config = config_with()

    assert [len(pile) for pile in config.contracts.tiles.piles()] == [10, 10, 10]
    assert [len(pile) for pile in config.orders.tiles.piles()] == [8, 8, 8]
    assert len(config.upgrades.deck) * sum(config.upgrades.cards_per_level) == 35
    assert (len(config.valuation.cards), len(config.refinement_markers)) == (16, 12)


def test_changed_figures_change_the_game():
    table = Table(
        starting_cash=60,
        shops={"tile_prices": {"2": None, "3": 25}},
        valuation={"cards": {"3": {"rate": 7}}},
    )

    table.board(cards=(3,)).play("visit tanks").refuses("tiles 0,1", "wrong-tile-count")

    assert score(table.config, table.play("tiles 0,1,2").state, 0) == 60 - 25 + 5 * 7


@pytest.mark.parametrize(
    ("text", "key", "cause"),
    [
        ("starting_cash: -1", "starting_cash", "greater than or equal to 0"),
        ("starting_tanks: 1000", "starting_tanks", "less than or equal to 20"),
        ("rounds_per_year: []", "rounds_per_year", "at least 1"),
        ("rounds_per_year: [8, 0]", "rounds_per_year[1]", "greater than or equal to 1"),
        ("rounds_per_year: [1, 1, 1, 1, 1, 1, 1]", "tiles_per_player", "only 135 exist"),
        ("refinement_markers: [4, 5, 6]", "refinement_markers", "at least 9"),
        ("variants: {machines_block: tiles}", "machines_block", "Did you mean 'tile'"),
        ("markets: {market_1: {X1: {prices: [1]}}}", "market_1", "X1"),
        ("markets: {crude: {O0: {prices: []}}}", "prices", "at least 1"),
        ("shops: {tile_prices: {0: 5}}", "tile_prices", "greater than or equal to 1"),
        ("government: {layout: [AAA, BBC]}", "layout[0]", "exactly two cells"),
        ("government: {most_open: [3, 2]}", "most_open", "cannot fall"),
        ("contracts: {tiles: {low: [T1T1]}}", "tiles.low", "up to 5"),
        ("contracts: {tiles: {low: [T1X1]}}", "tiles.low[0]", "such as S2S2T1"),
        ("orders: {tiles: {small: [T0T0, T1, T1]}}", "tiles.small[0]", "crude"),
        ("upgrades: {deck: [hr, shops]}", "upgrades.deck", "only 2"),
        ("upgrades: {levels: {hr: {4: {}}}}", "levels.hr", "less than or equal to 3"),
        ("valuation: {deck: [1, 2, 2]}", "deck[2]", "twice"),
        ("valuation: {deck: [1, 2, 99]}", "deck[2]", "no card 99"),
        ("valuation: {cards: {1: {counts: colour}}}", "counts", "needs a 'colour'"),
        ("valuation: {cards: {1: {colour: teal}}}", "colour", "only a card"),
    ],
)
def test_a_configuration_that_cannot_be_played_is_refused_with_key_and_cause(
    tmp_path, text, key, cause
):
    with pytest.raises(BadInput) as refusal:
        loaded(tmp_path, text)

    assert "house.yaml" in str(refusal.value)
    assert key in str(refusal.value)
    assert cause in refusal.value.cause
