"""Keeps the bots that do not look ahead out of dead ends.

Their evaluation counts on an income from whatever they own. So they would spend the cash that the
next barrel needs, and take contracts that they have no time to fill.
"""

from collections import Counter
from collections.abc import Iterable

from game.pipeline.actions import Lay, Pass, TakeLoan
from game.pipeline.bots.model.barrels import KIND, OF_GRADE, refined_of
from game.pipeline.bots.model.position import Position, position_of, turns_left, turns_left_in_year
from game.pipeline.bots.model.rated_network import RatedNetwork, worker_groups
from game.pipeline.bots.model.view import TableView
from game.pipeline.bots.search.turns import Search, TurnCandidate
from game.pipeline.names import PromptKind, Space
from game.pipeline.oil import CRUDE, LOW, Barrel
from game.pipeline.play.work import has_worked

# It takes three turns to buy crude, refine it and sell it, and two if the crude is in the tanks.
_TURNS_TO_EARN, _TURNS_TO_EARN_FROM_CRUDE = 3, 2
# A loan's penalty needs two sales to repay it, and each further loan costs more.
_TURNS_TO_REPAY, _MOST_LOANS = 6, 2


def solvent_options(search: Search, options: list[TurnCandidate]) -> list[TurnCandidate]:
    """The options that head for an income. Failing those a loan, and failing that all of them.

    None of them takes a contract that it cannot fill, or a loan that it cannot repay.
    """
    view, state = search.view, search.view.state
    if state.stage not in (PromptKind.TURN, PromptKind.GIFTS) or has_worked(state):
        return options
    start = position_of(view, state)
    may_borrow = start.penalties < _MOST_LOANS and turns_left(view, start) >= _TURNS_TO_REPAY
    options = [
        option
        for option in options
        if (may_borrow or TakeLoan() not in option.ending.actions)
        and (
            len(option.ending.contracts) == len(start.contracts) or _can_supply(view, option.ending)
        )
    ]
    if solvent := [option for option in options if _heads_for_income(view, option.position)]:
        return solvent
    loans = [
        option
        for option in options
        if TakeLoan() in option.ending.actions and option.ending.worked == (Space.CONTRACTS,)
    ]
    return loans or options


def _can_supply(view: TableView, ending: Position) -> bool:
    """Whether the network can fill the contracts in the rest of this year, and in the next."""
    network, contracts = ending.network, ending.contracts
    due = [barrel for contract in contracts for barrel in contract.due]
    yearly = [barrel for contract in contracts for barrel in contract.asks]
    return (
        network.can_make(tuple(yearly))
        and _turns_to_make(network, due) < turns_left_in_year(view, ending)
        and all(
            _turns_to_make(network, yearly) <= n for n in view.terms.rounds_per_year[ending.year :]
        )
    )


def _turns_to_make(network: RatedNetwork, barrels: Iterable[Barrel]) -> float:
    """A turn to buy each colour, and then its runs. Machines run all their pipelines at once."""
    runs: Counter[int] = Counter()
    for barrel in barrels:
        runs[barrel.colour.number] += 1 + (barrel.grade > network.best[barrel.colour.number])
    attached = Counter(pipeline.colour for pipeline in network.attached.pipelines)
    by_worker = sum(count for colour, count in runs.items() if not attached[colour])
    by_machine = [count / attached[colour] for colour, count in runs.items() if attached[colour]]
    return len(runs) + max([by_worker, *by_machine])


def _heads_for_income(view: TableView, after: Position) -> bool:
    """Whether a turn leaves oil to sell or to refine, or the cash for the next step towards it."""
    left = turns_left(view, after)
    if left < _TURNS_TO_EARN_FROM_CRUDE or any(refined_of(after.oil)):
        return True
    if left >= _TURNS_TO_EARN and Pass() in after.actions:
        return False
    network, perks = after.network, after.perks
    runs = [(0, group) for _, group in worker_groups(network, perks.worker_runs_machine)]
    # The crude that some run can refine, with the least that such a run costs.
    fees = {
        KIND[each.colour][CRUDE]: fee
        for fee, group in [(perks.machine_phase_fee, network.attached), *runs]
        for each in group.pipelines
        if any(after.tanks[LOW : each.reach[CRUDE] + 1])
    }
    fees_for_held = [fee for kind, fee in fees.items() if after.oil[kind]]
    if any(fee <= after.cash for fee in fees_for_held):
        return True
    if left < _TURNS_TO_EARN:  # It may spend what it likes, except the fee that its crude needs.
        return not fees_for_held
    if after.room(view, CRUDE) <= 0:
        return False
    costs = [
        offers[0][0] + fees[row.kind]
        for row, offers in zip(view.terms.rows, after.markets.offers, strict=True)
        if offers and row.kind in fees
    ]
    if costs:
        return after.cash >= min(costs)
    next_steps = view.config.government.tile_prices[0] + min(view.terms.prices[OF_GRADE[CRUDE]])
    return after.cash >= next_steps and any(isinstance(action, Lay) for action in after.actions)
