"""The viewer's list of moves."""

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

_ROW_HEIGHT = 46


class MoveList:
    def __init__(
        self, timeline: Timeline, marks: Mapping[int, str], seek: Callable[[int], None]
    ) -> None:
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
        caption, width = self._timeline.captions[number - 1], row.width - 52
        lines = fonts.wrapped(caption, width, theme.SMALL, theme.REGULAR)
        tip = caption if len(lines) > 2 else ""
        touch = ui.add(Control(row, f"Move {number}", functools.partial(self._seek, number), tip))
        if is_current or touch.is_hovered or touch.is_focused:
            ui.box(row, theme.BUTTON_TOP, 8, line=theme.GOLD if is_current else theme.CLEAR)
        colour = theme.BAD if number in self._marks else theme.MUTED
        ui.text(row.x + 38, row.centre[1], str(number), theme.SMALL, colour, align="right")
        draw_lines(ui, row.x + 48, row.centre[1], width, caption)


def draw_lines(ui: Ui, x: float, middle: float, width: float, text: str) -> None:
    """Small text on at most two lines."""
    lines = fonts.wrapped(text, width, theme.SMALL, theme.REGULAR)
    shown = [lines[0], " ".join(lines[1:])] if len(lines) > 1 else lines
    for index, line in enumerate(shown):
        ui.text(x, middle + 19 * (index - (len(shown) - 1) / 2), line, theme.SMALL, max_width=width)
