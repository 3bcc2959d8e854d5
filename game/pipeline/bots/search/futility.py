"""Futility pruning: the look-ahead skips the moves that have no prospect of entering its beam.

The lines of a beam are alike, so a choice that gains little in some of them, such as a third tank,
gains little in the rest. That is learned anew at each step of the search, so it holds under any
house rules.
"""

import functools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from math import inf

from game.pipeline.actions import BuyUpgrade, Lay, TakeContract, TakeMachine, TakeTank, Visit
from game.pipeline.bots.model.barrels import Oil
from game.pipeline.bots.model.building import MoveBudget
from game.pipeline.bots.model.position import Position
from game.pipeline.bots.model.trading import Choice, WorthTrying
from game.pipeline.bots.search.turns import Search, TurnCandidate
from game.pipeline.names import MARKETS, Space

# One line may just have been unlucky with a choice. Two seldom are.
_LINES_BEFORE_SKIPPING = 2

_Spaces = tuple[Space, ...]  # Those of a turn, up to the action in which a choice is made.


@dataclass(slots=True)
class _Record:
    """How a choice has fared."""

    gain: float = -inf  # The most that a turn with it has added to the worth of a line.
    lines: set[int] = field(default_factory=set)  # The numbers of those that have tried it.


class PrunedSearch(Search):
    """Lists the next turns for the lines of one beam, and learns from each what to skip."""

    def __init__(self, search: Search, best_line_worth: float) -> None:
        super().__init__(search.view, search.skill, search.evaluator)
        self._best_line_worth = best_line_worth
        self._records: defaultdict[tuple[_Spaces, Choice | Oil], _Record] = defaultdict(_Record)
        self._least_worth = -inf  # That a turn needs to have a prospect.
        # Of the line in hand: its number, its worth so far, and the oil that it begins with.
        self._line, self._worth = 0, 0.0
        self._oil: Oil = ()

    def promising_turns(self, start: Position, worth: float) -> list[TurnCandidate]:
        """The next turns of a line that has some worth so far, less the futile ones."""
        self._line, self._worth, self._oil = self._line + 1, worth, start.oil
        turns = self.next_turns(start)
        margin = self.skill.futility_units * self.view.unit
        self._least_worth = max(self._least_worth, max(turn.worth for turn in turns) - margin)
        for turn in turns:
            gain = turn.worth - worth
            if self._best_line_worth + gain >= self._least_worth:  # Or no line could use it.
                for key in self._choices_in(turn.ending):
                    record = self._records[key]
                    record.gain = max(record.gain, gain)
        return turns

    def moves_at(self, position: Position, space: Space, budget: MoveBudget) -> Iterable[Position]:
        # A whole visit to a market is one choice, judged only by lines that have the same oil.
        if space in MARKETS and not self._is_worth_trying(position.worked, self._oil):
            return ()
        return super().moves_at(position, space, budget)

    def choice_filter(self, position: Position) -> WorthTrying:
        return functools.partial(self._is_worth_trying, position.worked)

    def _is_worth_trying(self, spaces: _Spaces, choice: Choice | Oil) -> bool:
        record = self._records[spaces, choice]
        record.lines.add(self._line)
        is_new = len(record.lines) <= _LINES_BEFORE_SKIPPING
        return is_new or self._worth + record.gain >= self._least_worth

    def _choices_in(self, ending: Position) -> Iterator[tuple[_Spaces, Choice | Oil]]:
        """The choices that a turn has made. Each gets the credit for the whole turn."""
        spaces: _Spaces = ()
        pieces: list[type] = []  # Taken in this action.
        for action in ending.actions:
            if type(action) is Visit:
                spaces = ending.worked[: ending.worked.index(action.space, len(spaces)) + 1]
                pieces = []
                yield spaces, self._oil
            elif type(action) in (Lay, TakeTank, TakeMachine):
                pieces.append(type(action))
                yield spaces, (type(action), pieces.count(type(action)))
            elif type(action) is BuyUpgrade:
                yield spaces, action.upgrade
            elif type(action) is TakeContract:
                yield spaces, action
