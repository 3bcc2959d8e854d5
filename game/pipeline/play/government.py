"""Buying the government's pipe tiles."""

import functools
import itertools
from collections.abc import Iterator

from game.core.errors import Refused
from game.core.words import counted
from game.pipeline.actions import BuyGovernmentTiles
from game.pipeline.config import PipelineConfig
from game.pipeline.config.board import QuadrantSlot
from game.pipeline.events import Event, QuadrantOpened, TilesTaken
from game.pipeline.names import QUADRANTS, Space, TileDisplay
from game.pipeline.play.laying import require_room
from game.pipeline.play.refusals import no_such, require_cash, require_space
from game.pipeline.play.shops import require_tiles
from game.pipeline.state import PipelineState


def may_open_another(config: PipelineConfig, state: PipelineState) -> bool:
    return len(state.board.open_quadrants) < config.government.most_open_in(state.year)


def quadrants_on_sale(config: PipelineConfig, state: PipelineState) -> tuple[TileDisplay, ...]:
    return QUADRANTS if may_open_another(config, state) else state.board.open_quadrants


def offers(
    config: PipelineConfig, state: PipelineState, space: Space, cash: int
) -> Iterator[BuyGovernmentTiles]:
    if state.turn.deeds:
        return
    network, prices = state.player.network, config.government.tile_prices
    counts = tuple(
        count
        for count, price in enumerate(prices, 1)
        if price <= cash and network.has_room_for(count)
    )
    if not counts:
        return
    for quadrant in quadrants_on_sale(config, state):
        present = tuple(map(bool, state.board.display(quadrant)))
        yield from _purchases(config.government.slots, quadrant, present, counts)


@functools.lru_cache(maxsize=1024)
def _purchases(
    slots: tuple[QuadrantSlot, ...],
    quadrant: TileDisplay,
    present: tuple[bool, ...],
    counts: tuple[int, ...],
) -> tuple[BuyGovernmentTiles, ...]:
    found = []
    for worker, slot in enumerate(slots):
        if present[worker]:
            touching = [other for other in slot.touching if present[other]]
            for count in counts:
                groups = itertools.combinations(touching, count - 1)
                found += [_purchase(quadrant, worker, others) for others in groups]
    return tuple(found)


_purchase = functools.lru_cache(maxsize=2048)(BuyGovernmentTiles)


def require_within_limit(
    config: PipelineConfig, state: PipelineState, quadrant: TileDisplay
) -> None:
    if quadrant not in quadrants_on_sale(config, state):
        most = counted(config.government.most_open_in(state.year), "quadrant")
        reason = f"Quadrant {quadrant} is closed: only {most} may be open in year {state.year}."
        raise Refused("quadrant-closed", reason)


def opening(state: PipelineState, quadrant: TileDisplay) -> list[Event]:
    return [] if quadrant in state.board.open_quadrants else [QuadrantOpened(quadrant)]


def check_purchase(
    config: PipelineConfig, state: PipelineState, purchase: BuyGovernmentTiles
) -> None:
    require_space(state, Space.GOVERNMENT)
    if state.turn.deeds:
        raise Refused("tiles-once-per-action", "The government sells only once in an action.")
    if purchase.quadrant not in QUADRANTS:
        raise no_such("quadrant")
    require_within_limit(config, state, purchase.quadrant)
    require_tiles(state, purchase.quadrant, purchase.slots)
    if not set(purchase.others) <= set(config.government.slots[purchase.worker].touching):
        raise Refused("tiles-not-adjacent", "Each tile must share an edge with your worker's tile.")
    prices, count = config.government.tile_prices, len(purchase.slots)
    if count > len(prices):
        most = counted(len(prices), "tile")
        raise Refused("wrong-tile-count", f"The government sells at most {most} at once.")
    require_cash(state.player.cash, prices[count - 1], counted(count, "tile"))
    require_room(state.player.network, count)


def judge_purchase(
    config: PipelineConfig, state: PipelineState, purchase: BuyGovernmentTiles
) -> list[Event]:
    price = config.government.tile_prices[len(purchase.others)]
    taken = TilesTaken(purchase.quadrant, purchase.slots, price)
    return [*opening(state, purchase.quadrant), taken]
