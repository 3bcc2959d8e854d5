"""What a position scores, in parts that are cached because most moves change few of them."""

from operator import mul

from game.pipeline.bots.model.barrels import BARRELS, KIND, Oil
from game.pipeline.bots.model.caches import cached
from game.pipeline.bots.model.position import (
    Position,
)
from game.pipeline.bots.model.rated_network import (
    Capacity,
)
from game.pipeline.bots.model.terms import Terms
from game.pipeline.bots.model.view import TableView
from game.pipeline.oil import CRUDE, Deal
from game.pipeline.perks import Cards
from game.pipeline.state import PlayerState


@cached
def pipelines_score(terms: Terms, every: Capacity, attached: Capacity) -> int:
    def made(capacity: Capacity) -> Deal:
        kinds = (KIND[colour][reach[CRUDE]] for colour, reach in capacity.pipelines if reach[CRUDE])
        return tuple(BARRELS[kind] for kind in kinds)

    return terms.score(pipelines=made(every), attached=made(attached))


@cached
def equipment_score(terms: Terms, tank_count: int, upgrades: Cards) -> int:
    return terms.score(PlayerState(0, terms.nobody.perks, (tank_count,), upgrades=upgrades))


@cached
def deals_score(terms: Terms, contracts: tuple[Deal, ...], filled: tuple[Deal, ...]) -> int:
    return terms.score(PlayerState(0, terms.nobody.perks, orders=filled), contracts=contracts)


def oil_score(terms: Terms, oil: Oil) -> int:
    return sum(map(mul, oil, terms.barrel_scores))


@cached
def penalty_cost(terms: Terms, penalties: int) -> int:
    return terms.config.scoring.penalty.cost(penalties)


def final_score(view: TableView, position: Position) -> float:
    """The score of `features_of` alone, which is all that counts after the last turn."""
    network, contracts = position.network, tuple([each.asks for each in position.contracts])
    return (
        position.cash
        + oil_score(view.terms, position.oil)
        + pipelines_score(view.terms, network.all.capacity, network.attached.capacity)
        + equipment_score(view.terms, sum(position.tanks), position.upgrades)
        + deals_score(view.terms, contracts, position.orders_filled)
        - penalty_cost(view.terms, position.penalties)
    )
