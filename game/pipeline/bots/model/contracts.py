"""Moves at Contracts & Loans."""

import functools
from collections.abc import Iterator

from game.pipeline.actions import TakeContract, TakeLoan
from game.pipeline.bots.model.caches import cached
from game.pipeline.bots.model.position import (
    DONE,
    Appraisal,
    DealRows,
    Moves,
    Position,
    new_contract,
    without_deal,
)
from game.pipeline.bots.model.terms import Terms
from game.pipeline.bots.model.view import TableView

_LOAN = TakeLoan()


def with_contract(position: Position, take: TakeContract) -> Position:
    after = position.then(take)
    shown = position.orders if take.from_orders else position.supply.contracts
    asks = shown.rows[take.row][take.slot]
    assert asks is not None
    after.contracts += (new_contract(asks, take.deferred),)
    left = without_deal(shown, take.row, take.slot)
    if take.from_orders:
        after.orders = left
    else:
        after.own_supply().contracts = left
    return after


def with_loan(view: TableView, position: Position) -> Position:
    after = position.then(_LOAN)
    after.cash += view.config.loan.cash
    after.penalties += view.config.loan.penalties
    return after


@cached
def _contracts_worth_a_look(
    terms: Terms, shown: DealRows, from_orders: bool, top: tuple[int, ...], may_defer: bool
) -> list[TakeContract]:
    """The contracts that the network can make, and, if deferred, those one grade beyond it."""
    takes = []
    for row, deals in enumerate(shown.rows):
        for slot, asks in enumerate(deals):
            if asks:
                short = max(barrel.grade - top[barrel.colour.number] for barrel in asks)
                if short <= 0:
                    takes.append(TakeContract(row, slot, False, from_orders))
                if short <= 1 and may_defer:
                    takes.append(TakeContract(row, slot, True, from_orders))
    return takes


def contract_moves(view: TableView, position: Position) -> Moves:
    """The ways to use Contracts & Loans: a loan, or the best contracts added one by one."""
    yield with_loan(view, position).done()
    reach = position.network.top, position.year < view.terms.years
    takes = _contracts_worth_a_look(view.terms, position.supply.contracts, False, *reach)
    if position.perks.orders_as_contracts:
        takes = takes + _contracts_worth_a_look(view.terms, position.orders, True, *reach)
    if takes:
        tried = [position, *[with_contract(position, take) for take in takes]]
        yield Appraisal(tried, functools.partial(_best_contracts, view, position, takes))


def _best_contracts(
    view: TableView, position: Position, takes: list[TakeContract], appraised: list[float]
) -> Iterator[Position]:
    without, *worths = appraised
    rows_used = set()
    for worth, take in sorted(zip(worths, takes, strict=True), key=lambda each: -each[0]):
        if worth > without and (take.row, take.from_orders) not in rows_used:
            rows_used.add((take.row, take.from_orders))
            position = with_contract(position, take)
            yield position.then(DONE)
    if rows_used and view.config.variants.contracts_with_loan:
        yield with_loan(view, position).done()
