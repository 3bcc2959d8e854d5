"""The table as a bot sees it when it begins to plan: all that stays fixed during one search."""

import copy
import itertools
import weakref
from collections import defaultdict
from collections.abc import Hashable
from typing import Any, NamedTuple, cast

from game.pipeline.bots.model.caches import Cached, trim_caches
from game.pipeline.bots.model.terms import terms_of
from game.pipeline.config import PipelineConfig
from game.pipeline.names import (
    DISPLAYS,
    QUADRANTS,
    SHOP_DISPLAYS,
    TileDisplay,
    Upgrade,
)
from game.pipeline.state import PipelineState, Turn
from game.pipeline.tiles import Tile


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
        self.terms = terms_of(config, state)
        self.caches: defaultdict[object, dict[Hashable, Any]] = defaultdict(dict)
        weakref.finalize(self, trim_caches)
        # The rows and spaces that hold a barrel of another colour than their own.
        self.off_colour_spaces = {
            (index, space)
            for index, row in enumerate(itertools.chain(*state.markets))
            for space, colour in enumerate(row.oil)
            if colour not in (None, row.kind.colour)
        }
        self._next_cards = {
            (pile.upgrade, held)
            for pile in state.board.upgrades
            for held, count in enumerate(pile.cards)
            if count
        }
        self.tiles = _shown_tiles(state)
        self.display_masks = {
            display: sum(1 << bit for bit, at in enumerate(self.tiles) if at.display is display)
            for display in (*DISPLAYS, None)
        }
        self.shop_mask = sum(self.display_masks[shop] for shop in SHOP_DISPLAYS.values())
        self.neighbourhoods = {quadrant: self._neighbourhoods(quadrant) for quadrant in QUADRANTS}

    def of_rival(self, seat: int) -> "TableView":
        """The same table with another player to move. It shares this view's caches."""
        view = copy.copy(self)
        view.state = self.state._replace(turn=Turn(seat))
        return view

    def has_card(self, upgrade: Upgrade, held: int) -> bool:
        """Whether a player with so many levels of an upgrade would find its next card."""
        return (upgrade, held) in self._next_cards

    def _neighbourhoods(self, quadrant: TileDisplay) -> list[Neighbourhood]:
        bit_of = {at.slot: 1 << bit for bit, at in enumerate(self.tiles) if at.display is quadrant}
        slots = self.config.government.slots
        return [
            Neighbourhood(bit, bit + sum(bit_of.get(other, 0) for other in slots[slot].touching))
            for slot, bit in bit_of.items()
        ]


def cached_in_view(function: Cached) -> Cached:
    """Memoises a function for the life of the view that is its first argument.

    It is for what depends on the state. `caches` has quicker ones for what needs only the terms.
    Rivals' views share the cache, so a function that depends on the seat takes it as an argument.
    """

    def recall(view: TableView, *arguments: Hashable) -> Any:
        cache = view.caches[function]
        found = cache.get(arguments)
        if found is None:
            found = cache[arguments] = function(view, *arguments)
        return found

    return cast(Cached, recall)


def _shown_tiles(state: PipelineState) -> list[ShownTile]:
    shown = [
        ShownTile(display, slot, tile)
        for display in DISPLAYS
        for slot, tile in enumerate(state.board.display(display))
        if tile
    ]
    return shown + [ShownTile(None, slot, tile) for slot, tile in enumerate(state.turn.hand)]
