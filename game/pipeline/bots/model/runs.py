"""Moves that refine oil or deliver it."""

import operator
from collections.abc import Iterator
from dataclasses import dataclass

from game.pipeline.actions import Action, Deliver, FillOrder, MachinePhase, Refine
from game.pipeline.bots.model.barrels import (
    BARRELS,
    GRADE_OF,
    KIND,
    KIND_OF,
    NO_OIL,
    Oil,
    by_grade,
    pick_barrel,
    refined_of,
    room_in,
)
from game.pipeline.bots.model.caches import cached, cached_for_search
from game.pipeline.bots.model.layout import spot_of
from game.pipeline.bots.model.position import (
    DONE,
    DealRows,
    HeldContract,
    Position,
    held_contract,
    new_contract,
    without_deal,
)
from game.pipeline.bots.model.rated_network import Capacity, PipelineGroup, worker_groups
from game.pipeline.bots.model.terms import Terms
from game.pipeline.bots.model.view import TableView
from game.pipeline.names import Space
from game.pipeline.oil import CRUDE, HIGH, Deal
from game.pipeline.perks import Perks
from game.pipeline.play.deliveries import pay_for
from game.pipeline.scoring import asked_pay
from game.pipeline.tiles import Cell

_MACHINE_PHASE = MachinePhase()
# A second way to load each run prefers finishing barrels to starting new ones, which frees tanks.
# It counts this much extra for the square of a barrel's grade.
_FINISHING_UNITS = 6


@dataclass(eq=False, slots=True)  # Compared by identity, which makes it a cheap key.
class _Load:
    pipeline: int  # Its index in its group.
    source: int  # The kind of barrel that goes in.
    target: int
    source_grade: int
    target_grade: int
    gain: float  # The rise in its usual price.


# The oil afterwards, the loads, and the sum of their gains.
RunOutcome = tuple[Oil, tuple[_Load, ...], float]


@cached_for_search
def greedy_run(
    terms: Terms,
    capacity: Capacity,
    oil: Oil,
    tanks: tuple[int, ...],
    per_pipeline: int,
    finishing: bool,
) -> RunOutcome:
    """Loads the pipelines greedily, the greatest rise in price first."""
    options = [load for load in _possible_loads(terms, capacity, finishing) if oil[load.source]]
    if not options:
        return oil, (), 0.0
    room, waiting, after = room_in(oil, tanks, terms.barrels_per_tank), list(oil), list(oil)
    # By pipeline: the kind that it has begun with, and how many more barrels it can take.
    kinds: dict[int, int] = {}
    free = [per_pipeline] * len(capacity.pipelines)
    loads, gain, is_done = [], 0.0, False
    while not is_done:
        is_done = True
        for load in options:
            source, pipeline = load.source, load.pipeline
            while (
                free[pipeline]
                and waiting[source]
                and room[load.target_grade] > 0
                and kinds.setdefault(pipeline, source) == source
            ):
                free[pipeline] -= 1
                waiting[source] -= 1
                after[source] -= 1
                after[load.target] += 1
                room[load.source_grade] += 1
                room[load.target_grade] -= 1
                loads.append(load)
                gain += load.gain
                if load.source_grade != CRUDE:  # The room that this made may let a better load in.
                    is_done = False
                    break
            if not is_done:
                break
    return tuple(after), tuple(loads), gain


@cached
def _possible_loads(terms: Terms, capacity: Capacity, finishing: bool) -> list[_Load]:
    """Each step that each pipeline can make, best first, weaker pipelines first."""
    extra = _FINISHING_UNITS * terms.unit * finishing
    ranked = []
    for number, (colour, reach) in enumerate(capacity.pipelines):
        for grade in range(HIGH):
            for better in range(grade + 1, reach[grade] + 1):
                source, target = KIND[colour][grade], KIND[colour][better]
                gain = terms.prices[target] - terms.prices[source]
                rise = gain + extra * (better**2 - grade**2)
                ranked.append((-rise, reach, (number, source, target, grade, better, gain)))
    return [_Load(*load) for _, _, load in sorted(ranked)]


@cached_for_search
def _unspent(group: PipelineGroup, spent: frozenset[int]) -> PipelineGroup:
    return PipelineGroup(each for each in group.pipelines if spent.isdisjoint(each.line.segments))


@cached
def _refine(origin: Cell, first_segment: int, source: int, grade: int) -> Refine:
    return Refine(spot_of(origin, first_segment), BARRELS[source], grade)


@cached_for_search
def _loading(
    origin: Cell, group: PipelineGroup, loads: tuple[_Load, ...]
) -> tuple[tuple[Action, ...], frozenset[int]]:
    """The actions that make these loads and end the run, and the segments that they use."""
    actions: list[Action] = []
    used: list[int] = []
    for load in loads:
        segments = group.pipelines[load.pipeline].line.segments
        actions.append(_refine(origin, min(segments), load.source, load.target_grade))
        used += segments
    return (*actions, DONE), frozenset(used)


def runs(terms: Terms, position: Position, group: PipelineGroup, start: Action) -> list[Position]:
    """Up to two ways to run a group of pipelines. `start` is the action that opens the run."""
    if position.spent:
        group = _unspent(group, position.spent)
    found, last, per_pipeline = [], position.oil, position.perks.barrels_per_pipeline
    for finishing in _ways_to_load(last):
        oil, loads, _ = greedy_run(
            terms, group.capacity, position.oil, position.tanks, per_pipeline, finishing
        )
        if loads and oil != last:
            actions, segments = _loading(position.network.layout.origin, group, loads)
            ran = position.then(start, *actions)
            ran.oil = last = oil
            if terms.runs_once_a_turn:
                ran.spent = position.spent | segments if position.spent else segments
            found.append(ran)
    return found


def _ways_to_load(oil: Oil) -> tuple[bool, ...]:
    """Whether to prefer finishing barrels, which differs only if some are partly refined."""
    crude, low, mid, _ = by_grade(oil)
    return (False, True) if low or mid else (False,) if crude else ()


def worker_runs(view: TableView, position: Position) -> Iterator[Position]:
    """The runs that the worker can make as an action."""
    for action, group in worker_groups(position.network, position.perks.worker_runs_machine):
        for ran in runs(view.terms, position, group, action):
            ran.worked += (Space.OWN_TILE,)  # A machine too: the search treats them as one space.
            yield ran


def machine_phases(view: TableView, position: Position) -> list[Position]:
    attached, fee = position.network.attached, position.perks.machine_phase_fee
    if not attached.pipelines or position.cash < fee:
        return []
    phases = runs(view.terms, position, attached, _MACHINE_PHASE)
    for ran in phases:
        ran.cash -= fee
    return phases


@cached
def highest_grade_first(asks: Deal) -> tuple[int, ...]:
    return tuple(sorted((KIND_OF[barrel] for barrel in asks), key=lambda kind: -(GRADE_OF[kind])))


@cached
def kinds_lacking(refined: Oil, asks: Deal) -> tuple[int, ...]:
    """The barrels of a deal that the refined oil cannot stand in for, the highest grade first."""
    left = list(refined)
    return tuple([k for k in highest_grade_first(asks) if pick_barrel(left, k) is None])


@cached
def _picked(oil: Oil, asks: Deal) -> tuple[Deal, Oil]:
    """The barrels that would fill a deal and the oil left, or no barrels if it cannot be filled."""
    left, given = list(oil), []
    for asked in highest_grade_first(asks):
        kind = pick_barrel(left, asked)
        if kind is None:
            return (), oil
        given.append(BARRELS[kind])
    return tuple(given), tuple(left)


@cached
def _fillable(terms: Terms, refined: Oil, orders: DealRows) -> list[tuple[int, int, Deal]]:
    held = sum(refined)
    found = [
        (row, slot, asks)
        for row, deals in enumerate(orders.rows)
        for slot, asks in enumerate(deals)
        if asks and len(asks) <= held and not kinds_lacking(refined, asks)
    ]
    return sorted(found, key=lambda order: -asked_pay([order[2]], terms.config.orders.pay))


class _Deliveries:
    """All the deliveries that some refined oil allows at one moment, and what they leave."""

    def __init__(
        self,
        terms: Terms,
        refined: Oil,
        contracts: tuple[HeldContract, ...],
        orders: DealRows,
        perks: Perks,
        contracts_first: bool,
    ) -> None:
        self.actions: list[Action] = []
        self.pay, self.left, self.contracts, self.orders = 0, refined, contracts, orders
        self.orders_filled: tuple[Deal, ...] = ()
        if not contracts_first:
            self._fill_orders(terms, perks)
        if contracts:
            self._fill_contracts(terms, perks)
        if contracts_first:
            self._fill_orders(terms, perks)
        self.given = tuple(map(operator.sub, refined, self.left)) if self.actions else ()

    def _fill_orders(self, terms: Terms, perks: Perks) -> None:
        """Fills every order that the oil allows, the best paid first."""
        while fillable := _fillable(terms, self.left, self.orders):
            row, slot, asks = fillable[0]
            given, self.left = _picked(self.left, asks)
            self.actions.append(FillOrder(row, slot, given))
            self.pay += pay_for(terms.config, perks, terms.config.orders.pay, given, asks)
            self.orders = without_deal(self.orders, row, slot)
            self.orders_filled += (asks,)

    def _fill_contracts(self, terms: Terms, perks: Perks) -> None:
        """Completes what contracts it can, then part-fills the rest, then makes second fillings."""
        config, left, after = terms.config, list(self.left), list(self.contracts)
        for whole, again in ((True, False), (False, False), (True, True)):
            for index, contract in enumerate(after):
                asks, slots, filling = contract.asks, contract.open_slots, contract.filling
                if again and not slots and 0 < filling < perks.fillings_per_year:
                    contract, filling = new_contract(asks), filling + 1
                    slots = contract.open_slots
                if not slots or (whole and kinds_lacking(tuple(left), contract.due)):
                    continue
                unfilled = []
                for slot in sorted(slots, key=lambda slot: -asks[slot].grade):
                    kind = pick_barrel(left, KIND_OF[asks[slot]])
                    if kind is None:
                        unfilled.append(slot)
                    else:
                        self.actions.append(Deliver(BARRELS[kind], index, slot))
                        given, asked = (BARRELS[kind],), (asks[slot],)
                        self.pay += pay_for(config, perks, config.contracts.pay, given, asked)
                after[index] = held_contract(asks, tuple(sorted(unfilled)), filling)
        self.left, self.contracts = tuple(left), tuple(after)


_deliveries = cached(_Deliveries)


def deliver(view: TableView, position: Position) -> Position:
    """Makes every delivery. Orders pay better and come first, except in a year's last round."""
    terms, refined = view.terms, refined_of(position.oil)
    if refined == NO_OIL:
        return position
    is_last = position.round == terms.rounds_per_year[position.year - 1]
    made = _deliveries(terms, refined, position.contracts, position.orders, position.perks, is_last)
    if not made.actions:
        return position
    after = position.then(*made.actions)
    after.cash += made.pay
    after.oil = tuple(map(operator.sub, position.oil, made.given))
    after.contracts, after.orders = made.contracts, made.orders
    after.orders_filled += made.orders_filled
    return after
