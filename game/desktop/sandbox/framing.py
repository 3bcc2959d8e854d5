"""The camera of the sandbox, whose structures come in every size."""

import math

from game.desktop.blocks.orbit import GLIDE_S, Orbit
from game.desktop.sandbox.mat_placement import in_steps
from physics.vectors import Array

# What the nearest view takes in between the panels: from corner to corner, and in height.
_SPAN_MM, _HEIGHT_MM = 400, 420
_STEP = 1.12
_GRID_MM = 20


class Framing(Orbit):
    """Draws back by taking the pieces for larger ones, so that zooming and panning keep pace."""

    def __init__(self, scale: float) -> None:
        super().__init__(scale)
        self._least_scale = self._wanted_scale = scale

    def take_in_bounds(self, bounds: Array | None) -> None:
        if bounds is None:
            self._wanted, self._wanted_scale = (0, 0, 0), self._least_scale
            return
        span_mm, height_mm = math.dist(*bounds[:, :2]), bounds[1, 2]
        needed = max(span_mm / _SPAN_MM, height_mm / _HEIGHT_MM) / self._least_scale
        self._wanted_scale = self._least_scale * in_steps(needed, _STEP)
        grid_mm = _GRID_MM * self._wanted_scale
        x, y = (round(middle / grid_mm) * grid_mm for middle in bounds.mean(axis=0)[:2].tolist())
        self._wanted = x, y, math.ceil(height_mm / grid_mm) * grid_mm

    def glide(self, elapsed_s: float) -> None:
        gap = (self._wanted_scale - self._scale) * math.exp(-elapsed_s / GLIDE_S)
        is_there = abs(gap) < self._wanted_scale / 1000
        self._scale = self._wanted_scale - (0 if is_there else gap)
        super().glide(elapsed_s)
