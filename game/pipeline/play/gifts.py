"""Taking the gifts that upgrades bring."""

from collections.abc import Iterator

from game.core.errors import Refused
from game.pipeline.actions import Action, TakeGiftTile
from game.pipeline.config import PipelineConfig
from game.pipeline.events import Event, GiftsDue, Prompted, TilesTaken
from game.pipeline.names import QUADRANTS, SHOP_DISPLAYS, PromptKind, TileDisplay
from game.pipeline.perks import NO_GIFTS, Gifts
from game.pipeline.play import government, shops
from game.pipeline.play.laying import require_room
from game.pipeline.play.refusals import not_now
from game.pipeline.state import PipelineState


def granting(gifts: Gifts) -> list[Event]:
    return [GiftsDue(gifts), Prompted(PromptKind.GIFTS)] if any(gifts) else []


def _tiles_in(state: PipelineState, displays: tuple[TileDisplay, ...]) -> Iterator[TakeGiftTile]:
    if state.player.network.has_room_for(1):
        for display in displays:
            tiles = state.board.display(display)
            yield from (TakeGiftTile(display, slot) for slot, tile in enumerate(tiles) if tile)


def compulsory(state: PipelineState) -> Iterator[Action]:
    """While any of these is left, the player is not done."""
    gifts = state.turn.gifts
    if gifts.government_tiles:
        yield from _tiles_in(state, state.board.open_quadrants)
    if gifts.shop_tiles:
        yield from _tiles_in(state, tuple(SHOP_DISPLAYS.values()))
    if gifts.tanks:
        yield from shops.tank_offers(state, None)
    if gifts.machines:
        yield from shops.machine_offers(state, None)


def optional(config: PipelineConfig, state: PipelineState) -> Iterator[TakeGiftTile]:
    """The tiles whose taking would open a quadrant."""
    board = state.board
    if state.turn.gifts.government_tiles and not board.opened_this_year:
        on_sale = government.quadrants_on_sale(config, state)
        yield from _tiles_in(state, tuple(q for q in on_sale if q not in board.open_quadrants))


def check_tile(config: PipelineConfig, state: PipelineState, take: TakeGiftTile) -> None:
    if state.stage is not PromptKind.GIFTS:
        raise Refused("not-a-gift", "You have no gifts to take.")
    if state.turn.hand:
        raise not_now(state)
    gifts, board = state.turn.gifts, state.board
    is_government = take.display in QUADRANTS
    if not (gifts.government_tiles if is_government else gifts.shop_tiles):
        kind = "government" if is_government else "shop"
        raise Refused("not-a-gift", f"No {kind} tile is among the gifts that you have yet to take.")
    if is_government and take.display not in board.open_quadrants:
        government.require_within_limit(config, state, take.display)
        if board.opened_this_year:
            reason = "A gift cannot open a quadrant, because one has already opened this year."
            raise Refused("quadrant-closed", reason)
    shops.require_tiles(state, take.display, (take.slot,))
    require_room(state.player.network, 1)


def judge_tile(config: PipelineConfig, state: PipelineState, take: TakeGiftTile) -> list[Event]:
    gifts, taken = state.turn.gifts, TilesTaken(take.display, (take.slot,), 0)
    if take.display not in QUADRANTS:
        return [taken, GiftsDue(gifts._replace(shop_tiles=gifts.shop_tiles - 1))]
    left = gifts._replace(government_tiles=gifts.government_tiles - 1)
    return [*government.opening(state, take.display), taken, GiftsDue(left)]


def check_done(state: PipelineState) -> None:
    if next(compulsory(state), None) is not None:
        raise Refused("gifts-are-compulsory", "You must take every gift that can be taken.")


def judge_done(state: PipelineState) -> list[Event]:
    lost: list[Event] = [GiftsDue(NO_GIFTS)] if any(state.turn.gifts) else []
    return [*lost, Prompted(PromptKind.TURN)]
