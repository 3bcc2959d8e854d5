"""One player's position and what is left on the table, small enough to copy thousands of times."""

import functools
from dataclasses import dataclass
from typing import NamedTuple

from game.pipeline.actions import Action
from game.pipeline.bots.model.barrels import BARRELS, Oil, by_grade
from game.pipeline.bots.model.layout import Layout
from game.pipeline.bots.model.rated_network import RatedNetwork, rated_network
from game.pipeline.bots.model.view import Offer, TableView, cached_in_view
from game.pipeline.config.amounts import SEATS
from game.pipeline.names import INNER_SPACES, QUADRANTS, PromptKind, Space, TileDisplay, Upgrade
from game.pipeline.network import Network
from game.pipeline.oil import CRUDE, Deal
from game.pipeline.perks import Cards, Perks
from game.pipeline.state import Contract, PipelineState, Shelf, full_shelf, replaced

DealRows = tuple[tuple[Deal | None, ...], ...]  # The contracts, or the orders, on display.
_INNER = frozenset(INNER_SPACES)
_NONE_SPENT = frozenset[int]()


class HeldContract(NamedTuple):
    asks: Deal
    open_slots: tuple[int, ...]  # Empty while it is deferred.
    filling: int  # Which of this year's fillings is under way. 0 while it is deferred.


@dataclass(eq=False, slots=True)  # Compared by identity, which makes it a cheap key.
class MarketOffers:
    """For each market row, the crude on sale or the refined spaces that are free, best first."""

    offers: tuple[tuple[Offer, ...], ...]


@cached_in_view
def market_offers(view: TableView, offers: tuple[tuple[Offer, ...], ...]) -> MarketOffers:
    """One object for equal markets, so that lines of play which meet share their cached work."""
    return MarketOffers(offers)


class Supply(NamedTuple):
    """What the board has left, markets and orders apart."""

    tanks: tuple[Offer, ...]
    machines: tuple[Offer, ...]
    tiles: int  # A bit for each of `TableView.tiles` that is still there.
    open_quadrants: tuple[TileDisplay, ...]
    opened_this_year: bool
    contracts: DealRows
    face_up: tuple[Upgrade, ...]


class Places(NamedTuple):
    """In the turn order, from 0."""

    last_round: int
    this_round: int


# Looking one up is several times quicker than making it.
_PLACES = [[Places(last, this) for this in range(max(SEATS))] for last in range(max(SEATS))]


@dataclass(slots=True)
class Position:
    """A move copies a position and assigns to the copy. The fields' values are immutable."""

    cash: int
    oil: Oil
    tanks: tuple[int, ...]
    network: RatedNetwork
    perks: Perks
    upgrades: Cards
    contracts: tuple[HeldContract, ...]
    orders_filled: tuple[Deal, ...]
    penalties: int
    markets: MarketOffers
    orders: DealRows
    supply: Supply
    year: int
    round: int
    places: Places
    spent: frozenset[int]  # The segments that may not run again this turn.
    worked: tuple[Space, ...]  # Where each of this turn's actions began.
    actions: tuple[Action, ...]  # Of this turn, so far.

    def then(self, *actions: Action) -> "Position":
        """A copy, for the caller to change as these actions would."""
        # Twice as quick as any way to copy that does not name the fields.
        return Position(
            self.cash, self.oil, self.tanks, self.network, self.perks, self.upgrades,
            self.contracts, self.orders_filled, self.penalties, self.markets, self.orders,
            self.supply, self.year, self.round, self.places, self.spent, self.worked,
            self.actions + actions,
        )  # fmt: skip

    def room(self, view: TableView, grade: int) -> int:
        return self.tanks[grade] * view.barrels_per_tank - by_grade(self.oil)[grade]

    def set_layout(self, view: TableView, layout: Layout) -> None:
        self.network = rated_network(view, layout, self.perks.pipeline_bonus)


def position_of(view: TableView, state: PipelineState) -> Position:
    """The position of the player to move. `state` is the view's, or later in the same turn."""
    player, board = state.player, state.board
    layout, is_begun = _layout_of(view, player.network), state.stage is not PromptKind.TANKS
    supply = Supply(
        tanks=stock_of(board.tanks),
        machines=stock_of(board.machines),
        tiles=sum(
            1 << bit
            for bit, (display, slot, _) in enumerate(view.tiles)
            if display is None or board.display(display)[slot]
        ),
        open_quadrants=board.open_quadrants,
        opened_this_year=board.opened_this_year,
        contracts=board.deals(of_orders=False),
        face_up=tuple(pile.upgrade for pile in board.upgrades if pile.face_up),
    )
    place = state.order.index(state.turn.seat)
    return Position(
        cash=player.cash,
        oil=tuple(map(player.held, BARRELS)),
        # Until the first tanks are placed, the suggested ones stand in.
        tanks=player.tanks if any(player.tanks) or is_begun else view.config.suggested_tanks,
        network=rated_network(view, layout, player.perks.pipeline_bonus),
        perks=player.perks,
        upgrades=player.upgrades,
        contracts=tuple(map(_held_contract, player.contracts)),
        orders_filled=player.orders,
        penalties=player.penalties,
        markets=_markets_of(view, state),
        orders=board.orders,
        supply=supply,
        year=state.year,
        round=state.round,
        places=Places(place, place),
        spent=frozenset(map(layout.packed_spot, state.turn.spent)),
        worked=state.turn.worked,
        actions=(),
    )


@cached_in_view
def _layout_of(view: TableView, network: Network) -> Layout:
    return Layout.of(network, view.longest_pipeline)


def stock_of(shelf: Shelf) -> tuple[Offer, ...]:
    """What is left on a shop's shelf, cheapest first."""
    return tuple((price, space) for space, price in enumerate(shelf.prices) if shelf.stocked[space])


def without_deal(rows: DealRows, row: int, slot: int) -> DealRows:
    return replaced(rows, row, replaced(rows[row], slot, None))


@functools.lru_cache(maxsize=1024)
def new_contract(asks: Deal, deferred: bool = False) -> HeldContract:
    return HeldContract(asks, (), 0) if deferred else HeldContract(asks, tuple(range(len(asks))), 1)


def _held_contract(contract: Contract) -> HeldContract:
    if contract.deferred:
        return new_contract(contract.asks, deferred=True)
    empty = tuple(slot for slot, barrel in enumerate(contract.filled) if barrel is None)
    return HeldContract(contract.asks, empty, contract.filling)


def _markets_of(view: TableView, state: PipelineState) -> MarketOffers:
    offers = []
    real_rows = (row for rows in state.markets for row in rows)
    for row, (barrel, _, oil) in zip(view.rows, real_rows, strict=True):
        wanted = barrel.colour if barrel.grade == CRUDE else None
        offers.append(tuple(offer for offer in row.spaces if oil[offer[1]] is wanted))
    return market_offers(view, tuple(offers))


def turns_left(view: TableView, position: Position) -> int:
    """The player's turns to the end of the game, the one about to begin included."""
    return sum(view.rounds_per_year[position.year - 1 :]) - position.round + 1


def turns_left_in_year(view: TableView, position: Position) -> int:
    return view.rounds_per_year[position.year - 1] - position.round + 1


def at_next_turn(view: TableView, position: Position) -> Position:
    """The position at the start of its next turn, if nobody else did anything meanwhile."""
    ended = position.then()
    ended.spent, ended.worked = _NONE_SPENT, ()
    ended.round += 1
    place = position.places.this_round
    ended.places = _PLACES[place][place if _INNER.isdisjoint(position.worked) else 0]
    if position.round < view.rounds_per_year[position.year - 1]:
        return ended
    kept = [contract for contract in position.contracts if not contract.open_slots]
    ended.penalties += len(position.contracts) - len(kept)
    ended.contracts = tuple(kept)
    if position.year < view.years:
        ended.year, ended.round = position.year + 1, 1
        ended.contracts = tuple(new_contract(contract.asks) for contract in kept)
        ended.markets = _restocked(view, position.markets)
        ended.supply = _refilled(view, position.supply, ended.year)
    return ended


@cached_in_view
def _restocked(view: TableView, markets: MarketOffers) -> MarketOffers:
    offers = [_restocked_row(view, index, left) for index, left in enumerate(markets.offers)]
    return market_offers(view, tuple(offers))


@cached_in_view
def _restocked_row(view: TableView, index: int, left: tuple[Offer, ...]) -> tuple[Offer, ...]:
    row = view.rows[index]
    back = sorted(set(row.spaces).difference(left), reverse=True)[: row.restocked]
    return tuple(offer for offer in row.spaces if offer in left or offer in back)


@cached_in_view
def _refilled(view: TableView, supply: Supply, year: int) -> Supply:
    """The supply after a refresh. The tiles that it will draw are unknown, so shops have none."""
    board = view.state.board
    all_open = view.config.government.most_open_in(year) == len(QUADRANTS)
    tops = [row.top if year == view.state.year + 1 else None for row in board.contracts]
    return Supply(
        tanks=stock_of(full_shelf(board.tanks.prices)),
        machines=stock_of(full_shelf(board.machines.prices)),
        tiles=supply.tiles & ~view.shop_mask,
        open_quadrants=QUADRANTS if all_open else supply.open_quadrants,
        opened_this_year=False,
        contracts=tuple((top, *row)[:-1] for top, row in zip(tops, supply.contracts, strict=True)),
        face_up=tuple(pile.upgrade for pile in board.upgrades),
    )
