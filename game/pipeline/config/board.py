"""The settings of the markets, the shops, the government's pipes, contracts and orders."""

import functools
from typing import Annotated, NamedTuple, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from game.core.files.models import Model, problem
from game.core.words import shortened
from game.pipeline.config.amounts import (
    MOST_LISTED,
    ByPlayers,
    ByRefinedGrade,
    Count,
    Dollars,
    Positive,
    Prices,
    Sparse,
)
from game.pipeline.names import QUADRANTS
from game.pipeline.oil import CRUDE, Barrel, Deal, parse_barrels
from game.pipeline.tiles import Cell, neighbours

MOST_BARRELS_IN_A_DEAL = 10
MOST_TILES_BOUGHT_AT_ONCE = 6
MOST_TILES_PER_PLAYER = 5
MOST_LAYOUT_CELLS = 8
MOST_TILES_AROUND_A_TILE = 6
MOST_SHOP_PRICES = 10


class MarketRow(Sparse):
    prices: Prices
    removed_yearly: Count = 0


RowName = Annotated[Barrel, BeforeValidator(lambda name: str(name).strip().upper())]
Market = dict[RowName, MarketRow]


class Markets(Model):
    spaces_per_price: Positive
    crude_spaces: ByPlayers
    refined_spaces: ByPlayers
    crude_added_yearly: Count
    crude: Market
    market_1: Market
    market_2: Market
    market_3: Market

    @property
    def each(self) -> tuple[Market, ...]:
        return self.crude, self.market_1, self.market_2, self.market_3

    def prices_in_use(self, kind: Barrel, row: MarketRow, seat_count: int) -> tuple[int, ...]:
        """A row's spaces, cheapest first. A short row uses all that it has."""
        spaces = sorted(row.prices * self.spaces_per_price)
        if kind.grade == CRUDE:
            return tuple(spaces[: self.crude_spaces.at(seat_count)])
        return tuple(spaces[max(0, len(spaces) - self.refined_spaces.at(seat_count)) :])


class Stock(Model):
    prices: Annotated[Prices, Field(max_length=MOST_SHOP_PRICES)]
    at_each_price: ByPlayers

    def spaces(self, seat_count: int) -> tuple[int, ...]:
        return tuple(sorted(self.prices * self.at_each_price.at(seat_count)))


class Shops(Model):
    tanks: Stock
    machines: Stock
    tiles_per_player: Annotated[int, Field(ge=0, le=MOST_TILES_PER_PLAYER)]
    tile_prices: dict[Annotated[int, Field(ge=1, le=MOST_TILES_BOUGHT_AT_ONCE)], Dollars | None]

    @property
    def bundles(self) -> dict[int, int]:
        """The price of each number of tiles that is sold, fewest first."""
        return {n: price for n, price in sorted(self.tile_prices.items()) if price is not None}


class QuadrantSlot(NamedTuple):
    cells: tuple[Cell, ...]
    touching: tuple[int, ...]  # The slots that share an edge with it.


LayoutRow = Annotated[str, Field(min_length=1, max_length=MOST_LAYOUT_CELLS)]


class Government(Model):
    tile_prices: Annotated[Prices, Field(max_length=MOST_TILES_AROUND_A_TILE + 1)]
    most_open: Annotated[
        tuple[Annotated[int, Field(ge=0, le=len(QUADRANTS))], ...],
        Field(min_length=1, max_length=MOST_LISTED),
    ]
    layout: Annotated[tuple[LayoutRow, ...], Field(min_length=1, max_length=MOST_LAYOUT_CELLS)]

    @model_validator(mode="after")
    def _playable(self) -> Self:
        for letter, cells in _cells_by_letter(self.layout).items():
            if len(cells) != 2 or cells[1] not in neighbours(cells[0]):
                cause = f"{letter!r} must cover exactly two cells, side by side"
                raise problem(cause, "layout", cells[0][1])
        if list(self.most_open) != sorted(self.most_open):
            raise problem("a quadrant opens for good, so the figures cannot fall", "most_open")
        return self

    @property
    def slots(self) -> tuple[QuadrantSlot, ...]:
        """A quadrant's tiles, in the order of their letters."""
        return _slots(self.layout)

    def most_open_in(self, year: int) -> int:
        return self.most_open[min(year, len(self.most_open)) - 1]


def _cells_by_letter(layout: tuple[str, ...]) -> dict[str, list[Cell]]:
    found: dict[str, list[Cell]] = {}
    for y, row in enumerate(layout):
        for x, letter in enumerate(row.replace(" ", "")):
            found.setdefault(letter, []).append((x, y))
    return dict(sorted(found.items()))


@functools.lru_cache(maxsize=16)
def _slots(layout: tuple[str, ...]) -> tuple[QuadrantSlot, ...]:
    tiles = list(_cells_by_letter(layout).values())
    slots = []
    for cells in tiles:
        around = {other for cell in cells for other in neighbours(cell)} - set(cells)
        touching = tuple(slot for slot, other in enumerate(tiles) if around.intersection(other))
        slots.append(QuadrantSlot(tuple(cells), touching))
    return tuple(slots)


def _deal_text(given: str) -> str:
    text = "".join(given.split()).upper()
    try:
        barrels = parse_barrels(text)
    except ValueError:
        shown = shortened(repr(given))
        raise problem(f"expected barrels such as S2S2T1, but found {shown}") from None
    if len(barrels) > MOST_BARRELS_IN_A_DEAL:
        raise problem(f"a tile asks for at most {MOST_BARRELS_IN_A_DEAL} barrels")
    if any(barrel.grade == CRUDE for barrel in barrels):
        raise problem(f"{text} asks for crude oil, but only grades 1 to 3 can be delivered")
    return text


DealTexts = Annotated[
    tuple[Annotated[str, AfterValidator(_deal_text)], ...], Field(max_length=MOST_LISTED)
]


class _Piles(Model):
    def piles(self) -> tuple[tuple[Deal, ...], ...]:
        return tuple(tuple(map(parse_barrels, texts)) for _, texts in self)

    def check_enough(self, needed: int) -> None:
        for name, texts in self:
            if len(texts) < needed:
                cause = f"a game uses up to {needed} of these tiles, but only {len(texts)} exist"
                raise problem(cause, "tiles", name)


class ContractTiles(_Piles):
    low: DealTexts
    mid: DealTexts
    high: DealTexts


class OrderTiles(_Piles):
    small: DealTexts
    medium: DealTexts
    large: DealTexts


class Contracts(Model):
    pay: ByRefinedGrade
    shown: ByPlayers
    stacked: Count
    tiles: ContractTiles

    @model_validator(mode="after")
    def _enough_tiles(self) -> Self:
        self.tiles.check_enough(self.shown.most + self.stacked)
        return self


class Orders(Model):
    pay: ByRefinedGrade
    shown: ByPlayers
    tiles: OrderTiles

    @model_validator(mode="after")
    def _enough_tiles(self) -> Self:
        self.tiles.check_enough(self.shown.most)
        return self


class Loan(Model):
    cash: Dollars
    penalties: Count
