"""The graph of a game over its steps, lined up with the scrub bar."""

from collections.abc import Sequence
from typing import NamedTuple

from game.core.words import initials
from game.desktop.common import theme
from game.desktop.common.rect import Rect
from game.desktop.frontend.jobs import Reading
from game.desktop.render.canvas import XY, Canvas
from game.desktop.ui import widgets
from game.desktop.ui.painter import Ui

GRAPH_HEIGHT = 190
_LEGEND_HEIGHT = 46
_INSET = 10


class GraphLine(NamedTuple):
    label: str
    unit: str
    seat: int | None

    @property
    def colour(self) -> str:
        return theme.TEXT if self.seat is None else theme.PLAYER_COLOURS[self.seat]


class Graph:
    def __init__(self, step_count: int, names: Sequence[str]) -> None:
        self.values: dict[GraphLine, dict[int, float]] = {}
        self._step_count = max(1, step_count)
        self._names = names
        self._shares: tuple[tuple[GraphLine, tuple[XY, ...]], ...] = ()

    def add(self, batch: Sequence[tuple[int, Sequence[Reading]]]) -> None:
        """Takes the readings after so many steps."""
        for done, readings in batch:
            for label, value, unit, seat in readings:
                self.values.setdefault(GraphLine(label, unit, seat), {})[done] = value
        self._shares = tuple((line, self._scaled(line)) for line in self.values)

    def draw(self, ui: Ui, panel: Rect, track: Rect, done: int) -> None:
        ui.panel(panel)
        plot = Rect(track.x, panel.y + _LEGEND_HEIGHT, track.width, panel.height - _LEGEND_HEIGHT)
        if not self.values:
            ui.text(*panel.centre, "Working out the graph…", colour=theme.MUTED, align="centre")
            return
        ui.picture(plot, _paint_lines, self._shares, tuple(self._names))
        cursor_x = plot.x + plot.width * done / self._step_count
        ui.box(Rect(cursor_x - 1, plot.y, 2, plot.height - _INSET), theme.GOLD)
        legend = Rect(plot.x, panel.y, plot.width, _LEGEND_HEIGHT)
        for cell, line in zip(legend.columns(len(self.values)), self.values, strict=True):
            self._draw_key(ui, cell, line, done)

    def _scaled(self, line: GraphLine) -> tuple[XY, ...]:
        alike = [values for other, values in self.values.items() if other.unit == line.unit]
        everything = [0.0, *(value for values in alike for value in values.values())]
        least, span = min(everything), max(everything) - min(everything) or 1
        points = self.values[line].items()
        return tuple((done / self._step_count, (value - least) / span) for done, value in points)

    def _draw_key(self, ui: Ui, cell: Rect, line: GraphLine, done: int) -> None:
        x, y = cell.x + 12, cell.centre[1]
        if line.seat is None:
            ui.box(Rect.around(x, y, 22, 2), line.colour)
        else:
            widgets.player_badge(ui, x, y, line.seat, self._names[line.seat], 12)
        so_far = [value for step, value in self.values[line].items() if step <= done]
        reading = _value_text(so_far[-1], line.unit) if so_far else ""
        x = ui.text(x + 20, y, line.label, theme.SMALL, theme.MUTED, max_width=cell.width - 130)
        ui.text(x + 8, y, reading, weight=theme.BOLD)


def _value_text(value: float, unit: str) -> str:
    number = f"{value:,.1f}".removesuffix(".0")
    return f"${number}".replace("$-", "-$") if unit == "$" else f"{number}{unit}"


def _paint_lines(
    canvas: Canvas, lines: tuple[tuple[GraphLine, tuple[XY, ...]], ...], names: tuple[str, ...]
) -> None:
    height = canvas.height - 2 * _INSET
    for level in (0, 0.5, 1):
        canvas.box(Rect(0, _INSET + height * level, canvas.width, 1), theme.HAIRLINE)
    for line, shares in lines:
        points = [(x * canvas.width, _INSET + height * (1 - y)) for x, y in shares]
        canvas.line(points, line.colour, 1.3 if line.seat is None else 2.6)
        if line.seat is not None:
            # Each player's initial sits on their line, at a place of its own.
            x, y = points[len(points) * (16 + line.seat) // 20]
            canvas.dot(x, y, 11, line.colour)
            canvas.text(
                x, y, initials(names[line.seat]), theme.SMALL, theme.INK, theme.BOLD, "centre"
            )
