"""The builder's panels on the left: the tools, and the numbers of the piece in hand."""

import functools
import math
from collections.abc import Callable
from dataclasses import replace

from game.blocks import limits
from game.blocks.bodies import body_of
from game.desktop.common import theme
from game.desktop.common.rect import Rect
from game.desktop.sandbox.art import paint_tool
from game.desktop.sandbox.controller import FreeAim
from game.desktop.sandbox.number_fields import FIELD_HEIGHT, NumberField, NumberFields
from game.desktop.sandbox.tools import HAND_TOOLS, SolidOrder, Tool
from game.desktop.sandbox.workbench import Workbench
from game.desktop.ui import widgets
from game.desktop.ui.controls import Control
from game.desktop.ui.painter import Ui
from game.desktop.ui.widgets import BUTTON_HEIGHT, Button

PANEL_WIDTH = 300
PANEL_TOP = 88
PADDING = 12

_TOOL_HEIGHT, _TOOL_COLUMNS, _GAP = 62, 4, 4
_SWITCH_HEIGHT = 34
# What each tool does, and its key.
_TOOLS = {
    Tool.WIDE: ("A brick on its largest face", "1"),
    Tool.SMALL: ("A brick on its narrow edge", "2"),
    Tool.UPRIGHT: ("A brick on its end", "3"),
    Tool.WHITE: ("A white tump", "4"),
    Tool.YELLOW: ("A yellow tump", "5"),
    Tool.BASE: ("A base piece", "6"),
    Tool.PLANK: ("A long box, for a beam or a lever", ""),
    Tool.BOX: ("A box of any size and mass", ""),
    Tool.CYLINDER: ("A cylinder on its end", ""),
    Tool.ROLLER: ("A cylinder on its side", ""),
    Tool.SPHERE: ("A sphere", ""),
    Tool.WEDGE: ("A wedge with its edge up, for a fulcrum", ""),
    Tool.PULL: ("Takes a piece out without touching any other", "7"),
    Tool.PICK_UP: ("Moves a piece: drag it, or click it and type its place", "8"),
    Tool.MEASURE: ("Shows the weight of the pieces that you click, and the forces on them", "9"),
}


def draw_tools(ui: Ui, bench: Workbench, take: Callable[[Tool], object]) -> Rect:
    """Gives the panel."""
    pieces = [tool for tool in Tool if tool not in HAND_TOOLS]
    grid_height = math.ceil(len(pieces) / _TOOL_COLUMNS) * (_TOOL_HEIGHT + _GAP)
    height = grid_height + BUTTON_HEIGHT + _SWITCH_HEIGHT + 2 * PADDING
    panel = Rect(theme.MARGIN, PANEL_TOP, PANEL_WIDTH, height)
    ui.panel(panel)
    row = panel.inset(PADDING - 4)._replace(height=_TOOL_HEIGHT)
    for index, tool in enumerate(pieces):
        line, column = divmod(index, _TOOL_COLUMNS)
        cell = row.moved(0, line * (_TOOL_HEIGHT + _GAP)).columns(_TOOL_COLUMNS, _GAP)[column]
        _draw_tool(ui, cell, tool, bench.tool, take)
        ui.picture(Rect.around(cell.centre[0], cell.y + 22, 38, 38), paint_tool, tool)
    row = row.moved(0, grid_height)._replace(height=BUTTON_HEIGHT)
    for tool, cell in zip(HAND_TOOLS, row.columns(len(HAND_TOOLS), _GAP), strict=True):
        _draw_tool(ui, cell, tool, bench.tool, take)
    switches = (
        ("Fixed", bench.is_fixing, bench.set_fixing, "New pieces are screwed in place."),
        ("Snap", bench.snaps, bench.set_snapping, "To edges, centres and round numbers."),
        (
            "Hold",
            bench.holds,
            bench.set_holding,
            "Nothing falls while you build, until you let go.",
        ),
    )
    row = row.moved(0, BUTTON_HEIGHT + 8)._replace(height=_SWITCH_HEIGHT)
    for cell, switch in zip(row.columns(len(switches), _GAP), switches, strict=True):
        widgets.switch(ui, cell, *switch)
    return panel


def draw_place(
    ui: Ui, top: float, bench: Workbench, aim: FreeAim, texts: NumberFields, roll_key: str
) -> None:
    """Each number follows the ghost, and can be typed."""
    furthest = limits.FURTHEST_MM
    fields = [
        NumberField(f"{name}, mm", at, functools.partial(aim.type_place, axis), -furthest, furthest)
        for axis, (name, at) in enumerate(zip("xyz", aim.at_mm, strict=True))
    ]
    fields.append(NumberField("Turn, °", aim.place.heading_deg, aim.type_heading, -360, 360))
    if order := bench.order:
        fields += _order_fields(order, body_of(aim.pieces[0], aim.structure.config).mass_g, bench)
    rows = math.ceil(len(fields) / 2)
    panel = Rect(theme.MARGIN, top, PANEL_WIDTH, rows * FIELD_HEIGHT + 2 * PADDING + 34)
    ui.panel(panel)
    room = panel.inset(PADDING)
    title = f"Piece {aim.pieces[0].id}" if aim.is_picked_up else "The next piece"
    ui.text(room.x + 2, room.y + 14, title, theme.HEADER, weight=theme.BOLD)
    tip = f"Onto another face. Key {roll_key}"
    roll = Button("Roll over", aim.roll_over, key="r", tip=tip, size=15)
    roll.draw(ui, Rect(room.right - 96, room.y - 2, 96, 32))
    for index, field in enumerate(fields):
        row = Rect(room.x, room.y + 34 + index // 2 * FIELD_HEIGHT, room.width, FIELD_HEIGHT)
        texts.draw(ui, row.columns(2)[index % 2], field)


def _order_fields(order: SolidOrder, mass_g: float, bench: Workbench) -> list[NumberField]:
    def resize(name: str, side_mm: float) -> None:
        bench.change_order(replace(order, sides_mm=order.sides_mm | {name: side_mm}))

    def weigh(mass_g: float) -> None:
        bench.change_order(replace(order, mass_g=mass_g))

    ends_mm = limits.SHORTEST_SIDE_MM, limits.LONGEST_SIDE_MM
    sides = [
        NumberField(f"{name}, mm", side_mm, functools.partial(resize, name), *ends_mm)
        for name, side_mm in order.sides_mm.items()
    ]
    return [*sides, NumberField("Mass, g", mass_g, weigh, limits.LIGHTEST_G, limits.HEAVIEST_G)]


def _draw_tool(
    ui: Ui, cell: Rect, tool: Tool, chosen: Tool, take: Callable[[Tool], object]
) -> None:
    effect, key = _TOOLS[tool]
    tip = f"{effect}. Key {key}" if key else effect
    touch = ui.add(Control(cell, tool.value, functools.partial(take, tool), tip, key=key))
    fill = theme.BUTTON_TOP if touch.is_hovered or tool is chosen else theme.WELL
    line, width = (theme.GOLD, 2.5) if tool is chosen else (theme.HAIRLINE, 1)
    ui.box(cell, fill, widgets.BUTTON_RADIUS, line=line, line_width=width)
    widgets.focus_ring(ui, cell, touch)
    y = cell.centre[1] if tool in HAND_TOOLS else cell.bottom - 13
    ui.text(cell.centre[0], y, tool.value, theme.SMALL, weight=theme.MEDIUM, align="centre")
