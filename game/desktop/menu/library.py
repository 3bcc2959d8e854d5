"""The list of recorded games."""

import functools
import time
from pathlib import Path

from game.catalog import find_game
from game.core.errors import BadInput
from game.core.paths import records_folder
from game.core.records.library import record_paths
from game.core.records.recorded_game import RecordedGame
from game.core.words import counted, listed, winners_text
from game.core.worker import Job
from game.desktop.common import theme
from game.desktop.common.rect import Rect
from game.desktop.frontend.registry import open_play_screen
from game.desktop.menu.thumbnails import Thumbnails, load_thumbnail, modified_s
from game.desktop.ui import widgets
from game.desktop.ui.painter import Ui, paint_image
from game.desktop.ui.widgets import BUTTON_HEIGHT, Button
from game.desktop.viewer.jobs import Summary, summarise
from game.desktop.viewer.screen import open_viewer
from game.desktop.window.dialogs import Dialog, Message, PathPrompt
from game.desktop.window.screen import App

_ROW_HEIGHT = 114
_ROWS = 5
_PICTURE = (176, 99)


def resume_game(app: App, path: Path) -> None:
    try:
        open_play_screen(app, RecordedGame.resume(path, find_game))
    except BadInput as problem:
        app.push(Message(app, "This game cannot be continued", str(problem)))


class Library(Dialog):
    """Reads only the records in sight, and those in the worker."""

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._paths = record_paths()
        self._summaries: dict[Path, Summary | Exception | None] = {}
        self._thumbnails = Thumbnails()
        self._scroll = widgets.Scroll()

    def update(self, elapsed_s: float) -> None:
        if self._thumbnails.poll():
            self.app.redraw()

    def draw(self, ui: Ui) -> None:
        buttons = [
            Button("Open a file…", self._ask_for_file),
            Button("Back", self.back, key="enter", is_primary=True),
        ]
        room = self.frame(ui, "Recorded games", 1040, _ROWS * _ROW_HEIGHT, buttons)
        if not self._paths:
            note = "Every game that you play is kept here."
            ui.text(*room.centre, note, theme.PROMPT, theme.MUTED, align="centre")
        for index, row in self._scroll.rows(ui, room, len(self._paths), _ROW_HEIGHT):
            self._draw_row(ui, row._replace(height=_ROW_HEIGHT - 7), self._paths[index])

    def close(self) -> None:
        self._thumbnails.close()

    def _summary(self, path: Path) -> Summary | Exception | None:
        if path not in self._summaries:
            self._summaries[path] = None
            keep = functools.partial(self._summaries.__setitem__, path)
            self.submit(Job(summarise, (path,), keep, keep))
        return self._summaries[path]

    def _draw_row(self, ui: Ui, row: Rect, path: Path) -> None:
        ui.box(row, theme.WELL, 12)
        frame = Rect(row.x + 4, row.y + 4, *_PICTURE)
        ui.box(frame, theme.BUTTON_BOTTOM, 6)
        x, summary = frame.right + 20, self._summary(path)
        if not isinstance(summary, Summary):
            width = row.right - x - 20
            ui.text(x, row.y + 36, path.name, 19, weight=theme.BOLD, max_width=width)
            cause = (
                f"{summary.place}: {summary.cause}" if isinstance(summary, BadInput) else summary
            )
            ui.text(x, row.y + 68, str(cause or "").lstrip(": "), colour=theme.BAD, max_width=width)
            return
        if picture := self._thumbnails.picture_of(path):
            ui.picture(frame, paint_image, load_thumbnail, picture, modified_s(picture))
        buttons = [Button("Watch", functools.partial(open_viewer, self.app, path), "play")]
        if summary.result is None:
            buttons.insert(0, Button("Continue", functools.partial(resume_game, self.app, path)))
        top = row.centre[1] - BUTTON_HEIGHT / 2
        width = widgets.button_row(ui, row.right - 16, top, buttons, share_left=1).x - x - 16
        _draw_summary(ui, Rect(x, row.y, width, row.height), summary)

    def _ask_for_file(self) -> None:
        suggestion = records_folder() / "game.jsonl"
        watch = functools.partial(open_viewer, self.app)
        self.app.push(PathPrompt(self.app, "Open a record", "Watch", suggestion, watch))


def _draw_summary(ui: Ui, room: Rect, summary: Summary) -> None:
    setup, result = summary.setup, summary.result
    x = ui.text(room.x, room.y + 26, setup.game.title, 19, weight=theme.BOLD)
    date = time.strftime("%d %b %Y, %H:%M", time.localtime(modified_s(summary.path)))
    ui.text(
        x + 14,
        room.y + 26,
        date + (" · practice" if setup.practice else ""),
        theme.SMALL,
        theme.MUTED,
    )
    ui.text(room.x, room.y + 55, listed(setup.names), max_width=room.width)
    if result is None:
        outcome = f"Not finished, after {counted(summary.actions, 'action')}"
    else:
        scores = " / ".join(map(str, result.scores))
        outcome = f"{winners_text(result.winners, setup.names)} ({scores})"
    colour = theme.GOLD if result else theme.MUTED
    ui.text(room.x, room.y + 82, outcome, theme.SMALL, colour, max_width=room.width)
