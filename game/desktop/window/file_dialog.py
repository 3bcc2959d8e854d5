"""Browses for a file to open or to write."""

import contextlib
import functools
import os
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from game.core.errors import BadInput
from game.core.files.keep import unused_path
from game.desktop.common import theme
from game.desktop.common.rect import Rect
from game.desktop.render import fonts
from game.desktop.render.canvas import Canvas
from game.desktop.ui import widgets
from game.desktop.ui.controls import Control
from game.desktop.ui.painter import Ui, paragraph_height
from game.desktop.ui.widgets import BUTTON_HEIGHT, Button
from game.desktop.window import folders
from game.desktop.window.dialogs import Dialog, Question, TextPrompt
from game.desktop.window.folders import FolderEntry
from game.desktop.window.screen import App

_WIDTH = 980
_PLACES_WIDTH = 170
_ROW_HEIGHT = 38
_LIST_HEIGHT = 9 * _ROW_HEIGHT + 13
_PITCH = BUTTON_HEIGHT + 12
_LONGEST_PROBLEM = 400


class FileDialog(Dialog):
    """Opens in the folder that was last used for the same `purpose`, or else in `start`.

    With a `name` to suggest, it is for writing: the first suffix is added to a name that has none
    of them, and a file that exists is asked about. If `use` raises `BadInput`, the dialog stays
    and says why.
    """

    def __init__(
        self,
        app: App,
        title: str,
        verb: str,
        purpose: str,
        suffixes: Sequence[str],
        use: Callable[[Path], object],
        name: str = "",
        start: Path | None = None,
        asks_to_replace: bool = True,
    ) -> None:
        super().__init__(app)
        self._title, self._verb, self._purpose = title, verb, purpose
        self._suffixes, self._use = suffixes, use
        self._is_writing, self._asks_to_replace = bool(name), asks_to_replace
        self._places = folders.usual_places()
        self._places_scroll = widgets.Scroll()
        self._shows_all = self._is_double_click = False
        self._entries: list[FolderEntry] = []
        self._text = ""
        self.folder = folders.last_folder(purpose, start)
        self._enter(self.folder)
        if name:
            self._text = unused_path(self.folder, Path(name).stem, Path(name).suffix).name

    def draw(self, ui: Ui) -> None:
        buttons = [
            Button("Cancel", self.back),
            Button(self._verb, self._accept, key="enter", is_primary=True),
        ]
        # A short message takes the place of the switch, so that nothing moves under the pointer.
        below = max(BUTTON_HEIGHT, paragraph_height(self._problem, _WIDTH))
        room = self.frame(ui, self._title, _WIDTH, 2 * _PITCH + _LIST_HEIGHT + 8 + below, buttons)
        field = Rect(room.x, room.y + _PITCH + _LIST_HEIGHT + 12, room.width, BUTTON_HEIGHT)
        hint = "Choose a file above, or type or paste its path"
        widgets.text_field(ui, field, "File", self._text, self._edit, hint, has_first_focus=True)
        self._draw_places(ui, Rect(room.x, room.y, _PLACES_WIDTH, _PITCH + _LIST_HEIGHT))
        left, width = room.x + _PLACES_WIDTH + 14, room.width - _PLACES_WIDTH - 14
        self._draw_heading(ui, Rect(left, room.y, width, BUTTON_HEIGHT))
        self._draw_list(ui, Rect(left, room.y + _PITCH, width, _LIST_HEIGHT))
        if self._problem:
            ui.paragraph(room.x, field.bottom + 10, room.width, self._problem, colour=theme.BAD)
        else:
            row = Rect(room.x, field.bottom + 8, 200, BUTTON_HEIGHT)
            tip = f"Not only {', '.join(self._suffixes)}"
            widgets.switch(ui, row, "Show all files", self._shows_all, self._show_all, tip)

    def _draw_places(self, ui: Ui, column: Rect) -> None:
        places = list(self._places.items())
        for index, row in self._places_scroll.rows(ui, column, len(places), BUTTON_HEIGHT + 6):
            name, path = places[index]
            button = Button(name, functools.partial(self._enter, path), is_on=path == self.folder)
            button.draw(ui, row._replace(height=BUTTON_HEIGHT))

    def _draw_heading(self, ui: Ui, row: Rect) -> None:
        parent = self.folder.parent
        why_not = "This is the top." if parent == self.folder else ""
        up = Button("Up", functools.partial(self._enter, parent), "up", why_not=why_not)
        x, right = widgets.button_row(ui, row.x, row.y, [up]).right + 14, row.right
        if self._is_writing:
            new = Button("New folder", self._ask_for_folder, "plus")
            right = widgets.button_row(ui, row.right, row.y, [new], 1).x - 14
        # The end of a long path says more than its start.
        tail = fonts.fitted(str(self.folder)[::-1], right - x - 4, theme.BODY, theme.MEDIUM)[::-1]
        ui.text(x, row.centre[1], tail, weight=theme.MEDIUM)

    def _draw_list(self, ui: Ui, well: Rect) -> None:
        ui.box(well, theme.WELL, 10)
        if not self._entries:
            kinds = "" if self._shows_all else f"{' or '.join(self._suffixes[:3])} "
            note = f"No folders or {kinds}files here."
            ui.text(*well.centre, note, colour=theme.FAINT, align="centre")
        for index, row in self._scroll.rows(ui, well.inset(6), len(self._entries), _ROW_HEIGHT):
            self._draw_entry(ui, row, self._entries[index])

    def _draw_entry(self, ui: Ui, row: Rect, entry: FolderEntry) -> None:
        name, y = entry.path.name, row.centre[1]
        pick = functools.partial(self._pick, entry)
        touch = ui.add(Control(row, name, pick, on_press=self._pressed))
        if touch.is_hovered or touch.is_focused or name == self._text:
            line = theme.GOLD if name == self._text else theme.CLEAR
            ui.box(row, theme.BUTTON_TOP, 8, line=line)
        ui.picture(Rect.around(row.x + 22, y, 22, 22), _paint_kind, entry.is_folder)
        ui.text(row.x + 44, y, name, max_width=row.width - 320)
        if not entry.is_folder:
            with contextlib.suppress(OSError):
                status = entry.path.stat()
                size, date = folders.size_text(status.st_size), date_text(status.st_mtime)
                ui.text(row.right - 180, y, size, theme.SMALL, theme.MUTED, align="right")
                ui.text(row.right - 12, y, date, theme.SMALL, theme.MUTED, align="right")

    def _pressed(self, x: float, is_double: bool) -> None:
        self._is_double_click = is_double

    def _pick(self, entry: FolderEntry) -> None:
        is_double, self._is_double_click = self._is_double_click, False
        is_picked = entry.path.name == self._text
        if is_picked and not entry.is_folder and (is_double or not self._is_writing):
            self._accept()
        elif is_double:
            return  # The first click opened a folder, and this row merely came under the pointer.
        elif entry.is_folder:
            self._enter(entry.path)
        else:
            self._edit(entry.path.name)

    def _enter(self, folder: Path) -> None:
        self._scroll, self._problem = widgets.Scroll(), ""
        try:
            self._entries = folders.entries_of(folder, () if self._shows_all else self._suffixes)
        except BadInput as problem:
            self._refuse(problem)
        else:
            self.folder, self._text = folder, self._text if self._is_writing else ""

    def _show_all(self, shows_all: bool) -> None:
        self._shows_all = shows_all
        self._enter(self.folder)

    def _edit(self, text: str) -> None:
        self._text, self._problem = text, ""

    def _refuse(self, problem: BadInput) -> None:
        self._problem = str(problem)[:_LONGEST_PROBLEM]

    def _ask_for_folder(self) -> None:
        def make(name: str) -> None:
            folder = folders.typed_path(name, self.folder)
            try:
                folder.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise BadInput(f"cannot be made: {error.strerror}", folder) from None
            self._enter(folder)

        self.app.push(TextPrompt(self.app, "New folder", "Name", "Make it", "", make))

    def _accept(self) -> None:
        try:
            path = folders.typed_path(self._text, self.folder)
        except BadInput as problem:
            self._refuse(problem)
            return
        if folders.is_folder(path):
            self._text = ""
            self._enter(path.resolve())
            return
        if self._is_writing and not folders.has_suffix(path, self._suffixes):
            path = path.with_name(path.name + self._suffixes[0])
        if self._is_writing and self._asks_to_replace and os.path.lexists(path):
            ask_to_replace(self.app, path, functools.partial(self._finish, path))
        else:
            self._finish(path)

    def _finish(self, path: Path) -> None:
        self.app.pop()
        try:
            self._use(path)
        except BadInput as problem:
            self._refuse(problem)
            self.app.push(self)
        else:
            folders.remember_folder(self._purpose, path.parent)


def ask_to_replace(app: App, path: Path, on_yes: Callable[[], object]) -> None:
    text = f"{path} exists already. All that it holds would be lost."
    app.push(Question(app, "Replace this file?", text, "Replace", on_yes))


def date_text(time_s: float) -> str:
    return time.strftime("%d %b %Y, %H:%M", time.localtime(time_s))


def _paint_kind(canvas: Canvas, is_folder: bool) -> None:
    if is_folder:
        canvas.box(Rect(1, 3, 10, 8), theme.MUTED, 2)
        canvas.box(Rect(1, 6, 20, 13), theme.MUTED, 2)
    else:
        canvas.line([(5, 2), (13, 2), (18, 7), (18, 20), (5, 20), (5, 2)], theme.FAINT, 1.6)
