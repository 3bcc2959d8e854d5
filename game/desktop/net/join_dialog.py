"""Join, in the menu: an invitation, the games nearby, and those to go back to."""

import dataclasses
import functools
from collections.abc import Callable

from game.core.errors import BadInput
from game.core.players import MAX_NAME_LENGTH
from game.desktop.common import theme
from game.desktop.common.rect import Rect
from game.desktop.net.game_rows import (
    NONE_UNFINISHED,
    ROW_HEIGHT,
    GameRow,
    draw_rows,
    last_played,
    title_of,
)
from game.desktop.net.lobby import open_joined
from game.desktop.ui import clipboard, widgets
from game.desktop.ui.painter import Ui
from game.desktop.ui.widgets import BUTTON_HEIGHT, Button
from game.desktop.window.dialogs import Dialog
from game.desktop.window.screen import App
from game.net.client import GameClient
from game.net.discovery import NearbyGame, NearbyGames
from game.net.invitation import (
    MAX_ADDRESSES,
    MAX_INVITATION_LENGTH,
    CannotJoin,
    Invitation,
    parse_invitation,
)
from game.net.joining import join_again, join_game, unfinished_joined
from game.net.private_files import JoinedGame, each_private
from game.net.roster import DEFAULT_NAME

_WIDTH = 860
_LABEL_WIDTH = 110
_PITCH = BUTTON_HEIGHT + 10
_LIST_HEIGHT = 36 + 2 * ROW_HEIGHT
_PROXY_TIP = "If your system names one. A direct line is tried as well."


class JoinDialog(Dialog):
    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._invitation = self._problem = ""
        people = (each for each in each_private(JoinedGame, "joined") if not each.unnamed)
        self._name = next((each.name for each in people), "")
        self._watches, self._uses_proxy = False, True
        self._unfinished = unfinished_joined()
        self._search = NearbyGames()
        self._nearby: tuple[NearbyGame, ...] = ()
        self._scrolls = widgets.Scroll(), widgets.Scroll()

    def update(self, elapsed_s: float) -> None:
        if self._nearby != self._search.games:
            self._nearby = self._search.games
            self.app.redraw()

    def draw(self, ui: Ui) -> None:
        buttons = [
            Button("Back", self.back),
            Button("Join", self._join, key="enter", is_primary=True),
        ]
        room = self.frame(ui, "Join a game", _WIDTH, 2 * _PITCH + 2 * _LIST_HEIGHT + 8, buttons)
        self._draw_fields(ui, room)
        shelf = Rect(room.x, room.y + 2 * _PITCH + 8, _WIDTH, _LIST_HEIGHT)
        nearby, none = [self._nearby_row(game) for game in self._nearby], "None found so far."
        draw_rows(ui, shelf, "On your network", nearby, none, self._scrolls[0])
        own, none = [self._own_row(joined) for joined in self._unfinished], NONE_UNFINISHED
        draw_rows(ui, shelf.moved(0, _LIST_HEIGHT), "Unfinished", own, none, self._scrolls[1])
        ui.paragraph(room.x, room.bottom + 14, _WIDTH - 180, self._problem, theme.SMALL, theme.BAD)

    def close(self) -> None:
        self._search.close()

    def _draw_fields(self, ui: Ui, room: Rect) -> None:
        for row, label in enumerate(("Invitation", "Your name")):
            y = room.y + row * _PITCH + BUTTON_HEIGHT / 2
            ui.text(room.x, y, label, colour=theme.GOLD, weight=theme.MEDIUM)
        paste = Button("Paste", self._paste)
        field = Rect(room.x + _LABEL_WIDTH, room.y, 0, BUTTON_HEIGHT)
        widgets.text_field(
            ui,
            field._replace(width=room.right - paste.width - 8 - field.x),
            "Invitation",
            self._invitation,
            self._edit,
            "Paste what the host sent you",
            MAX_INVITATION_LENGTH,
            has_first_focus=True,
        )
        widgets.button_row(ui, room.right, room.y, [paste], share_left=1)
        field = field.moved(0, _PITCH)._replace(width=260)
        change = functools.partial(functools.partial, setattr, self)
        widgets.text_field(
            ui, field, "Your name", self._name, change("_name"), DEFAULT_NAME, MAX_NAME_LENGTH
        )
        place = field.moved(280, 0)._replace(width=170)
        widgets.switch(ui, place, "Only watch", self._watches, change("_watches"))
        place, label = place.moved(180, 0)._replace(width=270), "Use the system's proxy"
        widgets.switch(ui, place, label, self._uses_proxy, change("_uses_proxy"), _PROXY_TIP)

    def _nearby_row(self, game: NearbyGame) -> GameRow:
        where = game.addresses[0] if game.addresses else "an unknown address"
        note = f"hosted by {game.host_name} at {where}" if game.host_name else f"at {where}"
        return GameRow(
            title_of(game.game), note, [Button("Join it", lambda: self._join_near(game))]
        )

    def _own_row(self, joined: JoinedGame) -> GameRow:
        note = f"as {joined.name or DEFAULT_NAME}, {last_played(joined.record)}"
        return GameRow(
            title_of(joined.game), note, [Button("Go back to it", lambda: self._rejoin(joined))]
        )

    def _edit(self, text: str) -> None:
        self._invitation, self._problem = text, ""

    def _paste(self) -> None:
        self._edit(" ".join(clipboard.paste()[:MAX_INVITATION_LENGTH].split()))

    def _join(self) -> None:
        self._try(
            lambda: join_game(
                self._with_nearby(parse_invitation(self._invitation)),
                self._name,
                self._watches,
                uses_proxy=self._uses_proxy,
            )
        )

    def _rejoin(self, joined: JoinedGame) -> None:
        invitation = self._with_nearby(parse_invitation(joined.invitation))
        self._try(lambda: join_again(joined, invitation, self._uses_proxy))

    def _join_near(self, game: NearbyGame) -> None:
        for joined in self._unfinished:
            if parse_invitation(joined.invitation).key_hash == game.key_hash:
                self._rejoin(joined)
                return
        if self._invitation.strip():
            self._join()
        else:
            self._problem = "Ask its host for the invitation, and paste that above."

    def _with_nearby(self, invitation: Invitation) -> Invitation:
        """Finds a host whose address has changed since it made the invitation."""
        games = (game for game in self._nearby if game.key_hash == invitation.key_hash)
        near = tuple(address for game in games for address in game.addresses)
        addresses = tuple(dict.fromkeys(invitation.addresses + near))[:MAX_ADDRESSES]
        return dataclasses.replace(invitation, addresses=addresses)

    def _try(self, connect: Callable[[], GameClient]) -> None:
        try:
            open_joined(self.app, connect())
        except (BadInput, CannotJoin) as problem:
            self._problem = str(problem)[:300]
