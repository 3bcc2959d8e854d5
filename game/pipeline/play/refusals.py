"""Refusals that every part of the game shares."""

from game.core.errors import Refused
from game.pipeline.names import SPACE_TITLES, PromptKind, Space
from game.pipeline.state import PipelineState

_FIRST_THINGS = {
    PromptKind.SET_UP: "The table has yet to be set up.",
    PromptKind.TANKS: "Place your tanks first.",
    PromptKind.TURN: "No action is under way: choose one first.",
    PromptKind.ACTION: "Finish this action first.",
    PromptKind.RUN: "Finish this run first.",
    PromptKind.GIFTS: "Take your gifts first.",
    PromptKind.REFRESH: "The year has ended, and the table is being refreshed.",
    PromptKind.OVER: "The game has ended.",
}


def not_now(state: PipelineState) -> Refused:
    if state.turn.hand:
        return Refused("lay-your-tiles", "Lay the pipe tiles in your hand first.")
    if state.stage is PromptKind.ACTION and state.turn.space:
        return Refused("not-now", f"Finish your action at {SPACE_TITLES[state.turn.space]} first.")
    return Refused("not-now", _FIRST_THINGS[state.stage])


def require_stage(state: PipelineState, stage: PromptKind) -> None:
    if state.stage is not stage:
        raise not_now(state)


def require_space(state: PipelineState, space: Space) -> None:
    if state.turn.space is not space:
        raise elsewhere(state, SPACE_TITLES[space])


def elsewhere(state: PipelineState, place: str) -> Refused:
    if state.stage is PromptKind.TURN or state.stage is PromptKind.ACTION:
        return Refused(
            "worker-is-elsewhere", f"Your worker must take an action at {place} for that."
        )
    return not_now(state)


def require_cash(cash: int, price: int, what: str) -> None:
    if price > cash:
        raise Refused("not-enough-cash", f"{what} would cost ${price}, and you have ${cash}.")


def no_such(what: str) -> Refused:
    return Refused("no-such-thing", f"There is no such {what}.")
