"""Convex outlines in a plane.

Qhull does not serve here: one call to it costs more than the rest of a contact, and it refuses
points that lie in a line, as those of an edge on a face do.
"""

import itertools
import math
from collections.abc import Sequence

Point = tuple[float, float]
Outline = list[Point]  # Convex and anticlockwise.


def convex_order(points: Sequence[Point], tolerance: float = 0.0) -> list[int]:
    """The indexes of the corners of the points' convex hull, anticlockwise.

    A corner within `tolerance` of the side that would replace it is left out.
    """
    corners = _monotone_chain(points)
    return _without_slight_corners(points, corners, tolerance) if tolerance else corners


def simplified(outline: Outline, tolerance: float) -> Outline:
    """A convex outline without the corners that `convex_order` would leave out."""
    (ax, ay), (bx, by) = outline[-2], outline[-1]
    for x, y in outline:  # Most have none, which the areas of their corners show quickly.
        if (bx - ax) * (y - ay) - (by - ay) * (x - ax) <= tolerance * math.hypot(x - ax, y - ay):
            return [outline[index] for index in convex_order(outline, tolerance)]
        ax, ay, bx, by = bx, by, x, y
    return outline


def cut_to_strip(outline: Outline, x: float, y: float, least: float, most: float) -> Outline:
    """The part of an outline that lies from `least` to `most` along the direction x, y."""
    reaches = [u * x + v * y for u, v in outline]
    if reaches and max(reaches) > most:
        outline = _cut(outline, x, y, most)
    if reaches and min(reaches) < least:
        outline = _cut(outline, -x, -y, -least)
    return outline


def overlap(one: Outline, other: Outline) -> Outline:
    """The part of one outline that lies within another."""
    for (ax, ay), (bx, by) in itertools.pairwise([other[-1], *other]):
        one = _cut(one, by - ay, ax - bx, ax * by - ay * bx)
    return one


def _cut(outline: Outline, normal_x: float, normal_y: float, limit: float) -> Outline:
    """The part of an outline that reaches no further than `limit` along a normal.

    This is one step of Sutherland and Hodgman's polygon clipping.
    """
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


def _monotone_chain(points: Sequence[Point]) -> list[int]:
    """Andrew's monotone chain.

    It must have no tolerance. Points that are nearly in line are not sorted along that line, so
    the one that seems to lie between two others may be a true corner.
    """
    order = sorted(range(len(points)), key=points.__getitem__)
    corners = []
    for sweep in (order, order[::-1]):
        chain: list[int] = []
        for index in sweep:
            x, y = points[index]
            while len(chain) > 1:
                (ax, ay), (bx, by) = points[chain[-2]], points[chain[-1]]
                if (bx - ax) * (y - ay) > (by - ay) * (x - ax):
                    break
                chain.pop()
            chain.append(index)
        corners += chain[:-1]
    return corners or order[:1]


def _without_slight_corners(
    points: Sequence[Point], corners: list[int], tolerance: float
) -> list[int]:
    """Drops the slightest corner first, so that the result does not depend on the heading."""

    def height(place: int) -> float:
        before, after = corners[place - 1], corners[(place + 1) % len(corners)]
        return _distance_to_segment(points[corners[place]], points[before], points[after])

    heights = [height(place) for place in range(len(corners))]
    while len(corners) > 1 and (least := min(heights)) < tolerance:
        place = heights.index(least)
        del corners[place], heights[place]
        for neighbour in ((place - 1) % len(corners), place % len(corners)):
            heights[neighbour] = height(neighbour)
    return corners


def _distance_to_segment(point: Point, start: Point, end: Point) -> float:
    x, y = point[0] - start[0], point[1] - start[1]
    along_x, along_y = end[0] - start[0], end[1] - start[1]
    share = (x * along_x + y * along_y) / (along_x * along_x + along_y * along_y or 1.0)
    share = min(1.0, max(share, 0.0))
    return math.hypot(x - share * along_x, y - share * along_y)
