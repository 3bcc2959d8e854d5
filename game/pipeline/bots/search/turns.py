"""Lists the ways to play one whole turn, each with its worth: the final score to expect."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from game.pipeline.actions import Pass, Visit
from game.pipeline.bots.evaluation.features import final_score
from game.pipeline.bots.evaluation.linear import Evaluator
from game.pipeline.bots.model import building, runs, trading
from game.pipeline.bots.model.building import TileBudget
from game.pipeline.bots.model.position import Position, at_next_turn, turns_left
from game.pipeline.bots.model.view import TableView
from game.pipeline.names import BOARD_SPACES, INNER_SPACES, MARKETS, Space
from game.pipeline.perks import yearly_gifts

_PASS = Pass()
_VISITS = {space: Visit(space) for space in BOARD_SPACES}


@dataclass(frozen=True)
class Skill:
    """How a bot searches, and its budgets."""

    tiles: TileBudget
    # In turns still to come, the tiles on display may be gone, so a quick look is enough.
    later_tiles: TileBudget = TileBudget(width=1, kept=1)  # noqa: RUF009
    # A line of play loses this for each better one like it. With 0, only the best is followed.
    diversity_units: float = 0
    beam: int = 1  # How many lines of play it follows into each further turn.
    position_budget: int = 0  # It looks a turn further until it has evaluated so many positions.
    second_action_tries: int = 0  # It tries a second action after so many of the best first ones.
    stays_solvent: bool = (
        False  # It keeps a way to earn, and takes only contracts that it can fill.
    )
    is_expert: bool = False  # It uses the neural network, foresees rivals and plans its tanks.


class TurnCandidate(NamedTuple):
    worth: float
    position: Position  # At the start of the next turn, with this turn's actions.
    ending: Position  # As this turn ends.


class Search:
    def __init__(self, view: TableView, skill: Skill, evaluator: Evaluator) -> None:
        self.view = view
        self.skill = skill
        self.evaluator = evaluator

    def ended(self, positions: Sequence[Position]) -> list[TurnCandidate]:
        """Ends each position's turn and evaluates it. The neural network is quickest on a batch."""
        after = [at_next_turn(self.view, position) for position in positions]
        if after and turns_left(self.view, after[0]):
            worths = self.evaluator.evaluate(self.view, after)
        else:
            worths = [final_score(self.view, position) for position in after]
        return list(map(TurnCandidate, worths, after, positions))

    def appraise(self, positions: Sequence[Position]) -> list[float]:
        """The worth of each position if it made its deliveries and ended the turn."""
        delivered = [runs.deliver(self.view, position) for position in positions]
        return [option.worth for option in self.ended(delivered)]

    def moves_at(self, position: Position, space: Space, budget: TileBudget) -> Iterable[Position]:
        """The ways to carry out an action that has just begun."""
        view = self.view
        if space in MARKETS:
            return trading.market_moves(view, position, space)
        if space is Space.GOVERNMENT:
            return building.government_moves(view, position, budget)
        if space is Space.CONTRACTS:
            return trading.contract_moves(view, position, self.appraise)
        if space is Space.UPGRADES:
            return building.upgrade_moves(view, position, budget, self.appraise)
        return building.shop_moves(view, position, space, budget)

    def _visits(
        self, position: Position, spaces: Iterable[Space], fee: int, budget: TileBudget
    ) -> Iterator[Position]:
        for space in spaces if fee <= position.cash else ():
            begun = position.then(_VISITS[space])
            begun.cash -= fee
            begun.worked += (space,)
            yield from self.moves_at(begun, space, budget)

    def _main_moves(self, position: Position, budget: TileBudget) -> Iterator[Position]:
        yield from runs.worker_runs(self.view, position)
        yield from self._visits(position, BOARD_SPACES, 0, budget)

    def _second_moves(self, position: Position, budget: TileBudget) -> Iterator[Position]:
        if position.perks.two_main_actions:
            return self._main_moves(position, budget)
        first = position.worked[0]
        across = self.view.state.board.across(first)
        spaces = [across] if across else []
        if first in INNER_SPACES and position.perks.any_inner_secondary:
            spaces += [space for space in INNER_SPACES if space is not first]
        return self._visits(position, spaces, position.perks.secondary_action_fee, budget)

    def _endings(
        self, moves: Iterable[Position], may_idle: bool
    ) -> list[tuple[Position, Position]]:
        """Each move once it has delivered, with each way to end there: a machine phase, or none."""
        view, found = self.view, []
        for move in (runs.deliver(view, move) for move in moves):
            phases = [runs.deliver(view, ran) for ran in runs.machine_phases(view, move)]
            found += [(move, way) for way in ([move, *phases] if may_idle else phases or [move])]
        return found

    def finish(
        self, moves: Iterable[Position], budget: TileBudget, may_idle: bool = True
    ) -> list[TurnCandidate]:
        """The ways to end the turn after each of some actions, with a second one or without.

        Unless they `may_idle`, machines run whenever they can.
        """
        endings = self._endings(moves, may_idle)
        options = self.ended([way for _, way in endings])
        # A poor first action can open the way to a good second, so each space gets its chance.
        best_at: dict[Space, Position] = {}
        for index in sorted(range(len(options)), key=lambda index: -options[index].worth):
            move = endings[index][0]
            if len(move.worked) == 1 and (
                move.worked[0] is not Space.GOVERNMENT or move.perks.two_main_actions
            ):
                best_at.setdefault(move.worked[0], move)
        followed = list(best_at.values())[: self.skill.second_action_tries]
        seconds = (second for move in followed for second in self._second_moves(move, budget))
        return options + self.ended([way for _, way in self._endings(seconds, may_idle)])

    def whole_turns(
        self,
        position: Position,
        budget: TileBudget,
        early_phase: bool = True,
        may_idle: bool = True,
    ) -> list[TurnCandidate]:
        """The ways to play a turn from its start."""
        position = runs.deliver(self.view, position)
        starts = [position]
        if early_phase and position.perks.early_machine_phase:
            for ran in runs.machine_phases(self.view, position):
                ran.spent = position.spent
                starts.append(runs.deliver(self.view, ran))
        options = []
        for start in starts[:2]:  # Without the early phase, and with its best loading.
            moves = [*self._main_moves(start, budget), start.then(_PASS)]
            options += self.finish(moves, budget, may_idle)
        return options

    def next_turns(self, position: Position) -> list[TurnCandidate]:
        """The ways to play a turn of the look-ahead, yearly gifts included."""
        position = position.then()
        position.actions = ()
        return self.turns_after_gifts(self.with_yearly_gifts(position))

    def with_yearly_gifts(self, position: Position) -> Position:
        if position.round == 1 and any(gifts := yearly_gifts(self.view.config, position.upgrades)):
            return building.with_gifts(self.view, position, gifts, self.skill.later_tiles)
        return position

    def turns_after_gifts(self, position: Position) -> list[TurnCandidate]:
        # Idle machines are a third of the positions, and seldom the best before the last turn.
        may_idle = not self.skill.is_expert or turns_left(self.view, position) == 1
        return self.whole_turns(position, self.skill.later_tiles, may_idle=may_idle)
