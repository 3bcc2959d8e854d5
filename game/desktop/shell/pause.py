"""The menu inside a game."""

from pathlib import Path

from game.core.files.keep import unused_path
from game.core.records.library import remember
from game.core.records.sitting import Sitting
from game.desktop import theme
from game.desktop.app import App
from game.desktop.rect import Rect
from game.desktop.shell.dialogs import Dialog, PathPrompt, Question
from game.desktop.shell.settings_dialog import SettingsDialog
from game.desktop.ui.ui import Ui
from game.desktop.ui.widgets import Button

_ROW_HEIGHT = 56


class Pause(Dialog):
    def __init__(self, app: App, sitting: Sitting) -> None:
        super().__init__(app)
        self._sitting = sitting

    def draw(self, ui: Ui) -> None:
        app = self.app
        buttons = [
            Button("Back to the game", self.back, key="enter", is_primary=True),
            Button("Settings", lambda: app.push(SettingsDialog(app))),
            Button("Save elsewhere", lambda: save_elsewhere(app, self._sitting)),
            Button("Main menu", lambda: leave(app, self._sitting)),
        ]
        room = self.frame(ui, "Paused", 380, len(buttons) * _ROW_HEIGHT + 26)
        for index, button in enumerate(buttons):
            button.draw(ui, Rect(room.x, room.y + index * _ROW_HEIGHT, room.width, 48))
        is_saved = not self._sitting.writer.warning
        note = "Every move is saved as it is made." if is_saved else "This game is not saved."
        colour = theme.MUTED if is_saved else theme.BAD
        ui.text(room.centre[0], room.bottom - 8, note, theme.SMALL, colour, align="centre")


def leave(app: App, sitting: Sitting) -> None:
    """Goes to the main menu, but asks first if that would lose the game."""
    if warning := sitting.writer.warning:
        app.push(Question(app, "Leave without saving?", warning, "Leave", app.go_home))
    else:
        app.go_home()


def save_elsewhere(app: App, sitting: Sitting) -> None:
    def save(path: Path) -> None:
        sitting.writer.move_to(path)
        remember(path)
        app.notify(sitting.writer.warning or f"The game is now saved in {path}")

    present = sitting.writer.path
    suggestion = unused_path(Path.home(), present.stem, present.suffix)
    app.push(PathPrompt(app, "Save the game elsewhere", "Save", suggestion, save))
