"""Final scoring. It works on any position, as the score if the game ended there."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from game.pipeline.config import PipelineConfig
from game.pipeline.config.amounts import ByRefinedGrade
from game.pipeline.config.cards import Card, Counted
from game.pipeline.names import TOP_LEVEL, Upgrade
from game.pipeline.oil import CRUDE, GRADE_NAMES, Barrel, Deal, barrel_of
from game.pipeline.state import PipelineState, PlayerState
from game.pipeline.values import rated_pipelines
from game.pipeline.words.cards import titles_in_play


class ScoreLine(NamedTuple):
    label: str
    dollars: int
    card: Card | None = None  # For the valuation tile and cards.


class Holdings(NamedTuple):
    """What a player is scored on. A pipeline stands here as the best barrel that it makes."""

    config: PipelineConfig
    player: PlayerState
    barrels: tuple[Barrel, ...]
    pipelines: tuple[Barrel, ...]
    attached: tuple[Barrel, ...]
    contracts: tuple[Deal, ...]

    def barrel_dollars(self, barrels: Iterable[Barrel]) -> int:
        return sum(self.config.scoring.barrels.at(barrel.grade) for barrel in barrels)

    def pipeline_dollars(self, pipelines: Iterable[Barrel]) -> int:
        return sum(self.config.scoring.pipelines.at(made.grade) for made in pipelines)


def estate_of(config: PipelineConfig, state: PipelineState, seat: int) -> Holdings:
    player = state.players[seat]
    made = [
        (barrel_of(pipeline.colour, grade), pipeline.machines)
        for pipeline, _, grade in rated_pipelines(config, state, seat)
        if grade != CRUDE
    ]
    return Holdings(
        config,
        player,
        barrels=sum(player.barrels, ()),
        pipelines=tuple(barrel for barrel, _ in made),
        attached=tuple(barrel for barrel, machines in made if machines),
        contracts=tuple(contract.asks for contract in player.contracts if not contract.is_due),
    )


def _of_colour(estate: Holdings, card: Card) -> int:
    barrels = (barrel for barrel in estate.barrels if barrel.colour is card.colour)
    pipelines = (made for made in estate.pipelines if made.colour is card.colour)
    return estate.barrel_dollars(barrels) + estate.pipeline_dollars(pipelines)


def _of_grade(estate: Holdings, card: Card) -> int:
    return sum(GRADE_NAMES[made.grade] == card.grade for made in estate.pipelines)


def _top_upgrades(estate: Holdings, card: Card) -> int:
    return sum(estate.player.level(upgrade) == TOP_LEVEL for upgrade in Upgrade)


def asked_pay(deals: Iterable[Deal], rates: ByRefinedGrade) -> int:
    return sum(rates.at(barrel.grade) for deal in deals for barrel in deal)


def _kinds(barrels: Iterable[Barrel]) -> int:
    count = len(set(barrels))
    return count * (count + 1)


# What a card's rate is multiplied by.
_COUNTS: dict[Counted, Callable[[Holdings, Card], int]] = {
    "barrels": lambda estate, _: estate.barrel_dollars(estate.barrels),
    "pipelines": lambda estate, _: estate.pipeline_dollars(estate.pipelines),
    "attached_pipelines": lambda estate, _: estate.pipeline_dollars(estate.attached),
    "colour": _of_colour,
    "tanks": lambda estate, _: sum(estate.player.tanks),
    "top_upgrades": _top_upgrades,
    "pipelines_of_grade": _of_grade,
    "contracts": lambda estate, _: asked_pay(estate.contracts, estate.config.contracts.pay),
    "orders": lambda estate, _: asked_pay(estate.player.orders, estate.config.orders.pay),
    "pipeline_kinds": lambda estate, _: _kinds(estate.pipelines),
    "attached_pipeline_kinds": lambda estate, _: _kinds(estate.attached),
    "deal_kinds": lambda estate, _: _kinds(sum(estate.contracts + estate.player.orders, ())),
}


def card_dollars(estate: Holdings, card: Card) -> int:
    return card.rate * _COUNTS[card.counts](estate, card)


def score_sheet(config: PipelineConfig, state: PipelineState, seat: int) -> tuple[ScoreLine, ...]:
    """An active contract that is incomplete counts as the penalty that it would become."""
    estate, valuation = estate_of(config, state, seat), config.valuation
    player = estate.player
    markers = player.penalties + sum(contract.is_due for contract in player.contracts)
    cards = [(None, valuation.tile), *((n, valuation.cards[n]) for n in state.board.cards)]
    titles = titles_in_play(config, state.board.cards)
    return (
        ScoreLine("Cash", player.cash),
        ScoreLine("Barrels", estate.barrel_dollars(estate.barrels)),
        ScoreLine("Pipelines", estate.pipeline_dollars(estate.pipelines)),
        *(ScoreLine(titles[n], card_dollars(estate, card), card) for n, card in cards),
        ScoreLine("Penalties", -config.scoring.penalty.cost(markers)),
    )


def score(config: PipelineConfig, state: PipelineState, seat: int) -> int:
    return sum(line.dollars for line in score_sheet(config, state, seat))
