"""What the expert bot would do, and why."""

import random

from game.core.errors import Refused
from game.tummple.actions import Action, ArrangeBase
from game.tummple.base import layouts
from game.tummple.bots.hard import ExpertBot
from game.tummple.rules import TummpleRules
from game.tummple.state import Phase, TummpleState


class _Adviser(ExpertBot):
    """Leaves room for all of the player's sway, where it can."""

    tremor, margin = 1, 1


def hint(rules: TummpleRules, state: TummpleState) -> tuple[Action, str]:
    """The same position always gets the same hint. Refused if no player is to decide."""
    if state.phase is Phase.BASE:
        compact = min(layouts(rules.config).values(), key=_spread_mm)
        return compact, "A compact base leaves more room for bricks to lie side by side."
    if state.phase is not Phase.PLACE:
        raise Refused("nothing-to-decide", "There is nothing to decide just now.")
    advice = _Adviser().advise(rules, state, random.Random(state.next_id))
    return advice.place, advice.reason


def _spread_mm(arrangement: ArrangeBase) -> float:
    first, second = arrangement.first, arrangement.second
    return abs(first.x_mm - second.x_mm) + abs(first.y_mm - second.y_mm)
