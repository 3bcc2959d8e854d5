"""Structures as a person lays them, with each brick a little out of place."""

import itertools
import math
import random
from typing import Any

from game import lab

_BRICK_MM, _BLOCK_MM = (215, 102, 65), (75, 23, 15)
_JOINT_MM = 10


def gapped_wall(bricks: int, seed: int = 0) -> lab.Structure:
    """About so many bricks, in as many courses as each has bricks, with half bricks at the ends."""
    chance, width, pieces = random.Random(seed), math.isqrt(bricks), []
    length_mm, depth_mm, height_mm = _BRICK_MM
    pitch_mm = length_mm + _JOINT_MM
    for course in range(int(bricks / (width + 0.5))):
        joints = [place - course % 2 / 2 for place in range(1, width + course % 2)]
        for left, right in itertools.pairwise([0, *joints, width]):
            size = ((right - left) * pitch_mm - _JOINT_MM, depth_mm, height_mm)
            pieces.append(_laid(chance, size, pitch_mm * (left + right) / 2, 0, course, 0, 3))
    return lab.build_structure(pieces)


def crossed_tower(bricks: int, seed: int = 0) -> lab.Structure:
    """Three blocks in each course, across those beneath."""
    chance, pieces = random.Random(seed), []
    for course, place in itertools.product(range(bricks // 3), (-1, 0, 1)):
        x, y = (26 * place, 0) if course % 2 else (0, 26 * place)
        pieces.append(_laid(chance, _BLOCK_MM, x, y, course, 90 * (course % 2), 0.7))
    return lab.build_structure(pieces)


def _laid(
    chance: random.Random,
    size: tuple[float, float, float],
    x: float,
    y: float,
    course: int,
    yaw_deg: float,
    error_mm: float,
) -> dict[str, Any]:
    """A box that is up to `error_mm` out of place, and turned by up to half a degree."""
    x, y = (each + chance.uniform(-error_mm, error_mm) for each in (x, y))
    at, yaw_deg = [x, y, size[2] * (course + 0.5)], yaw_deg + chance.uniform(-0.5, 0.5)
    return {"kind": "box", "size": list(size), "at": at, "yaw": yaw_deg}
