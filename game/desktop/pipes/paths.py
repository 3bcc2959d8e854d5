"""The course and the size of a pipe within its cell, whose side is 1."""

import functools
import math

import numpy as np

from game.desktop.render.meshes import Array

TILE_HEIGHT = 0.12
PIPE_RADIUS = 0.1
_BEND_RADIUS = 0.36
# From the centre to the middle of each side, clockwise from north, as both games number them.
_PORTS = np.array([(0, -0.5), (0.5, 0), (0, 0.5), (-0.5, 0)])


@functools.cache
def segment_path(entry: int, out: int, steps: int = 6) -> Array:
    """Points (east, south) from one port to the other, about the cell's centre."""
    start, end = _PORTS[entry], _PORTS[out]
    if abs(out - entry) == 2:
        return np.linspace(start, end, steps + 3)
    angles = np.linspace(0, math.pi / 2, steps + 1)[:, None]
    bend = (start * (1 - np.sin(angles)) + end * (1 - np.cos(angles))) * 2 * _BEND_RADIUS
    return np.array([start, *bend, end])


def arch_shares(path: Array) -> Array:
    """How far up its arch each point of a north-south crossing is, from 0 to 1."""
    return np.asarray(np.cos(np.minimum(1, np.abs(path[:, 1]) / 0.42) * math.pi / 2) ** 2)
