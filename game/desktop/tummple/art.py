"""Flat pictures of the pieces and the die, for the panels and the die's own faces."""

import math

from game.desktop.rect import Rect
from game.desktop.render.canvas import XY, Canvas, arc
from game.tummple.die import Face, Shape

DIE_RED = "#c23f36"
SPOT = "#6b4a08"
IVORY = "#fff6e2"
WOOD = ("#f3d7ab", "#ddb280", "#b98a5a")
BASE_WOOD = ("#c8935f", "#a56b3f", "#86532f")
BLOCKED_WOOD = ("#efcf7d", "#dcb75e", "#b8913f")
TUMPS = {Shape.WHITE: "#e9e7e0", Shape.YELLOW: "#ffc61a"}

EXTENTS = {Shape.WIDE: (75, 25, 15), Shape.SMALL: (75, 15, 25), Shape.UPRIGHT: (25, 15, 75)}
# The face that the brick stands on is the clue for a lying brick; an upright one stands tall.
_SYMBOLS = {Face.WIDE: (46, 11), Face.SMALL: (44, 21), Face.UPRIGHT: (16, 44)}

Triple = tuple[float, float, float]


def isometric(origin: XY, zoom: float, point: Triple) -> XY:
    x, y, z = point
    return origin[0] + (x - y) * 0.866 * zoom, origin[1] + ((x + y) * 0.42 - z) * zoom


def draw_block(
    canvas: Canvas,
    origin: XY,
    zoom: float,
    at: Triple,
    size: Triple,
    shades: tuple[str, ...] = WOOD,
) -> None:
    """A box seen from above a corner. `at` is the centre of its underside."""
    top = [(-1, -1, 1), (1, -1, 1), (1, 1, 1), (-1, 1, 1)]
    left = [(-1, 1, 1), (1, 1, 1), (1, 1, 0), (-1, 1, 0)]
    right = [(1, -1, 1), (1, 1, 1), (1, 1, 0), (1, -1, 0)]
    for corners, shade in zip((top, left, right), shades, strict=True):
        points = [
            (at[0] + a * size[0] / 2, at[1] + b * size[1] / 2, at[2] + c * size[2])
            for a, b, c in corners
        ]
        outline = [isometric(origin, zoom, point) for point in points]
        canvas.polygon(outline, shade)
        canvas.line([*outline, outline[0]], shade, 0.6)


def draw_dome(
    canvas: Canvas, x: float, y: float, radius: float, colour: str, shine: bool = True
) -> None:
    """`y` is the level of its flat side."""
    rim = [(px, y + (py - y) * 0.32) for px, py in arc(x, y, radius, 0, 180)]
    canvas.polygon([*arc(x, y, radius, 180, 360), *rim], colour)
    if shine:
        canvas.dot(x - radius * 0.35, y - radius * 0.55, radius * 0.15, "#ffffffe0")


def paint_piece(canvas: Canvas, shape: Shape) -> None:
    x, y = canvas.width / 2, canvas.height / 2
    if shape in TUMPS:
        radius = canvas.width * 0.36
        draw_dome(canvas, x, y + radius * 0.35, radius, TUMPS[shape])
        if shape is Shape.YELLOW:
            canvas.dot(x, y - radius * 0.1, radius * 0.26, SPOT)
    else:
        size = EXTENTS[shape]
        draw_block(canvas, (x, y), canvas.width / 96, (0, 0, -size[2] / 2), size)


def draw_symbol(canvas: Canvas, x: float, y: float, zoom: float, face: Face) -> None:
    """What a side of the die shows. A yellow tump has its dark spot."""
    if face in _SYMBOLS:
        width, height = _SYMBOLS[face]
        canvas.box(Rect.around(x, y, width * zoom, height * zoom), IVORY, 2.5 * zoom)
    elif face is Face.CHOICE:
        canvas.text(x, y, "t!", 44 * zoom, IVORY, 850, "centre")
    else:
        is_yellow = face is Face.YELLOW
        draw_dome(
            canvas, x, y + 6 * zoom, 20 * zoom, TUMPS[Shape.YELLOW] if is_yellow else IVORY, False
        )
        if is_yellow:
            canvas.dot(x, y - 3 * zoom, 5.5 * zoom, SPOT)


def draw_die(canvas: Canvas, x: float, y: float, radius: float, face: Face | None) -> None:
    def ring(reach: float, count: int) -> list[XY]:
        angles = [math.tau * corner / count for corner in range(count + 1)]
        return [(x + reach * math.sin(angle), y - reach * math.cos(angle)) for angle in angles]

    inner, outer = ring(radius * 0.69, 5), ring(radius, 10)
    for side, shade in enumerate(("#b23a32", "#8f2b26", "#7e2521", "#a5342d", "#cf5146")):
        canvas.polygon([inner[side], *outer[2 * side : 2 * side + 3], inner[side + 1]], shade)
    canvas.polygon(inner, "#d9584c")
    canvas.line(inner, "#f08a7c", radius / 45)
    if face:
        draw_symbol(canvas, x, y + radius * 0.03, radius / 58, face)


def paint_die(canvas: Canvas, face: Face | None) -> None:
    draw_die(canvas, canvas.width / 2, canvas.height / 2, canvas.width / 2 - 1, face)


def draw_tower(canvas: Canvas, origin: XY, zoom: float) -> None:
    """A small structure with both kinds of tump."""
    wide, upright = EXTENTS[Shape.WIDE], EXTENTS[Shape.UPRIGHT]
    for y in (-25, 25):
        draw_block(canvas, origin, zoom, (0, y, 0), (120, 50, 10), BASE_WOOD)
    draw_block(canvas, origin, zoom, (-26, -20, 10), upright)
    draw_block(canvas, origin, zoom, (26, -20, 10), upright)
    draw_block(canvas, origin, zoom, (0, -20, 85), wide)
    draw_block(canvas, origin, zoom, (14, 30, 10), wide, BLOCKED_WOOD)
    draw_dome(canvas, *isometric(origin, zoom, (-22, -20, 100)), 10 * zoom, TUMPS[Shape.WHITE])
    draw_dome(canvas, *isometric(origin, zoom, (32, 30, 25)), 10 * zoom, TUMPS[Shape.YELLOW])


def paint_cover(canvas: Canvas) -> None:
    canvas.box(Rect(0, 0, canvas.width, canvas.height), "#24525c", 9)
    draw_tower(canvas, (canvas.width * 0.46, canvas.height * 0.76), canvas.height / 190)
    draw_block(canvas, (58, canvas.height * 0.7), 0.7, (0, 0, 0), (25, 75, 15))
    draw_die(canvas, canvas.width * 0.82, canvas.height * 0.6, 30, Face.UPRIGHT)
