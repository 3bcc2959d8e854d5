"""The dialogs inside a network game. The game goes on behind them."""

from game.desktop.common import theme
from game.desktop.net import seats
from game.desktop.play.pause import PauseDialog
from game.desktop.ui.painter import Ui
from game.desktop.ui.widgets import Button
from game.desktop.window.dialogs import Dialog, Question
from game.desktop.window.screen import App
from game.net.client import GameClient
from game.net.server import GameServer


class PlayersDialog(Dialog):
    def __init__(self, app: App, client: GameClient, server: GameServer | None) -> None:
        super().__init__(app)
        self._client, self._server = client, server

    def draw(self, ui: Ui) -> None:
        height = seats.seats_height(self._client)
        below = seats.invitation_height(self._server)
        close = Button("Back to the game", self.back, key="enter", is_primary=True)
        room = self.frame(ui, "Players", seats.WIDTH, height + below, [close])
        seats.draw_seats(ui, room, self._client, self._server)
        if self._server:
            seats.draw_invitation(ui, self.app, room.moved(0, height), self._server)
        if trouble := self._client.status.trouble:
            ui.paragraph(room.x, room.bottom + 20, room.width - 220, trouble[:240], 15, theme.BAD)


class NetworkMenu(PauseDialog):
    title = "The game goes on"

    def __init__(self, app: App, client: GameClient, is_host: bool) -> None:
        super().__init__(app, client.game)
        self._is_host = is_host

    def leave(self) -> None:
        if self._is_host:
            text = "The game stops for everyone until you carry it on, under Host in the menu."
            self.app.push(Question(self.app, "Stop hosting?", text, "Stop hosting", super().leave))
        else:
            super().leave()
