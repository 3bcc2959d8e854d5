"""A position. Every part is immutable, so that successive states share all that is unchanged."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from game.core.rules import Result
from game.pipeline.events import Event
from game.pipeline.names import (
    DISPLAY_NUMBERS,
    MARKET_NUMBERS,
    MARKETS,
    PromptKind,
    Space,
    TileDisplay,
    Upgrade,
)
from game.pipeline.network import Network, SegmentKey
from game.pipeline.oil import Barrel, Colour, Deal
from game.pipeline.perks import NO_GIFTS, Cards, Gifts, Perks
from game.pipeline.tiles import Tile

T = TypeVar("T")


class Row(NamedTuple):
    """A market's row. `kind` is the barrel printed on it."""

    kind: Barrel
    prices: tuple[int, ...]  # Of the spaces in use, cheapest first.
    oil: tuple[Colour | None, ...]  # What lies on each space.


class Shelf(NamedTuple):
    """The spaces of a shop's tanks or machines."""

    prices: tuple[int, ...]  # Cheapest first.
    stocked: tuple[bool, ...]


class ContractRow(NamedTuple):
    shown: tuple[Deal | None, ...]  # From left to right.
    top: Deal | None
    stacked: int  # The top one included.
    unseen: tuple[Deal, ...]  # The tiles that a hidden one could turn out to be.


class UpgradePile(NamedTuple):
    upgrade: Upgrade
    cards: tuple[int, ...]  # How many are left, of levels 1 to 3.
    face_up: bool


class SharedBoard(NamedTuple):
    """All that the players share, but for the markets."""

    tanks: Shelf
    machines: Shelf
    contracts: tuple[ContractRow, ...]  # Low, mid, high.
    displays: tuple[tuple[Tile | None, ...], ...]  # In the order of `TileDisplay`.
    unseen_tiles: tuple[Tile, ...]
    open_quadrants: tuple[TileDisplay, ...] = ()
    opened_this_year: bool = False
    inner: tuple[Space, ...] = ()  # Beside each of `MARKETS`.
    costs: tuple[tuple[int, ...], ...] = ()  # By `Colour.number`, of each step.
    upgrades: tuple[UpgradePile, ...] = ()
    cards: tuple[int, ...] = ()  # The numbers of the valuation cards.
    orders: tuple[tuple[Deal | None, ...], ...] = ()  # Small, medium, large.

    def display(self, display: TileDisplay) -> tuple[Tile | None, ...]:
        return self.displays[DISPLAY_NUMBERS[display]]

    def deals(self, of_orders: bool) -> tuple[tuple[Deal | None, ...], ...]:
        """The rows of contracts on display, or those of orders."""
        return self.orders if of_orders else tuple(row.shown for row in self.contracts)

    def pile(self, upgrade: Upgrade) -> UpgradePile | None:
        return next((pile for pile in self.upgrades if pile.upgrade is upgrade), None)

    def across(self, space: Space) -> Space | None:
        """The other space of the same arm of the cross."""
        if space in MARKET_NUMBERS:
            return self.inner[MARKET_NUMBERS[space]]
        return MARKETS[self.inner.index(space)] if space in self.inner else None


class Contract(NamedTuple):
    asks: Deal
    filled: tuple[Barrel | None, ...]  # What lies on each of `asks`.
    deferred: bool = False
    filling: int = 1  # Which of this year's fillings that is.

    @property
    def is_complete(self) -> bool:
        return None not in self.filled

    @property
    def is_due(self) -> bool:
        """Whether it would fail if the year ended now."""
        return not self.deferred and None in self.filled


class WorkerPawn(NamedTuple):
    """`at` is the index of the player's own tile or machine, or a slot of `quadrant`."""

    space: Space
    at: int | None = None
    quadrant: TileDisplay | None = None


class PlayerState(NamedTuple):
    cash: int
    perks: Perks
    tanks: tuple[int, ...] = (0, 0, 0, 0)  # By grade.
    barrels: tuple[tuple[Barrel, ...], ...] = ((), (), (), ())  # By grade, each row sorted.
    network: Network = Network()
    contracts: tuple[Contract, ...] = ()
    orders: tuple[Deal, ...] = ()  # Those filled.
    upgrades: Cards = ()
    penalties: int = 0
    worker: WorkerPawn | None = None

    def level(self, upgrade: Upgrade) -> int:
        return self.upgrades.count(upgrade)

    def held(self, barrel: Barrel) -> int:
        return self.barrels[barrel.grade].count(barrel)

    def room(self, grade: int, barrels_per_tank: int) -> int:
        return self.tanks[grade] * barrels_per_tank - len(self.barrels[grade])


class Turn(NamedTuple):
    seat: int
    opening: "PipelineState | None" = None  # The position as this turn began.
    worked: tuple[Space, ...] = ()  # Where each of this turn's actions began.
    passed: bool = False
    early_phase_used: bool = False
    machine_phase_used: bool = False
    spent: frozenset[SegmentKey] = frozenset()  # The segments that may not run again this turn.
    # The action, run or gifts under way:
    space: Space | None = None  # None in a machine phase, and outside any action.
    deeds: tuple[Event, ...] = ()  # What has been traded, taken or loaded so far.
    hand: tuple[Tile, ...] = ()  # Tiles yet to be laid.
    gifts: Gifts = NO_GIFTS

    def deeds_of(self, kind: type[T]) -> list[T]:
        return [deed for deed in self.deeds if isinstance(deed, kind)]


class PipelineState(NamedTuple):
    stage: PromptKind
    turn: Turn
    players: tuple[PlayerState, ...]
    markets: tuple[tuple[Row, ...], ...]  # In the order of `MARKETS`.
    board: SharedBoard
    year: int = 1
    round: int = 1  # Within the year.
    order: tuple[int, ...] = ()  # The seats, in this round's turn order.
    next_order: tuple[int | None, ...] = ()
    result: Result | None = None

    @property
    def player(self) -> PlayerState:
        """Whose turn it is."""
        return self.players[self.turn.seat]

    def rows(self, market: Space) -> tuple[Row, ...]:
        return self.markets[MARKET_NUMBERS[market]]

    def row(self, market: Space, kind: Barrel) -> Row | None:
        return next((row for row in self.rows(market) if row.kind is kind), None)


def full_shelf(prices: tuple[int, ...]) -> Shelf:
    return Shelf(prices, (True,) * len(prices))


def empty_contract(asks: Deal, deferred: bool = False) -> Contract:
    return Contract(asks, (None,) * len(asks), deferred)


def item_at(items: Sequence[T], index: int) -> T | None:
    """None if there is no such index. Negative ones do not wrap round."""
    return items[index] if 0 <= index < len(items) else None


def replaced(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    return (*items[:index], item, *items[index + 1 :])


def without(items: tuple[T, ...], item: T) -> tuple[T, ...]:
    index = items.index(item)
    return items[:index] + items[index + 1 :]
