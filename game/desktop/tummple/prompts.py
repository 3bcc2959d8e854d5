"""What a player is offered while aiming a piece or arranging the base."""

import functools
from collections.abc import Callable, Sequence

from game.blocks.placement import HeldShape
from game.desktop.blocks.art import paint_piece
from game.desktop.blocks.prompts import (
    AIMING_CONTROLS,
    CAMERA_CONTROLS,
)
from game.desktop.common import theme
from game.desktop.common.rect import Rect
from game.desktop.tummple import hud
from game.desktop.tummple.controller import Arranger
from game.desktop.ui import widgets
from game.desktop.ui.controls import Control
from game.desktop.ui.painter import Ui
from game.desktop.ui.widgets import BUTTON_HEIGHT, Button
from game.tummple.hand import BREATH_BACK_S, BREATH_HELD_S

ARRANGING_CONTROLS = (
    ("Drag the outlined piece", "slide it"),
    ("Wheel, {q}, {e}", "turn it"),
    ("Arrows", "nudge"),
    *CAMERA_CONTROLS[:2],
)
SWAYING_CONTROLS = (
    AIMING_CONTROLS[0],
    ("Space, right click", "hold breath"),
    *AIMING_CONTROLS[1:-1],
)
_LAYOUT_COLUMNS, _LAYOUT_ROWS = 3, 2


def draw_attitudes(
    ui: Ui, shapes: Sequence[HeldShape], chosen: HeldShape, choose: Callable[[HeldShape], None]
) -> None:
    """Above the die's panel. The number keys choose too."""
    row = hud.die_panel(ui.window).moved(0, -112)._replace(height=102)
    for number, (cell, shape) in enumerate(zip(row.columns(len(shapes)), shapes, strict=True), 1):
        ui.panel(
            cell, theme.GOLD if shape is chosen else theme.HAIRLINE, 2 if shape is chosen else 1
        )
        ui.picture(Rect.around(cell.centre[0], cell.y + 29, 50, 50), paint_piece, shape)
        pick = functools.partial(choose, shape)
        label = shape.value.capitalize()
        ui.add(Control(cell, on_click=pick))
        button = Button(label, pick, key=str(number), tip=f"Key {number}", is_on=shape is chosen)
        button.draw(ui, Rect(cell.x + 7, cell.bottom - 43, cell.width - 14, 36))


def draw_breath(ui: Ui, since_s: float, hold: Callable[[], object]) -> None:
    """Above the box's panel, with a bar for the breath that is left."""
    place = hud.box_panel(ui.window).moved(0, -BUTTON_HEIGHT - 10)._replace(height=BUTTON_HEIGHT)
    tip = "Calms your hand for two seconds. After that it shakes more, for a while."
    why_not = "" if since_s >= BREATH_BACK_S else "Get your breath back first."
    Button("Hold your breath", hold, key="space", tip=tip, why_not=why_not).draw(ui, place)
    if why_not:
        is_held = since_s < BREATH_HELD_S
        share = abs(since_s - BREATH_HELD_S) / (
            BREATH_HELD_S if is_held else BREATH_BACK_S - BREATH_HELD_S
        )
        bar = Rect(place.x + 10, place.bottom - 8, (place.width - 20) * share, 4)
        ui.box(bar, theme.GOOD if is_held else theme.BAD, 2)


def breath_words(since_s: float) -> str:
    if since_s < BREATH_HELD_S:
        return "Breath held: place it now"
    return "Out of breath" if since_s < BREATH_BACK_S else ""


def draw_layouts(ui: Ui, arranger: Arranger, scroll: widgets.Scroll) -> None:
    names = list(arranger.layouts)
    pitch = BUTTON_HEIGHT + 6
    row_count = -(-len(names) // _LAYOUT_COLUMNS)
    height = min(row_count, _LAYOUT_ROWS) * pitch + 58
    panel = Rect(ui.window.centre[0] - 290, 120, 580, height)
    ui.panel(panel)
    ui.text(panel.x + 16, panel.y + 25, "Ready-made bases", theme.SMALL, theme.GOLD, theme.MEDIUM)
    room = Rect(panel.x + 12, panel.y + 48, panel.width - 24, panel.height - 57)
    for index, row in scroll.rows(ui, room, row_count, pitch):
        cells = row._replace(height=BUTTON_HEIGHT).columns(_LAYOUT_COLUMNS, 6)
        for cell, name in zip(cells, names[index * _LAYOUT_COLUMNS :], strict=False):
            layout = arranger.layouts[name]
            choose = functools.partial(arranger.choose, layout)
            label = name.replace("-", " ").capitalize()
            Button(label, choose, is_on=layout == arranger.arrangement).draw(ui, cell)
