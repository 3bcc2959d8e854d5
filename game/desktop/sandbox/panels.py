"""The builder's two panels: the pieces on the left, and tilting and bumping on the right."""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass

from game.desktop.common import theme
from game.desktop.common.rect import Rect
from game.desktop.sandbox.art import paint_tool
from game.desktop.sandbox.controller import Tool
from game.desktop.ui import widgets
from game.desktop.ui.controls import Control
from game.desktop.ui.painter import Ui
from game.desktop.ui.widgets import BUTTON_HEIGHT, Button
from physics import TableMotion

PANEL_WIDTH = 256
PANEL_TOP = 88

_PADDING = 12
_TOOL_HEIGHT, _TOOL_COLUMNS = 80, 3
_DIAL_HEIGHT = 74
_TOOL_TIPS = {
    Tool.WIDE: "A brick on its largest face",
    Tool.SMALL: "A brick on its narrow edge",
    Tool.UPRIGHT: "A brick on its end",
    Tool.WHITE: "A white tump",
    Tool.YELLOW: "A yellow tump",
    Tool.BASE: "A base piece",
    Tool.PULL: "Takes a piece out without touching any other",
}


@dataclass
class Dial:
    """An amount with a slider, and a button at each end for single steps."""

    name: str
    unit: str
    value: float
    step: float
    most: float
    # Above 1, small values get more of the slider.
    curve: float = 2

    def set(self, value: float) -> None:
        self.value = round(min(self.most, max(0, round(value / self.step) * self.step)), 6)

    def draw(self, ui: Ui, room: Rect) -> None:
        ui.text(room.x, room.y + 14, self.name, theme.SMALL, theme.GOLD, theme.MEDIUM)
        reading = f"{self.value:,g}{self.unit}"
        ui.text(room.right, room.y + 14, reading, 19, weight=theme.BOLD, align="right")
        for x, icon, sign in ((room.x, "minus", -1), (room.right - 32, "plus", 1)):
            nudge = functools.partial(self.set, self.value + sign * self.step)
            label = f"{'More' if sign > 0 else 'Less'} {self.name.lower()}"
            Button(label, nudge, icon, icon_only=True).draw(ui, Rect(x, room.y + 32, 32, 32))
        track = Rect(room.x + 46, room.y + 32, room.width - 92, 32)
        share = math.pow(self.value / self.most, 1 / self.curve)
        widgets.slider(ui, track, self.name, share, lambda to: self.set(self.most * to**self.curve))


class ShovePanel:
    def __init__(self) -> None:
        self.direction = Dial("Direction", "°", 0, step=5, most=360, curve=1)
        self.tilt = Dial("Tilt", "°", 5, step=0.1, most=60)
        self.bump = Dial("Bump", " mm/s", 150, step=5, most=1500)

    def draw(
        self, ui: Ui, shove: Callable[[TableMotion], object], why_not: str, weakest: Button
    ) -> None:
        height = 3 * (_DIAL_HEIGHT + BUTTON_HEIGHT + _PADDING) + _PADDING
        panel = Rect(ui.window.right - theme.MARGIN - PANEL_WIDTH, PANEL_TOP, PANEL_WIDTH, height)
        ui.panel(panel)
        towards_deg = self.direction.value
        tilt = functools.partial(shove, TableMotion(self.tilt.value, towards_deg))
        bump = functools.partial(shove, TableMotion(0, 0, self.bump.value, towards_deg))
        sections = (
            (self.direction, weakest),
            (self.tilt, Button("Tilt the table", tilt, "balance", "t", "Key T", why_not)),
            (self.bump, Button("Bump the table", bump, "next", "b", "Key B", why_not)),
        )
        room = panel.inset(_PADDING)
        for dial, button in sections:
            dial.draw(ui, room)
            button.draw(ui, Rect(room.x, room.y + _DIAL_HEIGHT, room.width, BUTTON_HEIGHT))
            room = room.moved(0, _DIAL_HEIGHT + BUTTON_HEIGHT + _PADDING)


def draw_tools(
    ui: Ui, chosen: Tool, is_fixed: bool, choose: Callable[[Tool, bool], object]
) -> Rect:
    """Gives the panel. `choose` takes the tool, and whether new pieces are fixed."""
    pitch = _TOOL_HEIGHT + 6
    panel = Rect(theme.MARGIN, PANEL_TOP, PANEL_WIDTH, 3 * pitch + 2 * _PADDING - 6)
    ui.panel(panel)
    first = panel.inset(_PADDING)._replace(height=_TOOL_HEIGHT)
    cells = [c for row in range(3) for c in first.moved(0, row * pitch).columns(_TOOL_COLUMNS, 6)]
    for number, (tool, cell) in enumerate(zip(Tool, cells, strict=False), 1):
        take, tip = functools.partial(choose, tool, is_fixed), f"{_TOOL_TIPS[tool]}. Key {number}"
        touch = ui.add(Control(cell, tool.value, take, tip, key=str(number)))
        fill = theme.BUTTON_TOP if touch.is_hovered or tool is chosen else theme.WELL
        line, width = (theme.GOLD, 2.5) if tool is chosen else (theme.HAIRLINE, 1)
        ui.box(cell, fill, widgets.BUTTON_RADIUS, line=line, line_width=width)
        widgets.focus_ring(ui, cell, touch)
        x = cell.centre[0]
        ui.picture(Rect.around(x, cell.y + 29, 48, 48), paint_tool, tool)
        ui.text(x, cell.bottom - 15, tool.value, theme.SMALL, weight=theme.MEDIUM, align="centre")
    spare = cells[len(Tool)]
    switch = Rect(spare.x + 10, spare.centre[1] - 21, first.right - spare.x - 10, 42)
    tip = "New pieces are screwed in place, and never move."
    widgets.switch(ui, switch, "Fixed", is_fixed, functools.partial(choose, chosen), tip)
    return panel
