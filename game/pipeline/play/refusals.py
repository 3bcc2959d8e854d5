"""Refusals that every part of the game shares."""

from game.core.errors import Refused
from game.pipeline.names import SPACE_TITLES, Space, Stage
from game.pipeline.state import State

_FIRST_THINGS = {
    Stage.SET_UP: "The table has yet to be set up.",
    Stage.TANKS: "Place your tanks first.",
    Stage.TURN: "No action is under way: choose one first.",
    Stage.ACTION: "Finish this action first.",
    Stage.RUN: "Finish this run first.",
    Stage.GIFTS: "Take your gifts first.",
    Stage.REFRESH: "The year has ended, and the table is being refreshed.",
    Stage.OVER: "The game has ended.",
}


def not_now(state: State) -> Refused:
    if state.turn.hand:
        return Refused("lay-your-tiles", "Lay the pipe tiles in your hand first.")
    return Refused("not-now", _FIRST_THINGS[state.stage])


def require_stage(state: State, stage: Stage) -> None:
    if state.stage is not stage:
        raise not_now(state)


def require_space(state: State, space: Space) -> None:
    if state.turn.space is not space:
        raise elsewhere(state, SPACE_TITLES[space])


def elsewhere(state: State, place: str) -> Refused:
    if state.stage is Stage.TURN or state.stage is Stage.ACTION:
        return Refused(
            "worker-is-elsewhere", f"Your worker must take an action at {place} for that."
        )
    return not_now(state)


def require_cash(cash: int, price: int, what: str) -> None:
    if price > cash:
        raise Refused("not-enough-cash", f"{what} would cost ${price}, and you have ${cash}.")


def no_such(what: str) -> Refused:
    return Refused("no-such-thing", f"There is no such {what}.")
