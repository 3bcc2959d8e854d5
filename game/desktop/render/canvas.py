"""Paints smooth shapes and text into a picture: icons, boards, cards."""

import math
from collections.abc import Callable, Sequence
from typing import Literal

from PIL import Image, ImageChops, ImageDraw, ImageFilter

from game.desktop.common import theme
from game.desktop.common.rect import Rect
from game.desktop.render import fonts

XY = tuple[float, float]
Align = Literal["left", "centre", "right"]
ALIGN_SHARE = {"left": 0.0, "centre": 0.5, "right": 1.0}

# Pillow does not smooth shapes, so they are drawn this many times larger and reduced.
_OVERSAMPLE = 3

_Shape = Callable[[ImageDraw.ImageDraw, list[XY], float], None]


def arc(x: float, y: float, radius: float, start_deg: float, end_deg: float) -> list[XY]:
    """Points along a circle. Angles run clockwise from the right."""
    count = max(2, round(abs(end_deg - start_deg) / 8))
    angles = (math.radians(start_deg + (end_deg - start_deg) * i / count) for i in range(count + 1))
    return [(x + radius * math.cos(angle), y + radius * math.sin(angle)) for angle in angles]


class Canvas:
    """`width` by `height` units, at `scale` pixels each. y grows downwards."""

    def __init__(
        self, width: float, height: float, scale: float = 2, background: str = theme.CLEAR
    ) -> None:
        self.width, self.height, self.scale = width, height, scale
        size_px = max(1, round(width * scale)), max(1, round(height * scale))
        self.image = Image.new("RGBA", size_px, theme.channels(background))
        self._is_opaque = _is_opaque(background)

    def flood(self, fill: str) -> None:
        """Replaces the whole picture with one colour."""
        self.image.paste(theme.channels(fill), (0, 0, *self.image.size))
        self._is_opaque = _is_opaque(fill)

    def box(
        self, rect: Rect, fill: str, radius: float = 0, line_width: float = 0, blur: float = 0
    ) -> None:
        """A rounded rectangle: filled, or with `line_width` only its outline."""

        def shape(draw: ImageDraw.ImageDraw, corners: list[XY], zoom: float) -> None:
            # Pillow raises at some sizes where the corners all but meet.
            radius_px = max(0, min(radius * zoom, min(rect.width, rect.height) * zoom / 2 - 2))
            if line_width:
                width_px = max(1, round(line_width * zoom))
                draw.rounded_rectangle(corners, radius_px, outline=255, width=width_px)
            else:
                draw.rounded_rectangle(corners, radius_px, fill=255)

        self._paint([(rect.x, rect.y), (rect.right, rect.bottom)], shape, fill, 0, blur)

    def dot(
        self, x: float, y: float, radius: float, fill: str, line_width: float = 0, blur: float = 0
    ) -> None:
        self.box(Rect.around(x, y, 2 * radius, 2 * radius), fill, radius, line_width, blur)

    def polygon(self, points: Sequence[XY], fill: str, blur: float = 0) -> None:
        self._paint(points, lambda draw, corners, _: draw.polygon(corners, fill=255), fill, 0, blur)

    def line(self, points: Sequence[XY], fill: str, width: float = 1, blur: float = 0) -> None:
        def shape(draw: ImageDraw.ImageDraw, corners: list[XY], zoom: float) -> None:
            draw.line(corners, fill=255, width=max(1, round(width * zoom)))
            reach = max(0, width * zoom / 2 - 0.5)
            for x, y in corners:
                draw.ellipse([x - reach, y - reach, x + reach, y + reach], fill=255)

        self._paint(points, shape, fill, width, blur)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: float = theme.BODY,
        fill: str = theme.TEXT,
        weight: int = theme.REGULAR,
        align: Align = "left",
    ) -> float:
        """One line, with its middle at `y`. Gives the x at which it ends."""
        width = fonts.text_width(text, size, weight)
        x -= width * ALIGN_SHARE[align]
        mask, left, top = fonts.text_mask(text, size * self.scale, weight)
        self._tint(mask, round(x * self.scale) + left, round(y * self.scale) + top, fill)
        return x + width

    def _paint(
        self, points: Sequence[XY], shape: _Shape, fill: str, width: float, blur: float
    ) -> None:
        reach = width + 3 * blur + 1
        xs, ys = zip(*points, strict=True)
        left, top = (math.floor((min(axis) - reach) * self.scale) for axis in (xs, ys))
        right, bottom = (math.ceil((max(axis) + reach) * self.scale) for axis in (xs, ys))
        mask = Image.new("L", ((right - left) * _OVERSAMPLE, (bottom - top) * _OVERSAMPLE))
        zoom = self.scale * _OVERSAMPLE
        corners = [(x * zoom - left * _OVERSAMPLE, y * zoom - top * _OVERSAMPLE) for x, y in points]
        shape(ImageDraw.Draw(mask), corners, zoom)
        mask = mask.reduce(_OVERSAMPLE)
        if blur:
            mask = mask.filter(ImageFilter.GaussianBlur(blur * self.scale))
        self._tint(mask, left, top, fill)

    def _tint(self, mask: Image.Image, left: int, top: int, fill: str) -> None:
        colour = theme.channels(fill)
        if self._is_opaque and _is_opaque(fill):
            # Several times quicker, but only right where nothing is see-through.
            self.image.paste(colour, (left, top), mask)
            return
        layer = Image.new("RGBA", mask.size, colour)
        layer.putalpha(ImageChops.multiply(mask, layer.getchannel("A")))
        hidden = max(-left, 0), max(-top, 0)
        if hidden[0] < mask.width and hidden[1] < mask.height:
            self.image.alpha_composite(layer, (max(left, 0), max(top, 0)), hidden)


def _is_opaque(colour: str) -> bool:
    return theme.fractions(colour)[3] == 1
