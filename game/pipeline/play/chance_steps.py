"""Chance's steps: set-up and the yearly refresh. Only they draw anything."""

from collections.abc import Iterator, Sequence

from game.core.chance import Chance
from game.pipeline import events as ev
from game.pipeline.config import PipelineConfig
from game.pipeline.config.whole import MARKERS_DRAWN
from game.pipeline.names import (
    DISPLAYS,
    INNER_SPACES,
    MARKETS,
    QUADRANTS,
    SHOP_DISPLAYS,
    PromptKind,
)
from game.pipeline.oil import CRUDE, HIGH, Deal
from game.pipeline.perks import basic_perks
from game.pipeline.play import contracts, rounds
from game.pipeline.state import (
    ContractRow,
    PipelineState,
    PlayerState,
    Row,
    SharedBoard,
    Turn,
    full_shelf,
)
from game.pipeline.tiles import TILES, Tile


def initial(config: PipelineConfig, seat_count: int) -> PipelineState:
    """The printed board, with all that needs no draw."""
    markets = []
    for market in config.markets.each:
        rows = []
        for kind in sorted(market, key=lambda kind: (kind.grade != CRUDE, kind)):
            prices = config.markets.prices_in_use(kind, market[kind], seat_count)
            oil = (kind.colour if kind.grade == CRUDE else None,) * len(prices)
            rows.append(Row(kind, prices, oil))
        markets.append(tuple(rows))
    board = SharedBoard(
        tanks=full_shelf(config.shops.tanks.spaces(seat_count)),
        machines=full_shelf(config.shops.machines.spaces(seat_count)),
        contracts=tuple(ContractRow((), None, 0, pile) for pile in config.contracts.tiles.piles()),
        displays=((),) * len(DISPLAYS),
        unseen_tiles=TILES,
    )
    players = (PlayerState(config.starting_cash, basic_perks(config)),) * seat_count
    return PipelineState(PromptKind.SET_UP, Turn(0), players, tuple(markets), board)


def _draw_tiles(
    state: PipelineState, chance: Chance, sizes: Sequence[int]
) -> tuple[tuple[Tile, ...], ...]:
    drawn = iter(chance.sample(state.board.unseen_tiles, sum(sizes)))
    return tuple(tuple(next(drawn) for _ in range(size)) for size in sizes)


def _shop_sizes(config: PipelineConfig, state: PipelineState) -> list[int]:
    return [config.shops.tiles_per_player * len(state.players)] * len(SHOP_DISPLAYS)


def draw_set_up(config: PipelineConfig, state: PipelineState, chance: Chance) -> ev.SetUpDraw:
    seat_count = len(state.players)
    orders = config.orders.shown.at(seat_count)
    seen = config.contracts.shown.at(seat_count) + min(1, config.contracts.stacked)
    quadrant_sizes = [len(config.government.slots)] * len(QUADRANTS)
    upgrades = chance.sample(config.upgrades.deck, config.upgrades.drawn)
    return ev.SetUpDraw(
        first_seat=chance.below(seat_count),
        inner=tuple(chance.sample(INNER_SPACES, len(INNER_SPACES))),
        markers=tuple(chance.sample(config.refinement_markers, MARKERS_DRAWN)),
        upgrades=tuple(sorted(upgrades, key=config.upgrades.deck.index)),
        cards=tuple(sorted(chance.sample(config.valuation.deck, config.valuation.drawn))),
        orders=tuple(tuple(chance.sample(pile, orders)) for pile in config.orders.tiles.piles()),
        tiles=_draw_tiles(state, chance, quadrant_sizes + _shop_sizes(config, state)),
        contracts=tuple(tuple(chance.sample(row.unseen, seen)) for row in state.board.contracts),
    )


def judge_set_up(
    config: PipelineConfig, state: PipelineState, draw: ev.SetUpDraw
) -> list[ev.Event]:
    seat_count = len(state.players)
    costs = tuple(draw.markers[start : start + HIGH] for start in range(0, MARKERS_DRAWN, HIGH))
    events: list[ev.Event] = [
        ev.TableSet(draw.inner, costs, draw.upgrades, draw.cards, draw.orders)
    ]
    events += map(ev.TilesDealt, DISPLAYS, draw.tiles)
    shown, stacked = config.contracts.shown.at(seat_count), config.contracts.stacked
    for row, drawn in enumerate(draw.contracts):
        top = drawn[shown] if stacked else None
        events.append(ev.ContractsDealt(row, drawn[:shown], top, stacked, drawn))
    events += _quadrants_opening(config, state, 1)
    order = tuple((draw.first_seat + step) % seat_count for step in range(seat_count))
    return [
        *events,
        ev.RoundBegan(1, order),
        ev.TurnOpened(order[0]),
        ev.Prompted(PromptKind.TANKS),
    ]


def draw_refresh(config: PipelineConfig, state: PipelineState, chance: Chance) -> ev.RefreshDraw:
    rows = state.board.contracts
    return ev.RefreshDraw(
        tiles=_draw_tiles(state, chance, _shop_sizes(config, state)),
        contracts=tuple((chance.pick(row.unseen),) if row.stacked > 1 else () for row in rows),
    )


def judge_refresh(
    config: PipelineConfig, state: PipelineState, draw: ev.RefreshDraw
) -> list[ev.Event]:
    year, order = state.year + 1, rounds.seats_in(state.next_order)
    return [
        *(_contracts_moved(state, row, drawn) for row, drawn in enumerate(draw.contracts)),
        *contracts.failures(state),
        *_markets_restocked(config, state),
        *map(ev.TilesDealt, SHOP_DISPLAYS.values(), draw.tiles),
        ev.YearBegan(year),
        *_quadrants_opening(config, state, year),
        ev.RoundBegan(1, order),
        *rounds.first_turn(config, state, order[0]),
    ]


def _contracts_moved(
    state: PipelineState, index: int, drawn: tuple[Deal, ...]
) -> ev.ContractsDealt:
    row = state.board.contracts[index]
    shown = (row.top, *row.shown)[:-1]
    top = drawn[0] if drawn else None
    return ev.ContractsDealt(index, shown, top, max(0, row.stacked - 1), drawn)


def restocking(
    config: PipelineConfig, market: int, row: Row
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The spaces of a row that a refresh would fill, and those that it would empty."""
    dearest_first = range(len(row.oil))[::-1]
    if row.kind.grade == CRUDE:
        empty = tuple(space for space in dearest_first if not row.oil[space])
        return empty[: config.markets.crude_added_yearly], ()
    taken = tuple(space for space in dearest_first if row.oil[space])
    return (), taken[: config.markets.each[market][row.kind].removed_yearly]


def _markets_restocked(config: PipelineConfig, state: PipelineState) -> Iterator[ev.RowRestocked]:
    for number, rows in enumerate(state.markets):
        for row in rows:
            filled, emptied = restocking(config, number, row)
            if filled or emptied:
                yield ev.RowRestocked(MARKETS[number], row.kind, filled, emptied)


def _quadrants_opening(
    config: PipelineConfig, state: PipelineState, year: int
) -> list[ev.QuadrantOpened]:
    if config.government.most_open_in(year) < len(QUADRANTS):
        return []
    return [ev.QuadrantOpened(q) for q in QUADRANTS if q not in state.board.open_quadrants]
