"""Lists the ways to play one whole turn, each with its worth: the final score to expect."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from math import inf

from game.pipeline.actions import Pass, Visit
from game.pipeline.bots.evaluation.linear import Evaluator
from game.pipeline.bots.evaluation.scores import final_score
from game.pipeline.bots.model import building, contracts, runs, trading
from game.pipeline.bots.model.building import TileBudget
from game.pipeline.bots.model.caches import cached
from game.pipeline.bots.model.position import Appraisal, Moves, Position, at_next_turn, turns_left
from game.pipeline.bots.model.terms import Terms
from game.pipeline.bots.model.view import TableView
from game.pipeline.names import BOARD_SPACES, INNER_SPACES, MARKETS, Space
from game.pipeline.perks import Cards, Gifts, yearly_gifts

_LARGEST_BATCH = 128  # The arrays of more positions would not stay in the processor's cache.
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
    # It stops sooner if one turn leads by this for each line of the beam that begins otherwise.
    decisive_units: float = inf
    second_action_tries: int = 0  # It tries a second action after so many of the best first ones.
    # It keeps a way to earn, and takes only contracts that it can fill.
    stays_solvent: bool = False
    is_expert: bool = False  # It uses the neural network, foresees rivals and plans its tanks.


@dataclass(slots=True)
class TurnCandidate:
    worth: float
    position: Position  # At the start of the next turn, with this turn's actions.
    ending: Position  # As this turn ends.


@cached
def _yearly_gifts(terms: Terms, upgrades: Cards) -> Gifts:
    return yearly_gifts(terms.config, upgrades)


class Search:
    """Lists turns for several positions at once, since the evaluation is quickest on a batch.

    The positions of one call have equally many turns left, and each gets a list of its own.
    """

    def __init__(self, view: TableView, skill: Skill, evaluator: Evaluator) -> None:
        self.view = view
        self.skill = skill
        self.evaluator = evaluator

    def ended(self, positions: Sequence[Position]) -> list[TurnCandidate]:
        """Ends each position's turn and evaluates it."""
        after = [at_next_turn(self.view, position) for position in positions]
        return list(map(TurnCandidate, self._worths(after), after, positions))

    def appraise(self, positions: Iterable[Position]) -> list[float]:
        """The worth of each position if it made its deliveries and ended the turn."""
        view = self.view
        return self._worths([at_next_turn(view, runs.deliver(view, each)) for each in positions])

    def _worths(self, starts: Sequence[Position]) -> list[float]:
        if starts and not turns_left(self.view, starts[0]):
            return [final_score(self.view, position) for position in starts]
        worths: list[float] = []
        for first in range(0, len(starts), _LARGEST_BATCH):
            worths += self.evaluator.evaluate(self.view, starts[first : first + _LARGEST_BATCH])
        return worths

    def moves_at(self, position: Position, space: Space, budget: TileBudget) -> Moves:
        """The ways to carry out an action that has just begun."""
        view = self.view
        if space in MARKETS:
            return trading.market_moves(view, position, space)
        if space is Space.GOVERNMENT:
            return building.government_moves(view, position, budget)
        if space is Space.CONTRACTS:
            return contracts.contract_moves(view, position)
        if space is Space.UPGRADES:
            return building.upgrade_moves(view, position, budget)
        return building.shop_moves(view, position, space, budget)

    def _visits(
        self, position: Position, spaces: Iterable[Space], fee: int, budget: TileBudget
    ) -> Moves:
        moves: list[Position | Appraisal] = []
        for space in spaces if fee <= position.cash else ():
            begun = position.then(_VISITS[space])
            begun.cash -= fee
            begun.worked += (space,)
            moves += self.moves_at(begun, space, budget)
        return moves

    def _main_moves(self, position: Position, budget: TileBudget) -> Moves:
        visits = self._visits(position, BOARD_SPACES, 0, budget)
        return [*runs.worker_runs(self.view, position), *visits]

    def _second_moves(self, position: Position, budget: TileBudget) -> Moves:
        if position.perks.two_main_actions:
            return self._main_moves(position, budget)
        first = position.worked[0]
        across = self.view.state.board.across(first)
        spaces = [across] if across else []
        if first in INNER_SPACES and position.perks.any_inner_secondary:
            spaces += [space for space in INNER_SPACES if space is not first]
        return self._visits(position, spaces, position.perks.secondary_action_fee, budget)

    def _appraised(self, move_lists: Iterable[Moves]) -> Iterator[list[Position]]:
        """Replaces each appraisal by its moves."""
        listed = [list(moves) for moves in move_lists]
        waiting = [move.positions for move in chain(*listed) if isinstance(move, Appraisal)]
        worths = iter(self.appraise(chain(*waiting)))
        for moves in listed:
            found: list[Position] = []
            for move in moves:
                if isinstance(move, Appraisal):
                    found += move.moves(list(islice(worths, len(move.positions))))
                else:
                    found.append(move)
            yield found

    def _endings(self, moves: list[Position], may_idle: bool) -> dict[Position, Position]:
        """Each way to end the turn, with a machine phase or none, and the move that it follows."""
        view, found = self.view, {}
        for undelivered in moves:
            move = runs.deliver(view, undelivered)
            phases = runs.machine_phases(view, move)
            if may_idle or not phases:
                found[move] = move
            for ran in phases:
                found[runs.deliver(view, ran)] = move
        return found

    def _ended_after(
        self, move_lists: Iterable[Moves], may_idle: bool
    ) -> list[tuple[list[TurnCandidate], Iterable[Position]]]:
        """The turns that end after some moves, and the move that each follows."""
        endings = [self._endings(moves, may_idle) for moves in self._appraised(move_lists)]
        turns = iter(self.ended(list(chain(*endings))))
        return [(list(islice(turns, len(each))), each.values()) for each in endings]

    def _followed(self, turns: list[TurnCandidate], moves: Iterable[Position]) -> list[Position]:
        """The moves that are tried with a second action."""
        # A poor first action can open the way to a good second, so each space gets its chance.
        best_at: dict[Space, Position] = {}
        for _, move in sorted(zip(turns, moves, strict=True), key=lambda each: -each[0].worth):
            if len(best_at) == self.skill.second_action_tries:
                break
            if len(move.worked) == 1 and (
                move.worked[0] is not Space.GOVERNMENT or move.perks.two_main_actions
            ):
                best_at.setdefault(move.worked[0], move)
        return list(best_at.values())

    def finish(
        self, move_lists: Iterable[Moves], budget: TileBudget, may_idle: bool = True
    ) -> list[list[TurnCandidate]]:
        """The ways to end the turn after each of some actions, with a second one or without.

        Unless they `may_idle`, machines run whenever they can.
        """
        firsts = self._ended_after(move_lists, may_idle)
        second_moves = (
            chain(*[self._second_moves(move, budget) for move in self._followed(*first)])
            for first in firsts
        )
        seconds = self._ended_after(second_moves, may_idle)
        return [alone + followed for (alone, _), (followed, _) in zip(firsts, seconds, strict=True)]

    def _work_starts(self, position: Position, early_phase: bool) -> list[Position]:
        """The position before its first action: without an early phase, and with its best one."""
        position = runs.deliver(self.view, position)
        starts = [position]
        if early_phase and position.perks.early_machine_phase:
            for ran in runs.machine_phases(self.view, position)[:1]:
                ran.spent = position.spent
                starts.append(runs.deliver(self.view, ran))
        return starts

    def whole_turns(
        self,
        positions: Iterable[Position],
        budget: TileBudget,
        early_phase: bool = True,
        may_idle: bool = True,
    ) -> list[list[TurnCandidate]]:
        """The ways to play a turn from its start."""
        starts = [self._work_starts(position, early_phase) for position in positions]
        moves = ([*self._main_moves(start, budget), start.then(_PASS)] for start in chain(*starts))
        turns = iter(self.finish(moves, budget, may_idle))
        return [list(chain(*islice(turns, len(each)))) for each in starts]

    def next_turns(self, positions: Iterable[Position]) -> list[list[TurnCandidate]]:
        """The ways to play a turn of the look-ahead, yearly gifts included."""
        starts = [position.then() for position in positions]
        for start in starts:
            start.actions = ()
        return self.turns_after_gifts(list(map(self.with_yearly_gifts, starts)))

    def with_yearly_gifts(self, position: Position) -> Position:
        if position.round == 1 and any(gifts := _yearly_gifts(self.view.terms, position.upgrades)):
            return building.with_gifts(self.view, position, gifts, self.skill.later_tiles)
        return position

    def turns_after_gifts(self, positions: Sequence[Position]) -> list[list[TurnCandidate]]:
        # Idle machines are a third of the positions, and seldom the best before the last turn.
        is_last = any(turns_left(self.view, position) == 1 for position in positions)
        may_idle = is_last or not self.skill.is_expert
        return self.whole_turns(positions, self.skill.later_tiles, may_idle=may_idle)
