"""Flat pictures of the sandbox's tools, and its cover."""

from game.desktop import theme
from game.desktop.rect import Rect
from game.desktop.render.canvas import XY, Canvas
from game.desktop.sandbox.controller import Tool
from game.desktop.tummple import art
from game.desktop.tummple.furniture import FELT
from game.tummple.die import Shape

SLATE_SHADES = ("#8493aa", "#66748a", "#4c586b")

_FORCE = "#12a0ea"
_LEDGE_MM = (90, 60, 34)
# How far each brick of an overhang lies along the ledge.
_OVERHANG_MM = (14, 24, 38, 60)


def paint_tool(canvas: Canvas, tool: Tool) -> None:
    x, y = canvas.width / 2, canvas.height / 2
    if tool is Tool.BASE:
        art.draw_block(canvas, (x, y), canvas.width / 150, (0, 0, -5), (120, 50, 10), art.BASE_WOOD)
    elif tool is Tool.PULL:
        art.draw_block(canvas, (x, y), canvas.width / 110, (0, 0, -25), art.EXTENTS[Shape.WIDE])
        _draw_arrow(canvas, (x, y + 3), canvas.height * 0.48, theme.TEXT)
    else:
        art.paint_piece(canvas, tool.shape)


def draw_overhang(canvas: Canvas, origin: XY, zoom: float) -> None:
    brick = art.EXTENTS[Shape.WIDE]
    art.draw_block(canvas, origin, zoom, (0, 0, 0), _LEDGE_MM, SLATE_SHADES)
    feet = [(x, 0, _LEDGE_MM[2] + brick[2] * layer) for layer, x in enumerate(_OVERHANG_MM)]
    for foot in feet:
        art.draw_block(canvas, origin, zoom, foot, brick)
    for layer, (x, _, z) in enumerate(feet):
        start = art.isometric(origin, zoom, (x + 6 - 4 * layer, brick[1] / 2, z - 5))
        _draw_arrow(canvas, start, (17 - 2 * layer) * zoom, _FORCE)


def paint_cover(canvas: Canvas) -> None:
    canvas.box(Rect(0, 0, canvas.width, canvas.height), theme.mix(FELT, theme.INK, 0.3), 9)
    draw_overhang(canvas, (canvas.width * 0.42, canvas.height * 0.72), canvas.height / 135)
    art.draw_block(canvas, (canvas.width * 0.8, 118), 0.8, (0, 0, 0), art.EXTENTS[Shape.UPRIGHT])
    art.draw_dome(canvas, 48, 116, 11, art.TUMPS[Shape.WHITE])


def _draw_arrow(canvas: Canvas, foot: XY, length: float, colour: str) -> None:
    """Upwards."""
    (x, y), head = foot, length * 0.3
    canvas.line([foot, (x, y - length + head)], colour, length / 6)
    neck_y = y - length + head * 1.4
    canvas.polygon([(x, y - length), (x + head, neck_y), (x - head, neck_y)], colour)
