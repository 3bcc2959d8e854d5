"""Contracts & Loans, and the contracts that fail at a year's end."""

import functools
from collections.abc import Iterator

from game.core.errors import Refused
from game.pipeline.actions import TakeContract, TakeLoan
from game.pipeline.config import PipelineConfig
from game.pipeline.events import ContractsFailed, ContractTaken, Event, LoanTaken
from game.pipeline.names import Space
from game.pipeline.play.refusals import require_space
from game.pipeline.state import PipelineState, PlayerState, item_at

_LOAN = TakeLoan()
_take = functools.lru_cache(maxsize=512)(TakeContract)


def offers(
    config: PipelineConfig, state: PipelineState, space: Space, cash: int
) -> Iterator[TakeContract | TakeLoan]:
    taken, borrowed = state.turn.deeds_of(ContractTaken), state.turn.deeds_of(LoanTaken)
    both = config.variants.contracts_with_loan
    if not borrowed and (both or not taken):
        yield _LOAN
    if borrowed and not both:
        return
    used = [(each.row, each.from_orders) for each in taken]
    timings = (False, True) if state.year < config.years else (False,)
    for from_orders in (False, True) if state.player.perks.orders_as_contracts else (False,):
        for row, deals in enumerate(state.board.deals(from_orders)):
            if (row, from_orders) not in used:
                for slot, deal in enumerate(deals):
                    if deal:
                        yield from (_take(row, slot, later, from_orders) for later in timings)


def _either_or() -> Refused:
    return Refused("contracts-or-loan", "An action takes contracts or a loan, not both.")


def check_contract(config: PipelineConfig, state: PipelineState, take: TakeContract) -> None:
    require_space(state, Space.CONTRACTS)
    turn, kind = state.turn, "order" if take.from_orders else "contract"
    if take.from_orders and not state.player.perks.orders_as_contracts:
        raise Refused("upgrade-needed", "You need an upgrade to take an order as a contract.")
    if not item_at(item_at(state.board.deals(take.from_orders), take.row) or (), take.slot):
        raise Refused("space-empty", f"No {kind} lies there.")
    if turn.deeds_of(LoanTaken) and not config.variants.contracts_with_loan:
        raise _either_or()
    used = [(each.row, each.from_orders) for each in turn.deeds_of(ContractTaken)]
    if (take.row, take.from_orders) in used:
        raise Refused("one-from-each-row", f"An action takes only one {kind} from each row.")
    if take.deferred and state.year == config.years:
        raise Refused("no-year-to-defer-to", "This is the last year, so nothing can be deferred.")


def judge_contract(config: PipelineConfig, state: PipelineState, take: TakeContract) -> list[Event]:
    return [ContractTaken(take.row, take.slot, take.deferred, take.from_orders)]


def check_loan(config: PipelineConfig, state: PipelineState, take: TakeLoan) -> None:
    require_space(state, Space.CONTRACTS)
    if state.turn.deeds_of(LoanTaken):
        raise Refused("one-loan-per-action", "An action takes only one loan.")
    if state.turn.deeds and not config.variants.contracts_with_loan:
        raise _either_or()


def judge_loan(config: PipelineConfig, state: PipelineState, take: TakeLoan) -> list[Event]:
    return [LoanTaken(config.loan.cash, config.loan.penalties)]


def incomplete(player: PlayerState) -> tuple[int, ...]:
    return tuple(index for index, contract in enumerate(player.contracts) if contract.is_due)


def failures(state: PipelineState) -> list[Event]:
    failed = ((seat, incomplete(player)) for seat, player in enumerate(state.players))
    return [ContractsFailed(seat, indexes, len(indexes)) for seat, indexes in failed if indexes]
