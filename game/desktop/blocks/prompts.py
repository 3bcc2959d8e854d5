"""What a player is told and offered while aiming a piece."""

from collections.abc import Sequence

import numpy as np

from game.blocks.bodies import body_of
from game.blocks.pieces import Piece
from game.desktop.blocks import overlays
from game.desktop.blocks.aiming import Aim
from game.desktop.common import theme
from game.desktop.common.camera import Camera
from game.desktop.common.rect import Rect
from game.desktop.render import fonts
from game.desktop.ui import widgets
from game.desktop.ui.painter import Ui
from game.desktop.ui.widgets import Button
from game.desktop.window.screen import App

CORNER_PANEL_WIDTH = 372
_PILL_REACH = 26
_NOTICES_BOTTOM = 150


def draw_controls(ui: Ui, app: App, controls: Sequence[tuple[str, str]]) -> None:
    """What each gesture does, along the bottom, right of the prompt's buttons."""
    size, controls = theme.SMALL, [(app.with_keys(gesture), does) for gesture, does in controls]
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
    ("Wheel, {q}, {e}", "turn"),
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


def draw_verdict(
    ui: Ui, aim: Aim, camera: Camera, advice: str = "", in_sight: Piece | None = None
) -> None:
    """Beside the ghost: that it may be placed, or why not. `advice` replaces the first.

    A refusal keeps clear of the panels, and of the piece that must stay `in_sight`.
    """
    if aim.ghost is None:
        return
    piece = aim.ghost.piece
    x, y = camera.project(piece.at_mm)
    if aim.ghost.refusal:
        _draw_refusal(ui, aim, aim.ghost.refusal.reason, camera, piece, in_sight)
        return
    text = advice or "Click to place"
    if aim.is_pinned and not advice:
        text = "Click again to place" if aim.awaits_second_click else "Click or Enter to place"
    zoom = camera.focal_length / camera.distance
    # Clear of the structure too, but never far from the ghost.
    right_mm = (aim.structure.bounds.mean(axis=1) - piece.at_mm) @ camera.axes[0]
    reach = (max(piece.size_mm) * 0.6 + min(right_mm.max(initial=0) + 10, 25)) * zoom
    half_width = fonts.text_width(text, theme.BODY, theme.MEDIUM) / 2 + 40
    fits_right = x + reach + 2 * half_width < ui.window.right
    x += (reach + half_width) * (1 if fits_right else -1)
    widgets.pill(ui, x, max(100, y - 44), text, "check", theme.GOOD)


def _draw_refusal(
    ui: Ui, aim: Aim, reason: str, camera: Camera, piece: Piece, in_sight: Piece | None
) -> None:
    """Right against the ghost: if it can be, on the side away from what blocks it."""
    ghost = _on_screen(piece, aim, camera)
    x, y = ghost.centre
    width = fonts.text_width(reason, theme.BODY, theme.MEDIUM) + 64
    aside = (ghost.width + width) / 2 + 8
    spots = [(x, ghost.y - _PILL_REACH), (x, ghost.bottom + _PILL_REACH)]
    if any(camera.project(other.at_mm)[1] < y - 10 for other in aim.blockers):
        spots.reverse()
    spots += [(x + side * aside, y + dy) for dy in (0, -60, -120) for side in (1, -1)]
    taken = [control.rect for control in ui.controls.all]
    taken.append(Rect(0, 0, ui.window.width, _NOTICES_BOTTOM))
    if in_sight:
        taken.append(_on_screen(in_sight, aim, camera))
    pills = [Rect.around(*spot, width, 38).kept_inside(ui.window) for spot in spots]
    free = (pill for pill in pills if not any(pill.overlaps(rect) for rect in taken))
    widgets.pill(ui, *next(free, pills[0]).centre, reason, "cross", theme.BAD)


def _on_screen(piece: Piece, aim: Aim, camera: Camera) -> Rect:
    """Round a piece, both in its place and held above it."""
    corners, lift_mm = body_of(piece, aim.structure.config).corners, overlays.lift_mm([piece])
    seen = np.array([camera.project(np.add(c, (0, 0, z))) for c in corners for z in (0, lift_mm)])
    (x, y), (width, height) = seen.min(axis=0).tolist(), np.ptp(seen, axis=0).tolist()
    return Rect(x, y, width, height)
