"""A bot that plays from a client."""

import dataclasses
from collections.abc import Callable
from typing import Any

from game.core.chance import derive
from game.core.errors import BadInput
from game.core.game import Game
from game.core.own_bots import with_own_bots
from game.core.players import BOT_PREFIX, seat_players
from game.core.rules import AnyRules, Bot, Watcher
from game.core.turns import Position, TurnManager


def bot_of(game: Game, entry: str) -> Callable[[], Bot]:
    """From `bot:easy` or `bot:FILE.py:CLASS`."""
    game, entries = with_own_bots(game, [entry])
    level = seat_players(entries, game.bots, range(1, 2), "--bot")[0].bot
    if level is None:
        raise BadInput(f"a bot begins with {BOT_PREFIX}, as in {BOT_PREFIX}easy", "--bot")
    return game.bots[level]


def bot_position(manager: TurnManager) -> Position:
    """A bot that comes back chooses as it would have, though it knows nothing of the seed."""
    return dataclasses.replace(manager.position, seed=derive("guest", manager.setup.seed_hash))


def bot_choice(
    rules: AnyRules, position: Position, bot: Callable[[], Bot], watch: Watcher | None = None
) -> Any:
    return position.choice_of(bot(), rules)
