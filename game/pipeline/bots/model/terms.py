"""What holds for a whole game once the table is set: the rules, prices, costs and cards."""

import functools
from dataclasses import dataclass, field
from statistics import fmean

from game.pipeline.bots.model.barrels import BARRELS, COLOUR_OF, KIND, KIND_OF, OF_GRADE
from game.pipeline.config import PipelineConfig
from game.pipeline.names import MARKETS, Space
from game.pipeline.oil import CRUDE, MID, Barrel, Deal
from game.pipeline.perks import Perks, basic_perks
from game.pipeline.play.markets import markets_visited
from game.pipeline.scoring import Holdings, card_dollars
from game.pipeline.state import PipelineState, PlayerState

# What a mid-grade barrel sells for above its crude, in dollars at about the default prices.
_USUAL_MID_MARGIN = 35

Offer = tuple[int, int]  # A price and its space. A plain tuple, so that offers sort by price.


@dataclass(frozen=True, slots=True)
class MarketRow:
    market: Space
    kind: int  # Of the barrel printed on it, which has this colour and grade.
    colour: int
    grade: int
    spaces: tuple[Offer, ...]  # Crude cheapest first, refined dearest first.
    restocked: int  # How many spaces a refresh makes available again.


@dataclass(frozen=True)
class _SetTable:
    """All that the terms are worked out from."""

    config: PipelineConfig = field(hash=False)
    costs: tuple[tuple[int, ...], ...]
    cards: tuple[int, ...]
    rows: tuple[MarketRow, ...]


class Terms:
    """Compared by identity, which makes it a cheap key. `terms_of` gives one for a whole game."""

    def __init__(self, table: _SetTable) -> None:
        self.config = config = table.config
        self.costs = table.costs
        # Beyond this length, nothing improves. There are no costs until the table is set.
        self.longest_pipeline = max(map(sum, self.costs), default=0)
        # The configuration's attributes are slow to read, and these are read for every position.
        self.years, self.rounds_per_year = config.years, config.rounds_per_year
        self.turns_from_year = [sum(self.rounds_per_year[year:]) for year in range(self.years)]
        self.most_open = [config.government.most_open_in(year + 1) for year in range(self.years)]
        self.barrels_per_tank = config.barrels_per_tank
        self.runs_once_a_turn = config.variants.pipeline_runs_once_per == "turn"
        self.rows = table.rows
        # Indexes of `rows`: by market, and by the kind of barrel printed on them.
        self.rows_at = {
            m: [i for i, row in enumerate(self.rows) if row.market is m] for m in MARKETS
        }
        self.rows_of = [
            [index for index, row in enumerate(self.rows) if row.kind == kind]
            for kind in range(len(BARRELS))
        ]
        # By kind: the mean price of its spaces, and how much more that is than its crude's.
        self.prices = tuple(self._usual_price(barrel) for barrel in BARRELS)
        self.margins = tuple(
            max(0.0, price - self.prices[KIND[COLOUR_OF[kind]][CRUDE]])
            for kind, price in enumerate(self.prices)
        )
        # About $1. Tuned amounts are in units, so that they follow the prices of house rules.
        self.unit = max(1.0, fmean(self.margins[OF_GRADE[MID]])) / _USUAL_MID_MARGIN
        valuation = config.valuation
        self._cards = [valuation.tile, *(valuation.cards[number] for number in table.cards)]
        self.nobody = PlayerState(0, basic_perks(config))
        self.barrel_scores = tuple(self.score(barrels=(barrel,)) for barrel in BARRELS)

    def score(
        self,
        player: PlayerState | None = None,
        barrels: Deal = (),
        pipelines: Deal = (),
        attached: Deal = (),
        contracts: tuple[Deal, ...] = (),
    ) -> int:
        """What these things alone would score at the end, with the valuation cards in play."""
        owner = player or self.nobody
        holdings = Holdings(self.config, owner, barrels, pipelines, attached, contracts)
        plain = holdings.barrel_dollars(barrels) + holdings.pipeline_dollars(pipelines)
        return plain + sum(card_dollars(holdings, card) for card in self._cards)

    def rows_visited(self, space: Space, perks: Perks) -> list[int]:
        """The indexes of the rows that one action at a market can trade in."""
        return [index for market in markets_visited(perks, space) for index in self.rows_at[market]]

    def _usual_price(self, barrel: Barrel) -> float:
        kind = KIND_OF[barrel]
        prices = [price for row in self.rows if row.kind == kind for price, _ in row.spaces]
        return fmean(prices) if prices else self.config.contracts.pay.at(barrel.grade)


_terms = functools.lru_cache(maxsize=4)(Terms)


def terms_of(config: PipelineConfig, state: PipelineState) -> Terms:
    rows = tuple(_market_rows(config, state))
    return _terms(_SetTable(config, state.board.costs, state.board.cards, rows))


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
