"""Moves that refine oil or deliver it."""

import functools
import operator
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from game.pipeline.actions import Action, Deliver, Done, FillOrder, MachinePhase, Refine
from game.pipeline.bots.model.barrels import (
    BARRELS,
    GRADE_OF,
    KIND,
    KIND_OF,
    Oil,
    by_grade,
    pick_barrel,
    refined_of,
    room_in,
)
from game.pipeline.bots.model.layout import Layout
from game.pipeline.bots.model.position import (
    DealRows,
    HeldContract,
    Position,
    new_contract,
    without_deal,
)
from game.pipeline.bots.model.rated_network import Capacity, PipelineGroup, worker_groups
from game.pipeline.bots.model.view import TableView, cached_in_view
from game.pipeline.names import Space
from game.pipeline.oil import CRUDE, HIGH, LOW, Deal
from game.pipeline.perks import Perks
from game.pipeline.play.deliveries import pay_for
from game.pipeline.scoring import asked_pay

DONE = Done()
_MACHINE_PHASE = MachinePhase()
_refine = functools.lru_cache(maxsize=1024)(Refine)  # Quicker than making one.
# A second way to load each run prefers finishing barrels to starting new ones, which frees tanks.
# It counts this much extra for the square of a barrel's grade.
_FINISHING_UNITS = 6


@dataclass(eq=False, slots=True)  # Compared by identity, which makes it a cheap key.
class _Load:
    pipeline: int  # Its index in its group.
    source: int  # The kind of barrel that goes in.
    target: int
    gain: float  # The rise in its usual price.


# The oil afterwards, the loads, and the sum of their gains.
RunOutcome = tuple[Oil, tuple[_Load, ...], float]


@cached_in_view
def greedy_run(
    view: TableView,
    capacity: Capacity,
    oil: Oil,
    tanks: tuple[int, ...],
    per_pipeline: int,
    finishing: bool,
) -> RunOutcome:
    """Loads the pipelines greedily, the greatest rise in price first."""
    options = [load for load in _possible_loads(view, capacity, finishing) if oil[load.source]]
    if not options:
        return oil, (), 0.0
    room, waiting, after = room_in(oil, tanks, view.barrels_per_tank), list(oil), list(oil)
    started: dict[int, list[int]] = {}
    loads, gain, untried = [], 0.0, iter(options)
    while load := next(untried, None):
        source, target = load.source, load.target
        while waiting[source] and room[GRADE_OF[target]] > 0:
            own = started.setdefault(load.pipeline, [])
            if own and (len(own) == per_pipeline or own[0] != source):
                break
            own.append(source)
            waiting[source] -= 1
            after[source] -= 1
            after[target] += 1
            room[GRADE_OF[source]] += 1
            room[GRADE_OF[target]] -= 1
            loads.append(load)
            gain += load.gain
            if GRADE_OF[source] != CRUDE:  # The room that this made may let a better load in.
                untried = iter(options)
                break
    return tuple(after), tuple(loads), gain


@cached_in_view
def _possible_loads(view: TableView, capacity: Capacity, finishing: bool) -> list[_Load]:
    """Each step that each pipeline can make, best first, weaker pipelines first."""
    extra = _FINISHING_UNITS * view.unit * finishing
    ranked = []
    for number, (colour, reach) in enumerate(capacity.pipelines):
        for grade in range(HIGH):
            for better in range(grade + 1, reach[grade] + 1):
                source, target = KIND[colour][grade], KIND[colour][better]
                gain = view.prices[target] - view.prices[source]
                rise = gain + extra * (better**2 - grade**2)
                ranked.append((-rise, reach, (number, source, target, gain)))
    return [_Load(*load) for _, _, load in sorted(ranked)]


@cached_in_view
def _unspent(view: TableView, group: PipelineGroup, spent: frozenset[int]) -> PipelineGroup:
    return PipelineGroup(
        view, [each for each in group.pipelines if spent.isdisjoint(each.line.segments)]
    )


@cached_in_view
def _loading(
    view: TableView, layout: Layout, group: PipelineGroup, loads: tuple[_Load, ...]
) -> tuple[list[Refine], frozenset[int]]:
    """The actions that make these loads, and the segments that they use."""
    lines = [group.pipelines[load.pipeline].line for load in loads]
    actions = [
        _refine(layout.name_of(line), BARRELS[load.source], GRADE_OF[load.target])
        for line, load in zip(lines, loads, strict=True)
    ]
    return actions, frozenset().union(*[line.segments for line in lines])


def runs(
    view: TableView, position: Position, group: PipelineGroup, *start: Action
) -> Iterator[Position]:
    """Up to two ways to run a group of pipelines. `start` is the action that opens the run."""
    if position.spent:
        group = _unspent(view, group, position.spent)
    last = position.oil
    is_part_refined = any(by_grade(last)[LOW:HIGH])
    for finishing in (False, True) if is_part_refined else (False,):
        per_pipeline = position.perks.barrels_per_pipeline
        oil, loads, _ = greedy_run(
            view, group.capacity, position.oil, position.tanks, per_pipeline, finishing
        )
        if loads and oil != last:
            actions, segments = _loading(view, position.network.layout, group, loads)
            ran = position.then(*start, *actions, DONE)
            ran.oil = last = oil
            if view.runs_once_a_turn:
                ran.spent = position.spent | segments if position.spent else segments
            yield ran


def worker_runs(view: TableView, position: Position) -> Iterator[Position]:
    """The runs that the worker can make as an action."""
    for action, group in worker_groups(view, position.network, position.perks.worker_runs_machine):
        for ran in runs(view, position, group, action):
            ran.worked += (Space.OWN_TILE,)  # A machine too: the search treats them as one space.
            yield ran


def machine_phases(view: TableView, position: Position) -> Iterator[Position]:
    if position.network.attached.pipelines and position.cash >= position.perks.machine_phase_fee:
        for ran in runs(view, position, position.network.attached, _MACHINE_PHASE):
            ran.cash -= position.perks.machine_phase_fee
            yield ran


@cached_in_view
def highest_grade_first(view: TableView, asks: Deal) -> tuple[int, ...]:
    return tuple(sorted((KIND_OF[barrel] for barrel in asks), key=lambda kind: -(GRADE_OF[kind])))


@cached_in_view
def kinds_lacking(view: TableView, refined: Oil, asks: Deal) -> tuple[int, ...]:
    """The barrels of a deal that the refined oil cannot stand in for, the highest grade first."""
    left = list(refined)
    return tuple([k for k in highest_grade_first(view, asks) if pick_barrel(left, k) is None])


@cached_in_view
def _picked(view: TableView, oil: Oil, asks: Deal) -> tuple[Deal, Oil]:
    """The barrels that would fill a deal and the oil left, or no barrels if it cannot be filled."""
    left, given = list(oil), []
    for asked in highest_grade_first(view, asks):
        kind = pick_barrel(left, asked)
        if kind is None:
            return (), oil
        given.append(BARRELS[kind])
    return tuple(given), tuple(left)


@cached_in_view
def _fillable(view: TableView, refined: Oil, orders: DealRows) -> list[tuple[int, int, Deal]]:
    held = sum(refined)
    found = [
        (row, slot, asks)
        for row, deals in enumerate(orders)
        for slot, asks in enumerate(deals)
        if asks and len(asks) <= held and not kinds_lacking(view, refined, asks)
    ]
    return sorted(found, key=lambda order: -asked_pay([order[2]], view.config.orders.pay))


def fill_orders(view: TableView, position: Position) -> Position:
    """Fills every order that the oil allows, the best paid first."""
    while fillable := _fillable(view, refined_of(position.oil), position.orders):
        row, slot, asks = fillable[0]
        given, left = _picked(view, position.oil, asks)
        position = position.then(FillOrder(row, slot, given))
        position.cash += pay_for(view.config, position.perks, view.config.orders.pay, given, asks)
        position.oil, position.orders_filled = left, (*position.orders_filled, asks)
        position.orders = without_deal(position.orders, row, slot)
    return position


class _Deliveries(NamedTuple):
    """The deliveries to contracts at one moment, and the contracts afterwards."""

    actions: tuple[Deliver, ...]
    pay: int
    given: Oil
    contracts: tuple[HeldContract, ...]


@cached_in_view
def _deliveries(
    view: TableView, oil: Oil, contracts: tuple[HeldContract, ...], perks: Perks
) -> _Deliveries:
    """Completes what contracts it can, then part-fills the rest, then makes second fillings."""
    config, left, after = view.config, list(oil), list(contracts)
    actions, pay = [], 0
    for whole, again in ((True, False), (False, False), (True, True)):
        for index, contract in enumerate(after):
            if again and not contract.open_slots and 0 < contract.filling < perks.fillings_per_year:
                contract = new_contract(contract.asks)._replace(filling=contract.filling + 1)
            asks, slots = contract.asks, contract.open_slots
            if not slots or (
                whole and not _picked(view, tuple(left), tuple(asks[s] for s in slots))[0]
            ):
                continue
            unfilled = []
            for slot in sorted(slots, key=lambda slot: -asks[slot].grade):
                kind = pick_barrel(left, KIND_OF[asks[slot]])
                if kind is None:
                    unfilled.append(slot)
                else:
                    actions.append(Deliver(BARRELS[kind], index, slot))
                    pay += pay_for(
                        config, perks, config.contracts.pay, (BARRELS[kind],), (asks[slot],)
                    )
            after[index] = HeldContract(asks, tuple(sorted(unfilled)), contract.filling)
    return _Deliveries(tuple(actions), pay, tuple(map(operator.sub, oil, left)), tuple(after))


def fill_contracts(view: TableView, position: Position) -> Position:
    if not position.contracts:
        return position
    actions, pay, given, contracts = _deliveries(
        view, refined_of(position.oil), position.contracts, position.perks
    )
    if actions:
        position = position.then(*actions)
        position.cash, position.contracts = position.cash + pay, contracts
        position.oil = tuple(map(operator.sub, position.oil, given))
    return position


def deliver(view: TableView, position: Position) -> Position:
    """Makes every delivery. Orders pay better and come first, except in a year's last round."""
    if not any(refined_of(position.oil)):
        return position
    if position.round == view.rounds_per_year[position.year - 1]:
        return fill_orders(view, fill_contracts(view, position))
    return fill_contracts(view, fill_orders(view, position))
