"""Asks what to export from the viewer, and shows how far it has got."""

import functools
from pathlib import Path

import platformdirs

from game.core.errors import BadInput
from game.core.files.keep import unused_path
from game.core.records.reader import Record
from game.core.worker import Job, Worker
from game.desktop.common import theme
from game.desktop.common.rect import Rect
from game.desktop.frontend.registry import find_frontend
from game.desktop.ui import widgets
from game.desktop.ui.painter import Ui, paragraph_height
from game.desktop.ui.widgets import BUTTON_HEIGHT, Button
from game.desktop.viewer.export import FRAMES_PER_S, Export, export
from game.desktop.viewer.timeline import Timeline
from game.desktop.window.dialogs import Dialog, Message, typed_path
from game.desktop.window.screen import App

_WIDTH = 780
_ROW_HEIGHT = 56
_STRUCTURE = ".yaml"
_FIRST_OFFER_ACTIONS = 6


class ExportDialog(Dialog):
    def __init__(self, app: App, record: Record, timeline: Timeline, speed: float) -> None:
        super().__init__(app)
        self._record, self._timeline, self._speed = record, timeline, speed
        self._save_structure = find_frontend(record.setup.game.name).save_structure
        self._formats = {".png": "Picture", ".gif": "GIF", ".mp4": "MP4"}
        if self._save_structure:
            self._formats[_STRUCTURE] = "Structure file"
        last = max(1, timeline.begun)
        self._range = {"From": max(1, last - _FIRST_OFFER_ACTIONS + 1), "To": last}
        self._problem = ""
        self._choose(".png")

    def draw(self, ui: Ui) -> None:
        buttons = [
            Button("Cancel", self.back),
            Button("Export", self._start, key="enter", is_primary=True),
        ]
        height = 4 * _ROW_HEIGHT + paragraph_height(self._problem, _WIDTH)
        room = self.frame(ui, "Export", _WIDTH, height, buttons)
        rows = [Rect(room.x, room.y + n * _ROW_HEIGHT, _WIDTH, BUTTON_HEIGHT) for n in range(5)]
        widgets.choice(ui, rows[0], self._formats, self._suffix, self._choose)
        if self._suffix in FRAMES_PER_S:
            for row, end in zip(rows[1:], self._range, strict=False):
                self._draw_end(ui, row, end)
        else:
            note = f"The table as it is after action {self._timeline.done}."
            ui.text(room.x, rows[1].centre[1], note, colour=theme.MUTED)
        widgets.text_field(ui, rows[3], "File", self._path, self._edit)
        ui.paragraph(room.x, rows[4].y, _WIDTH, self._problem, colour=theme.BAD)

    def _draw_end(self, ui: Ui, row: Rect, end: str) -> None:
        number, count, y = self._range[end], max(1, len(self._record.steps)), row.centre[1]
        ui.text(row.x, y, f"{end} {number}", weight=theme.MEDIUM)
        track = Rect(row.x + 110, row.y, 220, row.height)
        widgets.slider(ui, track, end, number / count, lambda s: self._move(end, round(s * count)))
        steps = [
            Button(
                f"{end}: {word}",
                functools.partial(self._move, end, number + by),
                icon,
                icon_only=True,
            )
            for word, icon, by in (("earlier", "minus", -1), ("later", "plus", 1))
        ]
        x = widgets.button_row(ui, track.right + 20, row.y, steps).right + 14
        caption = "".join(self._timeline.captions[number - 1 : number])
        ui.text(x, y, caption, theme.SMALL, theme.MUTED, max_width=row.right - x)

    def _move(self, end: str, number: int) -> None:
        self._range[end] = number = max(1, min(number, len(self._record.steps)))
        if self._range["From"] > self._range["To"]:
            self._range = dict.fromkeys(self._range, number)

    def _choose(self, suffix: str) -> None:
        folder = platformdirs.user_pictures_path()
        folder = folder if folder.is_dir() and suffix != _STRUCTURE else Path.home()
        self._suffix = suffix
        self._edit(str(unused_path(folder, self._record.file.path.stem, suffix)))

    def _edit(self, text: str) -> None:
        self._path, self._problem = text, ""

    def _start(self) -> None:
        try:
            out = typed_path(self._path)
            if out.suffix.lower() != self._suffix:
                out = out.with_name(out.name + self._suffix)
            if out.exists():
                raise BadInput("this file exists already; choose another name", out)
            self._write(out)
        except BadInput as problem:
            self._problem = str(problem)[:400]

    def _write(self, out: Path) -> None:
        timeline = self._timeline
        if self._save_structure and self._suffix == _STRUCTURE:
            self._save_structure(out, self._record.setup.config, timeline.state)
            self.app.pop()
            self.app.notify(f"Saved {out}")
            return
        first, last = self._range.values() if self._suffix in FRAMES_PER_S else (1, timeline.done)
        viewpoint = timeline.scene.viewpoint
        order = Export(self._record.file.path, out, first, last, None, self._speed, viewpoint)
        order.check()
        self.app.pop()
        self.app.push(Exporting(self.app, order))


class Exporting(Dialog):
    """Renders in a process of its own, which needs its own graphics."""

    def __init__(self, app: App, order: Export) -> None:
        super().__init__(app)
        self._order = order
        self._share = 0.0
        self._worker = Worker()
        self._worker.submit(Job(export, (order,), self._done, self._failed, self._progressed))

    def update(self, elapsed_s: float) -> None:
        if self._worker.poll():
            self.app.redraw()

    def draw(self, ui: Ui) -> None:
        room = self.frame(ui, "Exporting", 520, 48, [Button("Cancel", self.back)])
        ui.text(room.x, room.y + 8, self._order.out.name, colour=theme.MUTED, max_width=440)
        ui.text(room.right, room.y + 8, f"{self._share:.0%}", align="right")
        ui.box(Rect(room.x, room.y + 34, room.width, 12), theme.WELL, 6)
        ui.box(Rect(room.x, room.y + 34, max(12, room.width * self._share), 12), theme.GOLD, 6)

    def close(self) -> None:
        self._worker.close(grace_s=2)

    def _progressed(self, progress: tuple[int, int]) -> None:
        self._share = progress[0] / progress[1]

    def _done(self, warning: str) -> None:
        self.app.pop()
        self.app.notify(f"Saved {self._order.out}")

    def _failed(self, failure: Exception) -> None:
        self.app.pop()
        self.app.push(Message(self.app, "The export failed", str(failure)))
