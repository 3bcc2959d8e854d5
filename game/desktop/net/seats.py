"""The seats and the invitation, as the lobby and a game's list of players show them."""

import functools

from game.core.opponents import LEVELS
from game.core.words import counted
from game.desktop.common import theme
from game.desktop.common.rect import Rect
from game.desktop.ui import clipboard, widgets
from game.desktop.ui.painter import Ui, paragraph_height
from game.desktop.ui.widgets import BUTTON_HEIGHT, Button
from game.desktop.window.screen import App
from game.net.client import GameClient
from game.net.clock import clock_text
from game.net.messages import SeatStatus
from game.net.server import GameServer

WIDTH = 1120
_INVITATION_WIDTH = 870
_ROW_HEIGHT = 56
_BOT_TIP = "Hand this seat to a bot. You can take that back."


def seats_height(client: GameClient) -> float:
    return len(client.status.seats) * _ROW_HEIGHT + 30


def invitation_height(server: GameServer | None) -> float:
    return _field_height(server) + 66 if server else 0


def _field_height(server: GameServer) -> float:
    return max(BUTTON_HEIGHT, paragraph_height(str(server.invitation), _INVITATION_WIDTH) + 12)


def draw_seats(ui: Ui, room: Rect, client: GameClient, server: GameServer | None) -> None:
    for number, seat in enumerate(client.status.seats):
        row = Rect(room.x, room.y + number * _ROW_HEIGHT, room.width, _ROW_HEIGHT - 6)
        y, is_mine = row.centre[1], number in client.status.yours
        ui.box(row, theme.WELL, 12)
        widgets.player_badge(ui, row.x + 28, y, number % len(theme.PLAYER_COLOURS), seat.name, 18)
        ui.text(row.x + 58, y, seat.name or "Open seat", weight=theme.BOLD, max_width=170)
        words, colour = _state_words(seat, is_mine)
        ui.text(row.x + 240, y, words, theme.SMALL, colour, max_width=170)
        if (left_s := client.time_left_s(number)) is not None:
            colour = theme.BAD if left_s <= 0 else theme.TEXT
            ui.text(row.x + 480, y, clock_text(left_s), colour=colour, align="right")
        if server and not is_mine:
            buttons = _host_buttons(server, number, seat, client.has_game)
            widgets.button_row(ui, row.right - 4, row.y + 4, buttons, share_left=1)
    if watchers := client.status.watchers:
        y = room.y + seats_height(client) - 20
        ui.text(room.x + 4, y, counted(watchers, "watcher"), theme.SMALL, theme.MUTED)


def draw_invitation(ui: Ui, app: App, room: Rect, server: GameServer) -> None:
    def copy() -> None:
        is_copied = clipboard.copy(text)
        app.notify("The invitation is copied." if is_copied else "There is no clipboard here.")

    text = str(server.invitation)
    x = ui.text(room.x, room.y + 10, "Invitation", colour=theme.GOLD, weight=theme.MEDIUM)
    note = "Send it to your friends. Whoever has it can take an open seat, or watch."
    ui.text(x + 14, room.y + 10, note, theme.SMALL, theme.MUTED)
    button = Button("Copy the invitation", copy, "export", "ctrl+c")
    row = widgets.button_row(ui, room.right, room.y + 28, [button], share_left=1)
    field = Rect(room.x, row.y, row.x - room.x - 8, _field_height(server))
    ui.box(field, theme.WELL, 10)
    top = field.centre[1] - paragraph_height(text, _INVITATION_WIDTH) / 2
    ui.paragraph(field.x + 14, top, _INVITATION_WIDTH, text)
    places = ", ".join(map(str, server.invitation.addresses))
    advice = f"It leads to {places}. From outside your network, see the manual's page Network play."
    ui.text(room.x, field.bottom + 16, advice, theme.SMALL, theme.MUTED, max_width=room.width)


def _state_words(seat: SeatStatus, is_mine: bool) -> tuple[str, str]:
    if seat.stand_in:
        return f"{seat.stand_in.capitalize()} bot stands in", theme.GOLD
    if is_mine:
        return "At this keyboard", theme.GOOD
    return {
        "open": ("Waiting for someone", theme.GOLD),
        "present": ("Connected", theme.GOOD),
        "away": ("Dropped", theme.BAD),
        "bot": ("Computer", theme.MUTED),
    }[seat.state]


def _host_buttons(server: GameServer, number: int, seat: SeatStatus, is_on: bool) -> list[Button]:
    session = server.session
    hand_over = functools.partial(server.call, session.hand_over, number)
    reopen = Button(
        "Open the seat",
        functools.partial(server.call, session.open_seat, number),
        tip="Whoever has it loses it, and the next to join takes it.",
    )
    if seat.state == "bot":
        return [] if is_on else [reopen]
    if seat.stand_in:
        buttons = [Button("Hand it back", functools.partial(hand_over, None), is_primary=True)]
    elif is_on or seat.state == "open":
        buttons = [
            Button(f"{level.capitalize()} bot", functools.partial(hand_over, level), tip=_BOT_TIP)
            for level in LEVELS
        ]
    else:
        buttons = []
    return buttons if seat.state == "open" else [*buttons, reopen]
