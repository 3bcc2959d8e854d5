"""A structure as pixels, by casting a ray for each. It needs no display and no OpenGL."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from physics import Body
from physics.vectors import Array

Colour = tuple[float, float, float]

_MARGIN_PX = 6
_LIGHT = np.array([-0.35, -0.55, 0.76])
_AMBIENT = 0.72
_EDGE_SHADE = 0.35
_PARALLEL = 1e-9


@dataclass(frozen=True)
class Picture:
    pixels: Array  # Rows from the top, of red, green and blue from 0 to 1.
    owners: NDArray[np.int32]  # The index of the body seen in each pixel, or -1.


def draw(
    bodies: Sequence[Body],
    colours: Sequence[Colour],
    heading_deg: float,
    rise_deg: float,
    size_px: int,
) -> Picture:
    """Without perspective. At heading 0 the viewer looks along +y, and x runs to the right."""
    axes = _camera_axes(math.radians(heading_deg), math.radians(rise_deg))
    least, most = _frame(bodies, axes)
    pixel_mm = float((most - least).max()) / size_px
    side_px = size_px + 2 * _MARGIN_PX
    xs, ys = ((least + most) / 2)[:, None] + pixel_mm * (np.arange(side_px) - side_px / 2)
    depths = np.full((side_px, side_px), np.inf)
    owners, faces = np.full((2, side_px, side_px), -1, np.int32)
    pixels = np.ones((side_px, side_px, 3))
    for index, body in enumerate(bodies):
        corners = body.corners @ axes.T
        columns = slice(*np.searchsorted(xs, [corners[:, 0].min(), corners[:, 0].max()]))
        rows = slice(*np.searchsorted(ys, [corners[:, 1].min(), corners[:, 1].max()]))
        depth, face = _entries(body, axes, xs[columns], ys[rows])
        is_seen = depth < depths[rows, columns]
        light = _AMBIENT + (1 - _AMBIENT) * (body.hull.normals @ _LIGHT).clip(0.0)
        depths[rows, columns][is_seen] = depth[is_seen]
        owners[rows, columns][is_seen] = index
        # A dome's facets stand for a curve, so no edges are drawn between them.
        faces[rows, columns][is_seen] = 0 if body.shape.is_round else face[is_seen]
        pixels[rows, columns][is_seen] = np.outer(light[face[is_seen]], colours[index])
    pixels[_edges(owners) | _edges(faces)] *= _EDGE_SHADE
    return Picture(pixels[::-1], owners[::-1])


def _camera_axes(heading: float, rise: float) -> Array:
    """Right, up and away."""
    right = np.array([math.cos(heading), math.sin(heading), 0.0])
    ahead, upward = np.array([-right[1], right[0], 0.0]), np.array([0.0, 0.0, 1.0])
    up = ahead * math.sin(rise) + upward * math.cos(rise)
    return np.array([right, up, ahead * math.cos(rise) - upward * math.sin(rise)])


def _frame(bodies: Sequence[Body], axes: Array) -> tuple[Array, Array]:
    """A large fixed board is cropped, or it would dwarf what stands on it."""
    loose = [body for body in bodies if not body.fixed] or bodies
    inner, outer = (
        np.concatenate([b.corners for b in some]) @ axes[:2].T for some in (loose, bodies)
    )
    border = np.ptp(inner, axis=0).max() / 2
    least = np.maximum(outer.min(axis=0), inner.min(axis=0) - border)
    return least, np.minimum(outer.max(axis=0), inner.max(axis=0) + border)


def _entries(body: Body, axes: Array, xs: Array, ys: Array) -> tuple[Array, NDArray[np.intp]]:
    """How far each ray goes before it enters the body, if ever, and through which face."""
    across, up, away = (body.hull.normals @ axes.T).T
    room = body.hull.offsets - xs[None, :, None] * across - ys[:, None, None] * up
    distances = room / np.where(np.abs(away) < _PARALLEL, _PARALLEL, away)
    entries = np.where(away <= -_PARALLEL, distances, -np.inf)
    leaving = np.where(away > -_PARALLEL, distances, np.inf).min(axis=2)
    entering = entries.max(axis=2)
    return np.where(entering <= leaving, entering, np.inf), entries.argmax(axis=2)


def _edges(regions: NDArray[np.int32]) -> NDArray[np.bool_]:
    above, beside = (np.roll(regions, 1, axis) for axis in (0, 1))
    edges: NDArray[np.bool_] = (regions != above) | (regions != beside)
    return edges
