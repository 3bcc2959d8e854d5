"""The viewer's scrub bar and its list of moves."""

import bisect
import functools
from collections.abc import Callable, Mapping

from game.desktop.common import theme
from game.desktop.common.rect import Rect
from game.desktop.render import fonts
from game.desktop.ui import widgets
from game.desktop.ui.controls import Control
from game.desktop.ui.painter import Ui
from game.desktop.viewer.timeline import Timeline

Seek = Callable[[int], None]

_ROW_HEIGHT = 46


def draw_scrub_bar(
    ui: Ui, track: Rect, timeline: Timeline, marks: Mapping[int, str], seek: Seek
) -> None:
    count, y = max(1, len(timeline.steps)), track.y + 18
    ui.add(Control(track, "Scrub bar", on_slide=lambda share: seek(round(share * count))))
    played = track.width * timeline.progress / count
    ui.box(Rect(track.x, y - 3, track.width, 6), theme.BUTTON_TOP, 3)
    ui.box(Rect(track.x, y - 3, played, 6), theme.GOLD, 3)
    for number, word in marks.items():
        x = track.x + track.width * (number - 1) / count
        tip = f"{word}. {timeline.captions[number - 1]}"
        go = functools.partial(seek, number - 1)
        touch = ui.add(Control(Rect(x - 6, track.y - 2, 12, 14), word, go, tip))
        is_lit = touch.is_hovered or touch.is_focused
        ui.box(Rect(x - 2, track.y + 1, 4, 12), theme.TEXT if is_lit else theme.BAD, 2)
    ui.dot(track.x + played, y, 8, theme.TEXT)


class MoveList:
    def __init__(self, timeline: Timeline, marks: Mapping[int, str], seek: Seek) -> None:
        self._timeline, self._marks, self._seek = timeline, marks, seek
        self._numbers = [n for n, caption in enumerate(timeline.captions, 1) if caption]
        self._scroll = widgets.Scroll()
        self._followed: int | None = None

    def draw(self, ui: Ui, panel: Rect) -> None:
        ui.panel(panel)
        room = panel.inset(10)
        current = bisect.bisect_right(self._numbers, self._timeline.begun) - 1
        if current != self._followed:
            self._followed = current
            in_sight = int(room.height // _ROW_HEIGHT)
            if not 0 <= current - self._scroll.first < in_sight:
                self._scroll.first = current - in_sight // 3
        for index, row in self._scroll.rows(ui, room, len(self._numbers), _ROW_HEIGHT):
            self._draw_row(ui, row, self._numbers[index], index == current)

    def _draw_row(self, ui: Ui, row: Rect, number: int, is_current: bool) -> None:
        caption, width = self._timeline.captions[number - 1], row.width - 62
        lines = fonts.wrapped(caption, width, theme.SMALL, theme.REGULAR)
        tip = caption if len(lines) > 2 else ""
        touch = ui.add(Control(row, f"Move {number}", functools.partial(self._seek, number), tip))
        if is_current or touch.is_hovered or touch.is_focused:
            ui.box(row, theme.BUTTON_TOP, 8, line=theme.GOLD if is_current else theme.CLEAR)
        colour = theme.BAD if number in self._marks else theme.MUTED
        ui.text(row.x + 42, row.centre[1], str(number), theme.SMALL, colour, align="right")
        shown = [lines[0], " ".join(lines[1:])] if len(lines) > 1 else lines
        for index, line in enumerate(shown):
            y = row.centre[1] + 19 * (index - (len(shown) - 1) / 2)
            ui.text(row.x + 54, y, line, theme.SMALL, max_width=width)
