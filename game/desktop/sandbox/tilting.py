"""Tilting and bumping: the panel on the right, and the grip on the table."""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from game.desktop.common import theme
from game.desktop.common.camera import Camera
from game.desktop.common.inputs import Drag, Drop, Input
from game.desktop.common.rect import Rect
from game.desktop.sandbox.mat_placement import enclosing
from game.desktop.sandbox.panels import PADDING, PANEL_TOP, PANEL_WIDTH
from game.desktop.sandbox.scene import SandboxScene
from game.desktop.ui import widgets
from game.desktop.ui.painter import Ui
from game.desktop.ui.widgets import BUTTON_HEIGHT, Button
from physics import STILL_TABLE, TableMotion
from physics.vectors import Array

_DIAL_HEIGHT = 70
_GRIP_RADIUS = 15
# On the screen: from the structure to the grip, and the pull that adds a degree of tilt.
_GRIP_GAP, _PULL_PER_DEG = 36, 7


@dataclass
class Dial:
    """An amount with a slider, and a button at each end for single steps."""

    name: str
    unit: str
    value: float
    step: float
    most: float
    # Above 1, small values get more of the slider.
    curve: float = 2
    on_change: Callable[[], object] = lambda: None

    def set(self, value: float) -> None:
        self.value = round(min(self.most, max(0, round(value / self.step) * self.step)), 6)
        self.on_change()

    def draw(self, ui: Ui, room: Rect) -> None:
        ui.text(room.x, room.y + 14, self.name, theme.SMALL, theme.GOLD, theme.MEDIUM)
        reading = f"{self.value:,g}{self.unit}"
        ui.text(room.right, room.y + 14, reading, 19, weight=theme.BOLD, align="right")
        for x, icon, sign in ((room.x, "minus", -1), (room.right - 32, "plus", 1)):
            nudge = functools.partial(self.set, self.value + sign * self.step)
            label = f"{'More' if sign > 0 else 'Less'} {self.name.lower()}"
            Button(label, nudge, icon, icon_only=True).draw(ui, Rect(x, room.y + 30, 32, 32))
        track = Rect(room.x + 46, room.y + 30, room.width - 92, 32)
        share = math.pow(self.value / self.most, 1 / self.curve)
        widgets.slider(ui, track, self.name, share, lambda to: self.set(self.most * to**self.curve))


class TableControls:
    """Moving the tilt's dial or the grip holds the table at that tilt, with the pieces still."""

    def __init__(self, scene: SandboxScene, on_hold: Callable[[], object]) -> None:
        self.direction = Dial("Direction", "°", 0, step=5, most=360, curve=1)
        self.tilt = Dial("Tilt", "°", 5, step=0.1, most=60, on_change=self._hold)
        self.bump = Dial("Bump", " mm/s", 150, step=5, most=1500)
        self.is_held = False
        self._scene, self._on_hold = scene, on_hold
        self.grip: Rect | None = None
        # The camera when a drag of the grip began, and where it would have to go for no tilt.
        self._drag: tuple[Camera, float] | None = None

    @property
    def held_tilt(self) -> TableMotion:
        return TableMotion(self.tilt.value, self.direction.value) if self.is_held else STILL_TABLE

    def level(self) -> None:
        self.is_held = False

    def draw(self, ui: Ui, play: Callable[[TableMotion], object], why_not: str) -> Rect:
        """Gives the panel."""
        pitch = _DIAL_HEIGHT + BUTTON_HEIGHT + 8
        left = ui.window.right - theme.MARGIN - PANEL_WIDTH
        panel = Rect(left, PANEL_TOP, PANEL_WIDTH, 3 * pitch + 2 * PADDING - 8)
        ui.panel(panel)
        towards_deg = self.direction.value
        tilt = functools.partial(play, TableMotion(self.tilt.value, towards_deg))
        bump = functools.partial(play, TableMotion(0, 0, self.bump.value, towards_deg))
        tilt_key, bump_key = (f"Key {self._scene.app.key_caption(key)}" for key in "tb")
        tip = f"Dips it, and lets go. {tilt_key}"
        tilting = [Button("Tilt the table", tilt, "balance", "t", tip, why_not)]
        if self.is_held:
            tip = f"Plays out what this tilt does. {tilt_key}"
            tilting = [
                Button("Level", self.level, tip="Sets the table level, with nothing moved."),
                Button("Release", tilt, "play", "t", tip, why_not),
            ]
        sections = (
            (self.direction, [self._weakest_button()]),
            (self.tilt, tilting),
            (self.bump, [Button("Bump the table", bump, "next", "b", bump_key, why_not)]),
        )
        room = panel.inset(PADDING)
        for dial, buttons in sections:
            dial.draw(ui, room)
            row = Rect(room.x, room.y + _DIAL_HEIGHT, room.width, BUTTON_HEIGHT)
            for cell, button in zip(row.columns(len(buttons), 6), buttons, strict=True):
                button.draw(ui, cell)
            room = room.moved(0, pitch)
        return panel

    def draw_grip(self, ui: Ui, is_wanted: bool) -> None:
        """On the table beside the structure, where it dips."""
        self.grip = None
        if not (is_wanted and self._scene.structure.pieces):
            return
        camera, heading = self._scene.camera, math.radians(self.direction.value)
        outward = np.array([math.cos(heading), math.sin(heading), 0])
        centre, half_mm = self._footprint()
        reach_mm = np.abs(outward) @ half_mm + _GRIP_GAP * camera.distance / camera.focal_length
        x, y = self._scene.project((centre + outward * reach_mm)[None])[0].tolist()
        if ui.window.contains(x, y) and not ui.controls.at(x, y):
            self.grip = Rect.around(x, y, 2 * _GRIP_RADIUS, 2 * _GRIP_RADIUS)
            ui.dot(x, y, _GRIP_RADIUS, theme.GOLD, theme.INK)
            widgets.icon(ui, x, y, "balance", theme.INK)
            if ui.pointer and self.grip.contains(*ui.pointer) and not self._drag:
                ui.tooltip(self.grip, "The table dips this way. Pull outwards to tilt it.")

    def is_on_grip(self, x: float, y: float) -> bool:
        return self.grip is not None and self.grip.inset(-4).contains(x, y)

    def handle(self, event: Input) -> bool:
        """Tells whether the event was a part of dragging the grip."""
        if isinstance(event, Drag) and not self._drag and self.is_on_grip(*event.start):
            camera = self._scene.camera
            if pull := self._pull(camera, *event.start):
                self._drag = camera, pull[0] - self.held_tilt.tilt_deg
        if not self._drag:
            return False
        camera, level_deg = self._drag
        if not isinstance(event, Drag):
            self._drag = None
            return isinstance(event, Drop)
        if pull := self._pull(camera, event.x, event.y):
            self.direction.set(pull[1])
            self.tilt.set(pull[0] - level_deg)
        return True

    def _pull(self, camera: Camera, x: float, y: float) -> tuple[float, float] | None:
        """How far out the pointer is, in degrees of tilt, and its bearing from the structure."""
        point = camera.point_at_height(x, y, 0)
        if point is None:
            return None
        dx, dy, _ = point - self._footprint()[0]
        pull = math.hypot(dx, dy) * camera.focal_length / camera.distance
        return pull / _PULL_PER_DEG, math.degrees(math.atan2(dy, dx)) % 360

    def _footprint(self) -> tuple[Array, Array]:
        """The middle of the structure's plan, and half of its sides."""
        least, greatest = enclosing(self._scene.structure.bounds) * (1, 1, 0)
        return (least + greatest) / 2, (greatest - least) / 2

    def _hold(self) -> None:
        self.is_held = True
        self._on_hold()

    def _weakest_button(self) -> Button:
        found = self._scene.forces.stability
        if found is None or found.weakest_deg is None:
            why_not = "The stability overlay finds it, for a structure that stands."
            return Button("The weakest way", self.level, "target", why_not=why_not)
        aim = functools.partial(setattr, self.direction, "value", round(found.weakest_deg) % 360)
        return Button("The weakest way", aim, "target", tip="Where the least tilt moves something.")
