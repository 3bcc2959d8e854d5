"""The panels that follow the pointer: a thing's note, and what a held piece would change."""

from collections.abc import Sequence
from typing import NamedTuple

from game.desktop.common import theme
from game.desktop.common.rect import Rect
from game.desktop.frontend.scene import BOTTOM_BAR_HEIGHT
from game.desktop.pipeline.art import card_faces, palette
from game.desktop.pipeline.art.tile_art import paint_tile
from game.desktop.pipeline.scene.cameras import TOP_ROOM
from game.desktop.pipeline.scene.tooltip_text import Note
from game.desktop.render.canvas import Canvas
from game.desktop.ui import widgets
from game.desktop.ui.painter import Ui, paragraph_height
from game.pipeline.oil import CRUDE, GRADE_NAMES, Deal
from game.pipeline.preview import Change
from game.pipeline.values import Rated

_WIDTH = 330
_PADDING = 14
_PICTURE_HEIGHT = 84
_CHANGE_HEIGHT = 27
_MOST_CHANGES = 6


class ClickAdvice(NamedTuple):
    """What a click would do, and what stands in the way."""

    can: str = ""
    cannot: str = ""


def draw_note(ui: Ui, beside: Rect, clear_of: Rect | None, note: Note, advice: ClickAdvice) -> None:
    """To one side of `clear_of` if that is given, and otherwise under or over the thing."""
    inner = _WIDTH - 2 * _PADDING
    parts = (note.text, theme.MUTED), (advice.can, theme.GOLD), (advice.cannot, theme.BAD)
    paragraphs = [(text, colour) for text, colour in parts if text]
    has_picture = bool(note.tile or note.deal)
    height = 42.0 + (_PICTURE_HEIGHT + 8) * has_picture
    height += sum(paragraph_height(text, inner, theme.SMALL) + 2 for text, _ in paragraphs)
    panel = _next_to(ui, beside, clear_of, _WIDTH, height)
    ui.panel(panel, radius=11, blocks=False)
    x, top = panel.x + _PADDING, panel.y + 34
    ui.text(x, panel.y + 21, note.title, weight=theme.BOLD, max_width=inner)
    if note.tile:
        ui.picture(Rect(x, top + 3, 2 * _PICTURE_HEIGHT, _PICTURE_HEIGHT), paint_tile, note.tile, 0)
    if note.deal:
        width = min(inner, 58 * len(note.deal))
        ui.picture(Rect(x, top + 3, width, _PICTURE_HEIGHT), _paint_asks, note.deal)
    top += (_PICTURE_HEIGHT + 8) * has_picture
    for text, colour in paragraphs:
        top = ui.paragraph(x, top, inner, text, theme.SMALL, colour) + 2


def _paint_asks(canvas: Canvas, asks: Deal) -> None:
    area = card_faces.whole(canvas)
    canvas.box(area, palette.CARD, 9)
    for barrel, cell in zip(asks, area.inset(5).columns(len(asks), 4), strict=True):
        palette.barrel_sign(canvas, barrel, cell._replace(height=cell.height - 16))
        palette.label(
            canvas, Rect(cell.x, cell.bottom - 16, cell.width, 16), GRADE_NAMES[barrel.grade]
        )


def _next_to(ui: Ui, beside: Rect, clear_of: Rect | None, width: float, height: float) -> Rect:
    window = ui.window
    room = Rect(
        8, TOP_ROOM - 40, window.width - 16, window.height - TOP_ROOM + 40 - BOTTOM_BAR_HEIGHT
    )
    if clear_of:
        is_right = clear_of.right + 8 + width < room.right and clear_of.x < room.width * 0.55
        x = clear_of.right + 8 if is_right else clear_of.x - 8 - width
        return Rect(x, beside.centre[1] - height / 2, width, height).kept_inside(room)
    is_below = beside.bottom + 10 + height < room.bottom
    top = beside.bottom + 10 if is_below else beside.y - 10 - height
    return Rect(beside.centre[0] - width / 2, top, width, height).kept_inside(room)


def draw_changes(ui: Ui, below: Rect, changes: Sequence[Change], why_not: str) -> None:
    """Under the network's board, where it hides none of the network."""
    if why_not:
        widgets.pill(ui, below.centre[0], below.bottom + 26, why_not, "warning", theme.BAD)
        return
    notable = [change for change in changes if change.before][:_MOST_CHANGES]
    height = max(1, len(notable)) * _CHANGE_HEIGHT + 16
    panel = Rect(below.centre[0] - 200, below.bottom + 6, 400, height)
    ui.panel(panel, theme.faded(theme.GOLD, 0.6), radius=11, blocks=False)
    if not notable:
        ui.text(*panel.centre, "It joins no pipeline here", colour=theme.MUTED, align="centre")
    for number, change in enumerate(notable):
        _draw_change(ui, panel.x + _PADDING, panel.y + 8 + (number + 0.5) * _CHANGE_HEIGHT, change)


def _draw_change(ui: Ui, x: float, y: float, change: Change) -> None:
    best, after = change.before[0], change.after
    colour, grade = best.pipeline.colour, after.best_grade if after else CRUDE
    ui.picture(Rect.around(x + 10, y, 20, 20), palette.paint_chip, colour)
    sources = " + ".join(str(rated.value) for rated in change.before)
    values = f"{colour.title()} {sources} → {after.value if after else 0}"
    ui.text(x + 28, y, values, weight=theme.BOLD, max_width=165)
    ink = (
        theme.MUTED
        if grade == best.best_grade
        else theme.GOOD
        if grade > best.best_grade
        else theme.BAD
    )
    makes = _makes(best) if grade == best.best_grade else f"{_makes(best)} → {_makes(after)}"
    is_attached = bool(after and after.pipeline.machines) and not best.pipeline.machines
    ui.picture(Rect.around(x + 206, y, 17, 14), palette.paint_bars, grade)
    ui.text(
        x + 222, y, makes + (", attached" if is_attached else ""), theme.SMALL, ink, max_width=160
    )


def _makes(rated: Rated | None) -> str:
    return GRADE_NAMES[rated.best_grade] if rated and rated.best_grade != CRUDE else "none"
