"""Selling and buying oil."""

import functools
from collections.abc import Iterator

from game.core.errors import Refused
from game.pipeline.actions import Buy, Sell
from game.pipeline.config import PipelineConfig
from game.pipeline.events import Bought, Event, Sold
from game.pipeline.names import MARKET_NUMBERS, MARKETS, REFINED_MARKETS, SPACE_TITLES, Space
from game.pipeline.oil import CRUDE, GRADE_NAMES, Barrel, barrel_of
from game.pipeline.perks import Perks
from game.pipeline.play.refusals import elsewhere, no_such, require_cash
from game.pipeline.state import PipelineState, Row

# Finding an action again is several times quicker than making it.
_sell = functools.lru_cache(maxsize=4096)(Sell)
_buy = functools.lru_cache(maxsize=1024)(Buy)


def markets_visited(perks: Perks, space: Space) -> tuple[Space, ...]:
    return REFINED_MARKETS if perks.visits_all_markets and space in REFINED_MARKETS else (space,)


def price_at(perks: Perks, row: Row, space: int) -> int:
    """For buying and for selling."""
    return row.prices[space] + (perks.refined_price_rise if row.kind.grade != CRUDE else 0)


def takes_any_colour(perks: Perks, market: Space) -> bool:
    return perks.sells_any_colour and market is not Space.CRUDE


def sales(state: PipelineState, space: Space) -> Iterator[Sell]:
    player = state.player
    held = dict.fromkeys(barrel for row in player.barrels for barrel in row)
    if not held:
        return
    for market in markets_visited(player.perks, space):
        any_colour = takes_any_colour(player.perks, market)
        for kind, _, oil in state.rows(market):
            if None not in oil:
                continue
            for barrel in held:
                if barrel.grade >= kind.grade and (any_colour or barrel.colour is kind.colour):
                    for index, colour in enumerate(oil):
                        if colour is None:
                            yield _sell(barrel, market, kind, index)


def purchases(
    config: PipelineConfig, state: PipelineState, space: Space, cash: int
) -> Iterator[Buy]:
    player = state.player
    for market in markets_visited(player.perks, space):
        for kind, prices, oil in state.rows(market):
            if any(oil) and player.room(kind.grade, config.barrels_per_tank) > 0:
                most = cash - (player.perks.refined_price_rise if kind.grade != CRUDE else 0)
                for index, price in enumerate(prices):
                    if price > most:
                        break
                    if oil[index]:
                        yield _buy(market, kind, index)


def has_bought(state: PipelineState) -> bool:
    deeds = state.turn.deeds
    return bool(deeds) and type(deeds[-1]) is Bought


def offers(
    config: PipelineConfig, state: PipelineState, space: Space, cash: int
) -> Iterator[Sell | Buy]:
    yield from purchases(config, state, space, cash)
    if not has_bought(state):
        yield from sales(state, space)


def _row_at(state: PipelineState, action: Sell | Buy) -> Row:
    if action.market not in MARKET_NUMBERS:
        raise no_such("market")
    at = state.turn.space
    if at is None or action.market not in markets_visited(state.player.perks, at):
        raise elsewhere(state, SPACE_TITLES[action.market])
    row = state.row(action.market, action.row)
    if row is None or not 0 <= action.space < len(row.prices):
        raise no_such("space in this market")
    return row


def check_sale(config: PipelineConfig, state: PipelineState, sale: Sell) -> None:
    row, barrel, player = _row_at(state, sale), sale.barrel, state.player
    if has_bought(state):
        raise Refused("sell-before-buying", "You have begun buying, so you can no longer sell.")
    if not player.held(barrel):
        raise Refused("barrel-not-held", f"You have no {barrel.words} oil.")
    if barrel.colour is not row.kind.colour and not takes_any_colour(player.perks, sale.market):
        raise Refused("wrong-colour", f"This row takes {row.kind.colour} oil, not {barrel.colour}.")
    if barrel.grade < row.kind.grade:
        wanted = GRADE_NAMES[row.kind.grade]
        raise Refused("grade-too-low", f"This row takes {wanted} grade or better.")
    if row.oil[sale.space]:
        raise Refused("space-taken", "A barrel already lies on this space.")


def judge_sale(config: PipelineConfig, state: PipelineState, sale: Sell) -> list[Event]:
    price = price_at(state.player.perks, _row_at(state, sale), sale.space)
    return [Sold(sale.barrel, sale.market, sale.row, sale.space, price)]


def _on_sale(row: Row, space: int) -> Barrel:
    colour = row.oil[space]
    if colour is None:
        raise Refused("space-empty", "No barrel lies on this space.")
    return barrel_of(colour, row.kind.grade)


def check_purchase(config: PipelineConfig, state: PipelineState, purchase: Buy) -> None:
    row, player = _row_at(state, purchase), state.player
    barrel = _on_sale(row, purchase.space)
    require_cash(player.cash, price_at(player.perks, row, purchase.space), "This barrel")
    if player.room(barrel.grade, config.barrels_per_tank) < 1:
        raise Refused("no-tank-room", f"You have no room in a {GRADE_NAMES[barrel.grade]} tank.")


def judge_purchase(config: PipelineConfig, state: PipelineState, purchase: Buy) -> list[Event]:
    row, space = _row_at(state, purchase), purchase.space
    price = price_at(state.player.perks, row, space)
    return [Bought(_on_sale(row, space), purchase.market, purchase.row, space, price)]


def best_price(state: PipelineState, barrel: Barrel, market: Space) -> int:
    """The most that one market would pay the player for a barrel, or 0 if it has no space."""
    perks = state.player.perks
    prices = (
        price_at(perks, row, space)
        for row in state.rows(market)
        if barrel.grade >= row.kind.grade
        and (barrel.colour is row.kind.colour or takes_any_colour(perks, market))
        for space, colour in enumerate(row.oil)
        if colour is None
    )
    return max(prices, default=0)


def best_market(state: PipelineState, barrel: Barrel) -> tuple[int, Space]:
    return max(((best_price(state, barrel, m), m) for m in MARKETS), key=lambda offer: offer[0])
