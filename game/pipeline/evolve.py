"""The state after each event. Pieces move as the event says; nothing here decides a rule."""

from collections.abc import Callable, Iterable
from typing import Any

from game.core.rules import Result
from game.pipeline import events as ev
from game.pipeline.config import PipelineConfig
from game.pipeline.names import DISPLAY_NUMBERS, MARKET_NUMBERS, PromptKind, Space
from game.pipeline.oil import Barrel, Colour, barrel_of
from game.pipeline.state import (
    ContractRow,
    PipelineState,
    PlayerState,
    Row,
    SharedBoard,
    Shelf,
    Turn,
    UpgradePile,
    WorkerPawn,
    empty_contract,
    full_shelf,
    replaced,
    without,
)
from game.pipeline.tiles import LaidTile

Tanked = tuple[tuple[Barrel, ...], ...]


def evolve(config: PipelineConfig, state: PipelineState, event: ev.Event) -> PipelineState:
    return _EVOLVERS[type(event)](config, state, event)


def _players(state: PipelineState, player: PlayerState) -> tuple[PlayerState, ...]:
    return replaced(state.players, state.turn.seat, player)


def _noted(turn: Turn, deed: ev.Event) -> Turn:
    return turn._replace(deeds=(*turn.deeds, deed))


def _after_deed(
    state: PipelineState, deed: ev.Event, player: PlayerState, board: SharedBoard
) -> PipelineState:
    turn = _noted(state.turn, deed)
    return state._replace(turn=turn, players=_players(state, player), board=board)


def _stored(barrels: Tanked, barrel: Barrel) -> Tanked:
    return replaced(barrels, barrel.grade, tuple(sorted((*barrels[barrel.grade], barrel))))


def _drawn_off(barrels: Tanked, barrel: Barrel) -> Tanked:
    return replaced(barrels, barrel.grade, without(barrels[barrel.grade], barrel))


def _markets_with(
    state: PipelineState, market: Space, kind: Barrel, spaces: Iterable[int], colour: Colour | None
) -> tuple[tuple[Row, ...], ...]:
    rows = state.rows(market)
    index = [row.kind for row in rows].index(kind)
    oil = list(rows[index].oil)
    for space in spaces:
        oil[space] = colour
    row = Row(kind, rows[index].prices, tuple(oil))
    return replaced(state.markets, MARKET_NUMBERS[market], replaced(rows, index, row))


def _table_set(config: PipelineConfig, state: PipelineState, event: ev.TableSet) -> PipelineState:
    cards = config.upgrades.cards_per_level
    piles = tuple(UpgradePile(upgrade, cards, face_up=True) for upgrade in event.upgrades)
    board = state.board._replace(
        inner=event.inner, costs=event.costs, upgrades=piles, cards=event.cards, orders=event.orders
    )
    return state._replace(board=board)


def _tiles_dealt(
    config: PipelineConfig, state: PipelineState, event: ev.TilesDealt
) -> PipelineState:
    board = state.board
    displays = replaced(board.displays, DISPLAY_NUMBERS[event.display], event.tiles)
    unseen = tuple(tile for tile in board.unseen_tiles if tile not in event.tiles)
    return state._replace(board=board._replace(displays=displays, unseen_tiles=unseen))


def _contracts_dealt(
    config: PipelineConfig, state: PipelineState, event: ev.ContractsDealt
) -> PipelineState:
    rows = state.board.contracts
    unseen = rows[event.row].unseen
    for deal in event.drawn:
        unseen = without(unseen, deal)
    row = ContractRow(event.shown, event.top, event.stacked, unseen)
    return state._replace(board=state.board._replace(contracts=replaced(rows, event.row, row)))


def _row_restocked(
    config: PipelineConfig, state: PipelineState, event: ev.RowRestocked
) -> PipelineState:
    market, row = event.market, event.row
    state = state._replace(markets=_markets_with(state, market, row, event.filled, row.colour))
    return state._replace(markets=_markets_with(state, market, row, event.emptied, None))


def _contracts_failed(
    config: PipelineConfig, state: PipelineState, event: ev.ContractsFailed
) -> PipelineState:
    player = state.players[event.seat]
    kept = tuple(c for index, c in enumerate(player.contracts) if index not in event.contracts)
    player = player._replace(contracts=kept, penalties=player.penalties + event.penalties)
    return state._replace(players=replaced(state.players, event.seat, player))


def _year_began(config: PipelineConfig, state: PipelineState, event: ev.YearBegan) -> PipelineState:
    board = state.board
    board = board._replace(
        tanks=full_shelf(board.tanks.prices),
        machines=full_shelf(board.machines.prices),
        upgrades=tuple(pile._replace(face_up=True) for pile in board.upgrades),
        opened_this_year=False,
    )
    players = tuple(
        player._replace(contracts=tuple(empty_contract(c.asks) for c in player.contracts))
        for player in state.players
    )
    return state._replace(year=event.year, board=board, players=players)


def _quadrant_opened(
    config: PipelineConfig, state: PipelineState, event: ev.QuadrantOpened
) -> PipelineState:
    opened = tuple(sorted((*state.board.open_quadrants, event.quadrant)))
    return state._replace(board=state.board._replace(open_quadrants=opened, opened_this_year=True))


def _round_began(
    config: PipelineConfig, state: PipelineState, event: ev.RoundBegan
) -> PipelineState:
    nobody = (None,) * len(event.order)
    return state._replace(round=event.round, order=event.order, next_order=nobody)


def _turn_began(
    config: PipelineConfig, state: PipelineState, event: ev.TurnOpened
) -> PipelineState:
    opening = state._replace(stage=PromptKind.TURN, turn=Turn(event.seat))
    return opening._replace(turn=Turn(event.seat, opening))


def _prompted(config: PipelineConfig, state: PipelineState, event: ev.Prompted) -> PipelineState:
    return state._replace(stage=event.stage, turn=state.turn._replace(space=None, deeds=()))


def _tanks_placed(
    config: PipelineConfig, state: PipelineState, event: ev.TanksPlaced
) -> PipelineState:
    return state._replace(players=_players(state, state.player._replace(tanks=event.counts)))


def _work_began(config: PipelineConfig, state: PipelineState, event: ev.WorkBegan) -> PipelineState:
    player, turn = state.player, state.turn
    player = player._replace(
        cash=player.cash - event.fee, worker=WorkerPawn(event.space, event.index)
    )
    return state._replace(
        stage=PromptKind.ACTION if event.index is None else PromptKind.RUN,
        turn=turn._replace(worked=(*turn.worked, event.space), space=event.space),
        players=_players(state, player),
    )


def _passed(config: PipelineConfig, state: PipelineState, event: ev.Passed) -> PipelineState:
    players = _players(state, state.player._replace(worker=None))
    return state._replace(turn=state.turn._replace(passed=True), players=players)


def _machines_started(
    config: PipelineConfig, state: PipelineState, event: ev.MachinesStarted
) -> PipelineState:
    player, turn = state.player, state.turn
    if event.early:
        turn = turn._replace(early_phase_used=True)
    else:
        turn = turn._replace(machine_phase_used=True)
    players = _players(state, player._replace(cash=player.cash - event.fee))
    return state._replace(stage=PromptKind.RUN, turn=turn, players=players)


def _sold(config: PipelineConfig, state: PipelineState, event: ev.Sold) -> PipelineState:
    player = state.player
    barrels = _drawn_off(player.barrels, event.barrel)
    return state._replace(
        turn=_noted(state.turn, event),
        players=_players(state, player._replace(cash=player.cash + event.price, barrels=barrels)),
        markets=_markets_with(state, event.market, event.row, [event.space], event.barrel.colour),
    )


def _bought(config: PipelineConfig, state: PipelineState, event: ev.Bought) -> PipelineState:
    player = state.player
    barrels = _stored(player.barrels, event.barrel)
    return state._replace(
        turn=_noted(state.turn, event),
        players=_players(state, player._replace(cash=player.cash - event.price, barrels=barrels)),
        markets=_markets_with(state, event.market, event.row, [event.space], None),
    )


def _shelf_without(shelf: Shelf, space: int) -> Shelf:
    return Shelf(shelf.prices, replaced(shelf.stocked, space, False))


def _tank_taken(config: PipelineConfig, state: PipelineState, event: ev.TankTaken) -> PipelineState:
    player, board = state.player, state.board
    tanks = replaced(player.tanks, event.grade, player.tanks[event.grade] + 1)
    player = player._replace(cash=player.cash - event.price, tanks=tanks)
    board = board._replace(tanks=_shelf_without(board.tanks, event.space))
    return _after_deed(state, event, player, board)


def _machine_taken(
    config: PipelineConfig, state: PipelineState, event: ev.MachineTaken
) -> PipelineState:
    player, board = state.player, state.board
    network = player.network.with_machine(event.cell)
    player = player._replace(cash=player.cash - event.price, network=network)
    board = board._replace(machines=_shelf_without(board.machines, event.space))
    return _after_deed(state, event, player, board)


def _tiles_taken(
    config: PipelineConfig, state: PipelineState, event: ev.TilesTaken
) -> PipelineState:
    player, board, turn = state.player, state.board, state.turn
    tiles = board.display(event.display)
    taken = tuple(tile for slot in event.slots if (tile := tiles[slot]))
    left = tuple(None if slot in event.slots else tile for slot, tile in enumerate(tiles))
    board = board._replace(displays=replaced(board.displays, DISPLAY_NUMBERS[event.display], left))
    player = player._replace(cash=player.cash - event.price)
    if turn.space is Space.GOVERNMENT:
        player = player._replace(worker=WorkerPawn(turn.space, event.slots[0], event.display))
    turn = turn._replace(hand=turn.hand + taken, deeds=(*turn.deeds, event))
    return state._replace(turn=turn, players=_players(state, player), board=board)


def _tile_laid(config: PipelineConfig, state: PipelineState, event: ev.TileLaid) -> PipelineState:
    player, turn = state.player, state.turn
    network = player.network.with_tile(LaidTile(event.tile, event.place))
    return state._replace(
        turn=turn._replace(hand=without(turn.hand, event.tile)),
        players=_players(state, player._replace(network=network)),
    )


def _without_order(board: SharedBoard, row: int, slot: int) -> SharedBoard:
    return board._replace(
        orders=replaced(board.orders, row, replaced(board.orders[row], slot, None))
    )


def _contract_taken(
    config: PipelineConfig, state: PipelineState, event: ev.ContractTaken
) -> PipelineState:
    player, board = state.player, state.board
    asks = board.deals(event.from_orders)[event.row][event.slot]
    assert asks is not None
    if event.from_orders:
        board = _without_order(board, event.row, event.slot)
    else:
        row = board.contracts[event.row]
        row = row._replace(shown=replaced(row.shown, event.slot, None))
        board = board._replace(contracts=replaced(board.contracts, event.row, row))
    contract = empty_contract(asks, event.deferred)
    return _after_deed(
        state, event, player._replace(contracts=(*player.contracts, contract)), board
    )


def _loan_taken(config: PipelineConfig, state: PipelineState, event: ev.LoanTaken) -> PipelineState:
    player = state.player
    penalties = player.penalties + event.penalties
    player = player._replace(cash=player.cash + event.cash, penalties=penalties)
    return _after_deed(state, event, player, state.board)


def _upgrade_bought(
    config: PipelineConfig, state: PipelineState, event: ev.UpgradeBought
) -> PipelineState:
    player, index = state.player, event.level - 1
    player = player._replace(
        cash=player.cash - event.price,
        upgrades=(*player.upgrades, event.upgrade),
        perks=player.perks.with_level(config.upgrades.levels[event.upgrade][event.level]),
    )
    piles = tuple(
        UpgradePile(pile.upgrade, replaced(pile.cards, index, pile.cards[index] - 1), face_up=False)
        if pile.upgrade is event.upgrade
        else pile
        for pile in state.board.upgrades
    )
    return _after_deed(state, event, player, state.board._replace(upgrades=piles))


def _token_turned(
    config: PipelineConfig, state: PipelineState, event: ev.TokenTurned
) -> PipelineState:
    piles = tuple(
        pile._replace(face_up=False) if pile.upgrade is event.upgrade else pile
        for pile in state.board.upgrades
    )
    return _after_deed(state, event, state.player, state.board._replace(upgrades=piles))


def _gifts_due(config: PipelineConfig, state: PipelineState, event: ev.GiftsDue) -> PipelineState:
    return state._replace(turn=state.turn._replace(gifts=event.gifts))


def _loaded(config: PipelineConfig, state: PipelineState, event: ev.Loaded) -> PipelineState:
    return state._replace(turn=_noted(state.turn, event))


def _refined(config: PipelineConfig, state: PipelineState, event: ev.Refined) -> PipelineState:
    player, turn = state.player, state.turn
    barrels = player.barrels
    for load in event.loads:
        barrels = _drawn_off(barrels, load.barrel)
        barrels = _stored(barrels, barrel_of(load.barrel.colour, load.grade))
    if event.counts_as_run:
        ran = (player.network.named[load.pipeline].spots for load in event.loads)
        turn = turn._replace(spent=turn.spent.union(*ran))
    return state._replace(turn=turn, players=_players(state, player._replace(barrels=barrels)))


def _delivered(config: PipelineConfig, state: PipelineState, event: ev.Delivered) -> PipelineState:
    player = state.player
    contract = player.contracts[event.contract]
    if event.afresh:
        contract = empty_contract(contract.asks)._replace(filling=contract.filling + 1)
    contract = contract._replace(filled=replaced(contract.filled, event.slot, event.barrel))
    player = player._replace(
        cash=player.cash + event.pay,
        barrels=_drawn_off(player.barrels, event.barrel),
        contracts=replaced(player.contracts, event.contract, contract),
    )
    return state._replace(players=_players(state, player))


def _order_filled(
    config: PipelineConfig, state: PipelineState, event: ev.OrderFilled
) -> PipelineState:
    player = state.player
    asks = state.board.orders[event.row][event.slot]
    assert asks is not None
    barrels = player.barrels
    for barrel in event.barrels:
        barrels = _drawn_off(barrels, barrel)
    orders = (*player.orders, asks)
    player = player._replace(cash=player.cash + event.pay, barrels=barrels, orders=orders)
    board = _without_order(state.board, event.row, event.slot)
    return state._replace(players=_players(state, player), board=board)


def _turn_ended(config: PipelineConfig, state: PipelineState, event: ev.TurnEnded) -> PipelineState:
    return state._replace(next_order=event.next_order)


def _game_ended(
    config: PipelineConfig, state: PipelineState, event: ev.FinalScores
) -> PipelineState:
    return state._replace(stage=PromptKind.OVER, result=Result(event.winners, event.scores))


_EVOLVERS: dict[type, Callable[[PipelineConfig, PipelineState, Any], PipelineState]] = {
    ev.TableSet: _table_set,
    ev.TilesDealt: _tiles_dealt,
    ev.ContractsDealt: _contracts_dealt,
    ev.RowRestocked: _row_restocked,
    ev.ContractsFailed: _contracts_failed,
    ev.YearBegan: _year_began,
    ev.QuadrantOpened: _quadrant_opened,
    ev.RoundBegan: _round_began,
    ev.TurnOpened: _turn_began,
    ev.Prompted: _prompted,
    ev.TanksPlaced: _tanks_placed,
    ev.WorkBegan: _work_began,
    ev.Passed: _passed,
    ev.MachinesStarted: _machines_started,
    ev.Sold: _sold,
    ev.Bought: _bought,
    ev.TankTaken: _tank_taken,
    ev.MachineTaken: _machine_taken,
    ev.TilesTaken: _tiles_taken,
    ev.TileLaid: _tile_laid,
    ev.ContractTaken: _contract_taken,
    ev.LoanTaken: _loan_taken,
    ev.UpgradeBought: _upgrade_bought,
    ev.TokenTurned: _token_turned,
    ev.GiftsDue: _gifts_due,
    ev.Loaded: _loaded,
    ev.Refined: _refined,
    ev.Delivered: _delivered,
    ev.OrderFilled: _order_filled,
    ev.TurnEnded: _turn_ended,
    ev.FinalScores: _game_ended,
}
