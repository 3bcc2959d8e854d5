"""What a table asks of the worker. Nothing here imports Panda3D, so that process stays small."""

import functools
import pickle
from collections.abc import Callable
from typing import Any, NamedTuple

from game.core.game import Terms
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
def unpack_terms(packed: bytes) -> tuple[Terms, AnyRules]:
    """Terms travel pickled, so that the rules and their caches are built once a game."""
    terms: Terms = pickle.loads(packed)
    return terms, terms.rules()


def choose(packed_terms: bytes, position: Position, watch: Watcher) -> Any:
    """The table's or a bot's `Move`, or just the action where physics is still to play it out."""
    terms, rules = unpack_terms(packed_terms)
    action = position.automatic_action(terms, rules)
    return action if rules.uses_physics(action) else position.resolve(rules, action)


def resolve(packed_terms: bytes, position: Position, action: Any, watch: Watcher) -> Move:
    return position.resolve(unpack_terms(packed_terms)[1], action, watch)


def ask(
    packed_terms: bytes, question: Callable[[Any, Any], Any], state: Any, watch: Watcher
) -> Any:
    """Any function of the rules and a state, such as a hint."""
    return question(unpack_terms(packed_terms)[1], state)
