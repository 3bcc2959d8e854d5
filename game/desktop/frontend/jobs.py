"""What a play screen asks of the worker. Nothing here imports Panda3D."""

import functools
import pickle
from collections.abc import Callable
from typing import Any, NamedTuple

from game.core.game import MatchSetup
from game.core.rules import AnyRules, Watcher
from game.core.turns import Move, Position

# Takes the rules and a state; gives an action and a one-line reason.
Hinter = Callable[[Any, Any], tuple[Any, str]]


class Reading(NamedTuple):
    """One line's value in the viewer's graph. Lines with the same unit share a scale."""

    label: str
    value: float
    unit: str
    seat: int | None = None


@functools.lru_cache(maxsize=1)
def unpack_setup(packed: bytes) -> tuple[MatchSetup, AnyRules]:
    """A set-up travels pickled, so that the rules and their caches are built once a game."""
    setup: MatchSetup = pickle.loads(packed)
    return setup, setup.rules()


def choose(packed_setup: bytes, position: Position, watch: Watcher) -> Any:
    """Chance's or a bot's `Move`, or just the action where physics is still to play it out."""
    setup, rules = unpack_setup(packed_setup)
    action = position.automatic_action(setup, rules)
    return action if rules.uses_physics(action) else position.resolve(rules, action)


def resolve(packed_setup: bytes, position: Position, action: Any, watch: Watcher) -> Move:
    return position.resolve(unpack_setup(packed_setup)[1], action, watch)


def ask(
    packed_setup: bytes, question: Callable[[Any, Any], Any], state: Any, watch: Watcher
) -> Any:
    """Any function of the rules and a state, such as a hint."""
    return question(unpack_setup(packed_setup)[1], state)
