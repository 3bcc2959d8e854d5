"""One player's position and what is left on the table, small enough to copy thousands of times."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from game.pipeline.actions import Action, Done
from game.pipeline.bots.model.barrels import BARRELS, Oil, by_grade
from game.pipeline.bots.model.caches import cached, cached_for_search
from game.pipeline.bots.model.layout import Layout
from game.pipeline.bots.model.rated_network import RatedNetwork, rated_network
from game.pipeline.bots.model.terms import Offer, Terms
from game.pipeline.bots.model.view import TableView, cached_in_view
from game.pipeline.config.amounts import SEATS
from game.pipeline.names import INNER_SPACES, QUADRANTS, PromptKind, Space, TileDisplay, Upgrade
from game.pipeline.network import Network
from game.pipeline.oil import CRUDE, Deal
from game.pipeline.perks import Cards, Perks
from game.pipeline.state import Contract, PipelineState, Shelf, full_shelf, replaced

DONE = Done()
_INNER = frozenset(INNER_SPACES)
_NONE_SPENT = frozenset[int]()


# The next three classes are compared by identity, which makes them cheap keys. Their makers give
# one object for equal values, so that lines of play which meet share their cached work.
@dataclass(eq=False, slots=True)
class HeldContract:
    asks: Deal
    open_slots: tuple[int, ...]  # Empty while it is deferred.
    filling: int  # Which of this year's fillings is under way. 0 while it is deferred.
    due: Deal = field(init=False)  # The barrels of the open slots.

    def __post_init__(self) -> None:
        self.due = tuple([self.asks[slot] for slot in self.open_slots])


@dataclass(eq=False, slots=True)
class DealRows:
    """The contracts, or the orders, on display."""

    rows: tuple[tuple[Deal | None, ...], ...]

    def __iter__(self) -> Iterator[Deal]:
        return filter(None, itertools.chain(*self.rows))


@dataclass(eq=False, slots=True)
class MarketOffers:
    """For each market row, the crude on sale or the refined spaces that are free, best first."""

    offers: tuple[tuple[Offer, ...], ...]


held_contract, deal_rows = cached(HeldContract), cached(DealRows)
market_offers = cached_for_search(MarketOffers)


@dataclass(slots=True)
class Supply:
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


@dataclass(eq=False, slots=True)
class Position:
    """A move copies a position and assigns to the copy. The fields' values are shared."""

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

    def done(self) -> "Position":
        """Ends the action of a fresh copy."""
        self.actions += (DONE,)
        return self

    def own_supply(self) -> Supply:
        """Gives a fresh copy a supply of its own, for the caller to change."""
        old = self.supply
        self.supply = Supply(
            old.tanks, old.machines, old.tiles, old.open_quadrants, old.opened_this_year,
            old.contracts, old.face_up,
        )  # fmt: skip
        return self.supply

    def room(self, view: TableView, grade: int) -> int:
        return self.tanks[grade] * view.terms.barrels_per_tank - by_grade(self.oil)[grade]

    def set_layout(self, view: TableView, layout: Layout) -> None:
        self.network = rated_network(view.terms, layout, self.perks.pipeline_bonus)


class Appraisal(NamedTuple):
    """Moves that depend on what some positions are worth, were their turns to end there.

    They wait, so that the search can evaluate the positions of many appraisals as one batch.
    """

    positions: list[Position]
    moves: Callable[[list[float]], Iterable[Position]]


Moves = Iterable[Position | Appraisal]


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
        contracts=deal_rows(board.deals(of_orders=False)),
        face_up=tuple(pile.upgrade for pile in board.upgrades if pile.face_up),
    )
    place = state.order.index(state.turn.seat)
    return Position(
        cash=player.cash,
        oil=tuple(map(player.held, BARRELS)),
        # Until the first tanks are placed, the suggested ones stand in.
        tanks=player.tanks if any(player.tanks) or is_begun else view.config.suggested_tanks,
        network=rated_network(view.terms, layout, player.perks.pipeline_bonus),
        perks=player.perks,
        upgrades=player.upgrades,
        contracts=tuple(map(_held_contract, player.contracts)),
        orders_filled=player.orders,
        penalties=player.penalties,
        markets=_markets_of(view, state),
        orders=deal_rows(board.orders),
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
    return Layout.of(network, view.terms.longest_pipeline)


def stock_of(shelf: Shelf) -> tuple[Offer, ...]:
    """What is left on a shop's shelf, cheapest first."""
    return tuple((price, space) for space, price in enumerate(shelf.prices) if shelf.stocked[space])


@cached
def without_deal(shown: DealRows, row: int, slot: int) -> DealRows:
    return deal_rows(replaced(shown.rows, row, replaced(shown.rows[row], slot, None)))


@cached
def new_contract(asks: Deal, deferred: bool = False) -> HeldContract:
    return held_contract(asks, () if deferred else tuple(range(len(asks))), int(not deferred))


def _held_contract(contract: Contract) -> HeldContract:
    if contract.deferred:
        return new_contract(contract.asks, deferred=True)
    empty = tuple(slot for slot, barrel in enumerate(contract.filled) if barrel is None)
    return held_contract(contract.asks, empty, contract.filling)


def _markets_of(view: TableView, state: PipelineState) -> MarketOffers:
    offers = []
    real_rows = (row for rows in state.markets for row in rows)
    for row, (barrel, _, oil) in zip(view.terms.rows, real_rows, strict=True):
        wanted = barrel.colour if barrel.grade == CRUDE else None
        offers.append(tuple(offer for offer in row.spaces if oil[offer[1]] is wanted))
    return market_offers(tuple(offers))


def turns_left(view: TableView, position: Position) -> int:
    """The player's turns to the end of the game, the one about to begin included."""
    return view.terms.turns_from_year[position.year - 1] - position.round + 1


def turns_left_in_year(view: TableView, position: Position) -> int:
    return view.terms.rounds_per_year[position.year - 1] - position.round + 1


def at_next_turn(view: TableView, position: Position) -> Position:
    """The position at the start of its next turn, if nobody else did anything meanwhile."""
    ended = position.then()
    ended.spent, ended.worked = _NONE_SPENT, ()
    ended.round += 1
    place = position.places.this_round
    ended.places = _PLACES[place][place if _INNER.isdisjoint(position.worked) else 0]
    if position.round < view.terms.rounds_per_year[position.year - 1]:
        return ended
    is_last = position.year == view.terms.years
    ended.contracts, failed = _kept_contracts(position.contracts, is_last)
    ended.penalties += failed
    if not is_last:
        ended.year, ended.round = position.year + 1, 1
        ended.markets = _restocked(view.terms, position.markets)
        ended.supply = _refilled(view, position.supply, ended.year)
    return ended


@cached
def _kept_contracts(
    contracts: tuple[HeldContract, ...], is_last_year: bool
) -> tuple[tuple[HeldContract, ...], int]:
    """The contracts after a year's end, and how many have failed."""
    kept = [
        each if is_last_year else new_contract(each.asks)
        for each in contracts
        if not each.open_slots
    ]
    return tuple(kept), len(contracts) - len(kept)


@cached_for_search
def _restocked(terms: Terms, markets: MarketOffers) -> MarketOffers:
    offers = [_restocked_row(terms, index, left) for index, left in enumerate(markets.offers)]
    return market_offers(tuple(offers))


@cached
def _restocked_row(terms: Terms, index: int, left: tuple[Offer, ...]) -> tuple[Offer, ...]:
    row = terms.rows[index]
    back = sorted(set(row.spaces).difference(left), reverse=True)[: row.restocked]
    return tuple(offer for offer in row.spaces if offer in left or offer in back)


def _refilled(view: TableView, supply: Supply, year: int) -> Supply:
    """The supply after a refresh. The tiles that it will draw are unknown, so shops have none."""
    tanks, machines, face_up, all_open, contracts = _renewed(view, supply.contracts, year)
    opened = QUADRANTS if all_open else supply.open_quadrants
    return Supply(
        tanks, machines, supply.tiles & ~view.shop_mask, opened, False, contracts, face_up
    )


@cached_in_view
def _renewed(
    view: TableView, contracts: DealRows, year: int
) -> tuple[tuple[Offer, ...], tuple[Offer, ...], tuple[Upgrade, ...], bool, DealRows]:
    """A new year's tanks, machines and upgrades, whether all quadrants open, and its contracts."""
    board = view.state.board
    tops = [row.top if year == view.state.year + 1 else None for row in board.contracts]
    rows = tuple((top, *row)[:-1] for top, row in zip(tops, contracts.rows, strict=True))
    return (
        stock_of(full_shelf(board.tanks.prices)),
        stock_of(full_shelf(board.machines.prices)),
        tuple(pile.upgrade for pile in board.upgrades),
        view.config.government.most_open_in(year) == len(QUADRANTS),
        deal_rows(rows),
    )
