"""Moves at the markets."""

import bisect
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from game.pipeline.actions import Action, Buy, Sell
from game.pipeline.bots.model.barrels import (
    BARRELS,
    COLOUR_OF,
    GRADE_OF,
    KIND,
    NO_OIL,
    OF_GRADE,
    Oil,
    pick_barrel,
    refined_of,
)
from game.pipeline.bots.model.caches import cached, cached_for_search
from game.pipeline.bots.model.position import (
    DONE,
    DealRows,
    HeldContract,
    MarketOffers,
    Position,
    market_offers,
)
from game.pipeline.bots.model.rated_network import RatedNetwork
from game.pipeline.bots.model.runs import highest_grade_first, kinds_lacking
from game.pipeline.bots.model.terms import Offer, Terms
from game.pipeline.bots.model.view import TableView, cached_in_view
from game.pipeline.names import Space
from game.pipeline.oil import COLOURS, CRUDE, HIGH, LOW, MID
from game.pipeline.perks import Perks
from game.pipeline.play.markets import takes_any_colour
from game.pipeline.state import replaced

# One way to sell holds back barrels that would fetch under this share of their usual price, in the
# hope of a better market next turn.
_CHOOSY_SHARE = 0.8
# Each run's worth of crude already in the tanks makes another barrel this much less useful.
_CRUDE_DECAY = 0.7
_REFINED_KINDS = [kinds[grade] for grade in (HIGH, MID, LOW) for kinds in KIND]
# The most refined barrels bought for one deal: a bought barrel costs about what it is paid.
_MOST_TOPPED_UP = 2
# The barrels a turn of a colour with no attached pipeline, since the worker has other things to do.
_WORKER_BARRELS = 0.6
_buy, _sell = cached(Buy), cached(Sell)  # Quicker than making one.


class _ForSale(NamedTuple):
    """A barrel in a market. They sort by price."""

    price: int
    row: int  # An index of `Terms.rows`.
    space: int


@dataclass(slots=True)
class Trades:
    """Some sales or purchases, and what they leave."""

    actions: tuple[Action, ...]
    cash: int  # Gained; negative if spent.
    oil: Oil
    markets: MarketOffers


@cached
def _outlets(terms: Terms, space: Space, perks: Perks) -> list[list[int]]:
    """For each kind of barrel, the refined rows that take it in this action."""
    outlets: list[list[int]] = [[] for _ in BARRELS]
    for index in terms.rows_visited(space, perks):
        row = terms.rows[index]
        if row.grade != CRUDE:
            for kinds in KIND if takes_any_colour(perks, space) else [KIND[row.colour]]:
                for kind in kinds[row.grade :]:
                    outlets[kind].append(index)
    return outlets


@cached_for_search
def _sales(
    terms: Terms,
    space: Space,
    perks: Perks,
    oil: Oil,
    markets: MarketOffers,
    kept: Oil,
    is_choosy: bool,
) -> Trades:
    """Sells all but `kept`, each barrel at its best bid, while that beats keeping it."""
    offers, left, outlets = list(markets.offers), list(oil), _outlets(terms, space, perks)
    actions, earned = [], 0
    for kind in _REFINED_KINDS:
        floor = _CHOOSY_SHARE * terms.prices[kind] if is_choosy else terms.barrel_scores[kind]
        while left[kind] > kept[kind]:
            bids = [(offers[index][0], index) for index in outlets[kind] if offers[index]]
            if not bids:
                break
            (price, at), index = max(bids)
            if price + perks.refined_price_rise * (not is_choosy) <= floor:
                break
            row = terms.rows[index]
            actions.append(_sell(BARRELS[kind], row.market, BARRELS[row.kind], at))
            earned += price + perks.refined_price_rise
            offers[index] = offers[index][1:]
            left[kind] -= 1
    after = market_offers(tuple(offers)) if actions else markets
    return Trades(tuple(actions), earned, tuple(left), after)


@cached
def nearest_order(
    terms: Terms, oil: Oil, orders: DealRows, top: tuple[int, ...]
) -> tuple[float, Oil]:
    """The most that an order in reach pays, weighted by progress, and the barrels held for it."""
    best, kept = 0.0, NO_OIL
    for kinds, pay in orders_within_reach(terms, orders, top):
        left = list(oil)
        covered = sum(pick_barrel(left, kind) is not None for kind in kinds)
        if (progress := pay * (covered / len(kinds)) ** 2) > best:
            best, kept = progress, tuple(had - has for had, has in zip(oil, left, strict=True))
    return best, kept


@cached
def orders_within_reach(
    terms: Terms, orders: DealRows, top: tuple[int, ...]
) -> list[tuple[tuple[int, ...], int]]:
    """The kinds and the pay of each order whose grades the network can reach."""
    deals = [highest_grade_first(asks) for asks in orders]
    return [
        (kinds, sum(terms.config.orders.pay.at(GRADE_OF[kind]) for kind in kinds))
        for kinds in deals
        if all(GRADE_OF[kind] <= top[COLOUR_OF[kind]] for kind in kinds)
    ]


@cached_for_search
def _crude_demand(
    terms: Terms, network: RatedNetwork, per_pipeline: int
) -> tuple[tuple[float, float], ...]:
    """For each colour, what a barrel of crude earns and how many a run takes."""
    found = []
    for colour in range(len(COLOURS)):
        attached = [each for each in network.attached.pipelines if each.colour == colour]
        count = sum(each.reach[CRUDE] > CRUDE for each in attached) or _WORKER_BARRELS
        crude, best = terms.prices[KIND[colour][CRUDE]], network.best[colour]
        earns = terms.margins[KIND[colour][best]] if best else network.prospects[colour]
        found.append((crude + earns, count * per_pipeline))
    return tuple(found)


@cached
def _crude_rows(terms: Terms, space: Space, perks: Perks) -> list[int]:
    return [index for index in terms.rows_visited(space, perks) if terms.rows[index].grade == CRUDE]


@cached
def _shopping_list(
    terms: Terms,
    on_sale: tuple[tuple[int, tuple[Offer, ...]], ...],
    demand: tuple[tuple[float, float], ...],
    crude: Oil,
    room: int,
) -> tuple[tuple[_ForSale, ...], list[int]]:
    """The crude worth buying, the most useful barrel first, and the running total of its prices.

    `on_sale` has the index and the offers of each row. The choice is greedy.
    """
    left, held = dict(on_sale), list(crude)
    wanted: list[_ForSale] = []
    while len(wanted) < room:
        gains = []
        for index, offers in left.items():
            if offers:
                colour = terms.rows[index].colour
                earns, per_run = demand[colour]
                price, _ = offers[0]
                # Half the price, so that the list errs on the long side: the search weighs it.
                gains.append((earns * _CRUDE_DECAY ** (held[colour] / per_run) - price / 2, index))
        gain, index = max(gains or [(0, 0)])
        if gain <= 0:
            break
        price, at = left[index][0]
        wanted.append(_ForSale(price, index, at))
        left[index] = left[index][1:]
        held[terms.rows[index].colour] += 1
    return tuple(wanted), list(itertools.accumulate([barrel.price for barrel in wanted]))


@cached_for_search
def _purchases(
    terms: Terms, wanted: tuple[_ForSale, ...], oil: Oil, markets: MarketOffers
) -> Trades:
    offers, after, actions = list(markets.offers), list(oil), []
    for _, index, at in wanted:
        row = terms.rows[index]
        actions.append(_buy(row.market, BARRELS[row.kind], at))
        offers[index] = offers[index][1:]
        after[row.kind] += 1
    cost = sum(barrel.price for barrel in wanted)
    return Trades(tuple(actions), -cost, tuple(after), market_offers(tuple(offers)))


def _applied(position: Position, trades: Trades) -> Position:
    after = position.then(*trades.actions)
    after.cash, after.oil, after.markets = position.cash + trades.cash, trades.oil, trades.markets
    return after


def _sale_moves(terms: Terms, position: Position, space: Space) -> list[Position]:
    """Sells everything, or only at good prices, or that while saving for the nearest order."""
    refined, perks = refined_of(position.oil), position.perks
    if not any(itertools.compress(_outlets(terms, space, perks), refined)):
        return [position]
    _, kept = nearest_order(terms, refined, position.orders, position.network.top)
    by_oil_left = {}
    for way in dict.fromkeys([(NO_OIL, False), (NO_OIL, True), (kept, True)]):
        trades = _sales(terms, space, perks, position.oil, position.markets, *way)
        by_oil_left[trades.oil] = trades
    return [_applied(position, each) if each.actions else position for each in by_oil_left.values()]


def _purchase_moves(view: TableView, position: Position, space: Space) -> Iterator[Position]:
    """Buys all the crude that is affordable, that less the machine fee, or half of it."""
    crude, perks = position.oil[OF_GRADE[CRUDE]], position.perks
    room = position.room(view, CRUDE)
    if room <= 0:
        return
    on_sale = [
        (index, position.markets.offers[index]) for index in _crude_rows(view.terms, space, perks)
    ]
    demand = _crude_demand(view.terms, position.network, perks.barrels_per_pipeline)
    wanted, costs = _shopping_list(view.terms, tuple(on_sale), demand, crude, room)
    fee = perks.machine_phase_fee if position.network.attached.pipelines else 0
    most, with_fee = bisect.bisect(costs, position.cash), bisect.bisect(costs, position.cash - fee)
    for count in dict.fromkeys((most, with_fee, (most + 1) // 2)):
        if count:
            trades = _purchases(view.terms, wanted[:count], position.oil, position.markets)
            yield _applied(position, trades)


@cached_in_view
def _refined_on_sale(
    view: TableView, space: Space, perks: Perks, markets: MarketOffers
) -> list[_ForSale]:
    """The refined barrels that this action could buy, cheapest first."""
    if takes_any_colour(perks, space):
        return []  # `MarketOffers` does not know which colours its owner has left where.
    return sorted(
        _ForSale(price, index, at)
        for index in view.terms.rows_visited(space, perks)
        if view.terms.rows[index].grade != CRUDE
        for price, at in view.terms.rows[index].spaces
        if (price, at) not in markets.offers[index] and (index, at) not in view.off_colour_spaces
    )


def _topped_up(
    view: TableView, position: Position, on_sale: list[_ForSale], lacking: Sequence[int]
) -> Position | None:
    """Buys the refined barrels that a deal lacks, if they are here and can be paid and stored."""
    left = list(on_sale)
    for asked in lacking:
        fitting = (
            o for o in left if BARRELS[view.terms.rows[o.row].kind].stands_in_for(BARRELS[asked])
        )
        if (offer := next(fitting, None)) is None:
            return None
        left.remove(offer)
        price, index, at = offer
        market, kind = view.terms.rows[index].market, view.terms.rows[index].kind
        position = position.then(_buy(market, BARRELS[kind], at))
        position.cash -= price + position.perks.refined_price_rise
        position.oil = replaced(position.oil, kind, position.oil[kind] + 1)
        if position.cash < 0 or position.room(view, GRADE_OF[kind]) < 0:
            return None
        freed = tuple(sorted((*position.markets.offers[index], (price, at)), reverse=True))
        position.markets = market_offers(replaced(position.markets.offers, index, freed))
    return position


@cached
def _nearly_filled(
    terms: Terms, refined: Oil, contracts: tuple[HeldContract, ...], orders: DealRows
) -> list[tuple[int, ...]]:
    """The kinds that each contract or order lacks, if they are few enough to buy."""
    due = [contract.due for contract in contracts]
    lacks = (kinds_lacking(refined, asks) for asks in itertools.chain(due, orders) if asks)
    return [kinds for kinds in lacks if 0 < len(kinds) <= _MOST_TOPPED_UP]


def _top_up_moves(view: TableView, position: Position, space: Space) -> Iterator[Position]:
    refined = refined_of(position.oil)
    lacks = _nearly_filled(view.terms, refined, position.contracts, position.orders)
    if lacks and (on_sale := _refined_on_sale(view, space, position.perks, position.markets)):
        for lacking in lacks:
            if topped := _topped_up(view, position, on_sale, lacking):
                yield topped


def market_moves(view: TableView, position: Position, space: Space) -> list[Position]:
    """The ways to trade at a market: top up a deal or sell, and then perhaps buy crude."""
    found = []
    for start in (*_top_up_moves(view, position, space), *_sale_moves(view.terms, position, space)):
        if start is not position:
            found.append(start)
        found += _purchase_moves(view, start, space)
    return [move.done() for move in found]


def stocking_moves(
    view: TableView, position: Position, space: Space, kept: Oil, colours: Sequence[int]
) -> Iterator[Position]:
    """Sells all but `kept`, and then buys a barrel of crude for each of `colours`, if it can."""
    sales = _sales(view.terms, space, position.perks, position.oil, position.markets, kept, False)
    after, rows = _applied(position, sales), _crude_rows(view.terms, space, position.perks)
    for colour in colours:
        on_sale = [
            _ForSale(price, index, at)
            for index in rows
            if view.terms.rows[index].colour == colour
            for price, at in after.markets.offers[index][:1]
            if price <= after.cash and after.room(view, CRUDE) > 0
        ]
        if on_sale:
            after = _applied(
                after, _purchases(view.terms, (min(on_sale),), after.oil, after.markets)
            )
    if after.actions != position.actions:
        yield after.then(DONE)
