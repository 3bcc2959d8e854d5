"""The dialogs that save and load structure files."""

import functools
import os
from collections.abc import Callable
from pathlib import Path

from game.blocks.config import BlocksConfig
from game.core.errors import BadInput
from game.core.files.keep import unused_path
from game.core.words import counted
from game.core.worker import Job
from game.desktop.common import theme
from game.desktop.common.rect import Rect
from game.desktop.sandbox.jobs import structures_in
from game.desktop.ui import widgets
from game.desktop.ui.controls import Control
from game.desktop.ui.painter import Ui, paragraph_height
from game.desktop.ui.widgets import BUTTON_HEIGHT, Button
from game.desktop.window.dialogs import Dialog, Message, PathPrompt, Question, typed_path
from game.desktop.window.screen import App
from game.lab.files import ready_made
from game.lab.structures import Structure

_WIDTH = 760
_COLUMNS, _ROWS = 3, 5
_PITCH = BUTTON_HEIGHT + 6
_HEADING = 44
_LONGEST_PROBLEM = 600


def ask_to_save(app: App, last: Path | None, record: Path, write: Callable[[Path], object]) -> None:
    """`write` raises `BadInput` if it cannot. The sandbox's own `record` is never replaced."""

    def use(typed: Path) -> None:
        path = typed if typed.suffix else typed.with_suffix(".yaml")
        if os.path.realpath(path) == os.path.realpath(record):
            raise BadInput("this is the sandbox's own record", path)
        if not os.path.lexists(path):
            write(path)
            return
        # Declining leads back to the name.
        app.push(prompt)
        text = f"{path} exists already. All that it holds would be lost."
        app.push(Question(app, "Replace this file?", text, "Replace", lambda: replace(path)))

    def replace(path: Path) -> None:
        try:
            write(path)
        except BadInput as problem:
            app.push(Message(app, "The structure was not saved", str(problem)))
        else:
            app.pop()

    suggestion = last or unused_path(Path.home(), "structure", ".yaml")
    prompt = PathPrompt(app, "Save the structure", "Save", suggestion, use)
    app.push(prompt)


class LoadDialog(Dialog):
    """Offers the ready-made structures, and then those of a file that holds many."""

    def __init__(
        self,
        app: App,
        config: BlocksConfig,
        last: Path | None,
        use: Callable[[Structure], object],
    ) -> None:
        super().__init__(app)
        self._config, self._use = config, use
        self._text = str(last or "")
        self._problem = ""
        self._job: Job | None = None
        shelf = ready_made("structures").items()
        offers = [Button(name, functools.partial(self._read, path)) for name, path in shelf]
        self._offer("Or take a ready-made structure", offers)

    def draw(self, ui: Ui) -> None:
        note = self._problem or (
            "Reading…" if self._job else "Type a file's path. Delete clears it."
        )
        row_count = -(-len(self._offers) // _COLUMNS)
        list_height = min(max(row_count, 1), _ROWS) * _PITCH + 1
        height = BUTTON_HEIGHT + 12 + paragraph_height(note, _WIDTH) + _HEADING + list_height
        buttons = [
            Button("Cancel", self.back),
            Button("Load", self._read_typed, key="enter", is_primary=True),
        ]
        room = self.frame(ui, "Load a structure", _WIDTH, height, buttons)
        field = room._replace(height=BUTTON_HEIGHT)
        if ui.controls.focused is None:
            ui.controls.focus = Control(field, "File").identity
        widgets.text_field(ui, field, "File", self._text, self._edit, "tower.yaml")
        colour = theme.BAD if self._problem else theme.MUTED
        y = ui.paragraph(room.x, field.bottom + 12, room.width, note, colour=colour)
        ui.text(room.x, y + 24, self._heading, theme.SMALL, theme.GOLD, theme.MEDIUM)
        shelf = Rect(room.x, y + _HEADING, room.width, list_height)
        for index, row in self._scroll.rows(ui, shelf, row_count, _PITCH):
            cells = row._replace(height=BUTTON_HEIGHT).columns(_COLUMNS, 6)
            for cell, offer in zip(cells, self._offers[index * _COLUMNS :], strict=False):
                offer.draw(ui, cell)

    def _offer(self, heading: str, offers: list[Button]) -> None:
        self._heading, self._offers, self._scroll = heading, offers, widgets.Scroll()

    def _edit(self, text: str) -> None:
        self._text, self._problem = text, ""

    def _read_typed(self) -> None:
        try:
            self._read(typed_path(self._text))
        except BadInput as problem:
            self._failed(problem)

    def _read(self, path: Path) -> None:
        self.app.worker.drop(self._job)
        job = Job(structures_in, (path.absolute(), self._config), self._found, self._failed)
        self._job, self._problem = self.submit(job), ""

    def _found(self, structures: list[Structure]) -> None:
        self._job = None
        if len(structures) == 1:
            self._take(structures[0])
            return
        offers = [
            Button(
                " ".join(each.name.split()),
                functools.partial(self._take, each),
                tip=counted(len(each.pieces), "piece"),
            )
            for each in structures
        ]
        self._offer(f"The file holds {len(structures):,} structures. Choose one", offers)

    def _failed(self, failure: Exception) -> None:
        self.app.worker.drop(self._job)
        self._job, self._problem = None, str(failure)[:_LONGEST_PROBLEM]

    def _take(self, structure: Structure) -> None:
        self.app.pop()
        self._use(structure)
