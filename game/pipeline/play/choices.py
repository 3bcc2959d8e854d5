"""What each prompt offers."""

from collections.abc import Callable, Sequence

from game.pipeline.actions import Action, Done, Refresh, SetUp
from game.pipeline.config import PipelineConfig
from game.pipeline.names import PromptKind
from game.pipeline.play import deliveries, gifts, refining, rounds, work
from game.pipeline.play.laying import LayChoices
from game.pipeline.state import PipelineState

_DONE = Done()


def _in_turn(config: PipelineConfig, state: PipelineState) -> Sequence[Action]:
    return [*work.offers(config, state), *deliveries.offers(state), *rounds.offers(state)]


def _in_action(config: PipelineConfig, state: PipelineState) -> Sequence[Action]:
    turn = state.turn
    assert turn.space is not None
    found = list(work.OFFERS[turn.space](config, state, turn.space, state.player.cash))
    if turn.hand:
        return LayChoices(state, found)
    if turn.deeds:
        found.append(_DONE)
    return found


def _in_run(config: PipelineConfig, state: PipelineState) -> Sequence[Action]:
    run = refining.open_run(config, state)
    found: list[Action] = list(refining.offers(run))
    if run.loads and min(run.room()) >= 0:
        found.append(_DONE)
    return found


def _among_gifts(config: PipelineConfig, state: PipelineState) -> Sequence[Action]:
    if state.turn.hand:
        return LayChoices(state, ())
    compulsory = list(gifts.compulsory(state)) or [_DONE]
    return [*compulsory, *gifts.optional(config, state), *deliveries.offers(state)]


CHOICES: dict[PromptKind, Callable[[PipelineConfig, PipelineState], Sequence[Action]]] = {
    PromptKind.SET_UP: lambda config, state: (SetUp(),),
    PromptKind.TANKS: lambda config, state: rounds.tank_offers(
        config.starting_tanks, config.suggested_tanks
    ),
    PromptKind.TURN: _in_turn,
    PromptKind.ACTION: _in_action,
    PromptKind.RUN: _in_run,
    PromptKind.GIFTS: _among_gifts,
    PromptKind.REFRESH: lambda config, state: (Refresh(),),
    PromptKind.OVER: lambda config, state: (),
}
