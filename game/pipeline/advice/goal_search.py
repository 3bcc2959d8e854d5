"""A beam search for the turns that fill one order or contract.

It has the bots' own moves, so it can build, upgrade and trade as they do. Each position is ranked
by their evaluation, which keeps it solvent, less a price on the work that the goal still takes.
"""

import copy
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from game.pipeline.actions import TakeContract
from game.pipeline.bots.evaluation.linear import linear_evaluator
from game.pipeline.bots.model import building, contracts, trading
from game.pipeline.bots.model.barrels import BARRELS, COLOUR_OF, GRADE_OF, Oil, room_in
from game.pipeline.bots.model.building import TileBudget
from game.pipeline.bots.model.position import DONE, Moves, Position, turns_left
from game.pipeline.bots.model.rated_network import RatedNetwork
from game.pipeline.bots.model.view import TableView, cached_in_view
from game.pipeline.bots.search.lookahead import Variation
from game.pipeline.bots.search.plans import options_from
from game.pipeline.bots.search.rivals import Forecast
from game.pipeline.bots.search.turns import Search, Skill, TurnCandidate
from game.pipeline.config import PipelineConfig
from game.pipeline.names import MARKETS, Space
from game.pipeline.oil import COLOURS, Deal
from game.pipeline.planning.gap import Gap, Refinery
from game.pipeline.planning.routes import Goal, held_at, shown_at
from game.pipeline.state import PipelineState
from game.pipeline.values import value_of

_SKILL = Skill(TileBudget(8, 2), later_tiles=TileBudget(4, 2), second_action_tries=3)
# The goal's barrels are priced this much higher, about double, so that the moves favour them.
_PREMIUM_UNITS = 40
# Work is counted in runs by the worker, which take a turn each. A visit buys several barrels or
# tanks, a tile adds about two segments, and a machine runs beside the turn's action.
_CRUDE_WORK, _TANK_WORK, _SEGMENT_WORK, _MACHINE_RUN_WORK, _TAKING_WORK = 0.4, 0.5, 0.5, 0.6, 1.5
# The prices of a turn's work. A third of the beam is chosen by each, so that it has lines that
# hurry, and lines that first earn the means.
_WORK_UNITS = (300, 100, 35)


class _Pipes(NamedTuple):
    """By colour, the values of some pipelines, or 0."""

    working: tuple[int, ...]  # The best that can be run.
    attached: tuple[int, ...]
    growing: tuple[int, ...]  # The best with an open end.


@cached_in_view
def _pipes(view: TableView, network: RatedNetwork, bonus: int) -> _Pipes:
    perks = view.state.player.perks._replace(pipeline_bonus=bonus)
    attached = [each.line for each in network.attached.pipelines]
    by_worker = [each.line for _, group in network.tile_runs for each in group.pipelines]
    found = []
    for lines in (attached + by_worker, attached, network.growing()):
        lengths = [0] * len(COLOURS)
        for line in lines:
            lengths[line.colour] = max(lengths[line.colour], len(line.segments))
        found.append(tuple([value_of(view.config, perks, length) for length in lengths]))
    return _Pipes(*found)


@cached_in_view
def _gap(view: TableView, oil: Oil, tanks: tuple[int, ...], pipes: _Pipes, asked: Deal) -> Gap:
    held = [barrel for barrel, count in zip(BARRELS, oil, strict=True) for _ in range(count)]
    room = room_in(oil, tanks, view.terms.barrels_per_tank)
    return Gap(Refinery(held, room, pipes.working, view.terms.costs), asked)


@cached_in_view
def _work(view: TableView, gap: Gap, pipes: _Pipes, at_once: bool) -> float:
    work = _TANK_WORK * len(gap.tanks_wanted(view.terms.barrels_per_tank, at_once))
    for job in gap.jobs:
        colour = job.asked.colour.number
        runs = len(job.stops) if job.stops else job.asked.grade - job.grade
        is_by_machine = job.stops and pipes.attached[colour] == pipes.working[colour]
        work += runs * (_MACHINE_RUN_WORK if is_by_machine else 1) + _CRUDE_WORK * (not job.held)
    for wanted, value in gap.values_wanted().items():
        work += _SEGMENT_WORK * max(1, value - pipes.growing[wanted.number])
    return work


def _goal_view(config: PipelineConfig, state: PipelineState, goal: Goal) -> TableView:
    """The table with higher prices for the goal's barrels, and no other order to spend them on."""
    orders = tuple(
        tuple(asks if goal == (asks, True) else None for asks in row) for row in state.board.orders
    )
    view = TableView(config, state._replace(board=state.board._replace(orders=orders)))
    tops = [max([b.grade for b in goal.asks if b.colour is c], default=0) for c in COLOURS]
    premiums = [
        _PREMIUM_UNITS * view.terms.unit * min(1, grade / tops[colour]) if tops[colour] else 0
        for colour, grade in zip(COLOUR_OF, GRADE_OF, strict=True)
    ]
    view.terms = terms = copy.copy(view.terms)
    terms.prices = tuple(map(sum, zip(terms.prices, premiums, strict=True)))
    terms.margins = tuple(map(sum, zip(terms.margins, premiums, strict=True)))
    return view


class GoalSearch(Search):
    """Searches for the player to move. It `defers` a contract that it takes, or else does not."""

    def __init__(
        self, config: PipelineConfig, state: PipelineState, goal: Goal, defers: bool
    ) -> None:
        super().__init__(_goal_view(config, state, goal), _SKILL, self)
        self._state, self._goal, self._take = state, goal, None
        index = held_at(state, state.turn.seat, goal)
        if index is not None:
            defers = state.player.contracts[index].deferred
        elif not goal.is_order and (place := shown_at(state, goal)):
            self._take = TakeContract(*place, defers)
        self._last_year = config.years if goal.is_order else state.year + defers

    def lines_by_turn(self, width: int, foresees_rivals: bool) -> Iterator[list[Variation]]:
        """After each turn, the lines that have just filled the goal, the best first.

        If it `foresees_rivals`, they leave the rivals what those are expected to take.
        """
        rivals = Search(TableView(self.view.config, self._state), _SKILL, linear_evaluator())
        forecast = Forecast(rivals, foresees_rivals)
        lines: list[Variation] = [(option,) for option in options_from(self)]
        while lines:
            lines.sort(key=lambda line: -line[-1].worth)
            yield [line for line in lines if not self._missing(line[-1].ending)]
            beam = self._beam([line for line in lines if self._goes_on(line[-1])], width)
            following = self.next_turns([self._next_start(forecast, line[-1]) for line in beam])
            lines = [
                (*line, then) for line, turns in zip(beam, following, strict=True) for then in turns
            ]

    def evaluate(self, view: TableView, positions: Sequence[Position]) -> list[float]:
        price, worths = (
            _WORK_UNITS[0] * view.terms.unit,
            linear_evaluator().evaluate(view, positions),
        )
        return [w - price * self._work(p) for w, p in zip(worths, positions, strict=True)]

    def moves_at(self, position: Position, space: Space, budget: TileBudget) -> Moves:
        """The bots' moves, and those that get just what the goal lacks."""
        view = self.view
        if space is Space.CONTRACTS:
            yield contracts.with_loan(view, position).then(DONE)
            if self._take and self._is_untaken(position):
                yield contracts.with_contract(position, self._take).then(DONE)
            return
        yield from super().moves_at(position, space, budget)
        gap = self._gap(position)
        if space in MARKETS:
            colours = [job.asked.colour.number for job in gap.jobs if not job.held]
            kept = [n - gap.spare.count(b) for b, n in zip(BARRELS, position.oil, strict=True)]
            yield from trading.stocking_moves(view, position, space, tuple(kept), colours)
        elif space is Space.TANKS:
            for grade in gap.tanks_wanted(view.terms.barrels_per_tank, self._goal.is_order):
                if building.can_afford(position, position.supply.tanks):
                    position = building.with_tank(position, grade)
                    yield position.then(DONE)

    def _missing(self, position: Position) -> Deal:
        asks, is_order = self._goal
        if is_order:
            return () if asks in position.orders_filled else asks
        for contract in position.contracts:
            if contract.asks == asks and contract.filling:
                return tuple([asks[slot] for slot in contract.open_slots])
        return asks

    def _is_untaken(self, position: Position) -> bool:
        asks, is_order = self._goal
        return not is_order and all(contract.asks != asks for contract in position.contracts)

    def _gap(self, position: Position) -> Gap:
        pipes = _pipes(self.view, position.network, position.perks.pipeline_bonus)
        return _gap(self.view, position.oil, position.tanks, pipes, self._missing(position))

    def _work(self, position: Position) -> float:
        """An estimate of the turns that the goal still takes."""
        pipes = _pipes(self.view, position.network, position.perks.pipeline_bonus)
        making = _work(self.view, self._gap(position), pipes, self._goal.is_order)
        return making + _TAKING_WORK * self._is_untaken(position)

    def _goes_on(self, option: TurnCandidate) -> bool:
        """Whether the goal is still open after a turn. A contract must be taken this year."""
        position = option.position
        last_year = self._state.year if self._is_untaken(position) else self._last_year
        is_in_time = position.year <= last_year and turns_left(self.view, position) > 0
        return is_in_time and bool(self._missing(option.ending))

    def _beam(self, lines: list[Variation], width: int) -> list[Variation]:
        """The best lines at each price of work. No two have the same oil and equipment."""
        beam: dict[Hashable, Variation] = {}
        works = [self._work(line[-1].position) for line in lines]
        for number, price in enumerate(_WORK_UNITS, 1):
            rebate = (_WORK_UNITS[0] - price) * self.view.terms.unit
            worths = [line[-1].worth + rebate * w for line, w in zip(lines, works, strict=True)]
            for index in sorted(range(len(lines)), key=lambda index: -worths[index]):
                if len(beam) >= width * number / len(_WORK_UNITS):
                    break
                end = lines[index][-1].position
                beam.setdefault(
                    (end.oil, works[index], end.network.all.capacity.pipelines), lines[index]
                )
        return list(beam.values())

    def _next_start(self, forecast: Forecast, option: TurnCandidate) -> Position:
        start, levels = forecast.next_start(option).then(), self.view.config.upgrades.levels
        # Whether a rival takes the goal itself is a question of its own.
        start.orders, face_up = option.position.orders, start.supply.face_up
        if (
            start.year > self._state.year
        ):  # A gift of shop tiles must be taken, and they are unseen.
            face_up = tuple(
                upgrade
                for upgrade in face_up
                if not any(each.gift and each.gift.shop_tiles for each in levels[upgrade].values())
            )
        supply = start.own_supply()
        supply.contracts, supply.face_up = option.position.supply.contracts, face_up
        return start
