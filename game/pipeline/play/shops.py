"""Tanks & Pipes and Machines & Pipes. Gifts of tanks and machines come off the same shelves."""

import functools
import itertools
from collections.abc import Iterator

from game.core.errors import Refused
from game.core.words import counted, listed
from game.pipeline.actions import Action, BuyShopTiles, TakeMachine, TakeTank
from game.pipeline.config import PipelineConfig
from game.pipeline.events import Event, GiftsDue, MachineTaken, TankTaken, TilesTaken
from game.pipeline.names import SHOP_DISPLAYS, PromptKind, Space, TileDisplay
from game.pipeline.oil import GRADES
from game.pipeline.play.laying import check_machine_cell, machine_cells, require_room
from game.pipeline.play.refusals import elsewhere, no_such, not_now, require_cash, require_space
from game.pipeline.state import PipelineState, Shelf, item_at

_take_tank = functools.lru_cache(maxsize=1024)(TakeTank)
_take_machine = functools.lru_cache(maxsize=4096)(TakeMachine)
_buy_tiles = functools.lru_cache(maxsize=1024)(BuyShopTiles)


def _spaces(shelf: Shelf, cash: int | None) -> list[int]:
    """The stocked spaces that `cash` can pay for. With None, all of them."""
    prices, stocked = shelf
    return [i for i, price in enumerate(prices) if stocked[i] and (cash is None or price <= cash)]


def tank_offers(state: PipelineState, cash: int | None) -> Iterator[TakeTank]:
    for space in _spaces(state.board.tanks, cash):
        for grade in GRADES:
            yield _take_tank(space, grade)


def machine_offers(state: PipelineState, cash: int | None) -> Iterator[TakeMachine]:
    if spaces := _spaces(state.board.machines, cash):
        yield from itertools.starmap(_take_machine, itertools.product(spaces, machine_cells(state)))


def tile_offers(
    config: PipelineConfig, state: PipelineState, shop: Space, cash: int
) -> Iterator[BuyShopTiles]:
    counts = [count for count, price in config.shops.bundles.items() if price <= cash]
    if not counts or state.turn.deeds_of(TilesTaken):
        return
    slots = [slot for slot, tile in enumerate(state.board.display(SHOP_DISPLAYS[shop])) if tile]
    for count in counts:
        if state.player.network.has_room_for(count):
            yield from map(_buy_tiles, itertools.combinations(slots, count))


def offers(
    config: PipelineConfig, state: PipelineState, shop: Space, cash: int
) -> Iterator[Action]:
    yield from tank_offers(state, cash) if shop is Space.TANKS else machine_offers(state, cash)
    yield from tile_offers(config, state, shop, cash)


def _check_shelf(
    state: PipelineState, shop: Space, shelf: Shelf, space: int, thing: str, due: int
) -> None:
    """`due` is how many such things the player has yet to take as gifts."""
    if state.stage is not PromptKind.GIFTS:
        require_space(state, shop)
    elif state.turn.hand:
        raise not_now(state)
    elif not due:
        raise Refused("not-a-gift", f"No {thing} is among the gifts that you have yet to take.")
    if not 0 <= space < len(shelf.prices):
        raise no_such("space in this shop")
    if not shelf.stocked[space]:
        raise Refused("space-empty", f"This {thing} is gone until the shop is refilled.")
    if state.stage is not PromptKind.GIFTS:
        require_cash(state.player.cash, shelf.prices[space], f"This {thing}")


def check_tank(config: PipelineConfig, state: PipelineState, take: TakeTank) -> None:
    _check_shelf(state, Space.TANKS, state.board.tanks, take.space, "tank", state.turn.gifts.tanks)
    if take.grade not in GRADES:
        raise no_such("grade")


def judge_tank(config: PipelineConfig, state: PipelineState, take: TakeTank) -> list[Event]:
    if state.stage is not PromptKind.GIFTS:
        return [TankTaken(take.space, take.grade, state.board.tanks.prices[take.space])]
    gifts = state.turn.gifts
    return [TankTaken(take.space, take.grade, 0), GiftsDue(gifts._replace(tanks=gifts.tanks - 1))]


def check_machine(config: PipelineConfig, state: PipelineState, take: TakeMachine) -> None:
    due = state.turn.gifts.machines
    _check_shelf(state, Space.MACHINES, state.board.machines, take.space, "machine", due)
    check_machine_cell(state, take.cell)


def judge_machine(config: PipelineConfig, state: PipelineState, take: TakeMachine) -> list[Event]:
    if state.stage is not PromptKind.GIFTS:
        return [MachineTaken(take.space, take.cell, state.board.machines.prices[take.space])]
    left = state.turn.gifts._replace(machines=state.turn.gifts.machines - 1)
    return [MachineTaken(take.space, take.cell, 0), GiftsDue(left)]


def require_tiles(state: PipelineState, display: TileDisplay, slots: tuple[int, ...]) -> None:
    if len(set(slots)) < len(slots):
        raise Refused("same-tile-twice", "A tile can be chosen only once.")
    if not all(item_at(state.board.display(display), slot) for slot in slots):
        raise Refused("space-empty", "No tile lies there.")


def _display_at_worker(state: PipelineState) -> TileDisplay:
    if state.turn.space is None or state.turn.space not in SHOP_DISPLAYS:
        raise elsewhere(state, "a shop")
    return SHOP_DISPLAYS[state.turn.space]


def check_tiles(config: PipelineConfig, state: PipelineState, purchase: BuyShopTiles) -> None:
    display, prices, count = (
        _display_at_worker(state),
        config.shops.bundles,
        len(purchase.slots),
    )
    if state.turn.deeds_of(TilesTaken):
        raise Refused("tiles-once-per-action", "A shop sells pipe tiles only once in an action.")
    require_tiles(state, display, purchase.slots)
    if count not in prices:
        sold = listed([str(number) for number in prices], "or") or "0"
        raise Refused("wrong-tile-count", f"A shop sells exactly {sold} tiles, not {count}.")
    require_cash(state.player.cash, prices[count], counted(count, "tile"))
    require_room(state.player.network, count)


def judge_tiles(
    config: PipelineConfig, state: PipelineState, purchase: BuyShopTiles
) -> list[Event]:
    price = config.shops.bundles[len(purchase.slots)]
    return [TilesTaken(_display_at_worker(state), purchase.slots, price)]
