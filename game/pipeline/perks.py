"""What a player's upgrades allow, and the gifts that they bring."""

from collections.abc import Iterator
from typing import NamedTuple

from game.pipeline.config import PipelineConfig
from game.pipeline.config.cards import Gift, UpgradeLevel
from game.pipeline.names import Upgrade

# A player's upgrade cards in the order bought. A type's level is how often it occurs.
Cards = tuple[Upgrade, ...]


class Perks(NamedTuple):
    secondary_action_fee: int
    machine_phase_fee: int
    any_inner_secondary: bool = False
    two_main_actions: bool = False
    pipeline_bonus: int = 0
    barrels_per_pipeline: int = 1
    refined_price_rise: int = 0
    visits_all_markets: bool = False
    sells_any_colour: bool = False
    fillings_per_year: int = 1
    delivery_bonus: int = 0
    orders_as_contracts: bool = False
    worker_runs_machine: bool = False
    early_machine_phase: bool = False

    def with_level(self, level: UpgradeLevel) -> "Perks":
        settings = {k: v for k, v in level if v is not None and k in self._fields}
        return self._replace(**settings)


class Gifts(NamedTuple):
    government_tiles: int = 0
    shop_tiles: int = 0
    tanks: int = 0
    machines: int = 0

    def plus(self, gift: Gift | None) -> "Gifts":
        if gift is None:
            return self
        return Gifts(*(getattr(self, name) + getattr(gift, name) for name in self._fields))


NO_GIFTS = Gifts()


def basic_perks(config: PipelineConfig) -> Perks:
    return Perks(config.secondary_action_fee, config.machine_phase_fee)


def levels_held(config: PipelineConfig, cards: Cards) -> Iterator[UpgradeLevel]:
    for index, upgrade in enumerate(cards):
        yield config.upgrades.levels[upgrade][cards[: index + 1].count(upgrade)]


def yearly_gifts(config: PipelineConfig, cards: Cards) -> Gifts:
    gifts = NO_GIFTS
    for level in levels_held(config, cards):
        gifts = gifts.plus(level.yearly)
    return gifts
