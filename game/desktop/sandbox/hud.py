"""What anyone who watches the sandbox sees beside the table."""

from game.blocks.pieces import Kind, Piece
from game.core.words import counted
from game.desktop.common import theme
from game.desktop.common.rect import Rect
from game.desktop.sandbox.animations import SandboxMoment
from game.desktop.ui import widgets
from game.desktop.ui.painter import Ui
from game.sandbox.events import SandboxState

_NAMES = {
    Kind.BASE: "base piece",
    Kind.BRICK: "brick",
    Kind.WHITE: "white tump",
    Kind.YELLOW: "yellow tump",
}


def draw_heading(ui: Ui, state: SandboxState) -> None:
    x = ui.text(28, 44, "Sandbox", 36, weight=800)
    count = counted(len(state.pieces), "piece")
    if fixed := sum(piece.fixed for piece in state.pieces):
        count += f", {fixed} fixed"
    ui.text(x + 18, 49, count, 19, theme.GOLD, theme.MEDIUM)


def draw_shove(ui: Ui, moment: SandboxMoment) -> None:
    shove, x = moment.shove, ui.window.centre[0]
    if moment.tilt_deg:
        widgets.pill(ui, x, 92, f"The table is tilted by {shove.tilt_deg:.3g}°", "balance")
    elif shove.bump_mm_s:
        widgets.pill(ui, x, 92, f"A bump of {shove.bump_mm_s:,.0f} mm/s", "next")


def draw_piece_note(ui: Ui, beside: Rect, piece: Piece) -> None:
    title = f"Piece {piece.id}: {'fixed ' if piece.fixed else ''}{_NAMES[piece.kind]}"
    size = " × ".join(f"{side_mm:g}" for side_mm in piece.size_mm)
    place = ", ".join(f"{round(part_mm, 1) + 0:.10g}" for part_mm in piece.at_mm)
    note = " It never moves." if piece.fixed else ""
    ui.tooltip(beside, f"{size} mm, at {place}.{note}", title)
