"""What rivals are about to take from the table, and what that leaves."""

from collections.abc import Iterable
from dataclasses import replace

from game.pipeline import actions as act
from game.pipeline.bots.model.barrels import KIND_OF
from game.pipeline.bots.model.building import remove_tiles
from game.pipeline.bots.model.caches import cached_for_search
from game.pipeline.bots.model.position import (
    MarketOffers,
    Position,
    at_next_turn,
    market_offers,
    position_of,
    turns_left,
    without_deal,
)
from game.pipeline.bots.model.terms import Terms
from game.pipeline.bots.model.view import TableView
from game.pipeline.bots.search.turns import Search, TurnCandidate
from game.pipeline.names import INNER_SPACES, SHOP_DISPLAYS, Space, TileDisplay
from game.pipeline.oil import CRUDE

_TAKING_NOTHING = frozenset((act.Done, act.Lay, act.Refine, act.Deliver, act.MachinePhase))


class Rival:
    """A rival, assumed to play greedily, a turn at a time, as if it had the table to itself."""

    def __init__(self, search: Search, seat: int) -> None:
        state, view = search.view.state, search.view.of_rival(seat)
        self.search = Search(view, search.skill, search.evaluator)
        self.position = position_of(view, view.state)
        if seat in state.next_order:
            self.position = at_next_turn(view, self.position)
        self._turns: dict[int, Position] = {}

    def turn(self, turns: int) -> Position:
        """Its position at the end of the turn that it begins with so many turns left."""
        while turns not in self._turns:
            start = replace(self.search.with_yearly_gifts(self.position), actions=())
            (options,) = self.search.turns_after_gifts([start])
            best = max(options, key=lambda option: option.worth)
            self._turns[turns_left(self.search.view, self.position)] = best.ending
            self.position = best.position
        return self._turns[turns]


class Forecast:
    """What the rivals will leave a bot. They are assumed to keep their order among themselves."""

    def __init__(self, search: Search, is_on: bool) -> None:
        """Unless it `is_on`, the rivals take nothing."""
        self._view, state = search.view, search.view.state
        seats = [seat for seat in state.order if seat != state.turn.seat]
        self._rivals = [Rival(search, seat) for seat in seats if is_on]

    def first_start(self, position: Position) -> Position:
        """The position once the rivals who come before it in this round have played."""
        turns = turns_left(self._view, position)
        earlier = [rival.turn(turns) for rival in self._rivals[: position.places.this_round]]
        return after_rivals(self._view, position, [a for rival in earlier for a in rival.actions])

    def next_start(self, option: TurnCandidate) -> Position:
        """The position once all who come before its next turn have played."""
        view, position = self._view, option.ending
        if not self._rivals:
            return option.position
        if position is option.position:  # It has only placed its first tanks.
            return self.first_start(position)
        later = [
            rival.turn(turns_left(view, position))
            for rival in self._rivals[position.places.this_round :]
        ]
        position = at_next_turn(
            view, after_rivals(view, position, [a for r in later for a in r.actions])
        )
        jumps = sum(any(space in INNER_SPACES for space in rival.worked) for rival in later)
        place = min(len(self._rivals), position.places.this_round + jumps)
        position.places = position.places._replace(this_round=place)
        return self.first_start(position)


def after_rivals(view: TableView, position: Position, actions: Iterable[act.Action]) -> Position:
    """The position less what these actions take. If a space has gone already, the next goes."""
    position, rows, shop = position.then(), [], Space.TANKS
    for action in actions:
        if type(action) in _TAKING_NOTHING:  # Most do, and each case below takes time.
            continue
        match action:
            case act.Visit(space):
                shop = space
            case act.Sell(market=market, row=row):
                rows.append((market, KIND_OF[row]))
            case act.Buy(market, row) if row.grade == CRUDE:
                rows.append((market, KIND_OF[row]))
            case act.FillOrder(row, slot) | act.TakeContract(row, slot, from_orders=True):
                position.orders = without_deal(position.orders, row, slot)
            case act.TakeContract(row, slot):
                supply = position.own_supply()
                supply.contracts = without_deal(supply.contracts, row, slot)
            case act.TakeTank():
                position.own_supply().tanks = position.supply.tanks[1:]
            case act.TakeMachine():
                position.own_supply().machines = position.supply.machines[1:]
            case act.BuyUpgrade(upgrade) | act.TurnToken(upgrade):
                supply = position.own_supply()
                supply.face_up = tuple(other for other in supply.face_up if other is not upgrade)
            case _:
                _take_tiles(view, position, action, shop)
    position.markets = _traded(view.terms, position.markets, tuple(rows))
    return position


def _take_tiles(view: TableView, position: Position, action: act.Action, shop: Space) -> None:
    display: TileDisplay
    match action:
        case act.BuyShopTiles(slots):
            display = SHOP_DISPLAYS[shop]
        case act.BuyGovernmentTiles():
            display, slots = action.quadrant, action.slots
        case act.TakeGiftTile(display, slot):
            slots = (slot,)
        case _:
            return
    taken = sum(
        1 << bit for bit, at in enumerate(view.tiles) if at.display is display and at.slot in slots
    )
    remove_tiles(view, position, taken)


@cached_for_search
def _traded(
    terms: Terms, markets: MarketOffers, rows: tuple[tuple[Space, int], ...]
) -> MarketOffers:
    if not rows:
        return markets
    left = zip(terms.rows, markets.offers, strict=True)
    return market_offers(
        tuple(offers[rows.count((row.market, row.kind)) :] for row, offers in left)
    )
