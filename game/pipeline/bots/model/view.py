"""The table as a bot sees it when it begins to plan: all that stays fixed during one search."""

import copy
import itertools
from collections import defaultdict
from collections.abc import Callable, Hashable
from statistics import fmean
from typing import Any, NamedTuple, TypeVar, cast

from game.pipeline.bots.model.barrels import BARRELS, COLOUR_OF, KIND, KIND_OF, OF_GRADE
from game.pipeline.config import PipelineConfig
from game.pipeline.names import (
    DISPLAYS,
    MARKETS,
    QUADRANTS,
    SHOP_DISPLAYS,
    TOP_LEVEL,
    Space,
    TileDisplay,
    Upgrade,
)
from game.pipeline.oil import CRUDE, MID, Barrel, Deal
from game.pipeline.perks import Perks
from game.pipeline.play.markets import markets_visited
from game.pipeline.scoring import Holdings, card_dollars
from game.pipeline.state import PipelineState, PlayerState, Turn
from game.pipeline.tiles import Tile

# What a mid-grade barrel sells for above its crude, in dollars at about the default prices.
_USUAL_MID_MARGIN = 35

Offer = tuple[int, int]  # A price and its space. A plain tuple, so that offers sort by price.

Cached = TypeVar("Cached", bound=Callable[..., Any])


class MarketRow(NamedTuple):
    market: Space
    kind: int  # Of the barrel printed on it, which has this colour and grade.
    colour: int
    grade: int
    spaces: tuple[Offer, ...]  # Crude cheapest first, refined dearest first.
    restocked: int  # How many spaces a refresh makes available again.


class ShownTile(NamedTuple):
    display: TileDisplay | None  # None for a tile in hand.
    slot: int
    tile: Tile


class Neighbourhood(NamedTuple):
    """A government tile and all that can be bought with it, as masks of `TableView.tiles`."""

    centre: int
    tiles: int


class TableView:
    """A set of tiles on display is a mask, with bit n for `tiles[n]`."""

    def __init__(self, config: PipelineConfig, state: PipelineState) -> None:
        self.config = config
        self.state = state
        self.costs = state.board.costs
        # Beyond this length, nothing improves. There are no costs until the table is set.
        self.longest_pipeline = max(map(sum, self.costs), default=0)
        # The configuration's attributes are slow to read, and these are read for every position.
        self.years, self.rounds_per_year = config.years, config.rounds_per_year
        self.barrels_per_tank = config.barrels_per_tank
        self.runs_once_a_turn = config.variants.pipeline_runs_once_per == "turn"
        self.caches: defaultdict[object, dict[Hashable, Any]] = defaultdict(dict)
        self.rows = _market_rows(config, state)
        # Indexes of `rows`: by market, and by the kind of barrel printed on them.
        self.rows_at = {
            m: [i for i, row in enumerate(self.rows) if row.market is m] for m in MARKETS
        }
        self.rows_of = [
            [index for index, row in enumerate(self.rows) if row.kind == kind]
            for kind in range(len(BARRELS))
        ]
        # The rows and spaces that hold a barrel of another colour than their own.
        self.off_colour_spaces = {
            (index, space)
            for index, row in enumerate(itertools.chain(*state.markets))
            for space, colour in enumerate(row.oil)
            if colour not in (None, row.kind.colour)
        }
        # By kind: the mean price of its spaces, and how much more that is than its crude's.
        self.prices = tuple(self._usual_price(barrel) for barrel in BARRELS)
        self.margins = tuple(
            max(0.0, price - self.prices[KIND[COLOUR_OF[kind]][CRUDE]])
            for kind, price in enumerate(self.prices)
        )
        # About $1. Tuned amounts are in units, so that they follow the prices of house rules.
        self.unit = max(1.0, fmean(self.margins[OF_GRADE[MID]])) / _USUAL_MID_MARGIN
        self.tiles = _shown_tiles(state)
        self.display_masks = {
            display: sum(1 << bit for bit, at in enumerate(self.tiles) if at.display is display)
            for display in (*DISPLAYS, None)
        }
        self.shop_mask = sum(self.display_masks[shop] for shop in SHOP_DISPLAYS.values())
        self.neighbourhoods = {quadrant: self._neighbourhoods(quadrant) for quadrant in QUADRANTS}
        valuation = config.valuation
        self._cards = [valuation.tile, *(valuation.cards[number] for number in state.board.cards)]
        self._nobody = PlayerState(0, state.player.perks)
        self.barrel_scores = tuple(self.score(barrels=(barrel,)) for barrel in BARRELS)

    def of_rival(self, seat: int) -> "TableView":
        """The same table with another player to move. It shares this view's caches."""
        view = copy.copy(self)
        view.state = self.state._replace(turn=Turn(seat))
        return view

    def score(
        self,
        player: PlayerState | None = None,
        barrels: Deal = (),
        pipelines: Deal = (),
        attached: Deal = (),
        contracts: tuple[Deal, ...] = (),
    ) -> int:
        """What these things alone would score at the end, with the valuation cards in play."""
        owner = player or self._nobody
        holdings = Holdings(self.config, owner, barrels, pipelines, attached, contracts)
        plain = holdings.barrel_dollars(barrels) + holdings.pipeline_dollars(pipelines)
        return plain + sum(card_dollars(holdings, card) for card in self._cards)

    def rows_visited(self, space: Space, perks: Perks) -> list[int]:
        """The indexes of the rows that one action at a market can trade in."""
        return [index for market in markets_visited(perks, space) for index in self.rows_at[market]]

    def has_card(self, upgrade: Upgrade, held: int) -> bool:
        """Whether a player with so many levels of an upgrade would find its next card."""
        pile = self.state.board.pile(upgrade)
        return bool(pile and held < TOP_LEVEL and pile.cards[held])

    def _usual_price(self, barrel: Barrel) -> float:
        kind = KIND_OF[barrel]
        prices = [price for row in self.rows if row.kind == kind for price, _ in row.spaces]
        return fmean(prices) if prices else self.config.contracts.pay.at(barrel.grade)

    def _neighbourhoods(self, quadrant: TileDisplay) -> list[Neighbourhood]:
        bit_of = {at.slot: 1 << bit for bit, at in enumerate(self.tiles) if at.display is quadrant}
        slots = self.config.government.slots
        return [
            Neighbourhood(bit, bit + sum(bit_of.get(other, 0) for other in slots[slot].touching))
            for slot, bit in bit_of.items()
        ]


def cached_in_view(function: Cached) -> Cached:
    """Memoises a function for the life of the view that is its first argument.

    Rivals' views share the cache, so a function that depends on the seat takes it as an argument.
    """

    def recall(view: TableView, *arguments: Hashable) -> Any:
        cache = view.caches[function]
        found = cache.get(arguments)
        if found is None:
            found = cache[arguments] = function(view, *arguments)
        return found

    return cast(Cached, recall)


def _market_rows(config: PipelineConfig, state: PipelineState) -> list[MarketRow]:
    rows = []
    for market, settings in zip(MARKETS, config.markets.each, strict=True):
        for kind, prices, _ in state.rows(market):
            spaces = tuple((price, space) for space, price in enumerate(prices))
            if kind.grade == CRUDE:
                restocked = config.markets.crude_added_yearly
            else:
                spaces, restocked = spaces[::-1], settings[kind].removed_yearly
            rows.append(
                MarketRow(market, KIND_OF[kind], kind.colour.number, kind.grade, spaces, restocked)
            )
    return rows


def _shown_tiles(state: PipelineState) -> list[ShownTile]:
    shown = [
        ShownTile(display, slot, tile)
        for display in DISPLAYS
        for slot, tile in enumerate(state.board.display(display))
        if tile
    ]
    return shown + [ShownTile(None, slot, tile) for slot, tile in enumerate(state.turn.hand)]
