"""The first screen."""

import functools

from game.catalog import GAME_NAMES, find_game
from game.core.game import Game
from game.core.words import listed
from game.core.worker import Job
from game.desktop.common import theme
from game.desktop.common.rect import Rect
from game.desktop.frontend.new_game import NewGame
from game.desktop.frontend.registry import find_frontend
from game.desktop.menu.backdrop import Backdrop
from game.desktop.menu.library import Library, resume_game
from game.desktop.ui.painter import Ui
from game.desktop.ui.widgets import BUTTON_HEIGHT, Button, Scroll, button_row
from game.desktop.viewer.jobs import Summary, latest_unfinished
from game.desktop.window.dialogs import Question
from game.desktop.window.screen import App, Screen
from game.desktop.window.settings_dialog import SettingsDialog

_LEFT = 64
_CARD = (364, 282)
_COVER = (340, 144)
_GAP = 16
_COLUMNS = 2
_WIDTH = _COLUMNS * (_CARD[0] + _GAP) - _GAP
_HEIGHT = 770
_SCROLL_BAR_WIDTH = 44


class MainMenu(Screen):
    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._backdrop = Backdrop()
        self.stage = self._backdrop.stage
        self._games = [find_game(name) for name in GAME_NAMES]
        self._unfinished: Summary | None = None
        self._search: Job | None = None
        self._scroll = Scroll()

    def layout(self) -> None:
        self._backdrop.layout(self.app.ui.window, _LEFT + _WIDTH)

    def uncovered(self) -> None:
        self._unfinished = None
        job = Job(latest_unfinished, (), self._found, lambda failure: None)
        self._search = self.submit(job)

    def covered(self) -> None:
        self.app.worker.drop(self._search)

    def draw(self, ui: Ui) -> None:
        top = (ui.window.height - _HEIGHT) / 2
        x = ui.text(_LEFT, top + 36, "Bricks ", 52, weight=800)
        x = ui.text(x, top + 36, "&", 52, theme.GOLD, 800)
        ui.text(x + 12, top + 36, "Barrels", 52, weight=800)
        together = [
            Button("Host", self._host, "people", tip="Play with friends on other machines."),
            Button("Join", self._join, "people", tip="Take a friend's invitation."),
        ]
        button_row(ui, _LEFT + _WIDTH, top + 18, together, share_left=1)
        pitch = _CARD[1] + _GAP
        row_count = -(-len(self._games) // _COLUMNS)
        room = Rect(_LEFT, top + 96, _WIDTH + _SCROLL_BAR_WIDTH, 2 * pitch)
        for index, row in self._scroll.rows(ui, room, row_count, pitch):
            for column, game in enumerate(self._games[index * _COLUMNS :][:_COLUMNS]):
                card = Rect(row.x + column * (_CARD[0] + _GAP), row.y, *_CARD)
                self._draw_card(ui, card, game, is_first=game is self._games[0])
        row_rect = Rect(_LEFT, room.bottom, _WIDTH, 52)
        for cell, button in zip(row_rect.columns(4), self._buttons(), strict=True):
            button.draw(ui, cell)

    def back(self) -> None:
        text = "All your games are saved."
        self.app.push(Question(self.app, "Quit Bricks & Barrels?", text, "Quit", self.app.quit))

    # The network's libraries load only for those who use them.

    def _host(self) -> None:
        from game.desktop.net.host_dialog import HostDialog

        self.app.push(HostDialog(self.app))

    def _join(self) -> None:
        from game.desktop.net.join_dialog import JoinDialog

        self.app.push(JoinDialog(self.app))

    def _found(self, summary: Summary | None) -> None:
        self._unfinished = summary

    def _buttons(self) -> list[Button]:
        app, game = self.app, self._unfinished
        if game:
            tip = f"{game.setup.game.title}: {listed(game.setup.names)}"
            carry_on = Button("Continue", lambda: resume_game(app, game.path), "play", "c", tip)
        else:
            carry_on = Button("Continue", app.redraw, "play", why_not="No game is unfinished.")
        return [
            carry_on,
            Button("Recorded games", lambda: app.push(Library(app)), "list"),
            Button("Settings", lambda: app.push(SettingsDialog(app))),
            Button("Quit", app.quit),
        ]

    def _draw_card(self, ui: Ui, card: Rect, game: Game, is_first: bool) -> None:
        frontend = find_frontend(game.name)
        ui.panel(card)
        ui.picture(Rect(card.x + 12, card.y + 12, *_COVER), frontend.paint_cover)
        y = card.y + _COVER[1] + 34
        ui.text(card.x + 16, y, game.title, 24, weight=theme.BOLD)
        ui.text(
            card.x + 16, y + 27, frontend.tagline, theme.SMALL, theme.MUTED, max_width=_COVER[0] - 8
        )
        play = functools.partial(open_game, self.app, game)
        buttons = [
            Button(f"Play {game.title}", play, key="enter" if is_first else "", is_primary=True)
        ]
        if frontend.lesson:
            learn = functools.partial(frontend.lesson, self.app)
            buttons.append(Button("Learn", learn, "book", tip="A short guided first game."))
        row = Rect(card.x + 12, card.bottom - BUTTON_HEIGHT - 12, _COVER[0], BUTTON_HEIGHT)
        for cell, button in zip(row.columns(len(buttons)), buttons, strict=True):
            button.draw(ui, cell)


def open_game(app: App, game: Game) -> None:
    if first_screen := find_frontend(game.name).first_screen:
        first_screen(app)
    else:
        app.push(NewGame(app, game))
