"""What a player is told and offered while aiming a piece."""

from collections.abc import Sequence

from game.desktop.blocks import overlays
from game.desktop.blocks.aiming import Aim
from game.desktop.common import theme
from game.desktop.common.camera import Camera
from game.desktop.common.rect import Rect
from game.desktop.render import fonts
from game.desktop.ui import widgets
from game.desktop.ui.painter import Ui
from game.desktop.ui.widgets import Button

CORNER_PANEL_WIDTH = 372


def draw_controls(ui: Ui, controls: Sequence[tuple[str, str]]) -> None:
    """What each gesture does, along the bottom, right of the prompt's buttons."""
    size = theme.SMALL
    widths = [
        fonts.text_width(gesture, size, theme.BOLD)
        + fonts.text_width(effect, size, theme.REGULAR)
        + 26
        for gesture, effect in controls
    ]
    free = Rect(
        CORNER_PANEL_WIDTH + 36, 0, ui.window.width - CORNER_PANEL_WIDTH - 60, ui.window.height
    )
    strip = Rect.around(ui.window.centre[0], ui.window.bottom - 52, sum(widths) + 22, 42)
    strip = strip.kept_inside(free)
    ui.panel(strip, radius=21)
    x, y = strip.x + 21, strip.centre[1]
    for (gesture, effect), width in zip(controls, widths, strict=True):
        ui.text(ui.text(x, y, gesture, size, weight=theme.BOLD) + 6, y, effect, size, theme.MUTED)
        x += width


CAMERA_CONTROLS = (("Drag", "orbit"), ("Ctrl + wheel", "zoom"), ("Shift + drag", "pan"))
AIMING_CONTROLS = (
    ("Click", "place"),
    ("Wheel, Q, E", "turn"),
    ("Arrows", "nudge"),
    ("Shift", "finely"),
    *CAMERA_CONTROLS,
)


def ghost_colour(aim: Aim) -> str:
    return overlays.LEGAL if aim.is_legal else overlays.ILLEGAL


def draw_prompt_buttons(ui: Ui, buttons: Sequence[Button]) -> None:
    """Under the die's panel."""
    row = Rect(theme.MARGIN, ui.window.bottom - 76, CORNER_PANEL_WIDTH, 48)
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
