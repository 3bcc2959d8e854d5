"""Where the mat lies and how large it is, so that any structure stands on it.

The scene works in the site's own coordinates. A graphics card's numbers are too coarse to draw a
brick that is kilometres from the origin.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from game.blocks.bodies import body_of
from game.blocks.config import BlocksConfig
from game.blocks.pieces import Piece
from physics import Vector
from physics.vectors import Array

# What a mat of the usual size takes, from its middle: to each side, and upwards.
ROOM_MM = np.array([330, 225, 600])

_GROWTH = 1.5
# A mat may be this many times too large before it is laid anew.
_MOST_SLACK = 1.6
_MOST_SPILL = 2.3


def bounds_of(config: BlocksConfig, pieces: Iterable[Piece]) -> Array | None:
    """The least and the greatest x, y and z. A tump that has rolled far off does not count."""
    pieces = list(pieces)
    telling = [piece for piece in pieces if not piece.kind.is_tump] or pieces
    if not telling:
        return None
    corners = np.array([body_of(piece, config).bounds for piece in telling]).reshape(-1, 3)
    return np.array([corners.min(axis=0), corners.max(axis=0)])


@dataclass(frozen=True)
class MatPlacement:
    x_mm: float = 0
    y_mm: float = 0
    growth: float = 1  # Of the mat.

    def local(self, point: Sequence[float] | Array) -> Vector:
        return point[0] - self.x_mm, point[1] - self.y_mm, point[2]

    def local_pieces(self, pieces: tuple[Piece, ...]) -> tuple[Piece, ...]:
        if not (self.x_mm or self.y_mm):
            return pieces
        return tuple(replace(piece, at_mm=self.local(piece.at_mm)) for piece in pieces)

    def in_world(self, piece: Piece) -> Piece:
        x, y, z = piece.at_mm
        return replace(piece, at_mm=(x + self.x_mm, y + self.y_mm, z))

    def fitted_to(self, bounds: Array | None, scale: float) -> "MatPlacement":
        """This very site while it will do. `scale` is that of the pieces."""
        if bounds is None:
            return MatPlacement()
        x_mm, y_mm, _ = bounds.mean(axis=0).round().tolist()
        centred = MatPlacement(x_mm, y_mm)._grown(bounds, scale)
        here = self._grown(bounds, scale)
        candidates = (
            max(self, here, key=lambda site: site.growth),
            here,
            MatPlacement()._grown(bounds, scale),
        )
        return next((c for c in candidates if c.growth <= centred.growth * _MOST_SLACK), centred)

    def is_near(self, bounds: Array | None, scale: float) -> bool:
        """Whether pieces that have fallen this far are still in the mat's light."""
        return bounds is None or self._grown(bounds, scale).growth <= self.growth * _MOST_SPILL

    def _grown(self, bounds: Array, scale: float) -> "MatPlacement":
        reach_mm = np.abs([self.local(corner) for corner in bounds]).max(axis=0)
        return replace(self, growth=in_steps((reach_mm / ROOM_MM).max() / scale, _GROWTH))


def in_steps(factor: float, step: float) -> float:
    """The first of 1, step, step², … that is no smaller, so that the view does not creep."""
    return float(step ** math.ceil(math.log(max(1, factor), step)))
