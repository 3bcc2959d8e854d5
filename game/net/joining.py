"""Begins to take part in a game, and plays a seat with a bot."""

import contextlib
import dataclasses
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from game.core.chance import derive
from game.core.errors import BadInput
from game.core.game import Game
from game.core.own_bots import with_own_bots
from game.core.players import BOT_PREFIX, MAX_NAME_LENGTH, seat_players
from game.core.rules import AnyRules, Bot, Watcher
from game.core.turns import Position
from game.net.client import GameClient
from game.net.invitation import Invitation
from game.net.messages import one_line
from game.net.private_files import JoinedGame
from game.net.record_copy import RecordCopy
from game.net.ticket import Ticket

if TYPE_CHECKING:
    from game.net.server import GameServer


def join_game(
    invitation: Invitation,
    name: str = "",
    watches: bool = False,
    record: Path | None = None,
    bot: str = "",
    uses_proxy: bool = True,
) -> GameClient:
    """The same arguments again take the same seat back, and go on with the same record."""
    name = one_line(name)
    if len(name) > MAX_NAME_LENGTH:
        raise BadInput(f"a name has at most {MAX_NAME_LENGTH} characters")
    unnamed = "" if name else ascii((bot, record and record.resolve()))
    if bot and not name:
        name = one_line(f"{bot.rpartition(':')[2].capitalize()[:40]} bot")
    with contextlib.ExitStack() as unless_joined:
        ticket = Ticket.take(invitation, name, watches, unnamed)
        unless_joined.callback(ticket.release)
        earlier = Path(ticket.joined.record) if ticket.joined.record else None
        copy = RecordCopy(record or earlier)
        unless_joined.pop_all()
    return GameClient(invitation, ticket, copy, uses_proxy, lambda game: bot and bot_of(game, bot))


def join_own(server: "GameServer") -> GameClient:
    """The host's window is a client like any other, with the seats of the people here."""
    invitation = dataclasses.replace(server.invitation, addresses=(server.local_address,))
    joined = JoinedGame(token=server.session.roster.own_token, invitation="", name="Host")
    copy = RecordCopy(server.record_path, is_written=False)
    return GameClient(invitation, Ticket(joined), copy, uses_proxy=False)


def bot_of(game: Game, entry: str) -> Callable[[], Bot]:
    """From `bot:easy` or `bot:FILE.py:CLASS`."""
    game, entries = with_own_bots(game, [entry])
    level = seat_players(entries, game.bots, range(1, 2), "--bot")[0].bot
    if level is None:
        raise BadInput(f"a bot begins with {BOT_PREFIX}, as in {BOT_PREFIX}easy", "--bot")
    return game.bots[level]


def bot_position(client: GameClient) -> Position:
    """A bot that comes back chooses as it would have, though it knows nothing of the seed."""
    manager = client.game.manager
    return dataclasses.replace(manager.position, seed=derive("guest", manager.setup.seed_hash))


def bot_choice(
    rules: AnyRules, position: Position, bot: Callable[[], Bot], watch: Watcher | None = None
) -> Any:
    return position.choice_of(bot(), rules)


def is_to_move(client: GameClient) -> bool:
    if not client.has_game or client.is_busy or client.status.is_halted:
        return False
    return client.game.manager.result is None and client.game.manager.actor in client.seats
