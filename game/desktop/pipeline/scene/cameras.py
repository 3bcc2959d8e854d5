"""Three cameras that tile the window: the board, the network and the mat.

At rest they show one unbroken table. The first two can each be zoomed and panned.
"""

import functools
import math
from typing import NamedTuple

from game.desktop.common.camera import Camera
from game.desktop.common.rect import Rect
from game.desktop.frontend.scene import BOTTOM_BAR_HEIGHT, eased
from game.desktop.pipeline.art import layout as floor
from game.desktop.render.canvas import XY

TOP_ROOM = 108
PITCH_DEG = 70
# A long lens keeps print even, and lets the three pictures meet without a seam.
FOCAL_LENGTH = 15_000
MOST_ZOOM = 5
GLIDE_S = 0.35
_FORESHORTENING = math.sin(math.radians(PITCH_DEG))
_SIDE_ROOM = 10


# Marks are placed at every redraw, mostly under a camera that has not moved.
_projected = functools.lru_cache(maxsize=256)(Camera.project)


class View(NamedTuple):
    """The point of the table at the centre of a pane's room, and the size of a table unit."""

    x: float
    y: float
    scale: float


class Pane:
    """`frame` is what its camera fills, and `room` the part of that which no panel covers."""

    def __init__(self, frame: Rect, room: Rect, home: View, also_reaches: float = 0) -> None:
        self.frame, self.room, self.home = frame, room, home
        seen = self._seen(home)
        self._limits = Rect(seen.x, seen.y - also_reaches, seen.width, seen.height + also_reaches)
        self._glide: tuple[View, View, float] | None = None
        self._look(home)

    @property
    def is_gliding(self) -> bool:
        return self._glide is not None

    @property
    def aim(self) -> View:
        """Where the camera is, or is going."""
        return self._glide[1] if self._glide else self.view

    def fitting(self, area: Rect) -> View:
        scale = min(self.room.width / area.width, self.room.height / area.height / _FORESHORTENING)
        return self._within_limits(View(*area.centre, scale))

    def go_to(self, view: View, is_at_once: bool) -> None:
        view = self._within_limits(view)
        self._glide = None if is_at_once or view == self.view else (self.view, view, 0)
        if is_at_once:
            self._look(view)

    def update(self, elapsed_s: float) -> None:
        if self._glide:
            start, end, time_s = self._glide
            time_s += elapsed_s
            share = eased(time_s / GLIDE_S)
            self._glide = (start, end, time_s) if share < 1 else None
            between = View(*(a + (b - a) * share for a, b in zip(start, end, strict=True)))
            self._look(between if self._glide else end)

    def pan(self, dx: float, dy: float) -> None:
        x, y, scale = self.view
        moved = View(x - dx / scale, y - dy / scale / _FORESHORTENING, scale)
        self.go_to(moved, is_at_once=True)

    def zoom(self, factor: float, about: XY) -> None:
        """The point of the table under `about` stays where it is."""
        view, (x, y) = self.view, self.on_table(*about)
        scale = min(max(view.scale * factor, self.home.scale), self.home.scale * MOST_ZOOM)
        kept = view.scale / scale
        zoomed = View(x + (view.x - x) * kept, y + (view.y - y) * kept, scale)
        self.go_to(zoomed, is_at_once=True)

    def on_table(self, x: float, y: float, height: float = 0) -> XY:
        east, north, _ = self.camera.point_at_height(x, y, height) or (0, 0, 0)
        return east, -north

    def screen_rect(self, area: Rect, height: float = 0) -> Rect:
        scale, (x, y) = self.view.scale, area.centre
        size = area.width * scale, area.height * scale * _FORESHORTENING
        return Rect.around(*_projected(self.camera, (x, -y, height)), *size)

    def _look(self, view: View) -> None:
        self.view = view
        (frame_x, frame_y), (room_x, room_y) = self.frame.centre, self.room.centre
        x = view.x + (frame_x - room_x) / view.scale
        y = view.y + (frame_y - room_y) / view.scale / _FORESHORTENING
        field_deg = 2 * math.degrees(math.atan(self.frame.height / 2 / FOCAL_LENGTH))
        distance = FOCAL_LENGTH / view.scale
        self.camera = Camera(self.frame, (x, -y, 0), distance, 0, PITCH_DEG, field_deg)

    def _seen(self, view: View) -> Rect:
        size = self.room.width / view.scale, self.room.height / view.scale / _FORESHORTENING
        return Rect.around(view.x, view.y, *size)

    def _within_limits(self, view: View) -> View:
        view = view._replace(scale=max(view.scale, self.home.scale))
        kept = View(*self._seen(view).kept_inside(self._limits).centre, view.scale)
        # Rounding must not make a view differ from the one that it stands for.
        return next((each for each in (self.home, view) if math.dist(kept, each) < 1e-6), kept)


class Panes(NamedTuple):
    board: Pane
    network: Pane
    mat: Pane

    @staticmethod
    def tiling(window: Rect) -> "Panes":
        room = Rect(0, TOP_ROOM, window.width, window.height - TOP_ROOM - BOTTOM_BAR_HEIGHT)
        whole, (middle_x, middle_y) = floor.WHOLE, room.centre
        across = (room.width - 2 * _SIDE_ROOM) / whole.width
        scale = min(across, room.height / whole.height / _FORESHORTENING)
        scale_y = scale * _FORESHORTENING
        east = middle_x + ((floor.BOARD.right + floor.MAT.x) / 2 - whole.centre[0]) * scale
        south = (
            middle_y + ((floor.NETWORK_BOARD.bottom + floor.MAT.y) / 2 - whole.centre[1]) * scale_y
        )

        def pane(frame: Rect, also_reaches: float = 0) -> Pane:
            free = overlap(frame, room)
            x = whole.centre[0] + (free.centre[0] - middle_x) / scale
            y = whole.centre[1] + (free.centre[1] - middle_y) / scale_y
            return Pane(frame, free, View(x, y, scale), also_reaches)

        return Panes(
            pane(Rect(0, 0, east, window.height), also_reaches=-floor.SHEET.y),
            pane(Rect(east, 0, window.width - east, south)),
            pane(Rect(east, south, window.width - east, window.height - south)),
        )

    def under(self, x: float, y: float) -> Pane | None:
        return next((pane for pane in self if pane.frame.contains(x, y)), None)

    def showing(self, area: Rect) -> Pane:
        x, y = area.centre
        if x < floor.BOARD.right:
            return self.board
        return self.network if y < floor.NETWORK_BOARD.bottom else self.mat

    def screen_rect(self, area: Rect, height: float = 0) -> Rect | None:
        """The part of an area of the table that is in sight."""
        pane = self.showing(area)
        seen = overlap(pane.screen_rect(area, height), pane.room.inset(-4))
        return seen if min(seen.width, seen.height) > 0 else None


def overlap(one: Rect, other: Rect) -> Rect:
    x, y = max(one.x, other.x), max(one.y, other.y)
    return Rect(x, y, min(one.right, other.right) - x, min(one.bottom, other.bottom) - y)
