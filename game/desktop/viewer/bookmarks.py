"""The viewer's bookmarks: their list, and adding, changing and deleting them."""

import functools
import math
from collections.abc import Callable

from game.core.errors import BadInput
from game.core.records.notes import (
    MAX_BOOKMARKS,
    MAX_NOTE_LENGTH,
    Bookmark,
    keep_notes,
    notes_path,
    read_notes,
)
from game.desktop.common import theme
from game.desktop.common.rect import Rect
from game.desktop.ui import widgets
from game.desktop.ui.controls import Control
from game.desktop.ui.painter import Ui
from game.desktop.ui.widgets import BUTTON_HEIGHT, Button
from game.desktop.viewer.moves import draw_lines
from game.desktop.viewer.view import ReplayView, seconds_text
from game.desktop.window.dialogs import Message, Question, TextPrompt
from game.desktop.window.screen import App

BOOKMARK_COLOUR = "#79d4fa"
_ROW_HEIGHT = 88


def instant_text(bookmark: Bookmark) -> str:
    if bookmark.seconds is None:
        return f"After action {bookmark.action}"
    return f"Action {bookmark.action}, {seconds_text(bookmark.seconds)}"


class BookmarkList:
    def __init__(self, app: App, view: ReplayView, seek: Callable[..., None]) -> None:
        self._app, self._view, self._seek = app, view, seek
        self._scroll = widgets.Scroll()

    @property
    def all(self) -> tuple[Bookmark, ...]:
        return self._view.notes.bookmarks

    def add_here(self) -> None:
        here = self._here()
        self._ask_for_note(next((b for b in self.all if _place(b) == _place(here)), here))

    def draw(self, ui: Ui, panel: Rect, on_add: Callable[[], object]) -> None:
        ui.panel(panel)
        room = panel.inset(10)
        add = Button(
            "Add a bookmark here", on_add, "plus", tip=f"The key is {self._app.key_caption('b')}."
        )
        add.draw(ui, room._replace(height=BUTTON_HEIGHT))
        top = room.y + BUTTON_HEIGHT + 10
        if not self.all:
            name = notes_path(self._view.record.file.path).name
            text = self._view.notes_warning or f"Bookmarks are kept beside the record, in {name}."
            colour = theme.BAD if self._view.notes_warning else theme.MUTED
            ui.paragraph(room.x + 6, top, room.width - 12, text[:400], theme.SMALL, colour)
        rows, here = Rect(room.x, top, room.width, room.bottom - top), _place(self._here())
        for index, row in self._scroll.rows(ui, rows, len(self.all), _ROW_HEIGHT):
            bookmark = self.all[index]
            row = row._replace(height=_ROW_HEIGHT - 6)
            self._draw_row(ui, row, bookmark, _place(bookmark) == here)

    def _draw_row(self, ui: Ui, row: Rect, bookmark: Bookmark, is_current: bool) -> None:
        title, go = instant_text(bookmark), functools.partial(self._seek, bookmark.action)
        is_there = bookmark.action <= len(self._view.record.steps)
        why_not = "" if is_there else "The record has no such action."
        control = Control(row, title, lambda: go(bookmark.seconds), bookmark.note, why_not)
        touch = ui.add(control)
        fill = theme.BUTTON_TOP if touch.is_hovered or touch.is_focused else theme.WELL
        ui.box(row, fill, 8, line=theme.GOLD if is_current else theme.CLEAR)
        y = row.y + 20
        ui.text(row.x + 10, y, title, theme.SMALL, BOOKMARK_COLOUR, max_width=row.width - 112)
        edit = Button("Edit", lambda: self._ask_for_note(bookmark), size=theme.SMALL)
        edit.draw(ui, Rect(row.right - 96, y - 15, 54, 30))
        delete = Button("Delete", lambda: self._ask_to_delete(bookmark), "cross", icon_only=True)
        delete.draw(ui, Rect(row.right - 38, y - 15, 32, 30))
        draw_lines(ui, row.x + 10, row.y + 58, row.width - 20, bookmark.note)

    def _here(self) -> Bookmark:
        """While a piece is being carried, the nearest instant that has a name."""
        timeline = self._view.timeline
        seconds = None if timeline.seconds is None else max(0, timeline.seconds)
        return Bookmark(action=timeline.begun, seconds=seconds)

    def _ask_for_note(self, bookmark: Bookmark) -> None:
        def keep(note: str) -> None:
            self._put(bookmark, bookmark.model_copy(update={"note": note.strip()}))

        title = f"Bookmark: {instant_text(bookmark).lower()}"
        self._app.push(
            TextPrompt(self._app, title, "Note", "Keep", bookmark.note, keep, MAX_NOTE_LENGTH)
        )

    def _ask_to_delete(self, bookmark: Bookmark) -> None:
        def delete() -> None:
            try:
                self._put(bookmark)
            except BadInput as problem:
                self._app.push(Message(self._app, "The bookmark was not deleted", str(problem)))

        text = f"{instant_text(bookmark)}\n{bookmark.note}"
        self._app.push(Question(self._app, "Delete this bookmark?", text, "Delete", delete))

    def _put(self, old: Bookmark, *new: Bookmark) -> None:
        """Reads the file afresh: another window may have added to it, or it may be damaged."""
        record = self._view.record.file.path
        notes = read_notes(record)
        bookmarks = sorted([*(each for each in notes.bookmarks if each != old), *new], key=_place)
        if len(bookmarks) > MAX_BOOKMARKS:
            raise BadInput(f"a record has at most {MAX_BOOKMARKS:,} bookmarks", notes_path(record))
        notes = notes.model_copy(update={"bookmarks": tuple(bookmarks)})
        keep_notes(record, notes)
        self._view.notes, self._view.notes_warning = notes, ""


def _place(bookmark: Bookmark) -> tuple[int, float]:
    return bookmark.action, math.inf if bookmark.seconds is None else bookmark.seconds
