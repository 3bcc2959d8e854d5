"""Level boxes as rectangles with a height. Most pieces are such, and their geometry is plane."""

from collections.abc import Sequence
from typing import NamedTuple

Point = tuple[float, float]
Outline = list[Point]  # Convex and anticlockwise.


class LevelBox(NamedTuple):
    x: float
    y: float
    cos: float  # Of the heading of its length.
    sin: float
    half_length: float
    half_width: float
    bottom: float
    top: float

    def outline(self) -> Outline:
        x, y, cos, sin, half_length, half_width, _, _ = self
        along_x, along_y = cos * half_length, sin * half_length
        across_x, across_y = -sin * half_width, cos * half_width
        return [
            (x + along_x + across_x, y + along_y + across_y),
            (x - along_x + across_x, y - along_y + across_y),
            (x - along_x - across_x, y - along_y - across_y),
            (x + along_x - across_x, y + along_y - across_y),
        ]

    def clip(self, outline: Outline) -> Outline:
        """The part of an outline that lies over this slab."""
        x, y, cos, sin, half_length, half_width, _, _ = self
        along, across = x * cos + y * sin, y * cos - x * sin
        outline = _cut(outline, cos, sin, along + half_length)
        outline = _cut(outline, -cos, -sin, half_length - along)
        outline = _cut(outline, -sin, cos, across + half_width)
        return _cut(outline, sin, -cos, half_width - across)


def side_gaps(first: LevelBox, second: LevelBox) -> list[tuple[float, float, float]]:
    """Seen from above, the gap across each side, with its direction from `first` to `second`."""
    x1, y1, cos1, sin1, length1, width1, _, _ = first
    x2, y2, cos2, sin2, length2, width2, _, _ = second
    apart_x, apart_y = x2 - x1, y2 - y1
    cos, sin = abs(cos1 * cos2 + sin1 * sin2), abs(cos1 * sin2 - sin1 * cos2)
    gaps = []
    for x, y, reach in (
        (cos1, sin1, length1 + length2 * cos + width2 * sin),
        (-sin1, cos1, width1 + length2 * sin + width2 * cos),
        (cos2, sin2, length2 + length1 * cos + width1 * sin),
        (-sin2, cos2, width2 + length1 * sin + width1 * cos),
    ):
        apart = apart_x * x + apart_y * y
        gaps.append((apart - reach, x, y) if apart >= 0 else (-apart - reach, -x, -y))
    return gaps


def convex_order(points: Sequence[Point], least_area: float = 0.0) -> list[int]:
    """The indexes of the points' convex outline, without corners that add under `least_area`."""
    order = sorted(range(len(points)), key=points.__getitem__)
    halves = []
    for sweep in (order, order[::-1]):
        chain: list[int] = []
        for index in sweep:
            x, y = points[index]
            while len(chain) > 1:
                (ax, ay), (bx, by) = points[chain[-2]], points[chain[-1]]
                if (bx - ax) * (y - ay) - (by - ay) * (x - ax) > 2 * least_area:
                    break
                chain.pop()
            chain.append(index)
        halves += chain[:-1]
    return halves or order[:1]


def _cut(outline: Outline, normal_x: float, normal_y: float, limit: float) -> Outline:
    if not outline:
        return outline
    kept = []
    last_x, last_y = outline[-1]
    last_beyond = last_x * normal_x + last_y * normal_y - limit
    for x, y in outline:
        beyond = x * normal_x + y * normal_y - limit
        if beyond * last_beyond < 0:
            share = last_beyond / (last_beyond - beyond)
            kept.append((last_x + share * (x - last_x), last_y + share * (y - last_y)))
        if beyond <= 0:
            kept.append((x, y))
        last_x, last_y, last_beyond = x, y, beyond
    return kept
