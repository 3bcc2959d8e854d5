"""What people have said, and the field to say more in."""

from collections.abc import Sequence

from game.desktop.common import theme
from game.desktop.common.rect import Rect
from game.desktop.render import fonts
from game.desktop.ui import widgets
from game.desktop.ui.controls import Control
from game.desktop.ui.painter import Ui
from game.desktop.ui.widgets import BUTTON_HEIGHT
from game.net.client import GameClient
from game.net.limits import MAX_CHAT_LENGTH
from game.net.messages import Chat, SignedPacket

LINE_HEIGHT = 23
_LABEL = "Say something"

ChatLine = tuple[str, str]  # The text and its colour.


def colour_of(remark: SignedPacket) -> str:
    colours = theme.PLAYER_COLOURS
    return theme.MUTED if remark.seat is None else colours[remark.seat % len(colours)]


def speaker(remark: SignedPacket) -> str:
    """A watcher can take any name, so is never shown as a player is."""
    name = fonts.fitted(remark.name, 150, theme.BODY, theme.REGULAR)
    return f"{name} (watching)" if remark.seat is None else name


def chat_lines(remarks: Sequence[Chat], width: float) -> list[ChatLine]:
    lines = []
    for remark in remarks:
        text = f"{speaker(remark)}: {remark.text}" if remark.name else remark.text
        colour = theme.mix(colour_of(remark), theme.TEXT, 0.35)
        lines += [(line, colour) for line in fonts.wrapped(text, width, theme.BODY, theme.REGULAR)]
    return lines


def draw_chat_lines(ui: Ui, x: float, top: float, lines: Sequence[ChatLine]) -> None:
    for row, (text, colour) in enumerate(lines):
        ui.text(x, top + (row + 0.5) * LINE_HEIGHT, text, colour=colour)


class ChatBox:
    def __init__(self, client: GameClient) -> None:
        self.is_open = False
        self._client = client
        self._text = ""
        self._lines_back = 0

    def draw(self, ui: Ui, room: Rect, can_close: bool = False) -> None:
        field = Rect(room.x, room.bottom - BUTTON_HEIGHT, room.width, BUTTON_HEIGHT)
        log = room._replace(height=room.height - BUTTON_HEIGHT - 8)
        ui.box(log, theme.WELL, 10)
        ui.add(Control(log, on_wheel=self._scroll))
        lines = chat_lines(list(self._client.chat), log.width - 24)
        count = int((log.height - 12) // LINE_HEIGHT)
        self._lines_back = max(0, min(self._lines_back, len(lines) - count))
        shown = lines[: len(lines) - self._lines_back][-count:]
        draw_chat_lines(ui, log.x + 12, log.y + 6, shown)
        widgets.text_field(
            ui,
            field,
            _LABEL,
            self._text,
            self._edit,
            _LABEL,
            MAX_CHAT_LENGTH,
            on_enter=self._send,
            has_first_focus=self.is_open,
            on_escape=self.close if can_close else None,
        )

    def close(self) -> None:
        self.is_open = False

    def _scroll(self, steps: int) -> None:
        self._lines_back += steps

    def _edit(self, text: str) -> None:
        self._text = text

    def _send(self) -> None:
        """While the line is down, the words stay in the field."""
        if not self._text.strip():
            self.close()
        elif self._client.is_connected:
            self._client.say(self._text)
            self._text, self._lines_back = "", 0
            self.close()
