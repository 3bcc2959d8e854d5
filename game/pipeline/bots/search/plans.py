"""Turns the search's answer into the next action, from any prompt."""

import functools
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from game.core.garbage import collector_paused
from game.pipeline.actions import Action, Done, EndTurn, PlaceTanks
from game.pipeline.bots.evaluation.linear import linear_evaluator
from game.pipeline.bots.evaluation.neural import neural_evaluator
from game.pipeline.bots.model import building, runs
from game.pipeline.bots.model.position import DONE, position_of
from game.pipeline.bots.model.view import TableView
from game.pipeline.bots.search.lookahead import Lookahead
from game.pipeline.bots.search.solvency import solvent_options
from game.pipeline.bots.search.turns import Search, Skill, TurnCandidate
from game.pipeline.names import PromptKind
from game.pipeline.play import rounds
from game.pipeline.rules import PipelineRules
from game.pipeline.state import PipelineState

# The suggested first tanks, and each way to move one of them.
_TANK_OFFERS = 13


class PlannedStep(NamedTuple):
    state: PipelineState
    action: Action


def search_of(rules: PipelineRules, state: PipelineState, skill: Skill) -> Search:
    """A search of one position, with the evaluator of a skill."""
    evaluator = neural_evaluator() if skill.is_expert else linear_evaluator()
    return Search(TableView(rules.config, state), skill, evaluator)


def rest_of_plan(rules: PipelineRules, state: PipelineState, skill: Skill) -> list[PlannedStep]:
    """The rest of the bot's turn, from any prompt.

    It follows the plan made for the turn's first prompt, and off that plan it plans afresh. So the
    answer depends on the state alone, and the cache only saves time.
    """
    if state.stage is PromptKind.TANKS:
        if not skill.is_expert:
            return [PlannedStep(state, rules.choices(state)[0])]
        return plan_from(rules, state, skill)
    plan = plan_from(rules, first_prompt(rules, state), skill)
    for index, step in enumerate(plan):
        if step.state == state:
            return plan[index:]
    return plan_from(rules, state, skill)


def first_prompt(rules: PipelineRules, state: PipelineState) -> PipelineState:
    """The position in which this turn's first choice was made."""
    opening = state.turn.opening
    if opening is None:
        return state
    return rules.advance(opening, rounds.turn_start(rules.config, opening, opening.turn.seat))


@functools.lru_cache(maxsize=16)
def plan_from(rules: PipelineRules, state: PipelineState, skill: Skill) -> list[PlannedStep]:
    """The best way to finish the turn, or only its next step if none can be searched for."""
    if turns := ranked_turns(rules, state, skill):
        return steps_of(rules, state, turns[0])
    return [PlannedStep(state, _single_step(rules, search_of(rules, state, skill)))]


@functools.lru_cache(maxsize=1)
@collector_paused()
def ranked_turns(
    rules: PipelineRules, state: PipelineState, skill: Skill
) -> list[tuple[Action, ...]]:
    """Searches the ways to finish the turn, and gives the actions of each, the best first."""
    search = search_of(rules, state, skill)
    options = options_from(search)
    if skill.stays_solvent:
        options = solvent_options(search, options)
    lines = Lookahead(search).ranked(options) if options else []
    return [line[0].position.actions for line in lines]


def steps_of(
    rules: PipelineRules, state: PipelineState, actions: Sequence[Action]
) -> list[PlannedStep]:
    """Pairs a turn's actions with their positions, and ends it in the earliest place on offer."""
    if state.stage is PromptKind.TANKS:
        return [PlannedStep(state, action) for action in actions]
    steps = []
    for action in actions:
        steps.append(PlannedStep(state, action))
        state = rules.after(state, action)
    return [*steps, PlannedStep(state, EndTurn(rounds.places_on_offer(state)[0]))]


def options_from(search: Search) -> list[TurnCandidate]:
    """The ways to finish the turn. None in the middle of an action that somebody else began."""
    view, budget = search.view, search.skill.tiles
    state = view.state
    turn, position = state.turn, position_of(view, state)
    if state.stage is PromptKind.TANKS:
        config = view.config
        offers = rounds.tank_offers(config.starting_tanks, config.suggested_tanks)
        return with_first_tanks(search, offers[:_TANK_OFFERS])
    if (
        turn.hand
        or (turn.deeds and state.stage is not PromptKind.GIFTS)
        or state.stage is PromptKind.RUN
    ):
        return []
    if state.stage is PromptKind.ACTION:
        assert turn.space is not None
        return search.finish([search.moves_at(position, turn.space, budget)], budget)[0]
    if state.stage is PromptKind.GIFTS:
        position = building.with_gifts(view, position, turn.gifts, budget)
    if turn.machine_phase_used:
        return search.ended([runs.deliver(view, position)])
    if turn.worked or turn.passed:
        return search.finish([[position]], budget)[0]
    return search.whole_turns([position], budget, early_phase=not turn.early_phase_used)[0]


def with_first_tanks(search: Search, offers: Sequence[PlaceTanks]) -> list[TurnCandidate]:
    position = position_of(search.view, search.view.state)
    positions = [replace(position, tanks=offer.counts, actions=(offer,)) for offer in offers]
    return list(
        map(TurnCandidate, search.evaluator.evaluate(search.view, positions), positions, positions)
    )


def _single_step(rules: PipelineRules, search: Search) -> Action:
    """Lays the tiles in hand as well as it can, or else takes the choice that looks best."""
    view = search.view
    state = view.state
    if state.turn.hand:
        position, hand = position_of(view, state), (view.display_masks[None],)
        layout, bonus = position.network.layout, position.perks.pipeline_bonus
        levels = building.growths(
            view, layout, bonus, hand, len(state.turn.hand), search.skill.tiles.width
        )
        lay = building.lay_action(view, layout, levels[-1][0].layings[0])
        return rules.choices(state)[0] if rules.refusal(state, lay) else lay
    return max(rules.choices(state), key=lambda action: _worth_after(rules, search, action))


def _worth_after(rules: PipelineRules, search: Search, action: Action) -> tuple[float, bool]:
    """As if the action or run were finished there. Among equals, finishing comes first."""
    state = rules.after(search.view.state, action)
    if state.stage is PromptKind.RUN:
        state = rules.after(state, DONE)
    return search.appraise([position_of(search.view, state)])[0], isinstance(action, Done)
