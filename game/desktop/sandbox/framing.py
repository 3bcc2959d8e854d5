"""The camera of the sandbox, whose structures come in every size and whose table tilts."""

import math
from dataclasses import replace

from game.desktop.blocks.orbit import GLIDE_S, Orbit
from game.desktop.common.camera import Camera
from game.desktop.sandbox.mat_placement import in_steps
from physics import NO_TURN, rotate
from physics.vectors import UP, Array

# What a view at scale 1 takes in between the panels: from corner to corner, and in height.
_SPAN_MM, _HEIGHT_MM = 400, 420
# A small structure is seen from this share of the usual distance, at the least.
_NEAREST_SHARE = 0.5
_STEP = 1.12
_GRID_MM = 20
# From lower over the table than this, pieces would seem to stand on nothing.
_GRAZING_DEG = 14


class Framing(Orbit):
    """Draws back by taking the pieces for larger ones, so that zooming and panning keep pace."""

    def __init__(self, scale: float) -> None:
        super().__init__(scale)
        self.table_turn = NO_TURN
        self._usual_scale = self._wanted_scale = scale

    @property
    def camera(self) -> Camera:
        """It keeps to the structure as the table tilts, and rises with the table's near side."""
        camera = super().camera
        if self.table_turn == NO_TURN:
            return camera
        (x, y, z), heading = rotate(self.table_turn, UP), math.radians(camera.heading_deg)
        rise_deg = math.degrees(math.atan2(y * math.cos(heading) - x * math.sin(heading), z))
        pitch_deg = max(camera.pitch_deg, rise_deg + min(camera.pitch_deg, _GRAZING_DEG))
        target = rotate(self.table_turn, camera.target)
        return replace(camera, target=target, pitch_deg=min(pitch_deg, 90))

    def take_in_bounds(self, bounds: Array | None, least_growth: float = 1) -> None:
        if bounds is None:
            self._wanted, self._wanted_scale = (0, 0, 0), self._usual_scale
            return
        span_mm, height_mm = math.dist(*bounds[:, :2]), bounds[1, 2]
        least = self._usual_scale * least_growth * _NEAREST_SHARE
        needed = max(span_mm / _SPAN_MM, height_mm / _HEIGHT_MM) / least
        self._wanted_scale = least * in_steps(needed, _STEP)
        grid_mm = _GRID_MM * self._wanted_scale
        x, y = (round(middle / grid_mm) * grid_mm for middle in bounds.mean(axis=0)[:2].tolist())
        self._wanted = x, y, math.ceil(height_mm / grid_mm) * grid_mm

    def glide(self, elapsed_s: float) -> None:
        gap = (self._wanted_scale - self._scale) * math.exp(-elapsed_s / GLIDE_S)
        is_there = abs(gap) < self._wanted_scale / 1000
        self._scale = self._wanted_scale - (0 if is_there else gap)
        super().glide(elapsed_s)
