"""What each turn lost, in dollars of the final score, and whom each draw favoured."""

from collections.abc import Sequence
from statistics import fmean

from game.core.chance import Chance
from game.core.garbage import collector_paused
from game.core.reviewer import Assessment, GradeLimits, Luck
from game.core.steps import Step
from game.pipeline.actions import Action, EndTurn, PlaceTanks, Refresh
from game.pipeline.advice.calibration import calibration
from game.pipeline.advice.deeds import turn_words
from game.pipeline.advice.judge import TurnJudge
from game.pipeline.advice.reasons import clue, loss_parts
from game.pipeline.bots.levels import EXPERT
from game.pipeline.bots.model.position import position_of
from game.pipeline.bots.model.terms import terms_of
from game.pipeline.bots.search.lookahead import Lookahead
from game.pipeline.bots.search.plans import search_of
from game.pipeline.names import PromptKind
from game.pipeline.rules import PipelineRules
from game.pipeline.state import PipelineState, Turn

# In `Terms.unit`, which is a dollar under the usual prices.
_LIMITS = GradeLimits(good=5, inaccuracy=20, mistake=45, blunder=100)
_OTHER_DRAWS = 6  # A refresh's luck is measured against the mean of so many others.


class PipelineReviewer:
    """Judges each turn against the expert's, by the same search from where each ends."""

    graphs_lead = False

    def __init__(self, rules: PipelineRules) -> None:
        self._rules = rules
        unit = terms_of(rules.config, rules.initial()).unit
        self.limits = GradeLimits(*(max(1, round(limit * unit)) for limit in _LIMITS))

    def when(self, step: Step) -> str:
        state = step.after if step.seat is None else step.before
        if state.stage is PromptKind.TANKS:
            return "Set-up"
        return f"Year {state.year}, round {state.round}"

    def amount(self, value: float) -> str:
        return f"{'−' if round(value) < 0 else ''}${abs(value):,.0f}"

    def decisions(self, steps: Sequence[Step]) -> list[range]:
        found, start = [], 0
        for index, step in enumerate(steps):
            if step.seat is None:
                start = index + 1
            elif isinstance(step.move.action, EndTurn | PlaceTanks):
                found.append(range(start, index + 1))
                start = index + 1
        return found

    @collector_paused()
    def assess(self, steps: Sequence[Step]) -> Assessment:
        rules, state = self._rules, steps[0].before
        judge = TurnJudge(rules, state)
        played = judge.judged(step.move.action for step in steps)
        is_forced = all(len(rules.choices(step.before)) == 1 for step in steps)
        best = played if is_forced else judge.better_of(played)
        loss = judge.loss(played, best)
        after = calibration().expected_score(judge.prospect(best)) - loss
        # What a rival can expect is estimated in the same way, on the rival's own turns.
        expected = tuple(after if s == state.turn.seat else None for s in range(rules.seat_count))
        if is_forced:
            return Assessment(0, (), "", "there was no choice", expected, is_forced=True)
        others = judge.other_moves(best, played)
        if not loss:
            why = "no better turn was found"
            return Assessment(0, (), "", why, expected, plan=judge.plan(played), others=others)
        parts = loss_parts(judge, played, best)
        return Assessment(
            loss,
            best.actions,
            turn_words(best.summary),
            "; ".join(part.words for part in parts),
            expected,
            parts=tuple(parts),
            plan=judge.plan(best),
            others=others,
            played_words=turn_words(played.summary),
            clue=clue(parts),
        )

    def luck(self, step: Step) -> Luck:
        action = step.move.action
        if not isinstance(action, Refresh):
            # All share one table, so the set-up favours a seat only by the turn order.
            prospects = self._prospects(step.after, meets_rivals=True)
            usual = [fmean(prospects)] * len(prospects)
            why = "the first turn order"
        else:
            prospects = self._prospects(step.after)
            others = (self._drawn(step.before, action, seed) for seed in range(_OTHER_DRAWS))
            usual = list(map(fmean, zip(*map(self._prospects, others), strict=True)))
            why = "the new tiles in the shops"
        return Luck(tuple(round(a - b) for a, b in zip(prospects, usual, strict=True)), why)

    def _drawn(self, state: PipelineState, action: Action, seed: int) -> PipelineState:
        rules = self._rules
        outcome = rules.resolve(state, action, Chance(seed))
        return rules.advance(state, rules.judge(state, action, outcome))

    def _prospects(self, state: PipelineState, meets_rivals: bool = False) -> tuple[float, ...]:
        """At the start of a year: what each seat's best first turn is worth."""
        found = []
        for seat in range(self._rules.seat_count):
            search = search_of(self._rules, state._replace(turn=Turn(seat)), EXPERT)
            position = position_of(search.view, search.view.state)
            if meets_rivals:
                position = Lookahead(search).forecast.first_start(position)
            found.append(max(option.worth for option in search.next_turns([position])[0]))
        return tuple(found)
