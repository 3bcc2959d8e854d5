"""Plays turns of Pipeline's expert in another version, whose Python runs this file.

Each line read is a JSON list of a seed, the number of seats and the actions so far. Each line
printed has the actions of the expert's next turn, and the processor seconds that they took.
"""

import json
import random
import sys
import time
from collections.abc import Sequence
from typing import Any

from game.core.config import load_config
from game.core.game import MatchSetup
from game.core.garbage import collect_seldom
from game.core.turns import TurnManager
from game.pipeline.actions import EndTurn, PlaceTanks
from game.pipeline.game import GAME


def expert_game(seed: int, seat_count: int) -> TurnManager:
    seats = GAME.seat(["bot:expert"] * seat_count)
    return TurnManager(MatchSetup(GAME, load_config(GAME, []), seats, seed))


def timed_turn(manager: TurnManager) -> tuple[Sequence[str], float]:
    """The turn that the expert would play next, and its processor seconds."""
    bot, rules, state, began_s = (
        GAME.bots["expert"](),
        manager.rules,
        manager.state,
        time.process_time(),
    )
    actions: list[Any] = []
    while not actions or not isinstance(actions[-1], EndTurn | PlaceTanks):
        actions.append(bot.choose(rules, state, random.Random()))
        state = rules.after(state, actions[-1])
    return list(map(str, actions)), time.process_time() - began_s


def main() -> None:
    collect_seldom()
    for line in sys.stdin:
        seed, seat_count, actions = json.loads(line)
        manager = expert_game(seed, seat_count)
        for text in actions:
            manager.play(manager.rules.parse_action(text))
        print(json.dumps(timed_turn(manager)), flush=True)


if __name__ == "__main__":
    main()
