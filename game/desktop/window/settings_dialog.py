"""The settings. Each change takes effect and is kept at once."""

import sys
from collections.abc import Mapping
from typing import Any

from game.desktop.common import theme
from game.desktop.common.rect import Rect
from game.desktop.ui import widgets
from game.desktop.ui.painter import Ui
from game.desktop.ui.widgets import BUTTON_HEIGHT, Button
from game.desktop.window.dialogs import Dialog
from game.desktop.window.keys_dialog import KeysDialog

_ROW_HEIGHT = 54
_LABEL_WIDTH = 170
_FULL_SCREEN_KEY = "Cmd + F" if sys.platform == "darwin" else "{f11}"

_CHOICES: dict[str, tuple[str, Mapping[Any, str]]] = {
    "quality": ("Quality", {"auto": "Auto", "low": "Low", "medium": "Medium", "high": "High"}),
    "interface_size": ("Interface size", {0.85: "Small", 1: "Normal", 1.1: "Large"}),
    "animation_speed": ("Animation speed", {0.5: "0.5×", 1: "1×", 2: "2×", 4: "4×"}),
}
_SWITCHES = {
    "full_screen": ("Full screen", f"{_FULL_SCREEN_KEY} does the same."),
    "reduced_motion": ("Reduced motion", "No gliding camera, tumbling die or flying pieces."),
    "confirm_before_placing": ("Confirm before placing", "A first click aims, a second places."),
}


class SettingsDialog(Dialog):
    def draw(self, ui: Ui) -> None:
        keys = Button("Keys", lambda: self.app.push(KeysDialog(self.app)))
        done = Button("Done", self.back, key="enter", is_primary=True)
        row_count = len(_CHOICES) + 1 + len(_SWITCHES)
        room = self.frame(ui, "Settings", 620, row_count * _ROW_HEIGHT - 12, [keys, done])
        rows = (
            Rect(room.x, room.y + index * _ROW_HEIGHT, room.width, BUTTON_HEIGHT)
            for index in range(row_count)
        )
        settings = self.app.settings
        for name, (label, options) in _CHOICES.items():
            place = _labelled(ui, next(rows), label)
            widgets.choice(ui, place, options, getattr(settings, name), self._setter(name))
        place = _labelled(ui, next(rows), "Volume")
        widgets.slider(ui, place, "Volume", settings.volume, self._set_volume)
        for name, (label, tip) in _SWITCHES.items():
            is_on, told = getattr(settings, name), self.app.with_keys(tip)
            widgets.switch(ui, next(rows), label, is_on, self._setter(name), told)

    def _setter(self, name: str) -> Any:
        return lambda value: self.app.change_settings(**{name: value})

    def _set_volume(self, share: float) -> None:
        if round(share, 1) != self.app.settings.volume:
            self.app.change_settings(volume=round(share, 1))
            self.app.sounds.play("knock")


def _labelled(ui: Ui, row: Rect, label: str) -> Rect:
    ui.text(row.x, row.centre[1], label, colour=theme.MUTED)
    return Rect(row.x + _LABEL_WIDTH, row.y, row.width - _LABEL_WIDTH, row.height)
