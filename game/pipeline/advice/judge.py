"""Estimates the final score that each way of playing a turn leads to."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from game.core.reviewer import OtherMove
from game.pipeline.actions import Action, EndTurn, PlaceTanks
from game.pipeline.advice.calibration import Prospect, Shortfall, calibration
from game.pipeline.advice.deeds import earns, plan_words, turn_words
from game.pipeline.advice.summary import TurnSummary, summarize
from game.pipeline.advice.topics import topics_of
from game.pipeline.bots.levels import EXPERT
from game.pipeline.bots.model.position import position_of, turns_left
from game.pipeline.bots.search.lookahead import Lookahead, Variation
from game.pipeline.bots.search.plans import ranked_turns, search_of, steps_of, with_first_tanks
from game.pipeline.bots.search.rivals import Rival
from game.pipeline.bots.search.turns import Search, TurnCandidate
from game.pipeline.names import PromptKind
from game.pipeline.needs import penalty_cost
from game.pipeline.rules import PipelineRules
from game.pipeline.state import PipelineState


class Depth(NamedTuple):
    """A search for the turns that follow one. Its worth is the mean over the last few."""

    turns: int
    beam: int
    averaged: int


# Every turn that is judged gets a beam search of its own, of one size, so that the expert's choice
# has no head start. Four turns let tiles be laid, and oil be bought, refined and sold.
_FIRST_LOOK = Depth(turns=4, beam=4, averaged=4)
# The largest losses of a game are those that the first look overstates most, so they get another.
_SECOND_LOOK, _SECOND_LOOK_UNITS = Depth(turns=7, beam=6, averaged=3), 45
_MOST_TURNS_TO_INCOME = 8  # How far a plan looks for the turn in which it first pays.
_OTHERS_JUDGED, _OTHERS_TOLD = 3, 2


class JudgedTurn(NamedTuple):
    summary: TurnSummary
    worth: float  # The search's estimate of the final score, before it is calibrated.
    line: Variation  # The turn, and the best that were found to follow it.

    @property
    def actions(self) -> tuple[Action, ...]:
        return tuple(step.action for step in self.summary.steps)


class TurnJudge:
    """Judges ways to finish the turn that is under way in one position."""

    def __init__(self, rules: PipelineRules, state: PipelineState) -> None:
        self._rules, self._state = rules, state
        search = search_of(rules, state, EXPERT)
        self.view = search.view
        if self.turns_after == 1:  # The last turn is searched as well as it will be when it comes.
            search.skill = replace(EXPERT, later_tiles=EXPERT.tiles)
        self._lookahead, self._undisturbed = Lookahead(search), Lookahead(search, False)
        self._worths: dict[tuple[TurnSummary, Lookahead, Depth], float] = {}
        self._judged: dict[tuple[Action, ...], JudgedTurn] = {}

    @cached_property
    def turns_after(self) -> int:
        """How many turns the player has after this one."""
        is_a_turn = self._state.stage is not PromptKind.TANKS
        return turns_left(self.view, position_of(self.view, self._state)) - is_a_turn

    def judged(self, actions: Iterable[Action]) -> JudgedTurn:
        """Judges a turn by the position that it leaves, whoever played it."""
        key = tuple(actions)
        if key not in self._judged:
            turn = summarize(self._rules, self._state, key)
            self._judged[key] = self._judge(turn, self._lookahead, _FIRST_LOOK)
        return self._judged[key]

    def better_of(self, played: JudgedTurn) -> JudgedTurn:
        """The expert's choice, unless the turn played is worth as much."""
        return max(played, self.judged(next(self._experts_turns())), key=lambda turn: turn.worth)

    def prospect(self, turn: JudgedTurn) -> Prospect:
        """What the expected score after a turn is made from."""
        search, rivals_worth = self._lookahead.search, None
        if self._rules.seat_count == 2 and self.turns_after:
            rival = Rival(search, 1 - self._state.turn.seat)
            (rivals_worth,) = search.evaluator.evaluate(rival.search.view, [rival.position])
        return Prospect(turn.worth, self.turns_after, rivals_worth, self.view.terms.unit)

    def loss(self, turn: JudgedTurn, best: JudgedTurn, is_thorough: bool = True) -> int:
        """How much less a player can expect to score with `turn` than with `best`."""
        return calibration().expected_loss(self.shortfall(turn, best, is_thorough))

    def shortfall(self, turn: JudgedTurn, best: JudgedTurn, is_thorough: bool = True) -> Shortfall:
        def by_search(lookahead: Lookahead, depth: Depth) -> float:
            better, own = (self._worth(each.summary, lookahead, depth) for each in (best, turn))
            return better - own

        at_once, unit = best.line[0].worth - turn.line[0].worth, self.view.terms.unit
        if turn.worth >= best.worth:
            return Shortfall(at_once, (0,), turn.worth, unit)
        # A rival may well not do what is foreseen, so the turns are also compared without it.
        first_looks = best.worth - turn.worth, by_search(self._undisturbed, _FIRST_LOOK)
        found = Shortfall(at_once, first_looks, turn.worth, unit)
        if is_thorough and calibration().expected_loss(found) >= _SECOND_LOOK_UNITS * unit:
            second_look = by_search(self._lookahead, _SECOND_LOOK)  # It counts as much as both.
            return found._replace(searched=(*first_looks, second_look, second_look))
        return found

    def plan(self, turn: JudgedTurn) -> tuple[str, ...]:
        """The turns that would follow one, in words."""
        line = turn.line
        if not any(earns(each.ending) for each in line[1:]):
            line = self._lookahead.deepened(line[0], _MOST_TURNS_TO_INCOME, _FIRST_LOOK.beam)[-1]
        return plan_words([each.ending for each in line])

    def other_moves(self, best: JudgedTurn, *known: JudgedTurn) -> tuple[OtherMove, ...]:
        """The best of the expert's next choices that differ in kind from these and each other."""
        kinds, found = [_kind(turn.summary) for turn in (best, *known)], []
        for actions in self._experts_turns():
            turn = summarize(self._rules, self._state, actions)
            if _kind(turn) not in kinds:
                kinds.append(_kind(turn))
                found.append(self.judged(actions))
            if len(found) == _OTHERS_JUDGED:
                break
        told = sorted(found, key=lambda turn: -turn.worth)[:_OTHERS_TOLD]
        others = (
            OtherMove(turn_words(turn.summary), self.loss(turn, best, is_thorough=False))
            for turn in told
        )
        return tuple(sorted(others, key=lambda other: other.loss))

    def _worth(self, turn: TurnSummary, lookahead: Lookahead, depth: Depth) -> float:
        key = turn, lookahead, depth
        if key not in self._worths:
            self._worths[key] = self._judge(turn, lookahead, depth).worth
        return self._worths[key]

    def _experts_turns(self) -> Iterator[list[Action]]:
        for actions in ranked_turns(self._rules, self._state, EXPERT):
            yield [step.action for step in steps_of(self._rules, self._state, actions)]

    def _judge(self, turn: TurnSummary, lookahead: Lookahead, depth: Depth) -> JudgedTurn:
        option = ending_of(lookahead.search, turn)
        worth, line = searched(lookahead, option, depth)
        # The expert takes no contract that is far out of reach, so it has not learned what one
        # costs. That is never more than to give it up.
        position = option.ending
        kept = tuple(each for each in position.contracts if position.network.can_make(each.asks))
        if given_up := len(position.contracts) - len(kept):
            (option,) = lookahead.search.ended([replace(position, contracts=kept)])
            without, after = searched(lookahead, option, depth)
            penalty = penalty_cost(self._rules.config, after[-1].position.penalties, given_up)
            worth = max(worth, without - penalty)
        return JudgedTurn(turn, worth, line)


def searched(lookahead: Lookahead, option: TurnCandidate, depth: Depth) -> tuple[float, Variation]:
    """A turn's worth and best line.

    The mean over the last depths is steadier than the deepest alone, unless that ends the game.
    """
    lines = lookahead.deepened(option, depth.turns, depth.beam)
    sees_end = not turns_left(lookahead.search.view, lines[-1][-1].position)
    return fmean(line[-1].worth for line in lines[-1 if sees_end else -depth.averaged :]), lines[-1]


def ending_of(search: Search, turn: TurnSummary) -> TurnCandidate:
    """A whole turn under the real rules, as a candidate of the bots' search."""
    last = turn.steps[-1]
    if isinstance(last.action, PlaceTanks):
        return with_first_tanks(search, [last.action])[0]
    position = position_of(search.view, last.before)
    if last.action != EndTurn(0):
        position.worked = ()  # Whoever does not go first gains nothing from an inner space.
    return search.ended([position])[0]


def _kind(turn: TurnSummary) -> Sequence[object]:
    """Turns of one kind do the same things, though perhaps with other tiles or barrels."""
    last = turn.steps[-1]
    if isinstance(last.action, PlaceTanks):
        return last.action.counts
    tiles = len(turn.after.network.tiles)
    return set(last.before.turn.worked), set(topics_of(turn)), set(turn.after.upgrades), tiles
