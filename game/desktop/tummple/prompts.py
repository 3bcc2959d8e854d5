"""What a player is offered while aiming a piece or arranging the base."""

import functools
from collections.abc import Callable, Sequence

from game.desktop import theme
from game.desktop.camera import Camera
from game.desktop.rect import Rect
from game.desktop.render import fonts
from game.desktop.tummple import hud, marks
from game.desktop.tummple.art import paint_piece
from game.desktop.tummple.controller import Aim, Arranger
from game.desktop.ui import widgets
from game.desktop.ui.controls import Control
from game.desktop.ui.ui import Ui
from game.desktop.ui.widgets import BUTTON_HEIGHT, Button
from game.tummple.die import Shape

CAMERA_CONTROLS = (("Drag", "orbit"), ("Ctrl + wheel", "zoom"), ("Shift + drag", "pan"))
AIMING_CONTROLS = (
    ("Click", "place"),
    ("Wheel, Q, E", "turn"),
    ("Arrows", "nudge"),
    ("Shift", "finely"),
    *CAMERA_CONTROLS,
)
ARRANGING_CONTROLS = (
    ("Drag the outlined piece", "slide it"),
    ("Wheel, Q, E", "turn it"),
    ("Arrows", "nudge"),
    *CAMERA_CONTROLS[:2],
)
_LAYOUT_COLUMNS, _LAYOUT_ROWS = 3, 2


def ghost_colour(aim: Aim) -> str:
    return marks.LEGAL if aim.is_legal else marks.ILLEGAL


def draw_prompt_buttons(ui: Ui, buttons: Sequence[Button]) -> None:
    """Under the die's panel."""
    row = Rect(theme.MARGIN, ui.window.bottom - 76, hud.DIE_PANEL_WIDTH, 48)
    spare = (row.width - sum(b.width + widgets.GAP for b in buttons) + widgets.GAP) / len(buttons)
    x = row.x
    for button in buttons:
        button.draw(ui, Rect(x, row.y, button.width + spare, row.height))
        x += button.width + spare + widgets.GAP


def draw_verdict(ui: Ui, aim: Aim, camera: Camera) -> None:
    """Beside the ghost: that it may be placed, or why not."""
    if aim.ghost is None:
        return
    if aim.ghost.refusal:
        text, icon, colour = aim.ghost.refusal.reason, "cross", theme.BAD
    else:
        text, icon, colour = "Click to place", "check", theme.GOOD
        if aim.is_pinned:
            text = "Click again to place" if aim.awaits_second_click else "Click or Enter to place"
    piece = aim.ghost.piece
    x, y = camera.project(piece.at_mm)
    zoom = camera.focal_length / camera.distance
    # Clear of the structure too, but never far from the ghost.
    right_mm = (aim.structure.bounds.mean(axis=1) - piece.at_mm) @ camera.axes[0]
    reach = (max(piece.size_mm) * 0.6 + min(right_mm.max(initial=0) + 25, 150)) * zoom
    half_width = fonts.text_width(text, theme.BODY, theme.MEDIUM) / 2 + 40
    fits_right = x + reach + 2 * half_width < ui.window.right
    x += (reach + half_width) * (1 if fits_right else -1)
    widgets.pill(ui, x, max(100, y - 44), text, icon, colour)


def draw_attitudes(
    ui: Ui, shapes: Sequence[Shape], chosen: Shape, choose: Callable[[Shape], None]
) -> None:
    """Above the die's panel. The number keys choose too."""
    row = hud.die_panel(ui).moved(0, -112)._replace(height=102)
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


def draw_layouts(ui: Ui, arranger: Arranger, scroll: widgets.Scroll) -> None:
    names = list(arranger.layouts)
    pitch = BUTTON_HEIGHT + 6
    row_count = -(-len(names) // _LAYOUT_COLUMNS)
    height = min(row_count, _LAYOUT_ROWS) * pitch + 58
    panel = Rect(ui.window.centre[0] - 290, 84, 580, height)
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
