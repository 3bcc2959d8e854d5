"""Lets the player put another key in the place of a usual one."""

import functools

from game.desktop.common import theme
from game.desktop.common.inputs import Input, Key
from game.desktop.common.rect import Rect
from game.desktop.ui.painter import Ui
from game.desktop.ui.widgets import BUTTON_HEIGHT, Button
from game.desktop.window.dialogs import Dialog
from game.desktop.window.screen import App

USUAL_KEYS = {
    "q": "Turn left",
    "e": "Turn right",
    "w": "A level up",
    "s": "A level down",
    "a": "Orbit left",
    "d": "Orbit right",
    "=": "Zoom in",
    "-": "Zoom out",
    "0": "Reset the view",
    "r": "Turn, roll, restart",
    "b": "Breath, bump, bookmark",
    "t": "Tilt, chat",
    "h": "Hint",
    "l": "Legal place, log, levels",
    "o": "Stability overlay",
    "f": "Fit the network",
    ",": "A frame back",
    ".": "A frame on",
    "y": "Why?",
    "j": "Play backwards",
    "g": "Graph",
    "m": "Moves",
    "n": "Planner, bookmarks",
    "v": "Review",
    "p": "Previous mistake, point",
    "k": "Next mistake",
    "i": "Played or better",
    "f1": "Rules",
    "f11": "Full screen",
}
# Every dialog is worked with these, so none can be given away.
_RESERVED = ("enter", "escape", "tab", "space", "arrow_", "backspace")
_MODIFIERS = ("shift", "control", "alt", "meta", "_lock")
_COLUMNS, _ROW_HEIGHT = 3, 50


class KeysDialog(Dialog):
    takes_any_key = True

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._changing: str | None = None

    def draw(self, ui: Ui) -> None:
        reset = Button("Usual keys", lambda: self.app.change_settings(keys={}))
        done = Button("Done", self.app.pop, key="enter", is_primary=True)
        row_count = -(-len(USUAL_KEYS) // _COLUMNS)
        room = self.frame(ui, "Keys", 1020, row_count * _ROW_HEIGHT + 24, [reset, done])
        columns = room.columns(_COLUMNS, 28)
        for index, (usual, does) in enumerate(USUAL_KEYS.items()):
            column, row = divmod(index, row_count)
            x, top = columns[column].x, room.y + row * _ROW_HEIGHT
            is_changing = usual == self._changing
            caption = "Press…" if is_changing else self.app.key_caption(usual)
            change = functools.partial(self._ask_for, usual)
            Button(caption, change, is_on=is_changing).draw(ui, Rect(x, top, 96, BUTTON_HEIGHT))
            ui.text(x + 108, top + BUTTON_HEIGHT / 2, does, max_width=columns[column].width - 108)
        note = "Click a key, then press the one that you want in its place."
        ui.text(room.x, room.bottom - 6, note, theme.SMALL, theme.MUTED)

    def handle(self, event: Input) -> None:
        if not (self._changing and isinstance(event, Key)) or event.name.endswith(_MODIFIERS):
            return
        if event.name.startswith(_RESERVED):
            self.app.notify("That key is needed in every dialog. Press another.")
            return
        changing, keys = self._changing, dict(self.app.settings.keys)
        # Whatever that key did until now goes to the key that has become free.
        by_default = event.name if event.name in USUAL_KEYS and event.name not in keys else None
        if displaced := next((k for k, new in keys.items() if new == event.position), by_default):
            keys[displaced] = keys.get(changing, changing)
        keys[changing] = event.position
        self._changing = None
        self.app.change_settings(keys={usual: new for usual, new in keys.items() if usual != new})

    def back(self) -> None:
        if self._changing:
            self._changing = None
        else:
            super().back()

    def _ask_for(self, usual: str) -> None:
        self._changing = usual
