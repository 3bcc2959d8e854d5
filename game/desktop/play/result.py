"""Who won."""

from game.core.chance import fresh_seed
from game.core.records.recorded_game import RecordedGame
from game.core.rules import Result
from game.core.words import winners_text
from game.desktop.common import theme
from game.desktop.common.rect import Rect
from game.desktop.frontend.registry import find_frontend, start_game
from game.desktop.play.pause import leave, save_elsewhere
from game.desktop.ui import widgets
from game.desktop.ui.painter import Ui, paragraph_height
from game.desktop.ui.widgets import Button
from game.desktop.viewer.review import has_review, review_button
from game.desktop.viewer.screen import open_review, open_viewer
from game.desktop.window.dialogs import Dialog
from game.desktop.window.screen import App

_WIDTH = 640
_ROW_HEIGHT = 66


class ResultDialog(Dialog):
    """A game with more to tell overrides `draw`, and keeps the headline and the buttons."""

    def __init__(self, app: App, recorded_game: RecordedGame, note: str = "") -> None:
        super().__init__(app)
        self.recorded_game = recorded_game
        self.setup = recorded_game.manager.setup
        self.result = recorded_game.manager.result or Result((), ())
        self.headline = winners_text(self.result.winners, self.setup.names)
        self._note = note

    def buttons(self) -> list[Button]:
        return [
            Button("See the table", self.back),
            *self.record_buttons(),
            *([] if self.setup.seed_hash else [Button("Play again", self.play_again)]),
            Button("Main menu", self.leave, key="enter", is_primary=True),
        ]

    def record_buttons(self) -> list[Button]:
        app, game, writer = self.app, self.recorded_game, self.recorded_game.writer
        watch = Button("Watch the replay", lambda: open_viewer(app, writer.path))
        if writer.warning:
            watch = Button("Save elsewhere", lambda: save_elsewhere(app, game), tip=writer.warning)
        review = review_button(lambda: open_review(app, writer.path), writer.warning)
        return [review, watch] if has_review(self.setup) else [watch]

    def leave(self) -> None:
        leave(self.app, self.recorded_game)

    def draw(self, ui: Ui) -> None:
        names = self.setup.names
        height = len(names) * _ROW_HEIGHT + paragraph_height(self._note, _WIDTH)
        room = self.frame(ui, self.headline, _WIDTH, height, self.buttons())
        top = room.y
        for seat in sorted(range(len(names)), key=lambda seat: seat not in self.result.winners):
            self._draw_row(ui, Rect(room.x, top, room.width, _ROW_HEIGHT - 8), seat)
            top += _ROW_HEIGHT
        ui.paragraph(room.x, top + 4, room.width, self._note, colour=theme.MUTED)

    def _draw_row(self, ui: Ui, row: Rect, seat: int) -> None:
        name, y, has_won = self.setup.names[seat], row.centre[1], seat in self.result.winners
        ui.box(row, theme.WELL, 12, line=theme.GOLD if has_won else theme.CLEAR, line_width=2)
        widgets.player_badge(ui, row.x + 32, y, seat, name, 19)
        x = ui.text(row.x + 64, y, name, 20, weight=theme.BOLD, max_width=290)
        if has_won:
            ui.text(x + 14, y, "Winner", theme.SMALL, theme.GOLD, theme.MEDIUM)
        score = find_frontend(self.setup.game.name).score_text(self.result.scores[seat])
        ui.text(row.right - 20, y, score, 20, weight=theme.MEDIUM, align="right")

    def play_again(self) -> None:
        start_game(self.app, self.setup.with_seed(fresh_seed()))
