"""The camera that circles the structure and keeps all of it in view."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from game.blocks.pieces import Piece
from game.desktop.common.camera import Camera, Point
from game.desktop.common.inputs import Drag, Input, Key, Wheel
from game.desktop.common.rect import Rect

FIELD_DEG = 26
DEGREES_PER_UNIT = 0.3
ZOOM_PER_NOTCH = 1.12
GLIDE_S = 0.25

_NEAREST_MM = 880
# Above the highest piece for the ghost, and below the base for the mat.
_HEADROOM_MM = 235
_WIDE_SCREEN = 16 / 9
_KEY_ZOOM = {"=": 1, "+": 1, "-": -1}
_KEY_TURN_DEG = {"a": -10, "d": 10}


@dataclass(frozen=True)
class Viewpoint:
    """What the player has done to the camera."""

    heading_deg: float = 14
    pitch_deg: float = 26
    zoom: float = 1
    pan_mm: Point = (0, 0, 0)


class Orbit:
    def __init__(self, scale: float) -> None:
        """`scale` is the size of the pieces, as a multiple of the usual ones."""
        self.viewpoint = Viewpoint()
        self.frame = Rect(0, 0, 16, 9)
        self._scale = scale
        # The x and y to look at, and how much height to take in.
        self._framing = self._wanted = (0.0, 0.0, 0.0)

    @property
    def camera(self) -> Camera:
        x, y, height_mm = self._framing
        view, scale = self.viewpoint, self._scale
        tangent = math.tan(math.radians(FIELD_DEG / 2))
        distance = max(_NEAREST_MM * scale, (height_mm + _HEADROOM_MM * scale) / (2 * tangent))
        z = max(45 * scale, height_mm / 2)
        target = x + view.pan_mm[0], y + view.pan_mm[1], z + view.pan_mm[2]
        # A narrow window sees more above and below, never less at the sides.
        tangent *= max(1, _WIDE_SCREEN * self.frame.height / self.frame.width)
        field_deg = 2 * math.degrees(math.atan(tangent))
        return Camera(
            self.frame, target, distance / view.zoom, view.heading_deg, view.pitch_deg, field_deg
        )

    def take_in(self, pieces: Sequence[Piece]) -> None:
        if not pieces:
            self._wanted = 0, 0, 0
            return
        xs, ys, zs = zip(*(piece.at_mm for piece in pieces), strict=True)
        span_mm = max(max(xs) - min(xs), max(ys) - min(ys))
        # In coarse steps, so that the view does not creep after every brick.
        step_mm = 40 * self._scale
        x, y = (round((min(axis) + max(axis)) / 4 / step_mm) * 2 * step_mm for axis in (xs, ys))
        self._wanted = x, y, math.ceil(max(*zs, span_mm / 2.5) / step_mm + 0.25) * step_mm

    def glide(self, elapsed_s: float) -> None:
        share = 1 - math.exp(-elapsed_s / GLIDE_S)
        pairs = zip(self._framing, self._wanted, strict=True)
        x, y, height = (now + (wanted - now) * share for now, wanted in pairs)
        is_there = math.dist((x, y, height), self._wanted) < self._scale
        self._framing = self._wanted if is_there else (x, y, height)

    def handle(self, event: Input) -> None:
        view = self.viewpoint
        match event:
            case Drag(button="middle") | Drag(shift=True):
                self._pan(event.dx, event.dy)
            case Drag():
                heading_deg = view.heading_deg - event.dx * DEGREES_PER_UNIT
                pitch_deg = min(88, max(2, view.pitch_deg + event.dy * DEGREES_PER_UNIT))
                self.viewpoint = replace(view, heading_deg=heading_deg, pitch_deg=pitch_deg)
            case Wheel(steps=steps):
                self._zoom(steps)
            case Key(name) if name in _KEY_ZOOM:
                self._zoom(_KEY_ZOOM[name])
            case Key(name) if name in _KEY_TURN_DEG:
                self.viewpoint = replace(view, heading_deg=view.heading_deg + _KEY_TURN_DEG[name])
            case Key("0"):
                self.viewpoint = Viewpoint()

    def _zoom(self, notches: int) -> None:
        zoom = min(4, max(0.4, self.viewpoint.zoom * ZOOM_PER_NOTCH**notches))
        self.viewpoint = replace(self.viewpoint, zoom=zoom)

    def _pan(self, dx: float, dy: float) -> None:
        camera, limit_mm = self.camera, 600 * self._scale
        right, _, up = camera.axes * camera.distance / camera.focal_length
        x, y, z = (self.viewpoint.pan_mm - right * dx + up * dy).clip(-limit_mm, limit_mm).tolist()
        # Never so low that the eye goes under the table.
        lowest_mm = self.viewpoint.pan_mm[2] - camera.target[2]
        self.viewpoint = replace(self.viewpoint, pan_mm=(x, y, max(z, lowest_mm)))
